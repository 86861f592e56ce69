import { isClosed, propertiesOf, requiredOf, schemaForItem, schemasForKey, shapeOf } from "../../schema/members.js";
import type { NativeKind, Schema } from "../../schema/schema.js";
import { allowsType, jsonTypeOf, literalsOf } from "../../schema/types.js";
import { type Branch, type Union, unionOf } from "../../schema/union.js";
import { getOrInsert, innerMap } from "../../support/groups.js";
import { getOwn, isObject, isText, setOwn } from "../../support/json.js";
import { closest, sharesStart } from "../../support/suggest.js";
import { defaultOf, encodingOf, OMITTABLE } from "../../targets/strict/marks.js";
import type { Checker } from "../../validate/check-value.js";
import { type Path, pathText, valueText } from "../../validate/issue.js";
import { meantBranch } from "../../validate/meant-branch.js";
import type { Repair } from "../types.js";
import { parseLosslessly } from "./json-text.js";
import type { Limits } from "./limits.js";
import { encodeAddress } from "./natives.js";

/** A value after repair. It holds no path, so it can be cached while a union's branches are tried. */
interface Repaired {
  /** Undefined for a key that is dropped. */
  value: unknown;
  /** The number of repairs here and below. */
  count: number;
  message?: string;
  members?: [string | number, Repaired][];
}

export interface RepairPolicy {
  /** Without it, only `strips` applies. */
  mayRepair: boolean;
  /** Where `""` and `"null"` are read as left out. With "unlimited", not where a limit on text is what refuses them. */
  blanks: "none" | "unlimited" | "all";
  /** Unknown keys are dropped, except for these, and near misses of these and of the declared ones. */
  strips: readonly string[] | undefined;
  limits: Limits;
}

const NULL_DROPPED = "read null as left out";

const unchanged = (value: unknown): Repaired => ({ value, count: 0 });
const changed = (value: unknown, message: string): Repaired => ({ value, count: 1, message });

function withMembers(value: unknown, members: [string | number, Repaired][]): Repaired {
  return { value, members, count: members.reduce((sum, [, member]) => sum + member.count, 0) };
}

/** In strict mode every key is required, and an optional one is sent as `null`. */
function nullMeansOmitted(property: Schema): boolean {
  return property[OMITTABLE] === true || defaultOf(property) === null;
}

/** A schema as a union of one branch. The list is kept because `unionOf` caches by its identity. */
const singletons = new WeakMap<Schema, Schema[]>();

class Repairer {
  private readonly repaired = new Map<Schema, Map<unknown, Repaired>>();
  private readonly parsed = new Map<string, unknown>();
  /** For an object that may be any of several branches, the keys that any of them declares. */
  private readonly branchKeys = new Map<object, string[]>();

  constructor(
    private readonly checker: Checker,
    private readonly policy: RepairPolicy,
  ) {}

  repair(value: unknown, schema: Schema | undefined): Repaired {
    if (!schema || this.checker.fits(value, schema)) return unchanged(value);
    return getOrInsert(innerMap(this.repaired, schema), value, () => this.repairInvalid(value, schema));
  }

  private repairInvalid(value: unknown, schema: Schema): Repaired {
    if (!this.policy.mayRepair && typeof value !== "object") return unchanged(value);
    if (typeof value === "string")
      return this.repairCase(value, schema) ?? this.repairAddress(value, schema) ?? this.repairText(value, schema);
    const shape = shapeOf(schema, this.checker.root);
    if (Number.isSafeInteger(value) && this.takes("bigint", shape)) {
      return changed(String(value), `read ${value} as "${value}"`);
    }
    if (typeof value !== "object" || value === null) return unchanged(value);
    if (shape.anyOf) return this.repairUnion(value, unionOf(shape.anyOf, this.checker.root));
    return isObject(value) ? this.repairObject(value, shape) : this.repairArray(value as unknown[], shape);
  }

