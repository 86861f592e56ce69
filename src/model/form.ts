// MCP's forms hold text, numbers, booleans and choices. What they cannot say, such as a pattern, is checked on the answer.
import { propertiesOf, requiredOf, shapeOf } from "../schema/members.js";
import type { Schema } from "../schema/schema.js";
import { literalsOf } from "../schema/types.js";
import type { Json } from "../support/json.js";

const FIELD_FORMATS = new Set<unknown>(["email", "uri", "date", "date-time"]);

const FIELD_LIMITS: Readonly<Record<string, readonly string[]>> = {
  string: ["minLength", "maxLength"],
  number: ["minimum", "maximum"],
  integer: ["minimum", "maximum"],
  boolean: [],
};

function pick(schema: Schema, keywords: readonly string[]): Schema {
  return Object.fromEntries(keywords.flatMap((key) => (schema[key] === undefined ? [] : [[key, schema[key]]])));
}

/** If every value has a comment, which the description lists as `- "a": First`, the comments become their labels. */
function labelled(values: Json[], description = ""): { options?: Schema[]; description?: string } {
  const lines = description.split("\n");
  const prefixes = values.map((value) => `- ${JSON.stringify(value)}: `);
  const titles = prefixes.map((prefix) => lines.find((line) => line.startsWith(prefix))?.slice(prefix.length));
  const hasAll = !titles.includes(undefined);
  const rest = lines.filter((line) => !hasAll || !prefixes.some((prefix) => line.startsWith(prefix)));
  const text = rest.join("\n").trim();
  return {
    ...(hasAll && { options: values.map((value, at) => ({ const: String(value), title: titles[at] as string })) }),
    ...(text !== "" && { description: text }),
  };
}

/** One property of a form as MCP writes it. Undefined if it has no such field. A choice of numbers is sent as text. */
export function fieldOf(property: Schema, form: Schema): Schema | undefined {
  const schema = { ...shapeOf(property, form), ...property };
  const { type, default: preset } = schema;
  const item = type === "array" &&
    schema.items &&
    !schema.prefixItems && { ...shapeOf(schema.items, form), ...schema.items };
  const values = literalsOf(item || schema);
  if (values && (item || schema).type !== "boolean" && !values.includes(null)) {
    const { options, ...described } = labelled(values, (item || schema).description);
    const plain: Schema = { type: "string", enum: values.map(String) };
    const chosen = preset === undefined ? {} : { default: Array.isArray(preset) ? preset.map(String) : String(preset) };
    if (!item) return { ...(options ? { type: "string", oneOf: options } : plain), ...described, ...chosen };
    const items = options ? { anyOf: options } : plain;
    return { type: "array", items, ...described, ...pick(schema, ["description", "minItems", "maxItems"]), ...chosen };
  }
  const limits = typeof type === "string" && !schema.contentEncoding ? FIELD_LIMITS[type] : undefined;
  const format = FIELD_FORMATS.has(schema.format) ? ["format"] : [];
  return limits && pick(schema, ["type", "description", ...format, ...limits, "default"]);
}

/** The `requestedSchema` of an elicitation. Every property must have a field. */
export function requestedSchemaOf(form: Schema): Schema {
  const fields = Object.entries(propertiesOf(form)).map(([key, property]) => [key, fieldOf(property, form)]);
  const required = requiredOf(form);
  return { type: "object", properties: Object.fromEntries(fields), ...(required.length > 0 && { required }) };
}

/** A placeholder of a `@confirm` question, such as `{number}` or `{issue.title}`. */
export const ARGUMENT_PLACEHOLDER = /\{([\p{ID_Continue}$]+(?:\.[\p{ID_Continue}$]+)*)\}/gu;

/** Added to a question that is asked again, before the issues. */
export const ANSWER_REFUSED = "The last answer did not fit:";
