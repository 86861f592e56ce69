// MCP's official clients compile each output schema with Ajv. These are the schemas that pass as JSON Schema, or as
// an extension of it, and that they still cannot use.
import { compilePattern } from "../../schema/patterns.js";
import { appendPointer, resolveRef } from "../../schema/pointer.js";
import { referencesIn } from "../../schema/references.js";
import { isSchema, type Schema } from "../../schema/schema.js";
import { jsonTypeFor, typesOf } from "../../schema/types.js";
import { getOwn, isBoolean, isObject, isText, keysOf } from "../../support/json.js";
import { quote } from "../../support/quote.js";
import { toClientSchema } from "../../targets/providers/mcp-output.js";
import { type Subject, sideOf } from "../subject.js";

const KNOWN_DIALECT = /^https?:\/\/json-schema\.org\/(?:draft\/(?:2020-12|2019-09)|draft-0[67])\/schema#?$/;
const ANCHOR_NAME = /^[a-z_][\w.-]*$/i;

type Refuse = (path: string[], what: string, hint: string) => void;

const needsFormat = (limit: unknown, { format }: Schema): boolean => isText(limit) && format !== undefined;

/** Keywords from outside JSON Schema 2020-12 that Ajv reads, each with the uses of it that compile. */
const AJV_KEYWORDS: Record<string, (value: unknown, schema: Schema) => boolean> = {
  id: () => false,
  nullable: (flag, schema) =>
    isBoolean(flag) && schema.type !== undefined && (flag || !typesOf(schema).includes("null")),
  additionalItems: isSchema,
  dependencies: isObject,
  $recursiveRef: (ref) => isText(ref) && ref.startsWith("#"),
  $recursiveAnchor: isBoolean,
  $async: (flag) => !flag,
  formatMinimum: needsFormat,
  formatMaximum: needsFormat,
  formatExclusiveMinimum: needsFormat,
  formatExclusiveMaximum: needsFormat,
};

function checkAjvKeywords(schema: Schema, refuse: Refuse): void {
  for (const [keyword, value] of Object.entries(schema)) {
    if (getOwn(AJV_KEYWORDS, keyword)?.(value, schema) !== false) continue;
    const hint = keyword === "nullable" ? 'remove it, and allow null with "anyOf" or a list of types' : "remove it";
    refuse([keyword], `this use of "${keyword}"`, hint);
  }
}

function checkUnicodePatterns(schema: Schema, refuse: Refuse): void {
  const keyed = keysOf(schema.patternProperties).map((key) => ["patternProperties", key]);
  for (const path of isText(schema.pattern) ? [["pattern"], ...keyed] : keyed) {
    const pattern = compilePattern(path[1] ?? String(schema.pattern));
    if (!(pattern instanceof RegExp) || pattern.unicode) continue;
    refuse(path, "a pattern that is invalid with the `u` flag", "escape only what needs it, as in _ for \\_");
  }
}

export function checkOutputForClients({ sides: [, output], generated, report }: Subject): void {
  if (!output) return;
  const { root, nodes } = generated ? sideOf(toClientSchema(output.root), "/output") : output;
  // A name such as "dict" is reported as an invalid schema.
  if (jsonTypeFor(root.type) !== "object") {
    const message = `the output schema is not of the type "object", so MCP's clients of before 2026 refuse the whole list of tools`;
    const pointer = root.type === undefined ? "/output" : "/output/type";
    report("unportable-schema", pointer, message, 'write "type": "object", with any other result under a property');
  }
  const refuserAt =
    (owner: string): Refuse =>
    (path, what, hint) => {
      const message = `MCP's official clients cannot compile an output schema with ${what}, and refuse the tool or the whole list`;
      report("unsupported-schema", appendPointer(owner, ...path), message, hint);
    };
  if (isText(root.$schema) && !KNOWN_DIALECT.test(root.$schema)) {
    refuserAt("/output")(["$schema"], `the dialect ${quote(root.$schema)}`, 'remove "$schema"');
  }
  const names = new Set<string>();
  for (const { schema, pointer } of nodes) {
    const refuse = refuserAt(pointer);
    checkAjvKeywords(schema, refuse);
    checkUnicodePatterns(schema, refuse);
    for (const keyword of ["$id", "$anchor", "$dynamicAnchor"]) {
      const name = schema[keyword];
      if (!isText(name)) continue;
      const key = keyword === "$id" ? name : `#${name}`;
      if (names.has(key)) refuse([keyword], `two schemas named ${quote(name)}`, "rename or remove one of them");
      else if (keyword !== "$id" && !ANCHOR_NAME.test(name)) {
        refuse([keyword], `the anchor ${quote(name)}`, "use letters, digits, _, . and -, starting with a letter");
      }
      names.add(key);
    }
  }
  for (const { from, keyword, target } of referencesIn(nodes)) {
    const ref = from.schema[keyword];
    const refuse = refuserAt(from.pointer);
    if (keyword === "$dynamicRef" && !String(ref).startsWith("#")) {
      refuse([keyword], "a dynamic reference to another document", 'write "$ref"');
    } else if (target === undefined && resolveRef(root, ref)) {
      refuse([keyword], 'a reference that an inner "$id" cuts off from its target', 'remove that "$id"');
    }
  }
}
