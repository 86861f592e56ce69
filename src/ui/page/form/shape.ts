// What a form needs to know of a schema. Whether a value is valid is for the tool to say.
import { propertiesOf, requiredOf, schemaForItem, shapeOf } from "../../../schema/members.js";
import type { Schema } from "../../../schema/schema.js";
import { allowsType, jsonTypeOf, literalsOf, typesOf } from "../../../schema/types.js";
import { type Branch, scalarsOf, type Union, unionOf } from "../../../schema/union.js";
import { getOrInsert } from "../../../support/groups.js";
import { isObject, isText } from "../../../support/json.js";
import { isLongNumber } from "../exact-json.js";

/** A required member that holds its own type would never end. */
const DEEPEST_BLANK = 8;

export interface Option {
  value: unknown;
  label: string;
}

/** With its reference followed, and its own description in front. */
export const resolved = (schema: Schema, root: Schema): Schema => ({
  ...shapeOf(schema, root),
  ...schema,
  $ref: undefined,
});

export const labelOf = (value: unknown): string => (isText(value) && value !== "" ? value : JSON.stringify(value));

/** Every value of a schema that has few. A question's form gives them titles. */
export function optionsOf(shape: Schema, root: Schema): Option[] | undefined {
  const titled = shape.oneOf ?? shape.anyOf;
  if (titled?.every((option) => option.const !== undefined && option.title))
    return titled.map((option) => ({ value: option.const, label: option.title ?? "" }));
  const values = scalarsOf(shape, root) ?? literalsOf(shape) ?? (shape.type === "boolean" ? [true, false] : undefined);
  const isAmbiguous = values && new Set(values.map(labelOf)).size < values.length;
  return values?.map((value) => ({ value, label: isAmbiguous ? JSON.stringify(value) : labelOf(value) }));
}

const typeBranches = new WeakMap<object, Schema[]>();

/** A list of types is a union too. */
export function unionIn(shape: Schema, root: Schema): Union | undefined {
  const { type, anyOf, oneOf } = shape;
  const byType = Array.isArray(type)
    ? getOrInsert(typeBranches, type, () => type.map((one) => ({ ...shape, type: one })))
    : undefined;
  // Beside properties, a union only adds conditions.
  const members = byType ?? (shape.properties ? undefined : (anyOf ?? oneOf));
  return members && unionOf(members, root);
}

/** A few words for a type, such as "list of string" or "date-time". */
export function typeLabel(schema: Schema, root: Schema, depth = 0): string {
  const shape = resolved(schema, root);
  const union = unionIn(shape, root);
  if (union && depth < 2)
    return [...new Set(union.branches.map((branch) => typeLabel(branch.shape, root, depth + 1)))].join(" or ");
  if (shape.type === "array")
    return shape.items && !shape.prefixItems && depth < 2
      ? `list of ${typeLabel(shape.items, root, depth + 1)}`
      : "list";
  return shape.format ?? shape.contentEncoding ?? (typesOf(shape).join(" or ") || "value");
}

/** What tells a branch from the others: its discriminator, its values, its keys or else its type. */
export function branchLabel({ shape, literals }: Branch, { discriminator }: Union, root: Schema): string {
  const tag = discriminator && literals.get(discriminator.key);
  if (tag) return `${discriminator.key}: ${tag.map(labelOf).join(" | ")}`;
  const keys = Object.keys(propertiesOf(shape));
  if (keys.length > 0) return `{ ${keys.slice(0, 3).join(", ")}${keys.length > 3 ? ", …" : ""} }`;
  return literalsOf(shape)?.slice(0, 3).map(labelOf).join(" | ") ?? typeLabel(shape, root);
}

/** The branch that a half-filled value is most likely meant for. */
export function branchFor(value: unknown, union: Union): Branch | undefined {
  if (value === undefined) return undefined;
  if (isLongNumber(value)) return union.ofType("number")[0];
  if (!isObject(value)) {
    const candidates = union.candidates(value);
    const first = Array.isArray(value) ? value[0] : undefined;
    return (
      candidates.find(
        ({ shape }) => first !== undefined && allowsType(schemaForItem(shape, 0) ?? {}, jsonTypeOf(first)),
      ) ?? candidates[0]
    );
  }
  const known = ({ shape }: Branch): number =>
    Object.keys(value).filter((key) => Object.hasOwn(propertiesOf(shape), key)).length;
  return (union.named(value) ?? union.ofType("object")).toSorted((a, b) => known(b) - known(a))[0];
}

/** What a field starts with: the frame of a value, and whatever leaves no choice. */
export function blankOf(schema: Schema | undefined, root: Schema, depth = 0): unknown {
  if (!schema || depth > DEEPEST_BLANK) return undefined;
  const shape = resolved(schema, root);
  const options = optionsOf(shape, root);
  if (options) return options.length === 1 ? options[0]?.value : undefined;
  if (shape.type === "array") {
    const length = Math.min(shape.minItems ?? 0, Math.max(shape.prefixItems?.length ?? 0, 1));
    return Array.from({ length }, (_, at) => blankOf(schemaForItem(shape, at), root, depth + 1));
  }
  if (shape.type !== "object" || unionIn(shape, root)) return undefined;
  const members = requiredOf(shape).map((key) => [key, blankOf(propertiesOf(shape)[key], root, depth + 1)]);
  return Object.fromEntries(members.filter(([, member]) => member !== undefined));
}
