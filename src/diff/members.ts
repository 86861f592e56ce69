import type { Schema } from "../schema/schema.js";
import { getOwn } from "../support/json.js";
import { matchesInTime } from "./patterns.js";
import type { Branch, Subschema } from "./shape.js";

export function declaredKeys({ parts }: Branch): Set<string> {
  return new Set(parts.flatMap((part) => [...Object.keys(part.properties ?? {}), ...(part.required ?? [])]));
}

export function requiredKeys({ parts }: Branch): Set<string> {
  return new Set(parts.flatMap((part) => part.required ?? []));
}

export function keyPatterns({ parts }: Branch): Set<string> {
  return new Set(parts.flatMap((part) => Object.keys(part.patternProperties ?? {})));
}

/** The schemas that the value under `key` must fit. */
export function schemasAtKey({ parts }: Branch, key: string): Subschema[] {
  return parts.flatMap((part): Subschema[] => {
    const declared = getOwn(part.properties, key);
    const matched = Object.entries(part.patternProperties ?? {})
      .filter(([pattern]) => matchesInTime(key, pattern))
      .map(([, schema]) => schema);
    if (declared !== undefined) return [declared, ...matched];
    return matched.length > 0 ? matched : restOf(part);
  });
}

function restOf({ additionalProperties }: Schema): Subschema[] {
  return additionalProperties === undefined ? [] : [additionalProperties];
}

/** The schemas for an undeclared key that matches `pattern`, or with none given, that matches no pattern. */
export function schemasForOtherKeys({ parts }: Branch, pattern?: string): Subschema[] {
  return parts.flatMap((part): Subschema[] => {
    if (pattern === undefined || part.patternProperties === undefined) return restOf(part);
    return [getOwn(part.patternProperties, pattern) ?? true];
  });
}

/** Reads both spellings of a tuple: `prefixItems`, and draft 7's list under `items`. */
function itemsOf({ prefixItems = [], items, additionalItems }: Schema): { prefix: Subschema[]; rest?: Subschema } {
  if (Array.isArray(items)) return { prefix: items, rest: additionalItems as Subschema | undefined };
  return { prefix: prefixItems, rest: items };
}

export function prefixLength({ parts }: Branch): number {
  return Math.max(0, ...parts.map((part) => itemsOf(part).prefix.length));
}

export function schemasAtIndex({ parts }: Branch, index: number): Subschema[] {
  return parts.map(itemsOf).map(({ prefix, rest }) => prefix[index] ?? rest ?? true);
}

export function mostItems({ parts }: Branch): number {
  const closed = parts.map(itemsOf).filter(({ rest }) => rest === false);
  return Math.min(...parts.map((part) => part.maxItems ?? Infinity), ...closed.map(({ prefix }) => prefix.length));
}