  private alternatives(shape: Schema): Union {
    return unionOf(shape.anyOf ?? getOrInsert(singletons, shape, () => [shape]), this.checker.root);
  }

  private takes(kind: NativeKind, shape: Schema): boolean {
    return this.alternatives(shape).branches.some((branch) => branch.shape["x-toolgen-native"] === kind);
  }

  /** Whether the schema takes free text, so that text which it refuses has broken a limit. */
  private isLimitedText(schema: Schema): boolean {
    const isLimited = ({ shape }: Branch): boolean => {
      if (encodingOf(shape) === "wrapper")
        return Object.values(propertiesOf(shape)).some((inner) => this.isLimitedText(inner));
      return allowsType(shape, "string") && !shape["x-toolgen-native"] && !literalsOf(shape);
    };
    return (
      this.policy.blanks !== "all" && this.alternatives(shapeOf(schema, this.checker.root)).branches.some(isLimited)
    );
  }

  /** Reads a blank as "left out" where the policy allows. A filter that is left out matches everything, so that is risky for a tool that writes. */
  private repairOptional(sent: unknown, schema: Schema, isRequired: boolean): Repaired {
    const repaired = this.repair(sent, schema);
    const isBlank = sent === null || sent === "null" || sent === "";
    if (!isBlank || !this.policy.mayRepair || this.checker.fits(sent, schema)) return repaired;
    // Keep a repair that fits, such as "null" to null, unless strict mode would take that null for "left out".
    if (repaired.count > 0 && !schema[OMITTABLE] && this.checker.fits(repaired.value, schema)) return repaired;
    if (sent !== null && (this.policy.blanks === "none" || this.isLimitedText(schema))) return unchanged(sent);
    return changed(isRequired ? null : undefined, sent === null ? NULL_DROPPED : `read ${valueText(sent)} as left out`);
  }

  private mayDrop(key: string, object: Record<string, unknown>, shape: Schema): boolean {
    const { strips } = this.policy;
    if (!strips || !isClosed(shape)) return false;
    const known = [...strips, ...Object.keys(propertiesOf(shape)), ...(this.branchKeys.get(object) ?? [])];
    // `id` may stand for a missing `ids`, and `{ arguments: { ids } }` may wrap it.
    const isMeant = (name: string): boolean => sharesStart(key, name) || Object.hasOwn(Object(object[key]), name);
    return !closest(key, known) && !known.some((name) => !Object.hasOwn(object, name) && isMeant(name));
  }

  /** Anthropic's strict mode does not keep the letter case of a choice. */
  private repairCase(text: string, schema: Schema): Repaired | undefined {
    const { branches } = this.alternatives(shapeOf(schema, this.checker.root));
    const choices = new Set(branches.flatMap(({ shape }) => literalsOf(shape) ?? []));
    const [meant, other] = [...choices].filter((one) => isText(one) && one.toLowerCase() === text.toLowerCase());
    if (meant === undefined || meant === text || other !== undefined) return undefined;
    return changed(meant, `read ${valueText(text)} as ${valueText(meant)}`);
  }

  private repairAddress(text: string, schema: Schema): Repaired | undefined {
    const uri = this.takes("URL", shapeOf(schema, this.checker.root)) ? encodeAddress(text) : undefined;
    if (uri === undefined || !this.checker.fits(uri, schema)) return undefined;
    return changed(uri, `read ${valueText(text)} as ${valueText(uri)}`);
  }

