import { keywordInfo } from "../../schema/keywords.js";
import { compilePattern } from "../../schema/patterns.js";
import { appendPointer } from "../../schema/pointer.js";
import { isSchema, isSchemaType, SCHEMA_TYPES } from "../../schema/schema.js";
import { jsonTypeFor } from "../../schema/types.js";
import { isObject, isText } from "../../support/json.js";
import { quote } from "../../support/quote.js";
import { closest } from "../../support/suggest.js";
import type { Subject } from "../subject.js";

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
  const compiled = compilePattern(pattern);
  if (compiled instanceof RegExp) return;
  const message = `${quote(pattern)} is not a regular expression: ${compiled.message.split(": ").at(-1)?.toLowerCase()}`;
  report("invalid-schema", pointer, message, "write the pattern in JavaScript's syntax");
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

function isStrayParameter(keyword: string, value: unknown): boolean {
  const isUnknown = keywordInfo(keyword).role === "note" && !/^(?:default$|x-|[$_])/.test(keyword);
  return isUnknown && isObject(value) && jsonTypeFor(value.type) !== undefined;
}

export function checkSchemaValidity(subject: Subject): void {
  for (const { root, nodes } of subject.sides) {
    const allowsItemLists = isText(root.$schema) && /draft-0\d|2019-09/.test(root.$schema);
    for (const node of nodes) {
      for (const [keyword, value] of Object.entries(node.schema)) {
        const pointer = appendPointer(node.pointer, keyword);
        const { form, holds } = keywordInfo(keyword);
        if (!node.parent && isStrayParameter(keyword, value)) {
          const message = `${quote(keyword)} stands beside "properties", where it is no parameter`;
          subject.report("invalid-schema", pointer, message, 'move it into "properties"');
        }
        if (!form || (keyword === "items" && allowsItemLists && Array.isArray(value))) continue;
        if (keyword === "type") checkType(subject, value, pointer);
        else if (!form.isUsable(value) || form.isExact?.(value) === false) {
          const hint = olderDraftHint(keyword, value) ?? `write ${form.wanted}, or remove "${keyword}"`;
          subject.report("invalid-schema", pointer, `"${keyword}" must be ${form.wanted}, not ${quote(value)}`, hint);
        } else if (keyword === "pattern") checkPattern(subject, String(value), pointer);
        else if (holds === "list" || holds === "map") checkMembers(subject, keyword, value as object, pointer);
      }
    }
  }
}
