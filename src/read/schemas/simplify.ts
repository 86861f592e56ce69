import { isKnownFormat } from "../../schema/formats.js";
import { isConstraint, keywordInfo, partition } from "../../schema/keywords.js";
import { shapeOf } from "../../schema/members.js";
import { modernise } from "../../schema/modernise.js";
import { patternOfRegExp } from "../../schema/regexp.js";
import type { Schema } from "../../schema/schema.js";
import { asJsonType, jsonTypeOf, literalsOf } from "../../schema/types.js";
import { canonicalText, getOwn, isObject, setOwn } from "../../support/json.js";
import { bothPatterns } from "../types/schema/pattern.js";
import { UNPUBLISHED } from "./messages.js";

/** The constraints that a schema read from types can have, which all that comes after the reader is made for. */
const PUBLISHED = new Set([
  ...["$ref", "type", "const", "enum", "anyOf", "format", "contentEncoding", "pattern", "minLength", "maxLength"],
  ...["minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf"],
  ...["prefixItems", "items", "minItems", "maxItems", "uniqueItems"],
  ...["properties", "required", "propertyNames", "patternProperties", "additionalProperties"],
]);

export const unpublishedIn = (node: Schema): string[] => (node[UNPUBLISHED] as string[] | undefined) ?? [];

function withUnpublished(node: Schema, checks: string[]): Schema {
  return checks.length === 0 ? node : { ...node, [UNPUBLISHED]: [...unpublishedIn(node), ...checks] };
}

/** The two sides of an intersection as one schema. What does not merge is left to the library's own check. */
function mergeParts(first: Schema, second: Schema): Schema {
  if (second.anyOf && !first.anyOf) return mergeParts(second, first);
  if (first.anyOf) return { ...first, anyOf: first.anyOf.map((member) => ({ allOf: [member, second] })) };
  const whole: Schema = { ...second, ...first, [UNPUBLISHED]: [...unpublishedIn(first), ...unpublishedIn(second)] };
  const lost: string[] = [];
  for (const keyword of Object.keys(first).filter(isConstraint)) {
    const [a, b] = [first[keyword], second[keyword]];
    const { limit } = keywordInfo(keyword);
    if (b === undefined || canonicalText(a) === canonicalText(b)) continue;
    if (limit) whole[keyword] = (limit === "lower" ? Math.max : Math.min)(Number(a), Number(b));
    else if (keyword === "pattern") whole.pattern = bothPatterns(String(a), String(b));
    else if (keyword === "required") whole.required = [...(first.required ?? []), ...(second.required ?? [])];
    else if (keyword === "properties") {
      whole.properties = { ...first.properties };
      for (const [key, property] of Object.entries(second.properties ?? {})) {
        const other = getOwn(first.properties, key);
        setOwn(whole.properties, key, other ? { allOf: [other, property] } : property);
      }
    } else lost.push(`a second \`${keyword}\``);
  }
  return withUnpublished(whole, lost);
}

function withOneType(node: Schema): Schema {
  const types = [...new Set(node.type === undefined ? literalsOf(node)?.map(jsonTypeOf) : [node.type].flat())];
  if (types.length < 2) return types[0] ? { ...node, type: types[0] } : node;
  const [constraints, notes] = partition(node, isConstraint);
  const anyOf = types.map((type): Schema => {
    const [own] = partition(constraints, (keyword) =>
      [undefined, asJsonType(type)].includes(keywordInfo(keyword).type),
    );
    const values = own.enum?.filter((value) => jsonTypeOf(value) === asJsonType(type));
    return type === "null" ? { type } : { ...own, type, ...(values && { enum: values }) };
  });
  return { ...notes, anyOf };
}

/** A record whose keys are listed is an object with those properties. */
function withListedKeys(node: Schema): Schema {
  const { propertyNames, additionalProperties: value, ...rest } = node;
  const keys = propertyNames && literalsOf(propertyNames);
  if (keys && isObject(value) && !node.properties)
    return { ...rest, properties: Object.fromEntries(keys.map((key) => [key, value])) };
  return canonicalText(propertyNames) === '{"type":"string"}' ? { ...rest, additionalProperties: value } : node;
}

/** Why a keyword is left out, or "" if nothing is lost by that. Undefined if it is published. */
function lossOf(keyword: string, node: Schema): string | undefined {
  const value = node[keyword];
  // zod's bounds on every integer, which toolgen keeps to anyway.
  if (keywordInfo(keyword).limit && node.type === "integer" && Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER)
    return "";
  if (keyword === "format" && !isKnownFormat(String(value))) return node.pattern ? "" : `the format \`${value}\``;
  if (keyword === "contentEncoding" && value !== "base64") return node.pattern ? "" : `the encoding \`${value}\``;
  if (keyword === "pattern" && patternOfRegExp(String(value), "u") === undefined) return `the pattern /${value}/`;
  if (keyword === "x-mcp-header") return "`x-mcp-header`, so no header is sent";
  return isConstraint(keyword) && !PUBLISHED.has(keyword) ? `\`${keyword}\`` : undefined;
}

/** One node of a library's JSON Schema, in the forms that a type gives. Each check that is left out is noted on it. */
export function simplify(given: unknown, root: Schema): Schema {
  const { allOf = [], oneOf, ...own } = modernise(isObject(given) ? given : {});
  // The library's own check refuses a value that fits several branches.
  if (oneOf) own.anyOf ??= oneOf;
  // Keywords beside a reference narrow what it leads to.
  const isNarrowed = own.$ref !== undefined && Object.keys(own).filter(isConstraint).length > 1;
  const bases = isNarrowed ? [...allOf, { $ref: own.$ref }] : allOf;
  if (isNarrowed) delete own.$ref;
  const parts = bases.map((part) => simplify(shapeOf(part, root), root));
  const node = withListedKeys(withOneType(parts.reduce(mergeParts, own)));
  const losses = Object.keys(node).map((keyword) => lossOf(keyword, node));
  const kept = Object.fromEntries(Object.entries(node).filter((_, index) => losses[index] === undefined));
  if (typeof kept.pattern === "string") kept.pattern = patternOfRegExp(kept.pattern, "u");
  return withUnpublished(
    kept,
    losses.filter((loss): loss is string => Boolean(loss)),
  );
}
