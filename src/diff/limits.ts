import { isMultipleOf } from "../support/decimal.js";
import { canonicalText } from "../support/json.js";
import { quote } from "../support/quote.js";
import { type Difference, describeEdit, effectOf } from "./difference.js";
import { isInteger, listedValues, mostItems, type TypedBranch } from "./members.js";

type Found = Difference | undefined;

function valuesOf<T>({ parts }: TypedBranch, keyword: string): T[] {
  return [...new Set(parts.flatMap((part) => (part[keyword] === undefined ? [] : [part[keyword] as T])))];
}

function edit(
  name: string,
  before: string | undefined,
  after: string | undefined,
  narrows: boolean,
  widens: boolean,
): Found {
  const effect = effectOf(narrows, widens);
  return effect && { effect, message: describeEdit(name, before, after) };
}

/** A limit as a lower one: an upper limit has its sign turned. */
interface Bound {
  value: number;
  exclusive: boolean;
}

function tighter(a: Bound, b: Bound): boolean {
  return a.value > b.value || (a.value === b.value && a.exclusive && !b.exclusive);
}

function compareBound(
  before: TypedBranch,
  after: TypedBranch,
  keyword: string,
  exclusiveKeyword: string,
  sign: 1 | -1,
): Found {
  const boundOf = (branch: TypedBranch): Bound => {
    const [closed, open] = [keyword, exclusiveKeyword].map((name) =>
      Math.max(...valuesOf<number>(branch, name).map((value) => value * sign)),
    ) as [number, number];
    return { value: Math.max(closed, open), exclusive: open >= closed && open > -Infinity };
  };
  // Among integers, "above 0" and "at least 1" are one limit.
  const rounded = (bound: Bound): Bound =>
    isInteger(before) && isInteger(after) && Math.abs(bound.value) < Number.MAX_SAFE_INTEGER
      ? { value: bound.exclusive ? Math.floor(bound.value) + 1 : Math.ceil(bound.value), exclusive: false }
      : bound;
  const show = ({ value, exclusive }: Bound): string | undefined =>
    value === -Infinity ? undefined : `${value * sign}${exclusive ? " (exclusive)" : ""}`;
  const [was, is] = [boundOf(before), boundOf(after)];
  return edit(keyword, show(was), show(is), tighter(rounded(is), rounded(was)), tighter(rounded(was), rounded(is)));
}

function compareLeast(before: TypedBranch, after: TypedBranch, keyword: string): Found {
  const [was, is] = [
    Math.max(0, ...valuesOf<number>(before, keyword)),
    Math.max(0, ...valuesOf<number>(after, keyword)),
  ];
  return edit(keyword, was ? String(was) : undefined, is ? String(is) : undefined, is > was, is < was);
}

function compareMost(before: TypedBranch, after: TypedBranch, keyword: string): Found {
  const most = (branch: TypedBranch): number =>
    keyword === "maxItems" ? mostItems(branch) : Math.min(...valuesOf<number>(branch, keyword));
  const show = (limit: number): string | undefined => (limit === Infinity ? undefined : String(limit));
  const [was, is] = [most(before), most(after)];
  return edit(keyword, show(was), show(is), is < was, is > was);
}

/** For a keyword of which every value must hold. `follows` says whether one does, given the other branch's values. */
function compareDemands<T>(
  before: TypedBranch,
  after: TypedBranch,
  keyword: string,
  follows: (value: T, held: T[], holder: TypedBranch) => boolean = (value: T, held: T[]): boolean =>
    held.includes(value),
): Found {
  const [was, is] = [valuesOf<T>(before, keyword), valuesOf<T>(after, keyword)];
  const show = (values: T[]): string | undefined => values.map(quote).join(" and ") || undefined;
  const narrows = is.some((value) => !follows(value, was, before));
  return edit(
    keyword,
    show(was),
    show(is),
    narrows,
    was.some((value) => !follows(value, is, after)),
  );
}

function divides(step: number, held: number[], holder: TypedBranch): boolean {
  return [...held, ...(isInteger(holder) ? [1] : [])].some((other) => isMultipleOf(other, step));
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
  return edit("type", was ? "integer" : "number", is ? "integer" : "number", is && !was, was && !is);
}

/** Listed arrays and objects, and listed values under an opaque condition. All others are a shape's literals. */
function compareListed(before: TypedBranch, after: TypedBranch): Found {
  const [was, is] = [listedValues(before), listedValues(after)];
  const loses = (from: typeof was, to: typeof was): boolean => {
    const kept = new Set(to?.map(canonicalText));
    return to !== undefined && !from?.every((value) => kept.has(canonicalText(value)));
  };
  return edit("enum", was && quote(was), is && quote(is), loses(was, is), loses(is, was));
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

function limitsOfKind(before: TypedBranch, after: TypedBranch): Found[] {
  switch (before.kind) {
    case "string":
      return [
        compareLeast(before, after, "minLength"),
        compareMost(before, after, "maxLength"),
        ...["pattern", "format", "contentEncoding"].map((keyword) => compareDemands(before, after, keyword)),
      ];
    case "number":
      return [
        compareWholeness(before, after),
        compareBound(before, after, "minimum", "exclusiveMinimum", 1),
        compareBound(before, after, "maximum", "exclusiveMaximum", -1),
        compareDemands(before, after, "multipleOf", divides),
        compareDemands(before, after, "format"),
      ];
    case "array":
      return [
        compareLeast(before, after, "minItems"),
        compareMost(before, after, "maxItems"),
        compareUniqueness(before, after),
      ];
    case "object":
      return [compareLeast(before, after, "minProperties"), compareMost(before, after, "maxProperties")];
    default:
      return [];
  }
}

/** How two branches of one kind differ, leaving their members aside. */
export function compareLimits(before: TypedBranch, after: TypedBranch): Difference[] {
  const found = [...limitsOfKind(before, after), compareListed(before, after), ...compareOpaque(before, after)];
  return found.filter((difference) => difference !== undefined);
}
