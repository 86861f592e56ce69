import { markedMethods } from "../../api/marks.js";
import type { StoredTool } from "./data.js";

// Two parameters of one type can change places without the compiler noticing, but a function's text shows its names.

/** Minifiers give parameters names of one or two characters, which may be the author's own in another order. */
const SHORTEST_TRUSTED = 3;

const HEAD = /^[\w$\s*\u0080-\uffff]*\(/;
const PARAMETER_TOKEN = /\/\*[\s\S]*?\*\/|\/\/.*|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w$\u0080-\uffff]+|\.\.\.|\S/g;

/** The first token of each parameter, up to any template or regular expression, which only a parser can skip. */
function parameterNamesIn(source: string): string[] {
  const head = HEAD.exec(source);
  const names: string[] = [];
  let depth = 0;
  let position = 0;
  PARAMETER_TOKEN.lastIndex = head?.[0].length ?? source.length;
  for (let token = PARAMETER_TOKEN.exec(source)?.[0]; token; token = PARAMETER_TOKEN.exec(source)?.[0]) {
    // A wrapper's `...args` says nothing about the function inside it.
    if (token === "/" || token === "`" || (depth === 0 && (token === ")" || token === "..."))) break;
    if (token.startsWith("/")) continue;
    names[position] ??= token;
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth--;
    else if (token === "," && depth === 0) position++;
  }
  return names;
}

/** A bundler renames `file` to `file2`, `file$1` or `_file` to avoid a clash. */
function mayBeRenamed(from: string | undefined, to: string): boolean {
  const bare = to.replace(/^_/, "");
  return !!from && bare.startsWith(from) && /^[$_]?\d*$/.test(bare.slice(from.length));
}

/** A parameter that the function now has in another place than `expected` says. A minified function gives none. */
export function movedParameter(handler: unknown, expected: readonly string[]): string | undefined {
  if (typeof handler !== "function") return undefined;
  return parameterNamesIn(Function.prototype.toString.call(handler)).find(
    (name, position) =>
      name !== expected[position] &&
      name.length >= SHORTEST_TRUSTED &&
      expected.includes(name) &&
      !mayBeRenamed(expected[position], name),
  );
}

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
