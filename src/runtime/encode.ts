import { isToolContent, type ToolContent } from "../api/content.js";
import { propertiesOf, schemaForItem, schemasForKey, shapeOf } from "../schema/members.js";
import { partsOf } from "../schema/parts.js";
import { ANYTHING, CONTENT_LABEL, type Schema } from "../schema/schema.js";
import { allowsType, jsonTypeOf } from "../schema/types.js";
import { type Branch, type Union, unionOf } from "../schema/union.js";
import { getOrInsert, innerMap } from "../support/groups.js";
import { getOwn, isContainer, isObject, type Json, type JsonObject, setOwn } from "../support/json.js";
import type { Checker } from "../validate/check-value.js";
import type { Path } from "../validate/issue.js";
import type { Exclusions } from "./exclusions.js";
import { circular, notJson, UnreadableValue } from "./limits.js";
import { DAY_LENGTH, lower, nativeKindOf, refuseOpaque } from "./natives.js";
import { PLAIN_DIGITS_END } from "./snapshot.js";

/** Reads own fields and a class's getters, but not members of `Object.prototype` such as `constructor`. */
function readField(object: Record<string, unknown>, key: string): unknown {
  return key in Object.prototype && !Object.hasOwn(object, key) ? undefined : object[key];
}

function isUntyped(schema: Schema | undefined): boolean {
  return schema !== undefined && !schema.type && !schema.anyOf && !schema.$ref;
}

/** Like `Union.candidates`, for an object that is not yet plain data. */
function plausibleBranches(object: Record<string, unknown>, union: Union): Branch[] {
  const { discriminator } = union;
  const named = discriminator?.others.length === 0 && discriminator.branches.get(readField(object, discriminator.key));
  const branches = named || union.ofType("object");
  if (branches.length < 2) return branches;
  const whole = branches.filter(({ required }) => required.every((key) => readField(object, key) !== undefined));
  return whole.length > 0 ? whole : branches;
}

/** The content that was found inside a value, with the label that took its place. */
export type Attachments = Map<ToolContent, string>;

/** Allows no field. */
export const NO_FIELDS: Schema = { type: "null" };

/** Stands for an object where the type has none, and so declares none of its fields. */
const MISPLACED: JsonObject = Object.freeze({});

export function holdsMisplacedObject(value: Json | undefined): boolean {
  return value === MISPLACED || (isContainer(value) && Object.values(value).some(holdsMisplacedObject));
}

class Encoder {
  private readonly ancestors = new Set<unknown>();
  private readonly attempts = new Map<Schema, Map<unknown, Json | undefined>>();
  private readonly weights = new Map<object, number>();

  constructor(
    private readonly checker: Checker,
    private readonly attachments: Attachments | undefined,
    private readonly keepsUndeclared: boolean,
    private readonly exclusions?: Exclusions,
  ) {}

  /** Gives undefined for a value that JSON leaves out, such as a function. */
  encode(given: unknown, schema: Schema, path: Path): Json | undefined {
    if (typeof given === "function" || typeof given === "symbol") return undefined;
    if (typeof given !== "object" || given === null) return this.encodeAs(lower(given, path), schema, path);
    const { attachments } = this;
    if (attachments && "blocks" in given && this.isContent(given, schema)) {
      return getOrInsert(attachments, given, () => `[content ${attachments.size + 1}]`);
    }
    if (this.ancestors.has(given)) throw circular(path);
    this.ancestors.add(given);
    const lowered = lower(given, path);
    if (lowered !== given && !nativeKindOf(given)) this.exclusions?.addSerialised(lowered);
    let encoded = this.encodeAs(lowered, schema, path);
    // The return type may describe the object's own fields rather than what its `toJSON` gives.
    if (lowered !== given && !nativeKindOf(given) && !this.checker.fits(encoded, schema)) {
      encoded = this.encodeAs(given, schema, path);
    }
    this.ancestors.delete(given);
    return typeof encoded === "string" && nativeKindOf(given) === "Date" ? this.encodeDate(encoded, schema) : encoded;
  }

  /** Where the schema takes a calendar day and no instant, a Date is its day in UTC. */
  private encodeDate(instant: string, schema: Schema): string {
    const { format, anyOf } = shapeOf(schema, this.checker.root);
    const day = instant.slice(0, DAY_LENGTH);
    const isDay = anyOf ? !this.checker.fits(instant, schema) && this.checker.fits(day, schema) : format === "date";
    return isDay ? day : instant;
  }

  /** What the helpers made is content wherever it may stand, and one written by hand only where no data may. */
  private isContent(value: object, schema: Schema): value is ToolContent {
    const shape = shapeOf(schema, this.checker.root);
    const branches = (shape.anyOf ?? [shape]).map((branch) => shapeOf(branch, this.checker.root));
    const isDeclared = branches.some(({ pattern }) => pattern === CONTENT_LABEL);
    if (isToolContent(value)) return isDeclared || isUntyped(shape);
    return isDeclared && branches.every(({ type }) => type !== undefined && type !== "object");
  }

