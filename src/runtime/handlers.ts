import type { Handler } from "../model/tool.js";
import { getOwn } from "../support/json.js";
import type { StoredTool } from "./data.js";
import { inherits, REGENERATE, refuseUnknownMarks } from "./stale-module.js";
import type { InstanceOptions } from "./types.js";

/** Any class, be it abstract or without a public constructor. */
interface Class {
  readonly name: string;
  readonly prototype: object;
}

/** A function; a member of an object, namespace or class, called with it as `this`; or an instance method. */
export type HandlerRef =
  ((...args: never[]) => unknown) | { owner: object; key: string } | { class: Class; method: string };

export type BoundHandler = (args: unknown[]) => unknown;

/** Finds a handler in its loaded module, for running tools without a generated one. */
export function handlerIn(moduleExports: object, { exportPath, method }: Handler): HandlerRef {
  const follow = (path: string[]): object =>
    path.reduce((owner, key) => (owner as Record<string, object> | undefined)?.[key] as object, moduleExports);
  if (!method) return { owner: follow(exportPath.slice(0, -1)), key: exportPath.at(-1) ?? "" };
  const owner = follow(exportPath);
  return method.static ? { owner, key: method.name } : { class: owner as Class, method: method.name };
}

function instanceFor(wanted: Class, { instances = [], resolve }: InstanceOptions): object {
  const related = [...new Set(instances)].filter((instance) => inherits(instance, wanted.prototype));
  const exact = related.filter((instance) => Object.getPrototypeOf(instance) === wanted.prototype);
  const given = exact.length > 0 ? exact : related;
  if (given.length > 1) throw new Error(`${given.length} instances of ${wanted.name} were given; give only one.`);
  const instance = given[0] ?? resolve?.(wanted as new () => object);
  if (instance instanceof Promise) {
    throw new Error(`resolve gave a promise for ${wanted.name}; await the instance first and pass it in instances.`);
  }
  if (typeof instance === "object" && instance !== null) return instance;
  throw new Error(
    `The tools of ${wanted.name} need an instance: pass { instances: [new ${wanted.name}(...)] }, or a resolve function that gives one.`,
  );
}

/** Joins each tool to its function, and fails now rather than on a call if one is missing. */
export function bindHandlers(
  tools: readonly StoredTool[],
  handlers: Readonly<Record<string, HandlerRef>>,
  options: InstanceOptions,
): BoundHandler[] {
  const owners = [...(options.instances ?? [])];
  for (const [index, given] of owners.entries()) {
    if (Object(given) !== given) throw new TypeError(`instances[${index}] is ${given}; give an object.`);
  }
  const instances = new Map<Class, object>();
  const known = new Map<object, Set<string>>();

  /** Undefined if there is no such function. `holder` is what declares it, and `owner` is its `this`. */
  function bindMember(holder: object, owner: object | undefined, key: string): BoundHandler | undefined {
    if (!owner || typeof Reflect.get(owner, key) !== "function") return undefined;
    owners.push(owner);
    for (const place of [holder, owner]) known.set(place, (known.get(place) ?? new Set<string>()).add(key));
    // Looked up on each call, so that a test's spy is what runs.
    return (args) => Reflect.apply(Reflect.get(owner, key), owner, args);
  }

  function bind(handler: HandlerRef | undefined): BoundHandler | undefined {
    if (typeof handler !== "object") return handler && ((args) => Reflect.apply(handler, undefined, args));
    if ("owner" in handler) return bindMember(handler.owner, handler.owner, handler.key);
    if (!handler.class) return undefined;
    if (!instances.has(handler.class)) instances.set(handler.class, instanceFor(handler.class, options));
    return bindMember(handler.class.prototype, instances.get(handler.class), handler.method);
  }

  const bound = tools.map(({ name }) => {
    const handler = bind(getOwn(handlers, name));
    if (!handler) throw new Error(`The function behind the tool ${name} is missing; ${REGENERATE}.`);
    return handler;
  });
  refuseUnknownMarks(known, owners);
  return bound;
}
