import type { Written } from "../definitions/portable.js";
import type { Problem } from "../model/finding.js";
import type { Definition } from "../model/tool.js";
import { keywordsWhere } from "../schema/keywords.js";
import { appendPointer } from "../schema/pointer.js";
import type { Schema } from "../schema/schema.js";
import { schemaNodes, walkSchema } from "../schema/walk.js";
import { groupBy } from "../support/groups.js";
import { canonicalText, isObject, type JsonObject } from "../support/json.js";
import { quote } from "../support/quote.js";
import { readPath, strictSpelling, type TargetName, targets } from "../targets/index.js";
import { originOf, type Spelling, spellingOf } from "../targets/strict/marks.js";

type Loss = Pick<Problem, "pointer" | "message" | "hint">;

const PART_NAMES = { title: "a title", output: "an output schema", annotations: "annotations", examples: "examples" };

/** Keywords that an export may rearrange while the same values, or their strict spelling, still fit. */
const STRUCTURE = new Set([
  ...keywordsWhere(({ isStructural }) => isStructural),
  ...["description", "$ref", "$defs", "definitions", "$schema"],
]);

const SPELLINGS: Readonly<Record<Spelling, string>> = {
  entries: 'this object arrives as a list of { "key", "value" }',
  extras: 'the undeclared keys of this object arrive as a list of { "key", "value" }',
  tuple: "this tuple arrives as an object",
  json: "this value arrives as JSON text",
  wrapper: "this value arrives wrapped in an object",
};

function lostParts({ tool, entry }: Written, exported: JsonObject, target: TargetName): Loss[] {
  const { label, envelope, strict: dialect } = targets[target];
  const at = (part: keyof typeof envelope.paths): unknown =>
    envelope.paths[part] && readPath(exported, envelope.paths[part]);
  const losses: Loss[] = [];
  for (const part of Object.keys(PART_NAMES) as (keyof typeof PART_NAMES)[]) {
    if (tool[part] === undefined || envelope.paths[part]) continue;
    losses.push({ pointer: `/${part}`, message: `${target} definitions are written without ${PART_NAMES[part]}` });
  }
  const unfit = envelope.paths.examples
    ? (tool.examples?.length ?? 0) - ((at("examples") as unknown[])?.length ?? 0)
    : 0;
  if (unfit > 0) {
    losses.push({
      pointer: "/examples",
      message: `left out ${unfit} of the examples: ${label} refuses one that fails the schema`,
    });
  }
  if (entry.strict && at("strict") !== true) {
    const canKeep = dialect !== undefined && envelope.paths.strict !== undefined;
    const message = canKeep ? "the definition is no longer strict" : `${target} definitions have no "strict" flag`;
    losses.push({ pointer: "/strict", message, ...(canKeep && { hint: "pass --strict" }) });
  }
  return losses;
}

/** Identifies a keyword with its value. Subschemas are left out, since the walk compares them separately. */
function keywordKey(keyword: string, value: unknown): string {
  return `${keyword} ${[value].flat().some(isObject) ? "" : canonicalText(value)}`;
}

/** Whether a structural keyword has no equivalent here, so that it is lost unless the export keeps it as it is. */
function mustStay(schema: Schema, keyword: string, strict: boolean): boolean {
  if (strict) return false;
  if (keyword === "const") return typeof schema.const !== "string" && typeof schema.const !== "number";
  if (keyword === "patternProperties") return Object.keys(schema.patternProperties ?? {}).length > 0;
  return keyword === "additionalProperties" && schema.$ref !== undefined;
}

function lostKeywords(before: Schema, after: Schema, label: string, strict: boolean): Loss[] {
  const exported = schemaNodes(after).flatMap(({ schema }) => Object.entries(schema));
  const kept = groupBy(exported, ([keyword, value]) => keywordKey(keyword, value));
  const losses: Loss[] = [];
  walkSchema(before, "/input", ({ schema, pointer }) => {
    for (const [keyword, value] of Object.entries(schema)) {
      if (STRUCTURE.has(keyword) && !mustStay(schema, keyword, strict)) continue;
      if (kept.get(keywordKey(keyword, value))?.pop()) continue;
      const message = `${quote(keyword)} is not kept as a keyword for ${label}`;
      losses.push({ pointer: appendPointer(pointer, keyword), message, hint: "apply it in the handler if it matters" });
    }
  });
  return losses;
}

/** Values that strict mode sends in another form. A toolset turns those back, but a hand-written handler does not. */
function respeltValues(tool: Definition, target: TargetName): Loss[] {
  const losses: Loss[] = [];
  walkSchema(strictSpelling(tool, target) ?? {}, "", ({ schema }) => {
    const spelling = spellingOf(schema);
    if (spelling === undefined) return;
    const message = `in strict mode ${SPELLINGS[spelling]}`;
    losses.push({ pointer: originOf(schema) ?? "/input", message, hint: "have the handler read that form" });
  });
  return losses;
}

/** What a tool had and its exported entry lacks. It compares the two, so it needs no list of each provider's rules. */
export function findLosses(written: Written, exported: JsonObject, target: TargetName, strict: boolean): Loss[] {
  const { label, envelope } = targets[target];
  return [
    ...lostParts(written, exported, target),
    ...lostKeywords(written.tool.input, readPath(exported, envelope.paths.input) as Schema, label, strict),
    ...(strict ? respeltValues(written.tool, target) : []),
  ];
}
