import type { Complain } from "../../model/finding.js";
import { COMBINATORS, findMalformed, hasAnyKeyword, isConstraint } from "../../schema/keywords.js";
import { requiredOf } from "../../schema/members.js";
import { modernise } from "../../schema/modernise.js";
import { appendPointer, resolveRef } from "../../schema/pointer.js";
import { isDefinitions, type Schema } from "../../schema/schema.js";
import { declaresType, typesOf } from "../../schema/types.js";
import { forEachChild, slotPointer } from "../../schema/walk.js";
import { getOwn, isBoolean, isObject, keysOf } from "../../support/json.js";
import { findEmptyLoop } from "../cycles.js";
import { type StrictDialect, verdictOn } from "./dialect.js";

/** Keywords whose subschemas describe a value. Those under `not` or `if` are conditions, and need not be closed. */
const VALUE_KEYWORDS = new Set([
  ...["properties", "patternProperties", "additionalProperties", "items", "prefixItems"],
  ...["anyOf", "oneOf", "$defs", "definitions"],
]);

const AS_JSON_TEXT = "give it a type, or take a string that holds JSON text";
const AS_OBJECT = "use an object with a property for each position";
const AS_ENTRIES = 'take a list of { "key", "value" } objects instead';

const KEYWORD_HINTS: Record<string, string> = {
  oneOf: "use `anyOf`",
  allOf: "merge its parts into one schema",
  prefixItems: AS_OBJECT,
  patternProperties: AS_ENTRIES,
};

function checkKeywords(node: Schema, pointer: string, dialect: StrictDialect, report: Complain): void {
  for (const [keyword, value] of Object.entries(node)) {
    const besideRef = node.$ref !== undefined && !dialect.allowsRefSiblings && !/^(\$|definitions$)/.test(keyword);
    if (!besideRef && verdictOn(dialect, keyword, value) !== "refused") continue;
    const what = besideRef
      ? `${JSON.stringify(keyword)} beside \`$ref\``
      : typeof dialect.keywords[keyword] === "function"
        ? `this value of \`${keyword}\``
        : `\`${keyword}\``;
    const hint = besideRef
      ? 'move the reference into "anyOf": [{ "$ref": ... }]'
      : (getOwn(KEYWORD_HINTS, keyword) ?? "say it in the description, and check it in the handler");
    const message = `${dialect.label}'s strict mode refuses ${what}`;
    report("strict-unsupported-keyword", appendPointer(pointer, keyword), message, hint);
  }
}

function checkObject(node: Schema, pointer: string, dialect: StrictDialect, report: Complain): void {
  const properties = keysOf(node.properties);
  if (node.additionalProperties !== false) {
    const isMap = isObject(node.additionalProperties) || (properties.length === 0 && pointer !== "/input");
    const at = node.additionalProperties === undefined ? pointer : appendPointer(pointer, "additionalProperties");
    const message = "strict mode requires every object to set `additionalProperties` to false";
    const hint = isMap ? `list its properties and close it, or ${AS_ENTRIES}` : 'add "additionalProperties": false';
    report("strict-additional-properties", at, message, hint);
  }
  if (!dialect.requiresEveryProperty) return;
  const required = new Set(requiredOf(node));
  for (const key of properties.filter((listed) => !required.has(listed))) {
    const message = "strict mode requires every property to be listed as required";
    const hint = `list ${JSON.stringify(key)} in \`required\`, and allow null instead`;
    report("strict-optional-property", appendPointer(pointer, "properties", key), message, hint);
  }
}

function checkShape(node: Schema, pointer: string, dialect: StrictDialect, report: Complain): void {
  const refuse = (at: string, what: string, hint: string): void =>
    report("strict-unsupported-shape", at, `${dialect.label}'s strict mode refuses ${what}`, hint);
  if (pointer !== "/input" && !declaresType(node)) refuse(pointer, "a schema without a type", AS_JSON_TEXT);
  if (Array.isArray(node.items)) refuse(`${pointer}/items`, "a tuple", AS_OBJECT);
  if (typeof node.$ref === "string" && !node.$ref.startsWith("#"))
    refuse(`${pointer}/$ref`, "a reference to another document", "copy the schema into `$defs`");
  for (const at of booleanSchemas(node, pointer)) refuse(at, "true or false as a schema", AS_JSON_TEXT);
  if (dialect.allowsMixedUnions) return;
  if (node.anyOf !== undefined && (node.type ?? node.properties) !== undefined)
    refuse(pointer, "`anyOf` beside `type` or `properties`", "move them into each member");
  if (Array.isArray(node.type) && node.enum !== undefined)
    refuse(pointer, "a list of types beside `enum`", "use `anyOf`, with null as a member");
}

