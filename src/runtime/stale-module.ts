import { markedMethods } from "../api/marks.js";
import type { StoredTool } from "./data.js";
import { movedParameter } from "./parameter-names.js";

export const REGENERATE = "run toolgen gen";

/** The methods that are tools, by where they are found: a class's prototype, a class, or any other object. */
export type KnownMethods = ReadonlyMap<object, ReadonlySet<string>>;

export function inherits(descendant: object, ancestor: object): boolean {
  return Object.prototype.isPrototypeOf.call(ancestor, descendant);
}

function isKnown(known: KnownMethods, holder: object, name: string): boolean {
  for (let at: object | null = holder; at; at = Object.getPrototypeOf(at)) if (known.get(at)?.has(name)) return true;
  // The module may know an inherited static method only under a subclass.
  return [...known].some(([descendant, names]) => names.has(name) && inherits(descendant, holder));
}

/** A method that was decorated after the last `gen` would otherwise be silently missing. */
export function refuseUnknownMarks(known: KnownMethods, owners: readonly object[]): void {
  const classes = owners.map((owner) => owner.constructor).filter((Class) => typeof Class === "function");
  for (const holder of new Set([...owners, ...classes])) {
    const name = [...markedMethods(holder)].find((marked) => !isKnown(known, holder, marked));
    if (name === undefined) continue;
    const method = `${typeof holder === "function" ? holder.name : holder.constructor.name}.${name}`;
    throw new Error(`${method} is marked @tool, but the generated module does not know it; ${REGENERATE}.`);
  }
}

/** Arguments are passed by position, so each would otherwise reach another's parameter. */
export function refuseMovedParameters({ name, parameterNames }: StoredTool, handler: unknown): void {
  const moved = parameterNames && movedParameter(handler, parameterNames);
  if (moved) throw new Error(`The parameter ${moved} of the tool ${name} has changed its place; ${REGENERATE}.`);
}
