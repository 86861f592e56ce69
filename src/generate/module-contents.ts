// Reads a generated module without running it, in whatever layout a formatter has left it.

/** What a module holds, whatever its layout. */
export interface ModuleContents {
  format: number;
  strict: boolean;
  /** Each tool's data, by name. */
  tools: Map<string, string>;
  /** What it imports from. */
  specifiers: string[];
  /** All of its code. */
  code: string;
}

const MODULE_TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\d[\d.]*(?:e[+-]?\d+)?|[\w$]+|\S/gi;

/** Formatters change quotes, also around keys, and the spelling of numbers. */
function canonicalToken(token: string, next: string | undefined): string {
  if (/^\d/.test(token)) return String(Number(token));
  if (!/^["']./.test(token)) return token;
  const text = token.slice(1, -1).replace(/\\(.)/g, (whole, escaped) => (`"'`.includes(escaped) ? escaped : whole));
  return next === ":" && /^[\w$]+$/.test(text) ? text : `"${text}"`;
}

function tokensOf(text: string): string[] {
  const tokens = (text.match(MODULE_TOKEN) ?? []).filter((token) => !/^\/[/*]/.test(token));
  return tokens.flatMap((token, at) => (/^[,;()]$/.test(token) ? [] : canonicalToken(token, tokens[at + 1])));
}

const DATA_START =
  /\nconst\ndata\n(?::\nToolsetData\n)?=\n\{\nformat\n:\n(\d+)\nstrict\n:\n(true|false)\ntools\n:\n\[\n/;

/** Undefined if the text is damaged. */
export function moduleContents(text: string): ModuleContents | undefined {
  const code = tokensOf(text).join("\n");
  const start = DATA_START.exec(code);
  if (!start) return undefined;
  const specifiers = Array.from(code.slice(0, start.index).matchAll(/^from\n"(.*)"$/gm), ([, name = ""]) => name);
  const tools = new Map<string, string>();
  let entry: string[] = [];
  let depth = 0;
  for (const token of code.slice(start.index + start[0].length).split("\n")) {
    if (depth === 0 && token === "]")
      return { format: Number(start[1]), strict: start[2] === "true", tools, specifiers, code };
    entry.push(token);
    if (token === "{") depth++;
    if (token !== "}" || --depth > 0) continue;
    // An entry starts with `{ name: "..."`.
    tools.set(entry[3]?.slice(1, -1) ?? "", entry.join("\n"));
    entry = [];
  }
  return undefined;
}

/** Of one tool's data, its input schema and its list of parameters, which every format holds alike. */
export function argumentsPart(entry: string): string {
  const input = /\nget\ninput\n[\s\S]*?(?=\nget\noutput\n|\nbinding\n:\n\{\nparameters\n:\n\[)/.exec(entry);
  return `${input}${/\nbinding\n:\n\{\nparameters\n:\n\[[^\]]*/.exec(entry)}`;
}