  private encodeAs(value: unknown, schema: Schema, path: Path): Json | undefined {
    if (typeof value === "number" && !Number.isFinite(value)) throw notJson(path, String(value));
    if (typeof value === "number" && Math.abs(value) >= PLAIN_DIGITS_END) this.refuseHugeMultiple(value, schema, path);
    if (typeof value !== "object" || value === null) return value as Json | undefined;
    const shape = shapeOf(schema, this.checker.root);
    if (shape.anyOf) return this.encodeUnion(value, unionOf(shape.anyOf, this.checker.root), path);
    if (!allowsType(shape, jsonTypeOf(value))) {
      if (this.keepsUndeclared) return this.encodeAs(value, ANYTHING, path);
      return isObject(value) ? MISPLACED : this.encodeArray(value as unknown[], { items: NO_FIELDS }, path);
    }
    return isObject(value) ? this.encodeObject(value, shape, path) : this.encodeArray(value as unknown[], shape, path);
  }

  /** MCP's clients take no number for a multiple once the quotient is written with an exponent. */
  private refuseHugeMultiple(value: number, schema: Schema, path: Path): void {
    const isHuge = ({ multipleOf = 0 }: Schema): boolean =>
      multipleOf >= 1 && Math.abs(value / multipleOf) >= PLAIN_DIGITS_END;
    if (partsOf(schema, this.checker.root).some(isHuge))
      throw new UnreadableValue(path, `got ${value}, which is too large to check as a multiple`);
  }

  /** Result objects are open, so several branches may fit. The one that keeps the most is taken. */
  private encodeUnion(value: object, union: Union, path: Path): Json | undefined {
    const branches = isObject(value) ? plausibleBranches(value, union) : union.ofType(jsonTypeOf(value));
    if (branches.length < 2) return this.encodeAs(value, branches[0]?.schema ?? NO_FIELDS, path);
    const encodings = branches.map(({ schema }) => ({ schema, encoded: this.attempt(value, schema, path) }));
    const fitting = encodings.filter(({ encoded, schema }) => this.checker.tries(encoded, schema));
    return (fitting.length > 0 ? fitting : encodings)
      .map(({ encoded }) => encoded)
      .reduce((best, encoded) => (this.weight(encoded) > this.weight(best) ? encoded : best));
  }

  private attempt(value: object, schema: Schema, path: Path): Json | undefined {
    return getOrInsert(innerMap(this.attempts, schema), value, () => this.encodeAs(value, schema, path));
  }

  /** How many values an encoding holds, at any depth. */
  private weight(value: Json | undefined): number {
    if (typeof value !== "object" || value === null) return 1;
    return getOrInsert(this.weights, value, () =>
      Object.values(value).reduce<number>((sum, item) => sum + this.weight(item), 1),
    );
  }

  private encodeArray(items: unknown[], shape: Schema, parent: Path): Json[] {
    let length = items.length;
    // A tuple's optional elements may be there but undefined.
    while (shape.maxItems !== undefined && length > (shape.minItems ?? 0) && items[length - 1] === undefined) length--;
    const encoded: Json[] = [];
    for (let key = 0; key < length; key++) {
      encoded.push(this.encode(items[key], schemaForItem(shape, key) ?? ANYTHING, { parent, key }) ?? null);
    }
    return encoded;
  }

  private encodeObject(object: Record<string, unknown>, shape: Schema, parent: Path): JsonObject {
    const encoded: JsonObject = {};
    const add = (key: string, schema: Schema | undefined): void => {
      if (this.exclusions?.hides(object, key, Object.hasOwn(properties, key))) return;
      const member = schema && this.encode(readField(object, key), schema, { parent, key });
      if (member !== undefined) setOwn(encoded, key, member);
    };
    const properties = propertiesOf(shape);
    for (const key of Object.keys(properties)) add(key, properties[key]);
    // A field of type `unknown` is required, and yet may hold undefined.
    for (const key of shape.required ?? []) {
      if (!Object.hasOwn(encoded, key) && isUntyped(getOwn(properties, key))) setOwn(encoded, key, null);
    }
    const hasIndex = isObject(shape.additionalProperties) || shape.patternProperties !== undefined;
    if (shape.properties && !hasIndex && !this.keepsUndeclared) return encoded;
    refuseOpaque(object, parent);
    for (const key of Object.keys(object)) {
      if (!Object.hasOwn(properties, key) && !shape["x-toolgen-omit"]?.includes(key))
        add(key, hasIndex ? schemasForKey(shape, key)[0] : ANYTHING);
    }
    return encoded;
  }
}

/** A handler's value as JSON, with only the fields that the checker's schema declares. It is not yet checked. */
export function encode(
  value: unknown,
  checker: Checker,
  attachments?: Attachments,
  exclusions?: Exclusions,
): Json | undefined {
  return new Encoder(checker, attachments, false, exclusions).encode(value, checker.root, undefined);
}

/** A value as JSON with all its fields. The schema only decides how a native value is written. */
export function encodeWhole(value: unknown, checker: Checker): Json | undefined {
  return new Encoder(checker, undefined, true).encode(value, checker.root, undefined);
}
