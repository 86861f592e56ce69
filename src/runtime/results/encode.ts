import { isToolContent, type ToolContent } from "../../api/content.js";
import { propertiesOf, schemaForItem, schemasForKey, shapeOf } from "../../schema/members.js";
import { ANYTHING, CONTENT_LABEL, type Schema } from "../../schema/schema.js";
import { allowsType, jsonTypeOf } from "../../schema/types.js";
import { type Branch, type Union, unionOf } from "../../schema/union.js";
import { getOrInsert, innerMap } from "../../support/groups.js";
import {
  getOwn,
  isContainer,
  isEmptyObject,
  isObject,
  type Json,
  type JsonObject,
  setOwn,
} from "../../support/json.js";
import type { Checker } from "../../validate/check-value.js";
import { type Issue, type Path, pathText } from "../../validate/issue.js";
import { circular, notJson, UnreadableValue } from "../arguments/limits.js";
import { dayOf, isError, lower, nativeKindOf, pendingWorkIn, refuseOpaque } from "../arguments/natives.js";
import { isGivingUp, issueOf, messageOf } from "../call/failure.js";
import type { Exclusions } from "./exclusions.js";

/** Reads own fields and a class's getters, but not members of `Object.prototype` such as `constructor`. */
function readField(object: Record<string, unknown>, key: string | number): unknown {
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

/** Thrown at work that is still to be done. Unlike any other fault, it means that the call has not succeeded. */
export class PendingResult extends UnreadableValue {
  constructor(path: Path, what: string) {
    super(path, `got ${what}, whose work was not done; await it or run it in the handler, and return its data`);
  }
}

export interface EncodeOptions {
  attachments?: Attachments;
  exclusions?: Exclusions | undefined;
  /** Gets each part that JSON cannot carry or the type has no place for. Without it, the first such part is thrown. */
  faults?: Issue[];
  /** The schema only decides how a native value is written. */
  keepsUndeclared?: true;
}

const MOST_CYCLES = 1000;
const MISPLACED = "got an object where the type has none, so its fields were left out";

class Encoder {
  private cycles = 0;
  private readonly ancestors = new Set<unknown>();
  private readonly attempts = new Map<Schema, Map<unknown, { encoded: Json | undefined; faults: Issue[] }>>();
  private readonly weights = new Map<object, number>();

  constructor(
    private readonly checker: Checker,
    private readonly options: EncodeOptions,
  ) {}

  /** Gives undefined for a value that JSON leaves out, such as a function. */
  encode(holder: object, key: string | number, schema: Schema, path: Path): Json | undefined {
    const { ancestors, options } = this;
    let entered: unknown;
    try {
      const given = readField(holder as Record<string, unknown>, key);
      if (typeof given === "function" && path && typeof key === "number") throw new PendingResult(path, "a function");
      if (typeof given === "function" || typeof given === "symbol") return undefined;
      if (!isContainer(given)) return this.encodeAs(typeof given === "bigint" ? `${given}` : given, schema, path);
      if (ancestors.has(given) && ++this.cycles) throw circular(path);
      entered = given;
      ancestors.add(given);
      return this.encodeContainer(given, schema, path);
    } catch (thrown) {
      if (!options.faults || thrown instanceof PendingResult || isGivingUp(thrown)) throw thrown;
      options.faults.push({ ...issueOf(thrown), path: pathText(path) });
      return null;
    } finally {
      // Objects that all refer to each other have too many paths, so from here on each is written only once.
      if (entered && this.cycles < MOST_CYCLES) ancestors.delete(entered);
    }
  }

  private encodeContainer(given: object, schema: Schema, path: Path): Json | undefined {
    const { checker, options } = this;
    const { attachments } = options;
    if (Array.isArray(given) && !("toJSON" in given)) return this.encodeAs(given, schema, path);
    if (attachments && "blocks" in given && this.isContent(given, schema))
      return getOrInsert(attachments, given, () => `[content ${attachments.size + 1}]`);
    // The rest of an error is for logs: HTTP clients hang the request on it, credentials included.
    if (isError(given)) return this.encodeAs({ name: String(given.name), message: messageOf(given) }, schema, path);
    const [kind, lowered] = [nativeKindOf(given), lower(given, path)];
    if (kind === "Date") return this.encodeDate(given as Date, lowered as string, schema);
    if (kind) return this.encodeAs(lowered, schema, path);
    // An entity may have a method such as `execute`. It is data if its type names fields, and it has them.
    const { properties, anyOf, additionalProperties } = shapeOf(schema, checker.root);
    const named =
      lowered === given && (properties || anyOf) && !additionalProperties && this.encodeAs(given, schema, path);
    if (named && !isEmptyObject(named)) return named;
    const pending = pendingWorkIn(given, lowered === given && !path?.parent && isUntyped(schema));
    if (pending) throw new PendingResult(path, pending);
    if (lowered === given) return named || this.encodeAs(given, schema, path);
    options.exclusions?.addSerialised(lowered, given);
    // The return type may describe the object's own fields rather than what its `toJSON` gives.
    const isWhole = (json: Json | undefined): boolean => checker.fits(json, schema) && !isEmptyObject(json);
    const encoded = this.encodeAs(lowered, schema, path);
    const fields = isUntyped(schema) || isWhole(encoded) ? undefined : this.encodeAs(given, schema, path);
    return fields !== undefined && isWhole(fields) ? fields : encoded;
  }

  /** Where the schema takes a calendar day and no instant, a Date is its day. */
  private encodeDate(date: Date, instant: string, schema: Schema): string {
    const { format, anyOf } = shapeOf(schema, this.checker.root);
    if (!anyOf) return format === "date" ? dayOf(date) : instant;
    return !this.checker.fits(instant, schema) && this.checker.fits(dayOf(date), schema) ? dayOf(date) : instant;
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
    // Providers refuse half a surrogate pair, and then every later request with the same history.
    if (typeof value === "string") return value.toWellFormed();
    if (typeof value !== "object" || value === null) return value as Json | undefined;
    const shape = shapeOf(schema, this.checker.root);
    if (shape.anyOf) return this.encodeUnion(value, unionOf(shape.anyOf, this.checker.root), path);
    const isAllowed = allowsType(shape, jsonTypeOf(value));
    if (!isAllowed && this.options.keepsUndeclared) return this.encodeAs(value, ANYTHING, path);
    if (!isObject(value)) return this.encodeArray(value as unknown[], isAllowed ? shape : { items: NO_FIELDS }, path);
    if (isAllowed) return this.encodeObject(value, shape, path);
    this.options.faults?.push({ path: pathText(path), message: MISPLACED });
    return {};
  }

  /** Result objects are open, so several branches may fit. The one that keeps the most is taken. */
  private encodeUnion(value: object, union: Union, path: Path): Json | undefined {
    const branches = isObject(value) ? plausibleBranches(value, union) : union.ofType(jsonTypeOf(value));
    if (branches.length < 2) return this.encodeAs(value, branches[0]?.schema ?? NO_FIELDS, path);
    const { faults = [] } = this.options;
    const attempts = branches.map(({ schema }) =>
      getOrInsert(innerMap(this.attempts, schema), value, () => {
        const before = faults.length;
        return { encoded: this.encodeAs(value, schema, path), faults: faults.splice(before) };
      }),
    );
    const fitting = attempts.filter(({ encoded }, at) => this.checker.tries(encoded, (branches[at] as Branch).schema));
    const best = (fitting.length > 0 ? fitting : attempts).reduce((best, next) =>
      this.weight(next.encoded) > this.weight(best.encoded) ? next : best,
    );
    for (const fault of best.faults) faults.push(fault);
    return best.encoded;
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
      encoded.push(this.encode(items, key, schemaForItem(shape, key) ?? ANYTHING, { parent, key }) ?? null);
    }
    return encoded;
  }

  private encodeObject(object: Record<string, unknown>, shape: Schema, parent: Path): JsonObject {
    const encoded: JsonObject = {};
    const add = (key: string, schema: Schema | undefined): void => {
      const { exclusions } = this.options;
      const holder = exclusions && schema ? exclusions.holderOf(object, key, Object.hasOwn(properties, key)) : object;
      const member = schema && holder && this.encode(holder, key, schema, { parent, key });
      if (member !== undefined) setOwn(encoded, key.toWellFormed(), member);
    };
    const properties = propertiesOf(shape);
    for (const key of Object.keys(properties)) add(key, properties[key]);
    // A field of type `unknown` is required, and yet may hold undefined.
    for (const key of shape.required ?? []) {
      if (!Object.hasOwn(encoded, key) && isUntyped(getOwn(properties, key))) setOwn(encoded, key, null);
    }
    const hasIndex = isObject(shape.additionalProperties) || shape.patternProperties !== undefined;
    if (shape.properties && !hasIndex && !shape["x-toolgen-open"] && !this.options.keepsUndeclared) return encoded;
    refuseOpaque(object, parent);
    for (const key of Object.keys(object)) {
      if (!Object.hasOwn(properties, key) && !shape["x-toolgen-omit"]?.includes(key))
        add(key, hasIndex ? schemasForKey(shape, key)[0] : ANYTHING);
    }
    return encoded;
  }
}

/** A handler's value as JSON, with only the fields that the checker's schema declares. It is not yet checked. */
export function encode(value: unknown, checker: Checker, options: EncodeOptions = {}): Json | undefined {
  return new Encoder(checker, options).encode([value], 0, checker.root, undefined);
}

/** A value as JSON with all its fields. */
export const encodeWhole = (value: unknown, checker: Checker): Json | undefined =>
  encode(value, checker, { keepsUndeclared: true });
