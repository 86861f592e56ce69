import { quote } from "../lint/quote.js";
import type { Problem } from "../schema/finding.js";
import { canonicalText, isObject, type JsonObject } from "../schema/json.js";
import { appendPointer } from "../schema/pointer.js";
import type { Schema } from "../schema/schema.js";
import { walkSchema } from "../schema/walk.js";
import { readPath, type TargetName, targets } from "../targets/index.js";
import type { Written } from "./read.js";

export type Loss = Pick<Problem, "pointer" | "message" | "hint">;

const PART_NAMES = { title: "a title", output: "an output schema", annotations: "annotations", examples: "examples" };

/** Keywords that an export may rearrange while the same values, or their strict spelling, still fit. */
const STRUCTURE = new Set([
  ...["type", "nullable", "properties", "required", "items", "enum", "const", "description"],
  ...["anyOf", "oneOf", "allOf", "$ref", "$defs", "definitions", "$schema"],
]);
/** Keywords that strict mode has no room for, so that their values travel in another form. */
const RESPELT = new Set(["additionalProperties", "patternProperties", "prefixItems"]);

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

/** What a keyword says, apart from any schema below it, which is looked at in its own turn. */
function markOf(keyword: string, value: unknown): string {
  const holdsSchemas = isObject(value) || (Array.isArray(value) && value.some(isObject));
  const isOpen = keyword === "additionalProperties" && value === true;
  return `${keyword} ${holdsSchemas || isOpen ? "" : canonicalText(value)}`;
}

function lostKeywords(before: Schema, after: Schema, label: string): Loss[] {
  const kept = new Map<string, number>();
  walkSchema(after, "", ({ schema }) => {
    for (const [keyword, value] of Object.entries(schema)) {
      const mark = markOf(keyword, value);
      kept.set(mark, (kept.get(mark) ?? 0) + 1);
    }
  });
  const losses: Loss[] = [];
  walkSchema(before, "/input", ({ schema, pointer }) => {
    for (const [keyword, value] of Object.entries(schema)) {
      const isTuple = keyword === "items" && Array.isArray(value);
      if ((STRUCTURE.has(keyword) && !isTuple) || (keyword === "additionalProperties" && value === false)) continue;
      const mark = markOf(keyword, value);
      const count = kept.get(mark) ?? 0;
      kept.set(mark, count - 1);
      if (count > 0) continue;
      losses.push({
        pointer: appendPointer(pointer, keyword),
        ...(RESPELT.has(keyword) || isTuple
          ? {
              message: `${quote(keyword)} is not kept for ${label}, so this value arrives in another form`,
              hint: "look at the converted schema, and have the handler read that form",
            }
          : {
              message: `${quote(keyword)} is not kept as a keyword for ${label}`,
              hint: "apply it in the handler if it matters",
            }),
      });
    }
  });
  return losses;
}

/** What a tool had and its exported entry lacks. It compares the two, so it needs no list of each provider's rules. */
export function findLosses(written: Written, exported: JsonObject, target: TargetName): Loss[] {
  const { label, envelope } = targets[target];
  const input = readPath(exported, envelope.paths.input) as Schema;
  return [...lostParts(written, exported, target), ...lostKeywords(written.tool.input, input, label)];
}
