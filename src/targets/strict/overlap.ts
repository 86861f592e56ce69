import type { Schema, SchemaType } from "../../schema/schema.js";
import { asJsonType, literalsOf } from "../../schema/types.js";
import { getOrInsert, innerMap } from "../../support/groups.js";
import { getOwn } from "../../support/json.js";
import { acceptsNull, alternativesOf, encodingOf, OMITTABLE } from "./marks.js";

type Pairs<T> = Map<Schema, Map<Schema, T>>;

/**
 * Compares nodes of one strict encoding. It looks only at types, literals and keys, which every dialect shows the
 * model, and when in doubt it answers yes.
 */
export class Overlaps {
  readonly #known: Pairs<boolean> = new Map();

  constructor(private readonly root: Schema) {}

  /** Whether some JSON may fit both. */
  overlap(a: Schema, b: Schema): boolean {
    if (a.type !== undefined && b.type !== undefined) return this.#plainOverlap(a, b);
    const known = innerMap(this.#known, a);
    // The pair counts as overlapping while it is being compared, which ends the recursion of a recursive type.
    return getOrInsert(known, b, () => {
      known.set(b, true);
      return this.#anyPair(a, b, (x, y) => this.#plainOverlap(x, y));
    });
  }

  /** Whether some JSON may fit both and stand for a different value in each. */
  ambiguous(a: Schema, b: Schema, seen?: Pairs<true>): boolean {
    return this.#anyPair(a, b, (x, y) => {
      if (x === y || seen?.get(x)?.has(y) || !this.#plainOverlap(x, y)) return false;
      seen ??= new Map();
      innerMap(seen, x).set(y, true);
      if (encodingOf(x) !== encodingOf(y)) return true;
      if (x.items !== undefined && y.items !== undefined) return this.ambiguous(x.items, y.items, seen);
      return Object.entries(x.properties ?? {}).some(([key, own]) => {
        const other = getOwn(y.properties, key);
        return other !== undefined && (this.#nullDiffers(own, other) || this.ambiguous(own, other, seen));
      });
    });
  }

  #nullDiffers(a: Schema, b: Schema): boolean {
    return a[OMITTABLE] !== b[OMITTABLE] && acceptsNull(a, this.root) && acceptsNull(b, this.root);
  }

  #anyPair(a: Schema, b: Schema, test: (a: Schema, b: Schema) => boolean): boolean {
    if (a.type !== undefined && b.type !== undefined) return test(a, b);
    const others = alternativesOf(b, this.root);
    return alternativesOf(a, this.root).some((own) => others.some((other) => test(own, other)));
  }

  #plainOverlap(a: Schema, b: Schema): boolean {
    if (asJsonType(a.type as SchemaType) !== asJsonType(b.type as SchemaType)) return false;
    if (a.type === "object") return this.#objectsOverlap(a, b);
    const [ofA, ofB] = [literalsOf(a), literalsOf(b)];
    return ofA === undefined || ofB === undefined || ofA.some((value) => ofB.includes(value));
  }

  /** Each key that either object requires must be declared by both, with a value that may fit both. */
  #objectsOverlap(a: Schema, b: Schema): boolean {
    const keys = [...(a.required ?? []), ...(b.required ?? [])];
    const pairs = [...new Set(keys)].map((key) => [getOwn(a.properties, key), getOwn(b.properties, key)]);
    // Constants are compared first, since they tell most members of a union apart without any recursion.
    const clash = ([own, other]: (Schema | undefined)[]): boolean =>
      !own || !other || (own.const !== undefined && other.const !== undefined && own.const !== other.const);
    return !pairs.some(clash) && pairs.every(([own = {}, other = {}]) => this.overlap(own, other));
  }
}
