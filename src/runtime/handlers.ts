import { markedMethods } from "../marks.js";
import { getOwn } from "../schema/json.js";
import type { Handler } from "../schema/tool.js";
import type { StoredTool } from "./data.js";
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

const REGENERATE = "run toolgen gen";

/** Finds a handler in its loaded module, for running tools without a generated one. */
export function handlerIn(moduleExports: object, { exportPath, method }: Handler): HandlerRef {
  const follow = (path: string[]): object =>
    path.reduce((owner, key) => (owner as Record<string, object> | undefined)?.[key] as object, moduleExports);
  if (!method) return { owner: follow(exportPath.slice(0, -1)), key: exportPath.at(-1) ?? "" };
  const owner = follow(exportPath);
  return method.static ? { owner, key: method.name } : { class: owner as Class, method: method.name };
}

const inherits = (heir: object, ancestor: object): boolean => Object.prototype.isPrototypeOf.call(ancestor, heir);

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

/** A method that was decorated after the last `gen` would otherwise be missing without a word. */
function checkMarks(owners: ReadonlyMap<object, ReadonlySet<string>>, instances: readonly object[]): void {
  const isKnown = (holder: object, name: string): boolean =>
    [...owners].some(
      ([owner, keys]) => keys.has(name) && (owner === holder || inherits(holder, owner) || inherits(owner, holder)),
    );
  for (const holder of new Set(
    [...owners.keys(), ...instances].flatMap((owner) => [owner, owner.constructor ?? owner]),
  )) {
    for (const name of markedMethods(holder)) {
      if (owners.get(holder)?.has(name) || isKnown(holder, name)) continue;
      const className = typeof holder === "function" ? holder.name : holder.constructor.name;
      throw new Error(
        `${className}.${name} is marked @tool, but the generated module does not know it; ${REGENERATE}.`,
      );
    }
  }
}

/** Joins each tool to its function, and fails now rather than on a call if one is missing. */
export function bindHandlers(
  tools: readonly StoredTool[],
  handlers: Readonly<Record<string, HandlerRef>>,
  options: InstanceOptions,
): BoundHandler[] {
  for (const [index, given] of options.instances?.entries() ?? []) {
    if (Object(given) !== given) throw new TypeError(`instances[${index}] is ${given}; give an object.`);
  }
  const instances = new Map<Class, object>();
  const owners = new Map<object, Set<string>>();

  function memberOf(handler: HandlerRef | undefined): { owner: object | undefined; key: string } | undefined {
    if (typeof handler !== "object") return undefined;
    if ("owner" in handler) return handler;
    if (handler.class && !instances.has(handler.class))
      instances.set(handler.class, instanceFor(handler.class, options));
    return { owner: instances.get(handler.class), key: handler.method };
  }

  const bound = tools.map(({ name }): BoundHandler => {
    const handler = getOwn(handlers, name);
    if (typeof handler === "function") return (args) => Reflect.apply(handler, undefined, args);
    const { owner, key = "" } = memberOf(handler) ?? {};
    if (!owner || typeof Reflect.get(owner, key) !== "function") {
      throw new Error(`The function behind the tool ${name} is missing; ${REGENERATE}.`);
    }
    owners.set(owner, (owners.get(owner) ?? new Set<string>()).add(key));
    // Looked up on each call, so that an override, a proxy or a test's spy is what runs.
    return (args) => Reflect.apply(Reflect.get(owner, key), owner, args);
  });
  checkMarks(owners, options.instances ?? []);
  return bound;
}
