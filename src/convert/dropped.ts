import type { Entry } from "../definitions/read-definitions.js";
import { keywordsWhere } from "../schema/keywords.js";
import { appendPointer } from "../schema/pointer.js";
import type { Schema } from "../schema/schema.js";
import { schemaNodes } from "../schema/walk.js";
import { groupBy } from "../support/groups.js";
import { canonicalText, isObject, type JsonObject } from "../support/json.js";
import { quote } from "../support/quote.js";
import type { Part } from "../targets/envelope.js";
import { readPath, type TargetName, targets } from "../targets/index.js";
import { grammarPattern } from "../targets/providers/local-servers.js";
import { reportEncodings } from "../targets/strict/strict-form.js";

type OnLoss = (pointer: string, message: string, hint?: string) => void;

const PART_NAMES = {
  title: "a title",
  output: "an output schema",
  annotations: "annotations",
  icons: "icons",
  _meta: "_meta",
  examples: "examples",
};

/** Keywords that an export may rearrange while the same values, or their strict encoding, still fit. */
const STRUCTURE = new Set([
  ...keywordsWhere(({ isStructural }) => isStructural),
  ...["description", "$ref", "$defs", "definitions", "$schema"],
]);

function lostParts({ tool, strict }: Entry, exported: JsonObject, target: TargetName, lose: OnLoss): void {
  const { label, envelope, strict: dialect } = targets[target];
  const at = (part: Part): unknown => envelope.paths[part] && readPath(exported, envelope.paths[part]);
  for (const part of Object.keys(PART_NAMES) as (keyof typeof PART_NAMES)[]) {
    if (tool[part] === undefined || envelope.paths[part] || (part === "output" && exported.output_schema)) continue;
    lose(`/${part}`, `${target} definitions are written without ${PART_NAMES[part]}`);
  }
  const unfit = (tool.examples?.length ?? 0) - ((at("examples") as unknown[])?.length ?? 0);
  if (envelope.paths.examples && unfit > 0) {
    lose("/examples", `left out ${unfit} of the examples: ${label} refuses one that fails the schema`);
  }
  if (!strict || at("strict") === true) return;
  if (dialect && envelope.paths.strict)
    lose("/strict", "the definition is no longer strict", "convert in strict mode (--strict)");
  else lose("/strict", `${target} definitions have no "strict" flag`);
}

/** Identifies a keyword with its value, however an export words it. The walk compares subschemas separately. */
function keywordKey(keyword: string, value: unknown): string {
  if (keyword === "const") return keywordKey("enum", [value]);
  const plain = (keyword === "pattern" && grammarPattern(String(value))) || value;
  return `${keyword} ${[value].flat().some(isObject) ? "" : canonicalText(plain)}`;
}

/** Whether a structural keyword has no equivalent here, so that it is lost unless the export keeps it as it is. */
function mustStay(schema: Schema, keyword: string, strict: boolean): boolean {
  if (strict) return false;
  if (keyword === "const") return typeof schema.const !== "string" && typeof schema.const !== "number";
  if (keyword === "patternProperties") return Object.keys(schema.patternProperties ?? {}).length > 0;
  return keyword === "additionalProperties" && schema.$ref !== undefined;
}

function lostKeywords(before: Schema, after: Schema, label: string, strict: boolean, lose: OnLoss): void {
  const exported = schemaNodes(after).flatMap(({ schema }) => Object.entries(schema));
  const kept = groupBy(exported, ([keyword, value]) => keywordKey(keyword, value));
  for (const { schema, pointer } of schemaNodes(before, "/input")) {
    for (const [keyword, value] of Object.entries(schema)) {
      if (STRUCTURE.has(keyword) && !mustStay(schema, keyword, strict)) continue;
      if (kept.get(keywordKey(keyword, value))?.pop()) continue;
      const message = `${quote(keyword)} is not kept as a keyword for ${label}`;
      lose(appendPointer(pointer, keyword), message, "apply it in the handler if it matters");
    }
  }
}

/** What a tool had and its exported entry lacks. It compares the two, so it needs no list of each provider's rules. */
export function findLosses(
  entry: Entry,
  exported: JsonObject,
  target: TargetName,
  strict: boolean,
  lose: OnLoss,
): void {
  const { label, envelope } = targets[target];
  lostParts(entry, exported, target, lose);
  lostKeywords(entry.tool.input, readPath(exported, envelope.paths.input) as Schema, label, strict, lose);
  const dialect = strict ? targets[target].strict : undefined;
  if (dialect) reportEncodings(entry.tool.input, dialect, (_rule, ...loss) => lose(...loss));
}
