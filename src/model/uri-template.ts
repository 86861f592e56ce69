// Reads the variables back out of an address that RFC 6570 made from a template. That needs their types: whether
// `{name}{.format}` takes `v1.2` for a name depends on what a format may be.

/** An expression of a URI template: its operator, and its variables. */
export const URI_EXPRESSION = /\{([+#./;?&]?)([^{}]*)\}/g;

export function variablesOf(template: string): string[] {
  return [...template.matchAll(URI_EXPRESSION)].flatMap(([, , names = ""]) => names.replaceAll("*", "").split(","));
}

/** Splits off a closing `{?a,b}`, whose variables may come in any order or not at all. */
export function splitQuery(template: string): { path: string; query: string[] } {
  const [expression = ""] = /\{\?[^{}]*\}$/.exec(template) ?? [];
  return { path: template.slice(0, template.length - expression.length), query: variablesOf(expression) };
}

export interface UriVariable {
  isList: boolean;
  isRequired: boolean;
  /** The most characters that it can take, which spares trying every longer text. */
  longest: number;
  /** Whether a decoded value, or an item of a list, can be of the variable's type. */
  takes(text: string): boolean;
}

export interface UriValue {
  name: string;
  operator: string;
  value: string | string[];
}

type Describe = (name: string) => UriVariable;

function decoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text);
  } catch {
    return undefined;
  }
}

/** What one expression made `text` of: nothing, if the variable was left out, or undefined if it cannot have. */
function readValue(name: string, operator: string, text: string, variable: UriVariable): UriValue[] | undefined {
  const prefix = operator === "." || operator === "/" ? operator : "";
  if (text !== "" && !text.startsWith(prefix)) return undefined;
  const body = text.slice(prefix.length);
  if (body === "" && !variable.isRequired) return [];
  if (body === "" && operator === "?" && !variable.isList) return [{ name, operator, value: "" }];
  if (body === "" && variable.isList) return [{ name, operator, value: [] }];
  // An exploded list repeats its prefix, where any other has commas.
  const parts = variable.isList ? body.split(prefix && !body.includes(",") ? prefix : ",") : [body];
  if (operator !== "+" && operator !== "?" && parts.some((part) => /[/?#,]/.test(part))) return undefined;
  const items = parts.map(decoded);
  if (!items.every((item) => item !== undefined && variable.takes(item))) return undefined;
  return [{ name, operator, value: variable.isList ? (items as string[]) : (items[0] as string) }];
}

/** Earlier variables take as much as they can, except that an optional one which follows gets its part. */
function matchPath(path: string, uri: string, describe: Describe): UriValue[] | undefined {
  // Fixed text, and after each but the last an operator and a name.
  const pieces = path.split(URI_EXPRESSION);
  /** By piece and position, the values from there on, or null if the rest does not match. */
  const known: (UriValue[] | null)[][] = pieces.map(() => []);
  const encoded = pieces.map((text) => text.toWellFormed().replace(/[^\0-~]+/g, encodeURI));
  function read(piece: number, at: number): UriValue[] | undefined {
    const fixed = [pieces[piece], encoded[piece]].find((text = "") => uri.startsWith(text, at));
    if (fixed === undefined) return undefined;
    const start = at + fixed.length;
    if (piece === pieces.length - 1) return start === uri.length ? [] : undefined;
    const [operator = "", name = ""] = [pieces[piece + 1], pieces[piece + 2]?.replace("*", "")];
    const variable = describe(name);
    const rests = known[piece + 3] ?? [];
    let best: UriValue[] | undefined;
    for (let end = uri.length; end >= start && best?.length !== (pieces.length - piece - 1) / 3; end--) {
      if (end - start > variable.longest) end = start + variable.longest;
      const value = rests[end] !== null && readValue(name, operator, uri.slice(start, end), variable);
      if (!value) continue;
      const rest = rests[end] ?? read(piece + 3, end) ?? null;
      rests[end] = rest;
      if (rest && (!best || rest.length + value.length > best.length)) best = [...value, ...rest];
    }
    return best;
  }
  return read(0, 0);
}

function matchQuery(names: string[], search: string, describe: Describe): UriValue[] | undefined {
  const pairs = search.split("&").flatMap((pair) => (pair ? [pair.split(/=(.*)/s)] : []));
  if (pairs.some(([key = ""]) => !names.includes(key))) return undefined;
  const values = [...new Set(pairs.map(([key = ""]) => key))].map((name) => {
    const text = pairs.flatMap(([key, value]) => (key === name && value ? value : [])).join(",");
    return readValue(name, "?", text, describe(name));
  });
  return values.includes(undefined) ? undefined : (values.flat() as UriValue[]);
}

/** The decoded values in `uri`, or undefined if the template cannot have made it. */
export function matchTemplate(template: string, uri: string, describe: Describe): UriValue[] | undefined {
  const { path, query } = splitQuery(template);
  // A `{+path}` may hold question marks of its own, and a query may have been written without encoding them.
  for (const at of query.length > 0 ? new Set([uri.lastIndexOf("?"), uri.indexOf("?")]) : []) {
    const queried = at >= 0 && matchQuery(query, uri.slice(at + 1), describe);
    const values = queried && matchPath(path, uri.slice(0, at), describe);
    if (values) return [...values, ...queried];
  }
  return matchPath(path, uri, describe);
}

/** Why a value must not reach a handler that may join it to a folder's path. Encoding it again does not hide that. */
export function pathHazard({ name, operator, value }: UriValue): string | undefined {
  if (operator === "?") return undefined;
  const plain = (text: string): string =>
    text.replace(/%(?:25)*(2e|2f|5c)/gi, (_, code) => decodeURIComponent(`%${code}`));
  const items = [value].flat().map((item) => plain(item).split(/[/\\]/));
  if (items.some((segments) => segments.includes(".."))) return `${name} must not hold ".."`;
  return operator !== "+" && items.some(({ length }) => length > 1) ? `${name} must not hold a slash` : undefined;
}
