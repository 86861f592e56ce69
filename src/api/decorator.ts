import { markMethod } from "./marks.js";

/** `toolgen gen` reads these from the source, so each must be a constant. */
export interface ToolOptions {
  /** The published name. The default is the method's. */
  name?: string;
  /** A name for people to read. */
  title?: string;
  /** `false` keeps this tool out of strict mode. */
  strict?: boolean;
  /** Under `search`, the tool stays listed. */
  alwaysLoad?: boolean;
  /** The tool changes nothing. */
  readOnly?: boolean;
  /** The tool may delete or overwrite. */
  destructive?: boolean;
  /** A second call with the same arguments has no further effect. */
  idempotent?: boolean;
  /** The tool reaches things outside the application, such as the web. */
  openWorld?: boolean;
}

type Method = (...args: never[]) => unknown;

/** The part of `ClassMethodDecoratorContext` that is needed, written out for projects whose `lib` lacks it. */
interface MethodContext {
  readonly kind: "method";
  readonly name: string | symbol;
  readonly static: boolean;
  readonly private: boolean;
  addInitializer(initializer: (this: unknown) => void): void;
}

/** Works as a standard decorator and under `experimentalDecorators`. */
export interface ToolDecorator {
  (method: Method, context: MethodContext): void;
  (holder: object, name: string | symbol, descriptor: PropertyDescriptor): void;
}

function throwNotAMethod(name: unknown): never {
  throw new TypeError(`@tool goes on a public method with a plain name, and ${String(name)} is not one.`);
}

function decorate(target: object, place: MethodContext | string | symbol, descriptor?: PropertyDescriptor): void {
  if (typeof place !== "object") {
    if (typeof place !== "string" || typeof descriptor?.value !== "function") throwNotAMethod(place);
    markMethod(target, place);
    return;
  }
  const { name } = place;
  if (place.kind !== "method" || place.private || typeof name !== "string") throwNotAMethod(name);
  // A standard decorator is not given its class. An initializer can reach it through `this`.
  place.addInitializer(function (this: unknown): void {
    markMethod(place.static ? this : Object.getPrototypeOf(this), name);
  });
}

/** Marks a method as a tool: `@tool`, `@tool()` or `@tool({ name: "close_issue" })`. */
export function tool(options?: ToolOptions): ToolDecorator;
export function tool(method: Method, context: MethodContext): void;
export function tool(holder: object, name: string | symbol, descriptor: PropertyDescriptor): void;
export function tool(
  target?: object,
  place?: MethodContext | string | symbol,
  descriptor?: PropertyDescriptor,
): ToolDecorator | undefined {
  if (target === undefined || place === undefined) {
    return typeof target === "function" ? throwNotAMethod(target.name) : decorate;
  }
  decorate(target, place, descriptor);
  return undefined;
}
