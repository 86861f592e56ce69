import type { Location } from "../../model/tool.js";
import { isConstraint, keywordInfo } from "../../schema/keywords.js";
import type { Schema } from "../../schema/schema.js";
import { hasType, jsonTypeOf, literalsOf } from "../../schema/types.js";
import { groupBy } from "../../support/groups.js";
import { isObject } from "../../support/json.js";
import { type Draft, expanded, META, withMeta } from "../types/draft.js";
import { type Constraint, constrain } from "../types/schema/constraints.js";
import { SCALAR_NATIVES } from "../types/schema/scalar.js";
import type { Requirement } from "./validators.js";

export interface Demand extends Requirement {
  /** It is about each element of a collection. */
  each: boolean;
  /** `@IsOptional` lets null pass every other decorator. */
  allowsNull: boolean;
  at: Location | undefined;
  /** class-validator runs on each call. */
  isJudged: boolean;
}

function withValues(node: Draft, values: NonNullable<Demand["values"]>): Draft | undefined {
  const listed = literalsOf(node);
  const kept = [...new Set(values)].filter(
    (value) => (node.type === undefined || hasType(value, node.type)) && (listed?.includes(value) ?? true),
  );
  if (kept.length === 0 || node["x-toolgen-native"]) return undefined;
  if (kept.length === listed?.length) return node;
  const branches = [...groupBy(kept, jsonTypeOf)].map(
    ([type, [first, ...rest]]): Draft => ({
      type: node.type ?? type,
      ...(rest.length === 0 ? { const: first } : { enum: [first ?? null, ...rest] }),
    }),
  );
  const { const: _const, enum: _enum, ...rest } = node;
  return { ...rest, ...(branches.length === 1 ? branches[0] : { anyOf: branches }) };
}

function withKeywords(start: Draft, { keywords = {}, type, at, isJudged }: Demand): Draft {
  // class-validator does not count an emoji's variation selector, so a text may be longer than it seems.
  const isLenient =
    isJudged && keywords.maxLength !== undefined && start.maxLength === undefined && start.type === "string";
  const draft = isLenient ? withMeta(start, { enforces: Object.keys(start).filter(isConstraint) }) : start;
  const narrowed = withEach(draft, keywords, type, at);
  return isLenient
    ? withMeta(narrowed, { enforces: narrowed[META]?.enforces?.filter((one) => one !== "maxLength") })
    : narrowed;
}

function withEach(draft: Draft, keywords: Schema, type: Demand["type"], at: Demand["at"]): Draft {
  return Object.entries(keywords).reduce((narrowed: Draft, [keyword, value]) => {
    const appliesTo = keywordInfo(keyword).type ?? type;
    const constraint = { keyword, value, appliesTo } as Constraint;
    return (value !== undefined && constrain(narrowed, constraint, undefined, at)) || narrowed;
  }, draft);
}

/** The part of a draft that meets a decorator's demand. Undefined if no value of it can. */
export function meeting(draft: Draft, demand: Demand): Draft | undefined {
  const node = expanded(draft);
  const { type, values, each } = demand;
  if (node.anyOf) {
    const members = node.anyOf.map((member) => meeting(member, demand));
    if (members.every((member, index) => member === node.anyOf?.[index])) return draft;
    const kept = members.filter((member) => member !== undefined);
    const { anyOf: _anyOf, ...rest } = node;
    const [only] = kept;
    if (!only || kept.every((member) => member.type === "null")) return undefined;
    return kept.length > 1
      ? { ...rest, anyOf: kept }
      : { ...only, ...rest, [META]: { ...only[META], ...rest[META], shared: only[META]?.shared } };
  }
  if (node.type === "null") return demand.allowsNull || values?.includes(null) ? draft : undefined;
  // The type refers to itself and is still being read.
  if (node[META]?.shared) return each ? draft : withKeywords(draft, demand);
  const native = node["x-toolgen-native"];
  const holder = native === "Map" ? "additionalProperties" : "items";
  const element = each && (node.type === "array" || native === "Map") ? node[holder] : undefined;
  if (isObject(element)) {
    const ofElement = (one: Draft): Draft | undefined => meeting(one, { ...demand, each: false, allowsNull: false });
    const [narrowed, ...fixed] = [element, ...(node.prefixItems ?? [])].map(ofElement);
    if (!narrowed || fixed.includes(undefined)) return undefined;
    if (narrowed === element && fixed.length === 0) return draft;
    return { ...node, [holder]: narrowed, ...(node.prefixItems && { prefixItems: fixed as Draft[] }) };
  }
  if (values) return withValues(node, values);
  if (node.type === undefined && type) {
    const typed = type === "Date" ? SCALAR_NATIVES.Date : { type, ...(type === "array" && { items: {} }) };
    return withKeywords({ ...node, ...typed }, demand);
  }
  const actual = native === "Date" && type === "Date" ? "Date" : node.type === "integer" ? "number" : node.type;
  return type === undefined || type === actual ? withKeywords(draft, demand) : undefined;
}
