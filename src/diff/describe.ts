import type { Json } from "../support/json.js";
import { quote } from "../support/quote.js";
import { keyText } from "../validate/issue.js";
import { tagValues } from "./disjoint.js";
import { declaredKeys, isInteger, prefixLength, requiredKeys, schemasAtIndex, type TypedBranch } from "./members.js";
import type { Shape, Shapes } from "./shape.js";

export const ANY_VALUE = "any value";
const MOST_DESCRIBED = 8;

function joinCapped(names: string[], separator: string): string {
  const more = names.length > MOST_DESCRIBED ? ` and ${names.length - MOST_DESCRIBED} more` : "";
  return names.slice(0, MOST_DESCRIBED).join(separator) + more;
}

function describeObject(branch: TypedBranch, shapes: Shapes): string {
  const required = requiredKeys(branch);
  const fields = [...declaredKeys(branch)].map((key) => {
    const tag = required.has(key) ? tagValues(branch, key, shapes) : undefined;
    const [only] = tag?.size === 1 ? tag : [];
    return only === undefined ? keyText(key) : `${keyText(key)}: ${quote(JSON.parse(only))}`;
  });
  return fields.length === 0 ? "object" : `{ ${joinCapped(fields, ", ")} }`;
}

function describeBranch(branch: TypedBranch, shapes: Shapes, isItem: boolean): string {
  if (isInteger(branch)) return "integer";
  if (branch.kind === "object") return describeObject(branch, shapes);
  if (branch.kind !== "array" || isItem || prefixLength(branch) > 0) return branch.kind;
  const item = describeShape(shapes.of(schemasAtIndex(branch, 0)), shapes, true);
  return item === ANY_VALUE ? "array" : item.includes(" | ") ? `(${item})[]` : `${item}[]`;
}

/** Some of a shape's values and branches, much as TypeScript would write them. Empty if there are none. */
export function describeCases(values: Json[], branches: TypedBranch[], shapes: Shapes, isItem = false): string {
  const isBoolean = values.includes(true) && values.includes(false);
  const singles = values.map((value) => (isBoolean && typeof value === "boolean" ? "boolean" : quote(value)));
  return joinCapped(
    [...new Set([...branches.map((branch) => describeBranch(branch, shapes, isItem)), ...singles])],
    " | ",
  );
}

export function describeShape({ literals, branches }: Shape, shapes: Shapes, isItem = false): string {
  const free = new Set(
    branches.filter(({ parts, opaque }) => parts.length + opaque.size === 0).map(({ kind }) => kind),
  );
  // A branch with no part at all comes from a schema that says nothing, which allows the other kinds too.
  if (free.size > 1 && literals.has(null)) return ANY_VALUE;
  return describeCases([...literals], branches, shapes, isItem) || "nothing";
}
