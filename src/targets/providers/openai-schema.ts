import type { Schema } from "../../schema/schema.js";
import { mapChildren, schemaNodes } from "../../schema/walk.js";
import { isObject, isText } from "../../support/json.js";
import { patternFeatures } from "../strict/pattern.js";
import type { Objection } from "../target.js";
import { moveIntoWords } from "../words.js";
import { withoutPatternProperties } from "./pattern-keys.js";

/** Below these, a looser subschema can make the whole schema stricter. */
export const NEGATING = ["not", "if", "oneOf"];

/** OpenAI refuses the whole request for `\p{...}`, even outside strict mode. */
const isRefusedPattern = (pattern: unknown): boolean =>
  isText(pattern) && patternFeatures(pattern).unicodeProperty === true;

function hasRefusedKeys({ patternProperties }: Schema): boolean {
  return isObject(patternProperties) && Object.keys(patternProperties).some(isRefusedPattern);
}

export function toOpenAiSchema(schema: Schema): Schema {
  const node = mapChildren(schema, (child, { keyword }) =>
    NEGATING.includes(keyword) ? child : toOpenAiSchema(child),
  );
  const keyed = hasRefusedKeys(node) ? withoutPatternProperties(node) : node;
  return isRefusedPattern(node.pattern) ? moveIntoWords(keyed, (keyword) => keyword === "pattern") : keyed;
}

/** Strict mode's own rules already report such a pattern. */
export function checkOpenAiSchema(input: Schema, strict: boolean): Objection[] {
  return (strict ? [] : schemaNodes(input, "/input"))
    .filter(({ schema }) => isRefusedPattern(schema.pattern) || hasRefusedKeys(schema))
    .map(({ schema, pointer }) => ({
      rule: "unsupported-schema",
      pointer: `${pointer}/${hasRefusedKeys(schema) ? "patternProperties" : "pattern"}`,
      message: "OpenAI refuses a pattern with `\\p{...}`",
      hint: "list the characters, as in [A-Za-z], or state the rule in the description",
    }));
}
