// Ollama and llama.cpp take chat completions too. Ollama drops `const`, and llama.cpp refuses many patterns.
import { compilePattern } from "../../schema/patterns.js";
import { REGEXP_TOKEN } from "../../schema/regexp.js";
import type { Schema } from "../../schema/schema.js";
import { mapChildren } from "../../schema/walk.js";
import { getOwn, isContainer, isText } from "../../support/json.js";
import { patternFeatures } from "../strict/pattern.js";
import { moveIntoWords } from "../words.js";
import { NEGATING } from "./openai-schema.js";

const SHORTHANDS = {
  d: "0-9",
  w: "A-Za-z0-9_",
  s: String.raw` \t-\r\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff`,
};
const ANY_CHARACTER = String.raw`([^\n]|\n)`;

/** The same pattern as llama.cpp can make a grammar of it: anchored, with no shorthand. Undefined if there is none. */
export function grammarPattern(pattern: string): string | undefined {
  const { lookaround, backreference, wordBoundary, extendedSyntax } = patternFeatures(pattern);
  if (lookaround || backreference || wordBoundary || extendedSyntax || !pattern.startsWith("^")) return undefined;
  // Without the `u` flag, the hyphen in `[\w-.]` is itself, and here it would start a range.
  const compiled = compilePattern(pattern);
  if (!(compiled instanceof RegExp && compiled.unicode)) return undefined;
  const tokens = pattern.replace(/(?<!\\)\[\\s\\S\]/g, ANY_CHARACTER).match(REGEXP_TOKEN) ?? [];
  let [written, depth, inClass] = ["", 0, false];
  for (const token of tokens) {
    const members = token.length === 2 ? getOwn(SHORTHANDS, token.toLowerCase().replace("\\", "")) : undefined;
    const isNegated = token !== token.toLowerCase();
    if (inClass ? members && isNegated : token === "|" && depth === 0) return undefined;
    written += !members ? token : inClass ? members : `[${isNegated ? "^" : ""}${members}]`;
    if (!inClass) depth += Number(token === "(") - Number(token === ")");
    inClass = inClass ? token !== "]" : token === "[";
  }
  return tokens.at(-1) === "$" ? written : `${written}${ANY_CHARACTER}*$`;
}

/** With `isExact`, a pattern stays a keyword: below `not` or `oneOf`, a looser part can make the whole stricter. */
export function forLocalServers(schema: Schema, isExact = false): Schema {
  const node = mapChildren(schema, (child, { keyword }) =>
    forLocalServers(child, isExact || NEGATING.includes(keyword)),
  );
  if (node.const !== undefined && !isContainer(node.const) && !node.enum) {
    node.enum = [node.const];
    delete node.const;
  }
  if (!isText(node.pattern)) return node;
  const pattern = grammarPattern(node.pattern);
  if (pattern) return { ...node, pattern };
  return isExact ? node : moveIntoWords(node, (keyword) => keyword === "pattern");
}
