import type { Schema } from "../../schema/schema.js";
import { getOrInsert } from "../../support/groups.js";
import { getOwn, type JsonObject } from "../../support/json.js";
import { type BoundSchema, bindSchemas } from "../arguments/user-schemas.js";
import { needsPipeline, refuseOutsidePipeline } from "../call/pipeline.js";
import { refuseOtherCopy, storageIn, type TransformerStorage } from "../results/exclusions.js";
import { withholdFromCopies } from "../results/map-values.js";
import type { InstanceOptions } from "../types.js";
import type { StoredTool } from "./data.js";
import { inherits, REGENERATE, refuseMovedParameters, refuseUnknownMarks } from "./stale-module.js";

/** Any class, be it abstract or without a public constructor. */
interface AnyClass {
  readonly name: string;
  readonly prototype: object;
}

/**
 * A function; a member of an object, namespace or class, called with it as `this`; an instance method; or a method of
 * what a factory made.
 */
export type HandlerRef =
  | ((...args: never[]) => unknown)
  | { owner: object; key: string }
  | { class: AnyClass; method: string }
  | { service: string; path: readonly string[] };

/** By tool, its schemas and then its binding's `imports`. */
export type SchemaTable = Readonly<Record<string, readonly unknown[]>>;

type MemberRef = Exclude<HandlerRef, { service: string }>;

type BoundHandler = (args: unknown[], request?: object) => unknown;

export interface BoundTool extends StoredTool {
  handler: BoundHandler;
  schemas?: readonly BoundSchema[];
  imports?: Record<string, unknown>;
  fixed?: Fixed;
}

/** What views have bound. */
export interface Fixed {
  values: JsonObject;
  /** The tool's own schema, which still has them. */
  input: Schema;
  /** The keys that a call may not hold at any depth. */
  reserved: string[];
}

export function instanceFor(wanted: AnyClass, { instances = [], resolve }: InstanceOptions): object {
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

export function runsInPipeline(Class: AnyClass, method: string, { pipeline }: InstanceOptions): boolean {
  return needsPipeline(Class.prototype, method) || pipeline?.(Class, method) !== undefined;
}

function pipedHandler(
  Class: AnyClass,
  method: string,
  { name: tool, binding }: StoredTool,
  { pipeline }: InstanceOptions,
  storage: TransformerStorage | undefined,
): BoundHandler {
  if (!pipeline) return () => refuseOutsidePipeline(tool);
  const run = pipeline(Class, method);
  if (!run)
    throw new Error(`The Nest application has no one controller or provider ${Class.name}; list it in a module.`);
  const names = new Map<number, string | undefined>();
  for (const [at, one] of binding.parameters.entries())
    if (one.kind === "named" || one.kind === "spread") names.set(at, one.kind === "named" ? one.name : undefined);
  const onResult = (result: unknown, returned: unknown): void =>
    storage && withholdFromCopies(storage, result, returned);
  return (args, request) => run({ tool, args, names, request, onResult });
}

function serviceFor(name: string, { services = {} }: InstanceOptions): object {
  const service = getOwn(services as Record<string, unknown>, name);
  if (service instanceof Promise) throw new Error(`services.${name} is a promise; await it first.`);
  if (typeof service === "object" && service !== null) return service;
  const option = `{ services: { ${/^[\w$]+$/.test(name) ? name : JSON.stringify(name)}: ${name}(...) } }`;
  throw new Error(
    `The tools of ${name} need what it returns: pass ${option} to createTools or, for toolgen serve, call and bundle, return that from the module that the configuration names as "setup".`,
  );
}

/** A service's method is a member of an object like any other, once the service is known. */
function toMember(handler: HandlerRef | undefined, options: InstanceOptions): MemberRef | undefined {
  if (typeof handler !== "object" || !("service" in handler)) return handler;
  const service = serviceFor(handler.service, options);
  const owner = handler.path.slice(0, -1).reduce<object>((outer, key) => outer && Reflect.get(outer, key), service);
  return { owner, key: handler.path.at(-1) ?? "" };
}

/** The function that the module was generated from, rather than an override of it, whose names are its own. */
function declaredFunction(handler: MemberRef | undefined, instances: ReadonlyMap<AnyClass, object>): unknown {
  if (typeof handler !== "object") return handler;
  if ("owner" in handler) return Reflect.get(handler.owner, handler.key);
  const { prototype } = handler.class;
  const instance = instances.get(handler.class);
  // A field that holds an arrow function is on the instance alone.
  const isField = !(handler.method in prototype) && instance && Object.getPrototypeOf(instance) === prototype;
  return Object.getOwnPropertyDescriptor(isField ? instance : prototype, handler.method)?.value;
}

/** Joins each tool to its function, by name. It fails now, rather than on a call, if one is missing. */
export function bindHandlers(
  tools: readonly StoredTool[],
  handlers: Readonly<Record<string, HandlerRef>>,
  options: InstanceOptions,
  schemaTable: SchemaTable,
): Map<string, () => BoundTool> {
  const owners = [...(options.instances ?? [])];
  for (const [index, given] of owners.entries()) {
    if (Object(given) !== given) throw new TypeError(`instances[${index}] is ${given}; give an object.`);
  }
  const instances = new Map<AnyClass, object>();
  const known = new Map<object, Set<string>>();

  /** Undefined if there is no such function. `holder` is what declares it, and `owner` is its `this`. */
  function bindMember(holder: object, owner: object | undefined, key: string, name: string): BoundHandler | undefined {
    if (!owner || typeof Reflect.get(owner, key) !== "function") return undefined;
    owners.push(owner);
    for (const place of [holder, owner]) known.set(place, (known.get(place) ?? new Set<string>()).add(key));
    if (needsPipeline(owner, key)) return () => refuseOutsidePipeline(name);
    // Looked up on each call, so that a test's spy is what runs.
    return (args) => Reflect.apply(Reflect.get(owner, key), owner, args);
  }

  function bind(
    handler: MemberRef | undefined,
    tool: StoredTool,
    imports: BoundTool["imports"],
  ): BoundHandler | undefined {
    const { name } = tool;
    if (typeof handler !== "object") return handler && ((args) => Reflect.apply(handler, undefined, args));
    if ("owner" in handler) return bindMember(handler.owner, handler.owner, handler.key, name);
    const { class: wanted, method } = handler;
    if (wanted && runsInPipeline(wanted, method, options)) {
      getOrInsert(known, wanted.prototype, () => new Set()).add(method);
      return pipedHandler(wanted, method, tool, options, storageIn(imports));
    }
    const instance = wanted && getOrInsert(instances, wanted, () => instanceFor(wanted, options));
    return bindMember(wanted?.prototype, instance, method, name);
  }

  const bound = new Map<string, () => BoundTool>();
  for (const tool of tools) {
    const reference = toMember(getOwn(handlers, tool.name), options);
    const given = bindSchemas(tool, getOwn(schemaTable, tool.name));
    // A declared tool is answered by the application, so `invoke` never gets as far as its handler.
    const handler = tool.binding.declared ? (): void => {} : bind(reference, tool, given.imports);
    if (!handler) throw new Error(`The function behind the tool ${tool.name} is missing; ${REGENERATE}.`);
    refuseMovedParameters(tool, declaredFunction(reference, instances));
    if (given.imports) refuseOtherCopy(given.imports);
    let opened: BoundTool | undefined;
    // A module may keep schemas in getters that build them anew, so they are read once, on first use.
    bound.set(tool.name, () => (opened ??= { ...tool, handler, ...given }));
  }
  refuseUnknownMarks(known, owners);
  return bound;
}
