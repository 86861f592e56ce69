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
