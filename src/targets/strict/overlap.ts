import { literalsOf } from "../../schema/keywords.js";
import type { Schema } from "../../schema/schema.js";
import { getOwn } from "../../support/json.js";
import { acceptsNull, alternativesOf, OMITTABLE, spellingOf } from "./marks.js";

type Pairs<T> = Map<Schema, Map<Schema, T>>;

function remember<T>(pairs: Pairs<T>, a: Schema, b: Schema, value: T): T {
  pairs.set(a, (pairs.get(a) ?? new Map<Schema, T>()).set(b, value));
  return value;
}

function kindOf({ type }: Schema): Schema["type"] {
  return type === "integer" ? "number" : type;
}

/**
 * Compares nodes of one strict spelling. It looks only at types, literals and keys, which every dialect shows the
 * model, and when in doubt it answers yes.
 */
export class Overlaps {
  readonly #root: Schema;
  readonly #known: Pairs<boolean> = new Map();

  constructor(root: Schema) {
    this.#root = root;
  }

  /** Whether some JSON may fit both. */
  overlap(a: Schema, b: Schema): boolean {
    if (a.type !== undefined && b.type !== undefined) return this.#plainOverlap(a, b);
    const known = this.#known.get(a)?.get(b);
    if (known !== undefined) return known;
    remember(this.#known, a, b, true);
    return remember(
      this.#known,
      a,
      b,
      this.#anyPair(a, b, (x, y) => this.#plainOverlap(x, y)),
    );
  }

  /** Whether some JSON may fit both and stand for a different value in each. */
  ambiguous(a: Schema, b: Schema, seen?: Pairs<true>): boolean {
    return this.#anyPair(a, b, (x, y) => {
      if (x === y || seen?.get(x)?.has(y) || !this.#plainOverlap(x, y)) return false;
      seen ??= new Map();
      remember(seen, x, y, true);
      if (spellingOf(x) !== spellingOf(y)) return true;
      if (x.items !== undefined && y.items !== undefined) return this.ambiguous(x.items, y.items, seen);
      return Object.entries(x.properties ?? {}).some(([key, own]) => {
        const other = getOwn(y.properties, key);
        return other !== undefined && (this.#nullDiffers(own, other) || this.ambiguous(own, other, seen));
      });
    });
  }

  #nullDiffers(a: Schema, b: Schema): boolean {
    return a[OMITTABLE] !== b[OMITTABLE] && acceptsNull(a, this.#root) && acceptsNull(b, this.#root);
  }

  #anyPair(a: Schema, b: Schema, test: (a: Schema, b: Schema) => boolean): boolean {
    if (a.type !== undefined && b.type !== undefined) return test(a, b);
    const others = alternativesOf(b, this.#root);
    return alternativesOf(a, this.#root).some((own) => others.some((other) => test(own, other)));
  }

  #plainOverlap(a: Schema, b: Schema): boolean {
    if (kindOf(a) !== kindOf(b)) return false;
    if (a.type === "object")
      return (
        !this.#discriminated(a, b) &&
        this.#holdsRequired(a, b) &&
        this.#holdsRequired(b, a) &&
        this.#sharedOverlap(a, b)
      );
    const [ofA, ofB] = [literalsOf(a), literalsOf(b)];
    return ofA === undefined || ofB === undefined || ofA.some((value) => ofB.includes(value));
  }

  /** The quick answer for most pairs in a large union: a required key has a different constant in each. */
  #discriminated(a: Schema, b: Schema): boolean {
    return (a.required ?? []).some((key) => {
      const [own, other] = [getOwn(a.properties, key)?.const, getOwn(b.properties, key)?.const];
      return own !== undefined && other !== undefined && own !== other;
    });
  }

  #holdsRequired(holder: Schema, other: Schema): boolean {
    return (other.required ?? []).every((key) => getOwn(holder.properties, key) !== undefined);
  }

  #sharedOverlap(a: Schema, b: Schema): boolean {
    const keys = new Set([...(a.required ?? []), ...(b.required ?? [])]);
    return [...keys].every((key) => this.overlap(getOwn(a.properties, key) ?? {}, getOwn(b.properties, key) ?? {}));
  }
}
