import { propertiesOf } from "../../schema/members.js";
import { MOST_PARTS, partsOf } from "../../schema/parts.js";
import { appendPointer, pointerSegments, refPointer, resolveRef } from "../../schema/pointer.js";
import { isDefinitions, type Schema } from "../../schema/schema.js";
import type { Visit } from "../../schema/walk.js";
import { getOwn, isObject, keysOf } from "../../support/json.js";
import { quote } from "../../support/quote.js";
import { closest } from "../../support/suggest.js";
import { enclosing } from "../shapes.js";
import type { Side, Subject } from "../subject.js";

/** A suggestion compares a name with every other, so only the first few faults of a schema get one. */
const MOST_SUGGESTIONS = 20;

function suggester(): (name: string, candidates: () => string[]) => string | undefined {
  let count = 0;
  return (name, candidates) => (++count > MOST_SUGGESTIONS ? undefined : closest(name, candidates()));
}

function namesBooleanSchema(root: Schema, ref: string): boolean {
  const holder = resolveRef(root, ref.slice(0, ref.lastIndexOf("/")));
  return typeof getOwn(holder, pointerSegments(refPointer(ref) ?? "").at(-1) ?? "") === "boolean";
}

/** The schemas whose `$ref` leads, through nothing but other references, back to themselves. */
function loopingSchemas({ root, nodes }: Side): Set<Schema> {
  const looping = new Set<Schema>();
  const followed = new Set<Schema>();
  for (const { schema } of nodes) {
    const chain: Schema[] = [];
    let at: Schema | undefined = schema;
    for (; at && !followed.has(at); at = resolveRef(root, at.$ref)) {
      followed.add(at);
      chain.push(at);
    }
    if (at && chain.includes(at)) looping.add(at);
  }
  return looping;
}

export function checkReferences({ sides, report }: Subject): void {
  for (const side of sides) {
    const { root, nodes } = side;
    const anchors = new Set<unknown>();
    for (const { schema } of nodes) {
      anchors.add(schema.$id);
      if (typeof schema.$anchor === "string") anchors.add(`#${schema.$anchor}`);
    }
    const suggest = suggester();
    const defined = (): string[] =>
      ["$defs", "definitions"].flatMap((keyword) =>
        keysOf(root[keyword]).map((name) => appendPointer("#", keyword, name)),
      );
    const looping = loopingSchemas(side);
    for (const node of nodes) {
      const ref = node.schema.$ref;
      if (typeof ref !== "string" || anchors.has(ref)) continue;
      const pointer = appendPointer(node.pointer, "$ref");
      if (looping.has(node.schema)) {
        report("dangling-ref", pointer, `${quote(ref)} only leads back to itself`, "point it at a schema with a type");
      } else if (!ref.startsWith("#")) {
        const message = `${quote(ref)} points outside the definition, where no provider looks`;
        report("dangling-ref", pointer, message, 'copy the schema into "$defs" and write "#/$defs/Name"');
      } else if (!resolveRef(root, ref) && !namesBooleanSchema(root, ref)) {
        const meant = suggest(ref, defined);
        const hint = meant ? `write ${quote(meant)}` : 'add the schema to "$defs" at the root of this schema';
        report("dangling-ref", pointer, `${quote(ref)} names nothing in this schema`, hint);
      }
    }
  }
}

/** Whether the schema also describes keys that are not under `properties`. */
function takesOtherKeys(schema: Schema): boolean {
  return isObject(schema.additionalProperties) || isObject(schema.patternProperties);
}

/** A shared schema with `required` alone narrows whichever object refers to it. */
function isMixin(node: Visit): boolean {
  return isDefinitions(node.keyword) && node.schema.properties === undefined;
}

export function checkRequiredNames({ sides, report }: Subject): void {
  for (const { root, nodes } of sides) {
    const suggest = suggester();
    for (const node of nodes) {
      const { required } = node.schema;
      if (!Array.isArray(required) || isMixin(node)) continue;
      const own = propertiesOf(node.schema);
      if (required.every((name) => typeof name !== "string" || Object.hasOwn(own, name))) continue;
      const parts = [node.schema, ...enclosing(node)].flatMap((schema) => partsOf(schema, root));
      // With more parts than were searched, any name may be declared.
      if (parts.length >= MOST_PARTS || parts.some(takesOtherKeys)) continue;
      const declared = parts.map(propertiesOf);
      for (const [at, name] of required.entries()) {
        if (typeof name !== "string" || declared.some((properties) => Object.hasOwn(properties, name))) continue;
        const meant = suggest(name, () => declared.flatMap(Object.keys));
        report(
          "unknown-required-property",
          appendPointer(node.pointer, "required", at),
          `${quote(name)} is required, but no such property is declared`,
          meant ? `write ${quote(meant)}` : 'declare it under "properties", or remove it from "required"',
        );
      }
    }
  }
}
