import type { Complain } from "../../model/finding.js";
import { isConstraint, partition } from "../../schema/keywords.js";
import { appendPointer } from "../../schema/pointer.js";
import { isPrivate, type Schema } from "../../schema/schema.js";
import { mapChildren } from "../../schema/walk.js";
import { type Json, setOwn } from "../../support/json.js";
import { countOf } from "../../support/wording.js";
import { extendDescription, inWords } from "../words.js";
import { type StrictDialect, verdictOn } from "./dialect.js";
import { toStrictValue } from "./encode-value.js";
import {
  defaultOf,
  type Encoding,
  EXAMPLES,
  encodingOf,
  notesOf,
  OMITTABLE,
  ORIGIN,
  originOf,
  TUPLE_REST,
} from "./marks.js";

interface Publishing {
  root: Schema;
  dialect: StrictDialect;
  report: Complain;
}

const MEANINGS: Record<Encoding, string> = {
  entries: "A map, as a list of entries with distinct keys.",
  extras: "Any other properties, as a list of entries with distinct keys.",
  tuple: "A tuple, with its positions as keys.",
  json: "Any value, as JSON text: a string needs its quotes.",
  // A wrapper is explained in the description of the property or union that holds it.
  wrapper: "",
};

function meaningOf(node: Schema): string[] {
  const encoding = encodingOf(node);
  if (encoding === undefined) return [];
  const hasRest = encoding === "tuple" && node.properties?.[TUPLE_REST] !== undefined;
  return [MEANINGS[encoding], hasRest ? `Further items go in ${TUPLE_REST}.` : ""];
}

function meaningOfNull(node: Schema, fallback: Json | undefined): string {
  const use = fallback === undefined ? "Use null to omit" : `Use null for the default, ${JSON.stringify(fallback)}`;
  const [first = {}] = node.anyOf ?? [];
  const isWrapped = encodingOf(first) === "wrapper" && first.required?.[0] === "value";
  return isWrapped ? `${use}, or {"value": ...} to set it, even to null.` : `${use}.`;
}

/** Puts the default and the examples in the node's encoding, and gives the sentences for those that cannot stay keywords. */
function placeValues(node: Schema, published: Schema, { root, dialect }: Publishing): string[] {
  const toEncoded = (value: Json): Json | undefined => toStrictValue(value, node, root);
  const examples = [(node[EXAMPLES] ?? []) as Json[]].flat().map((example) => toEncoded(example) ?? example);
  const sentences = [inWords("examples", examples) ?? ""];

  const written = defaultOf(node);
  const encoded = written === undefined ? undefined : toEncoded(written);
  if (node[OMITTABLE]) return [...sentences, meaningOfNull(node, encoded ?? written)];
  if (encoded !== undefined && verdictOn(dialect, "default", encoded) === "accepted") published.default = encoded;
  else if (written !== undefined) sentences.push(inWords("default", encoded ?? written) ?? "");
  return sentences;
}

/** Splits a node's keywords into those that the dialect takes and sentences for the others. */
function sortKeywords(node: Schema, { dialect, report }: Publishing): [Schema, string[]] {
  const kept: Schema = {};
  const sentences: string[] = [];
  for (const [keyword, value] of Object.entries(node)) {
    if (isPrivate(keyword) || value === undefined) continue;
    const besideRef = node.$ref !== undefined && keyword !== "$ref" && isConstraint(keyword);
    const accepted = !besideRef && verdictOn(dialect, keyword, value) === "accepted";
    const sentence = accepted ? "" : inWords(keyword, value);
    if (accepted) setOwn(kept, keyword, value);
    else if (sentence !== undefined) sentences.push(sentence);
    else {
      const pointer = appendPointer(originOf(node) ?? "/input", keyword);
      const message = `${dialect.label}'s strict mode has no place for ${JSON.stringify(keyword)}, so it is left out`;
      report("dropped-on-convert", pointer, message);
    }
  }
  if (kept.required?.length === 0 && !dialect.requiresEveryProperty) delete kept.required;
  return [kept, sentences];
}

function isRefHolder(node: Schema): boolean {
  return node.anyOf?.length === 1 && Object.keys(node).every((keyword) => keyword === "anyOf" || isPrivate(keyword));
}

/** For `anyOf: [member, null]`, removes the member's description and returns it, so that the union can carry it. */
function takeMemberDescription({ anyOf = [] }: Schema): string {
  const [member, last] = anyOf;
  if (member === undefined || anyOf.length !== 2 || last?.type !== "null") return "";
  const { description = "", ...rest } = member;
  anyOf[0] = isRefHolder(rest) ? (rest.anyOf?.[0] ?? rest) : rest;
  return description;
}

/** A description that is too long as written is reported by the rules for hosts. */
function checkGrowth(node: Schema, { length }: string, { dialect, report }: Publishing): void {
  const limit = dialect.longestDescription ?? Infinity;
  if (length <= limit || (node.description?.length ?? 0) > limit) return;
  const message = `with strict mode's sentences the description has ${length} characters, and VS Code keeps only the first ${limit}`;
  const pointer = `${originOf(node) ?? "/input"}/description`;
  report("description-too-long", pointer, message, `shorten it by ${countOf(length - limit, "character")}`);
}

/** The schema sent to the provider, still marked with origins. Unsupported keywords move into descriptions. */
export function publishNode(node: Schema, context: Publishing): Schema {
  const [kept, constraints] = sortKeywords(node, context);
  const published = mapChildren(kept, (child) => publishNode(child, context));
  const sentences = [...meaningOf(node), ...notesOf(node), ...constraints, ...placeValues(node, published, context)];
  const own = extendDescription(published.description, [takeMemberDescription(published)]);
  const description = extendDescription(own, sentences);
  if (description !== undefined) published.description = description;
  checkGrowth(node, description ?? "", context);

  const [reference, siblings] = partition(published, (keyword) => keyword === "$ref");
  const needsHolder =
    reference.$ref !== undefined && Object.keys(siblings).length > 0 && !context.dialect.allowsRefSiblings;
  return { ...(needsHolder ? { anyOf: [reference], ...siblings } : published), [ORIGIN]: originOf(node) };
}