function booleanSchemas(node: Schema, pointer: string): string[] {
  const members = ["properties", "anyOf", "$defs", "definitions"].flatMap((keyword) =>
    Object.entries(node[keyword] ?? {}).flatMap(([key, child]) =>
      isBoolean(child) ? appendPointer(pointer, keyword, key) : [],
    ),
  );
  return isBoolean(node.items) ? [appendPointer(pointer, "items"), ...members] : members;
}

function isObjectNode(node: Schema): boolean {
  return (
    node.properties !== undefined ||
    (typesOf(node).includes("object") && !hasAnyKeyword(node, ["$ref", ...COMBINATORS]))
  );
}

function forEachValueNode(node: Schema, pointer: string, visit: (node: Schema, pointer: string) => void): void {
  visit(node, pointer);
  forEachChild(node, (child, slot) => {
    // `additionalProperties: {}` is reported as an open object, so it is not also reported as untyped.
    const isOpening = slot.keyword === "additionalProperties" && !Object.keys(child).some(isConstraint);
    // A member such as `{ required: ["a"] }` only narrows the typed schema around it, and needs no type itself.
    const isCondition = COMBINATORS.includes(slot.keyword) && node.type !== undefined && child.type === undefined;
    if (VALUE_KEYWORDS.has(slot.keyword) && !isOpening && !isCondition)
      forEachValueNode(child, slotPointer(pointer, slot), visit);
  });
}

/** What a dialect is known to refuse in a schema as it stands. Invalid JSON Schema is left to the structure rules. */
export function checkStrictAsWritten(input: Schema, dialect: StrictDialect, report: Complain): void {
  forEachValueNode(input, "/input", (node, pointer) => {
    checkKeywords(node, pointer, dialect, report);
    checkShape(node, pointer, dialect, report);
    if (isObjectNode(node)) checkObject(node, pointer, dialect, report);
  });
}

function isSurelyAccepted(node: Schema, root: Schema, dialect: StrictDialect): boolean {
  if (findMalformed(node) !== undefined || modernise(node) !== node) return false;
  const keywords = Object.keys(node);
  if (keywords.some((keyword) => verdictOn(dialect, keyword, node[keyword]) !== "accepted")) return false;
  if (node !== root && keywords.some(isDefinitions)) return false;
  if (node.$ref !== undefined || node.anyOf !== undefined) {
    if (node === root || keywords.filter(isConstraint).length > 1) return false;
    if (node.$ref === undefined) return true;
    const isToDefinition = /^#(\/(\$defs|definitions)\/[^/]+)?$/.test(node.$ref);
    return (
      isToDefinition &&
      resolveRef(root, node.$ref) !== undefined &&
      (dialect.allowsRefSiblings || keywords.length === 1)
    );
  }
  if (node.type === undefined || (Array.isArray(node.type) && node.type.length === 1)) return false;
  if (typesOf(node).includes("array") !== (node.items !== undefined)) return false;
  if (!typesOf(node).includes("object"))
    return (node.properties ?? node.required ?? node.additionalProperties) === undefined;
  const required = node.required ?? (dialect.requiresEveryProperty ? undefined : []);
  return node.properties !== undefined && required?.every((key) => Object.hasOwn(node.properties ?? {}, key)) === true;
}

/** Whether a schema can be sent as it stands: nothing in it is refused, invalid or unconfirmed. */
export function isAlreadyStrict(input: Schema, dialect: StrictDialect): boolean {
  let certain = input.type === "object";
  forEachValueNode(input, "/input", (node) => {
    certain &&= isSurelyAccepted(node, input, dialect);
  });
  if (certain) checkStrictAsWritten(input, dialect, () => (certain = false));
  return certain && findEmptyLoop(input) === undefined;
}