  private repairText(text: string, schema: Schema): Repaired {
    const value = getOrInsert(this.parsed, text, () => parseLosslessly(text, this.policy.limits));
    const union = this.alternatives(shapeOf(schema, this.checker.root));
    if (value === undefined || union.ofType(jsonTypeOf(value)).length === 0) return unchanged(text);
    if (value === null && this.isLimitedText(schema)) return unchanged(text);
    if (Number.isInteger(value) && !Number.isSafeInteger(value)) return unchanged(text);
    const isContainer = typeof value === "object" && value !== null;
    // Where text is allowed too, an error should be about the text that was sent.
    if (!isContainer && union.ofType("string").length > 0 && !this.checker.fits(value, schema)) return unchanged(text);
    const inner = isContainer ? this.repair(value, schema) : unchanged(value);
    const message = `read ${isContainer ? "JSON text" : valueText(text)} as ${valueText(value)}`;
    return { ...inner, count: inner.count + 1, message };
  }

  /** Takes the branch that needs the fewest repairs. */
  private repairUnion(value: object, union: Union): Repaired {
    const named = isObject(value) && union.discriminator?.others.length === 0 ? union.named(value) : undefined;
    const branches = named ?? union.ofType(jsonTypeOf(value));
    if (branches.length === 1) return this.repair(value, branches[0]?.schema);
    if (this.policy.strips)
      this.branchKeys.set(
        value,
        branches.flatMap(({ shape }) => Object.keys(propertiesOf(shape))),
      );
    let best: Repaired | undefined;
    for (const { schema } of branches) {
      const repaired = this.repair(value, schema);
      if (this.checker.tries(repaired.value, schema) && (!best || repaired.count < best.count)) best = repaired;
    }
    // No branch fits. Repair the likeliest one anyway, so that the error lists only what cannot be repaired.
    return best ?? this.repair(value, meantBranch(value, union, this.checker.fits)?.schema);
  }

  private repairArray(items: unknown[], shape: Schema): Repaired {
    const members: [number, Repaired][] = [];
    const copy = items.map((item, index) => {
      const repaired = this.repair(item, schemaForItem(shape, index));
      if (repaired.count > 0) members.push([index, repaired]);
      return repaired.value;
    });
    return withMembers(members.length > 0 ? copy : items, members);
  }

  private repairObject(object: Record<string, unknown>, shape: Schema): Repaired {
    const [properties, required] = [propertiesOf(shape), requiredOf(shape)];
    const members: [string, Repaired][] = [];
    const copy: Record<string, unknown> = {};
    for (const [key, sent] of Object.entries(object)) {
      const [schema] = schemasForKey(shape, key);
      const property = getOwn(properties, key);
      let repaired: Repaired;
      if (!schema && this.mayDrop(key, object, shape)) repaired = changed(undefined, "dropped an unknown key");
      else if (property && (!required.includes(key) || nullMeansOmitted(property)))
        repaired = this.repairOptional(sent, property, required.includes(key));
      else repaired = this.repair(sent, schema);
      if (repaired.count > 0) members.push([key, repaired]);
      if (repaired.value !== undefined) setOwn(copy, key, repaired.value);
    }
    for (const key of this.policy.mayRepair ? required : []) {
      if (Object.hasOwn(object, key) || !nullMeansOmitted(getOwn(properties, key) ?? {})) continue;
      members.push([key, changed(null, "read a missing key as null, which means left out")]);
      setOwn(copy, key, null);
    }
    return withMembers(members.length > 0 ? copy : object, members);
  }
}

function collect({ message, members = [] }: Repaired, parent: Path, repairs: Repair[]): Repair[] {
  if (message !== undefined) repairs.push({ path: pathText(parent), message });
  for (const [key, member] of members) collect(member, { parent, key }, repairs);
  return repairs;
}

/** Changes only what is invalid as sent, and only where nothing is lost. The outcome may still be invalid. */
export function repairArguments(
  value: unknown,
  checker: Checker,
  policy: RepairPolicy,
): { value: unknown; repairs: Repair[]; nulls: string[] } {
  const repaired = new Repairer(checker, policy).repair(value, checker.root);
  const repairs = collect(repaired, undefined, []);
  return {
    value: repaired.value,
    repairs,
    nulls: repairs.flatMap(({ path, message }) => (message === NULL_DROPPED ? path : [])),
  };
}
