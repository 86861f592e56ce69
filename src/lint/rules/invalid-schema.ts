import { appendPointer } from "../../schema/pointer.js";
import { isSchema, isSchemaType, SCHEMA_TYPES } from "../../schema/schema.js";
import { jsonTypeFor } from "../../schema/type-names.js";
import { isObject, isText } from "../../support/json.js";
import { quote } from "../../support/quote.js";
import { closest } from "../../support/suggest.js";
import type { Subject } from "../subject.js";

interface Expectation {
  wanted: string;
  fits(value: unknown): boolean;
}

const isNameList = (value: unknown): boolean =>
  Array.isArray(value) && value.every(isText) && new Set(value).size === value.length;

function expect(keywords: string, wanted: string, fits: Expectation["fits"]): [string, Expectation][] {
  return keywords.split(" ").map((keyword) => [keyword, { wanted, fits }]);
}

const SCHEMA_LISTS = "allOf anyOf oneOf prefixItems";
const SCHEMA_MAPS = "properties patternProperties dependentSchemas $defs definitions";
const HOLDS_SCHEMAS = new Set(`${SCHEMA_LISTS} ${SCHEMA_MAPS}`.split(" "));

/** What the 2020-12 meta-schema asks of each keyword's value. */
const EXPECTATIONS = new Map([
  ...expect("title description pattern format contentEncoding contentMediaType", "a string", isText),
  ...expect("$schema $id $ref $anchor $dynamicRef $dynamicAnchor $comment", "a string", isText),
  ...expect("minimum maximum exclusiveMinimum exclusiveMaximum", "a number", Number.isFinite),
  ...expect("multipleOf", "a number above 0", (value) => typeof value === "number" && value > 0),
  ...expect(
    "minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties",
    "a whole number, 0 or more",
    (value) => Number.isInteger(value) && Number(value) >= 0,
  ),
  ...expect("uniqueItems deprecated readOnly writeOnly", "true or false", (value) => typeof value === "boolean"),
  ...expect("enum examples", "an array", Array.isArray),
  ...expect("required", "an array of different property names", isNameList),
  ...expect(
    "dependentRequired",
    "an object of arrays of names",
    (value) => isObject(value) && Object.values(value).every(isNameList),
  ),
  ...expect("items contains unevaluatedItems not if then else contentSchema", "a schema", isSchema),
  ...expect("additionalProperties unevaluatedProperties propertyNames", "a schema or false", isSchema),
  ...expect(SCHEMA_LISTS, "an array of one or more schemas", (value) => Array.isArray(value) && value.length > 0),
  ...expect(SCHEMA_MAPS, "an object of schemas", isObject),
]);

/** The hint for a form that an older draft allowed. */
function olderDraftHint(keyword: string, value: unknown): string | undefined {
  if (keyword === "required" && typeof value === "boolean") {
    return 'list the property in the "required" array of the object that holds it';
  }
  if (keyword.startsWith("exclusiveM") && typeof value === "boolean") return `give "${keyword}" the limit itself`;
  if (keyword === "items" && Array.isArray(value)) return 'list a tuple\'s members under "prefixItems"';
  return undefined;
}

function checkType({ report }: Subject, type: unknown, pointer: string): void {
  const names: unknown[] = Array.isArray(type) ? type : [type];
  if (names.length === 0 || new Set(names).size < names.length) {
    report("invalid-schema", pointer, '"type" must list one or more different types', "list each type once");
  }
  for (const [at, name] of names.entries()) {
    if (isSchemaType(name)) continue;
    const meant = jsonTypeFor(name) ?? closest(String(isText(name) || name === null ? name : ""), SCHEMA_TYPES);
    report(
      "invalid-schema",
      Array.isArray(type) ? appendPointer(pointer, at) : pointer,
      `${quote(name)} is not a JSON Schema type`,
      meant ? `write "${meant}"` : `write one of ${SCHEMA_TYPES.join(", ")}`,
    );
  }
}

function checkPattern({ report }: Subject, pattern: string, pointer: string): void {
  try {
    // Without the u flag, since validators differ on it and only what all of them refuse is an error.
    new RegExp(pattern, /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(pattern) ? "u" : "");
  } catch (error) {
    const reason = String(error).split(": ").at(-1)?.toLowerCase();
    const message = `${quote(pattern)} is not a regular expression: ${reason}`;
    report("invalid-schema", pointer, message, "write the pattern in JavaScript's syntax");
  }
}

function checkMembers(subject: Subject, keyword: string, members: object, pointer: string): void {
  for (const [key, member] of Object.entries(members)) {
    if (keyword === "patternProperties") checkPattern(subject, key, appendPointer(pointer, key));
    if (isSchema(member)) continue;
    const hint =
      keyword === "properties" && (key === "required" || (key === "type" && member === "object"))
        ? `move "${key}" out of "properties", to the object that holds them`
        : `write an object, such as {"type": "${jsonTypeFor(member) ?? "string"}"}`;
    subject.report("invalid-schema", appendPointer(pointer, key), `${quote(member)} is not a schema`, hint);
  }
}

export function checkSchemaValidity(subject: Subject): void {
  for (const { root, nodes } of subject.sides) {
    const allowsItemLists = isText(root.$schema) && /draft-0\d|2019-09/.test(root.$schema);
    for (const node of nodes) {
      for (const [keyword, value] of Object.entries(node.schema)) {
        const pointer = appendPointer(node.pointer, keyword);
        if (keyword === "type") checkType(subject, value, pointer);
        const expectation = EXPECTATIONS.get(keyword);
        if (!expectation || (keyword === "items" && allowsItemLists && Array.isArray(value))) continue;
        if (!expectation.fits(value)) {
          const hint = olderDraftHint(keyword, value) ?? `write ${expectation.wanted}, or remove "${keyword}"`;
          subject.report(
            "invalid-schema",
            pointer,
            `"${keyword}" must be ${expectation.wanted}, not ${quote(value)}`,
            hint,
          );
        } else if (keyword === "pattern") checkPattern(subject, String(value), pointer);
        else if (HOLDS_SCHEMAS.has(keyword)) checkMembers(subject, keyword, value as object, pointer);
      }
    }
  }
}
