import type { Complain } from "../../model/finding.js";
import type { Schema } from "../../schema/schema.js";
import { mapChildren, schemaNodes, withoutPrivateKeys } from "../../schema/walk.js";
import { type Json, keysOf } from "../../support/json.js";
import { isAlreadyStrict } from "./as-written.js";
import type { StrictDialect } from "./dialect.js";
import { encodeSchema } from "./encode-schema.js";
import { toStrictValue } from "./encode-value.js";
import { checkLimits } from "./limits.js";
import {
  alternativesOf,
  type Encoding,
  EXCLUSIVE,
  encodingOf,
  freeName,
  NOTES,
  notesOf,
  originOf,
  wrapper,
} from "./marks.js";
import { normalise } from "./normalise.js";
import { Overlaps } from "./overlap.js";
import { publishNode } from "./publish.js";
import { Refusal } from "./refusal.js";

const LABEL_NOTE = "The one key only names this alternative.";
const EXCLUSIVE_NOTE = "Must fit exactly one alternative.";

function labelFor(member: Schema, root: Schema): string {
  const [first = {}] = alternativesOf(member, root);
  const encoding = encodingOf(first);
  if (encoding === "entries") return "as_map";
  return `as_${encoding === "tuple" || encoding === "json" ? encoding : first.type}`;
}

/** Picks the members to wrap in a label, so that no two others are ambiguous. It prefers one that is already encoded. */
function chooseLabelled(members: readonly Schema[], overlaps: Overlaps): Set<number> {
  const labelled = new Set<number>();
  for (const [later, member] of members.entries()) {
    for (let earlier = 0; earlier < later && !labelled.has(later); earlier++) {
      const other = members[earlier] as Schema;
      if (labelled.has(earlier) || !overlaps.ambiguous(other, member)) continue;
      labelled.add(encodingOf(other) !== undefined && encodingOf(member) === undefined ? earlier : later);
    }
  }
  return labelled;
}

/**
 * Encoding can make the members of a union look alike: an empty record and an empty array are both `[]`. Such a member
 * is put in an object with one key. No other object in the schema has that key, so labels cause no new ambiguity.
 */
function separateUnions(root: Schema): Schema {
  const keys = new Set(schemaNodes(root).flatMap(({ schema }) => keysOf(schema.properties)));
  const overlaps = new Overlaps(root);
  const separate = (node: Schema): Schema => {
    const copy = mapChildren(node, separate);
    const members = node.anyOf;
    if (members === undefined) return copy;
    const labelled = chooseLabelled(members, overlaps);
    const used = new Set<string>();
    copy.anyOf = copy.anyOf?.map((member, at) => {
      if (!labelled.has(at)) return member;
      const label = freeName(labelFor(member, root), (name) => keys.has(name) || used.has(name));
      used.add(label);
      return { ...wrapper(label, member), [NOTES]: [LABEL_NOTE] };
    });
    if (node[EXCLUSIVE] && members.some((a, at) => members.slice(0, at).some((b) => overlaps.overlap(a, b))))
      copy[NOTES] = [...notesOf(node), EXCLUSIVE_NOTE];
    return copy;
  };
  return separate(root);
}

export interface StrictForm {
  /** What the model is shown. */
  schema: Schema;
  /** Arguments as the model would write them. */
  encode(value: Json): Json | undefined;
}

/** OpenAI's SDK rewrites `required` into the order of the properties. */
function orderRequired(node: Schema): Schema {
  const copy = mapChildren(node, orderRequired);
  return copy.properties === undefined ? copy : { ...copy, required: Object.keys(copy.properties) };
}

/** Claude writes properties in this order, and cannot go back to an optional one that it has passed. */
function requiredFirst(node: Schema): Schema {
  const copy = mapChildren(node, requiredFirst);
  const rank = ([key]: [string, unknown]): number => (copy.required?.includes(key) ? 0 : 1);
  if (copy.properties)
    copy.properties = Object.fromEntries(Object.entries(copy.properties).sort((a, b) => rank(a) - rank(b)));
  return copy;
}

function toEncoded(input: Schema, dialect: StrictDialect): Schema | Refusal {
  try {
    return separateUnions(encodeSchema(normalise(input), dialect));
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/** The schema that calls are checked against: the model's encoding, with every constraint and the marks. */
export function toStrictSchema(input: Schema, dialect: StrictDialect): Schema | undefined {
  if (isAlreadyStrict(input, dialect)) return input;
  const encoded = toEncoded(input, dialect);
  return encoded instanceof Refusal ? undefined : encoded;
}

export function toStrictForm(input: Schema, dialect: StrictDialect, report: Complain): StrictForm | Refusal {
  if (isAlreadyStrict(input, dialect)) {
    checkLimits(input, dialect, report);
    return {
      schema: dialect.requiresEveryProperty ? orderRequired(input) : requiredFirst(input),
      encode: (value) => value,
    };
  }
  const encoded = toEncoded(input, dialect);
  if (encoded instanceof Refusal) return encoded;
  const schema = publishNode(encoded, { root: encoded, dialect, report });
  checkLimits(schema, dialect, report);
  return {
    schema: requiredFirst(withoutPrivateKeys(schema)),
    encode: (value) => toStrictValue(value, encoded, encoded),
  };
}

const ENCODINGS: Readonly<Record<Encoding, string>> = {
  entries: 'this object arrives as a list of { "key", "value" }',
  extras: 'the undeclared keys of this object arrive as a list of { "key", "value" }',
  tuple: "this tuple arrives as an object",
  json: "this value arrives as JSON text",
  wrapper: "this value arrives wrapped in an object",
};

/** Strict mode sends some values in another form. A toolset turns those back, but a hand-written handler does not. */
export function reportEncodings(input: Schema, dialect: StrictDialect, report: Complain): void {
  for (const { schema } of schemaNodes(toStrictSchema(input, dialect) ?? {})) {
    const encoding = encodingOf(schema);
    if (encoding === undefined) continue;
    const message = `in strict mode ${ENCODINGS[encoding]}`;
    report("dropped-on-convert", originOf(schema) ?? "/input", message, "have the handler read that form");
  }
}
