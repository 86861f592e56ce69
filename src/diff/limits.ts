import { keywordInfo, LIMITS } from "../schema/keywords.js";
import type { JsonType } from "../schema/schema.js";
import { isMultipleOf } from "../support/decimal.js";
import { canonicalText } from "../support/json.js";
import { quote } from "../support/quote.js";
import { type Difference, describeEdit, effectOf } from "./difference.js";
import { isInteger, listedValues, mostItems, type TypedBranch } from "./members.js";

type Found = Difference | undefined;

const DEMANDS: Partial<Record<JsonType, string[]>> = {
  number: ["multipleOf", "format"],
  string: ["pattern", "format", "contentEncoding"],
};

function valuesOf<T>({ parts }: TypedBranch, keyword: string): T[] {
  return [...new Set(parts.flatMap((part) => (part[keyword] === undefined ? [] : [part[keyword] as T])))];
}

/** A keyword's old and new value in words, each undefined where it is absent. */
function edit(name: string, [was, is]: (string | undefined)[], narrows: boolean, widens: boolean): Found {
  const effect = effectOf(narrows, widens);
  return effect && { effect, message: describeEdit(name, was, is) };
}

/** A lower limit, or an upper one negated, so that a larger value is always tighter. */
interface Bound {
  value: number;
  exclusive: boolean;
}

function tighter(a: Bound, b: Bound): boolean {
  return a.value > b.value || (a.value === b.value && a.exclusive && !b.exclusive);
}

const NO_BOUND: Bound = { value: -Infinity, exclusive: false };

/** Compares the lower or the upper limit: on a number itself, or on the size of any other value. */
function compareBound(before: TypedBranch, after: TypedBranch, side: "lower" | "upper"): Found {
  const keywords = LIMITS[side].filter((keyword) => keywordInfo(keyword).type === before.kind);
  const sign = side === "lower" ? 1 : -1;
  const boundOf = (branch: TypedBranch): Bound =>
    keywords
      .flatMap((keyword) =>
        (keyword === "maxItems" ? [mostItems(branch)] : valuesOf<number>(branch, keyword))
          // A size is never below 0, so a lower limit of 0 is none.
          .filter((value) => branch.kind === "number" || side === "upper" || value > 0)
          .map((value) => ({ value: value * sign, exclusive: keyword.startsWith("exclusive") })),
      )
      .reduce((tightest, bound) => (tighter(bound, tightest) ? bound : tightest), NO_BOUND);
  // Among integers, "above 0" and "at least 1" are one limit.
  const rounded = (bound: Bound): Bound =>
    isInteger(before) && isInteger(after) && Math.abs(bound.value) < Number.MAX_SAFE_INTEGER
      ? { value: bound.exclusive ? Math.floor(bound.value) + 1 : Math.ceil(bound.value), exclusive: false }
      : bound;
  const show = ({ value, exclusive }: Bound): string | undefined =>
    value === -Infinity ? undefined : `${value * sign}${exclusive ? " (exclusive)" : ""}`;
  const [was, is] = [boundOf(before), boundOf(after)];
  const [narrows, widens] = [tighter(rounded(is), rounded(was)), tighter(rounded(was), rounded(is))];
  return edit(keywords[0] ?? "", [was, is].map(show), narrows, widens);
}

/** Whether a branch that has the `held` values of a keyword is sure to meet `value` too. */
function follows(keyword: string, value: unknown, held: unknown[], holder: TypedBranch): boolean {
  if (keyword !== "multipleOf") return held.includes(value);
  return [...held, ...(isInteger(holder) ? [1] : [])].some((step) => isMultipleOf(Number(step), Number(value)));
}

/** For a keyword such as `pattern`, where all its values apply. */
function compareDemands(before: TypedBranch, after: TypedBranch, keyword: string): Found {
  const [was, is] = [valuesOf(before, keyword), valuesOf(after, keyword)];
  const show = (values: unknown[]): string | undefined => values.map(quote).join(" and ") || undefined;
  const narrows = is.some((value) => !follows(keyword, value, was, before));
  const widens = was.some((value) => !follows(keyword, value, is, after));
  return edit(keyword, [was, is].map(show), narrows, widens);
}

function compareUniqueness(before: TypedBranch, after: TypedBranch): Found {
  const [was, is] = [before, after].map((branch) => valuesOf(branch, "uniqueItems").includes(true));
  if (was === is) return undefined;
  return is
    ? { effect: "narrows", message: "items must now be unique" }
    : { effect: "widens", message: "items may now repeat" };
}

function compareWholeness(before: TypedBranch, after: TypedBranch): Found {
  const [was, is] = [isInteger(before), isInteger(after)];
  return edit("type", [was ? "integer" : "number", is ? "integer" : "number"], is && !was, was && !is);
}

/** Compares enums of arrays or objects, or under an opaque condition. Other enums are compared as a shape's literals. */
function compareListed(before: TypedBranch, after: TypedBranch): Found {
  const [was, is] = [listedValues(before), listedValues(after)];
  const loses = (from: typeof was, to: typeof was): boolean => {
    const kept = new Set(to?.map(canonicalText));
    return to !== undefined && !from?.every((value) => kept.has(canonicalText(value)));
  };
  return edit("enum", [was && quote(was), is && quote(is)], loses(was, is), loses(is, was));
}

function compareOpaque(before: TypedBranch, after: TypedBranch): Difference[] {
  const only = (one: TypedBranch, other: TypedBranch): string[] =>
    [...one.opaque].filter(([print]) => !other.opaque.has(print)).map(([, keyword]) => keyword);
  const [lost, gained] = [only(before, after), only(after, before)];
  return [...new Set([...lost, ...gained])].map((keyword): Difference => {
    if (!gained.includes(keyword)) return { effect: "widens", message: `the condition in ${keyword} was removed` };
    if (!lost.includes(keyword)) return { effect: "narrows", message: `a condition in ${keyword} was added` };
    return { effect: "shifts", message: `${keyword} changed, and its effect cannot be decided` };
  });
}

/** How two branches of one kind differ, leaving their members aside. */
export function compareLimits(before: TypedBranch, after: TypedBranch): Difference[] {
  const found = [
    compareWholeness(before, after),
    compareBound(before, after, "lower"),
    compareBound(before, after, "upper"),
    before.kind === "array" ? compareUniqueness(before, after) : undefined,
    ...(DEMANDS[before.kind] ?? []).map((keyword) => compareDemands(before, after, keyword)),
    compareListed(before, after),
    ...compareOpaque(before, after),
  ];
  return found.filter((difference) => difference !== undefined);
}
