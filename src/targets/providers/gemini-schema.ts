import { COMBINATORS } from "../../schema/keywords.js";
import { requiredOf } from "../../schema/members.js";
import type { Schema } from "../../schema/schema.js";
import { mapChildren, type Slot, schemaNodes } from "../../schema/walk.js";
import { findLoops } from "../cycles.js";
import type { Objection } from "../target.js";
import { inWords, moveIntoWords } from "../words.js";
import { withoutPatternProperties } from "./pattern-keys.js";

/** Gemini publishes no list for `parametersJsonSchema`. These are in neither of its lists for other schemas. */
const UNLISTED = new Set([
  ...["const", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "uniqueItems", "propertyNames"],
  ...["contentEncoding", "contentMediaType", "examples", "deprecated"],
]);

function constAsEnum(node: Schema): Schema {
  const { const: value, ...rest } = node;
  return typeof value === "string" || typeof value === "number" ? { ...rest, enum: [value] } : node;
}

/** Only a description and a default may sit beside `$ref`. */
function needsWords(node: Schema, keyword: string): boolean {
  if (UNLISTED.has(keyword)) return true;
  if (node.$ref === undefined || ["$ref", "default"].includes(keyword)) return false;
  return typeof node[keyword] !== "object" && keyword !== "type" && inWords(keyword, node[keyword]) !== undefined;
}

export function toGeminiSchema(schema: Schema): Schema {
  const node = withoutPatternProperties(constAsEnum(mapChildren(schema, toGeminiSchema)));
  return moveIntoWords(node, (keyword) => needsWords(node, keyword));
}

/** Whether every value of the parent must hold a value of this subschema. Gemini does not let null end a loop. */
function isUnavoidable(parent: Schema, { keyword, key }: Slot): boolean {
  if (keyword === "properties") return requiredOf(parent).includes(String(key));
  const minItems = typeof parent.minItems === "number" ? parent.minItems : 0;
  if (keyword === "prefixItems") return minItems > Number(key);
  if (keyword === "items") return minItems > (Array.isArray(parent.prefixItems) ? parent.prefixItems.length : 0);
  return COMBINATORS.includes(keyword);
}

export function checkGeminiSchema(input: Schema): Objection[] {
  const closing = findLoops(input, isUnavoidable);
  const objections: Objection[] = [];
  for (const { schema, pointer } of schemaNodes(input, "/input")) {
    const refuse = (what: string, hint: string): unknown =>
      objections.push({ rule: "unsupported-schema", pointer, message: `Gemini refuses ${what}`, hint });
    const loop = "a recursive type unless the loop has an optional property or an array that may be empty";
    if (closing.has(schema)) refuse(loop, "make a property in the loop optional");
    if (schema.$ref === undefined) continue;
    const sibling = Object.keys(schema).find(
      (keyword) => !/^(?:\$|(?:definitions|description|default)$)/.test(keyword),
    );
    if (sibling !== undefined)
      refuse(`${JSON.stringify(sibling)} beside \`$ref\``, "move it into the schema that is referred to");
  }
  return objections;
}
