import { schemaForItem, schemasForKey } from "../schema/members.js";
import type { JsonType, Schema, Subschema } from "../schema/schema.js";
import { commonLiterals, isIntegerOnly, jsonTypeOf } from "../schema/types.js";
import { getOwn, type Json } from "../support/json.js";
import type { Step } from "./difference.js";
import { matchesInTime } from "./undecidable.js";

/** The values of one JSON type that fit all of `parts` and `opaque`. */
export interface TypedBranch {
  kind: JsonType;
  /** Only their own keywords count: `$ref`, `anyOf` and the like have been expanded into separate branches. */
  parts: Schema[];
  /** Conditions that can only be compared for equality: each one's fingerprint, mapped to its keyword. */
  opaque: Map<string, string>;
}

/** The values that `const` and `enum` leave to a branch; undefined if it lists none. */
export function listedValues({ kind, parts }: TypedBranch): Json[] | undefined {
  const every = kind === "null" ? [null] : kind === "boolean" ? [true, false] : undefined;
  return commonLiterals([{ enum: every }, ...parts])?.filter((value) => jsonTypeOf(value) === kind);
}

export function isInteger({ kind, parts }: TypedBranch): boolean {
  return kind === "number" && parts.some(isIntegerOnly);
}

export function declaredKeys({ parts }: TypedBranch): Set<string> {
  return new Set(parts.flatMap((part) => [...Object.keys(part.properties ?? {}), ...(part.required ?? [])]));
}

export function requiredKeys({ parts }: TypedBranch): Set<string> {
  return new Set(parts.flatMap((part) => part.required ?? []));
}

export function keyPatterns({ parts }: TypedBranch): Set<string> {
  return new Set(parts.flatMap((part) => Object.keys(part.patternProperties ?? {})));
}

/** The schemas that the value under `key` must fit. */
export function schemasAtKey({ parts }: TypedBranch, key: string): Subschema[] {
  return parts.flatMap((part): Subschema[] => {
    const schemas = schemasForKey(part, key, matchesInTime);
    return schemas.length > 0 ? schemas : restOf(part);
  });
}

function restOf({ additionalProperties }: Schema): Subschema[] {
  return additionalProperties === undefined ? [] : [additionalProperties];
}

/** The schemas for an undeclared key that matches `pattern`, or with none given, that matches no pattern. */
export function schemasForOtherKeys({ parts }: TypedBranch, pattern?: string): Subschema[] {
  return parts.flatMap((part): Subschema[] => {
    if (pattern === undefined || part.patternProperties === undefined) return restOf(part);
    return [getOwn(part.patternProperties, pattern) ?? true];
  });
}

export function prefixLength({ parts }: TypedBranch): number {
  return Math.max(0, ...parts.map((part) => part.prefixItems?.length ?? 0));
}

export function schemasAtIndex({ parts }: TypedBranch, index: number): Subschema[] {
  return parts.map((part) => schemaForItem(part, index) ?? true);
}

export function mostItems({ parts }: TypedBranch): number {
  const closed = parts.filter(({ items }) => (items as Subschema) === false);
  return Math.min(
    ...parts.map((part) => part.maxItems ?? Infinity),
    ...closed.map((part) => part.prefixItems?.length ?? 0),
  );
}

/** A step for each position of a tuple that all the arrays can have, then one for the other items. */
export function itemSteps(arrays: readonly TypedBranch[]): Step[] {
  const prefix = Math.max(...arrays.map(prefixLength));
  const length = Math.min(prefix + 1, ...arrays.map(mostItems));
  return Array.from({ length }, (_, index) => (index < prefix ? { index } : "items"));
}
