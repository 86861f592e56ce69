import { findMalformed, hasAnyKeyword, keywordsWhere, partition } from "../../schema/keywords.js";
import { modernise } from "../../schema/modernise.js";
import { appendPointer, resolveRef } from "../../schema/pointer.js";
import { isPrivate, type Schema } from "../../schema/schema.js";
import { isObject } from "../../support/json.js";
import { intersect } from "./intersect.js";
import { EXCLUSIVE, originOf } from "./marks.js";
import { CircularDefinition, Refusal, Unsatisfiable } from "./refusal.js";

/** Keywords that cannot stay beside a `$ref`, because they change the shape of what it refers to. */
const STRUCTURAL = keywordsWhere(({ isStructural }) => isStructural);

export function isNever(raw: unknown): boolean {
  if (!isObject(raw)) return raw === false;
  return raw.not === true || (isObject(raw.not) && Object.keys(raw.not).every(isPrivate));
}

export function resolveOrRefuse(root: Schema, ref: unknown, pointer: string): Schema {
  const target = resolveRef(root, ref);
  if (target !== undefined) return target;
  const reason = `\`$ref\` ${JSON.stringify(ref)} does not lead to a schema object in this definition`;
  throw new Refusal(pointer, reason, "put the schema under `$defs` and refer to it there");
}

/** Strict mode has no `oneOf`, so it becomes an `anyOf` that is marked as exclusive. Definitions are hoisted later. */
function withoutOneOf({ $defs: _defs, definitions: _definitions, oneOf, ...node }: Schema): Schema {
  return oneOf === undefined ? node : { ...node, allOf: [...(node.allOf ?? []), { anyOf: oneOf }], [EXCLUSIVE]: true };
}

/** A part with its `$ref` replaced by the keywords of what it refers to. */
export function inlineRef(part: Schema, root: Schema, pointer: string, inlining: readonly Schema[] = []): Schema {
  const { $ref, ...own } = part;
  if ($ref === undefined) return part;
  const target = resolveOrRefuse(root, $ref, pointer);
  if (inlining.includes(target)) throw new CircularDefinition(pointer);
  const inside = [...inlining, target];
  return intersect(own, inlineRef(flatten(target, root, pointer, inside), root, pointer, inside), pointer);
}

/** One node's keywords with its `allOf` merged in. A `$ref` stays unless something beside it changes its shape. */
export function flatten(raw: unknown, root: Schema, at: string, inlining: readonly Schema[] = []): Schema {
  if (raw === true) return {};
  const pointer = (isObject(raw) && originOf(raw)) || at;
  if (!isObject(raw) || isNever(raw)) throw new Unsatisfiable(pointer, "it allows nothing");
  const malformed = findMalformed(raw);
  if (malformed !== undefined) {
    const reason = `the value of \`${malformed}\` is not valid JSON Schema`;
    throw new Refusal(appendPointer(pointer, malformed), reason, "correct it");
  }
  if (!hasAnyKeyword(raw, ["$ref", "allOf", "oneOf", "$defs", "definitions"])) return modernise(raw);
  const { allOf = [], ...rest } = modernise(withoutOneOf(raw));
  const [own] = partition(rest, (keyword) => keyword !== "type" || resolveRef(root, rest.$ref)?.type !== rest.type);
  if (allOf.length === 0 && own.$ref === undefined) return own;

  const parts = [own, ...allOf.map((part) => flatten(part, root, pointer, inlining))];
  const keepsRef =
    parts.filter((part) => part.$ref !== undefined).length === 1 &&
    parts.every((part) => !hasAnyKeyword(part, STRUCTURAL));
  return parts
    .map((part) => (keepsRef ? part : inlineRef(part, root, pointer, inlining)))
    .reduce((merged, part) => intersect(merged, part, pointer));
}
