import { keywordInfo, LIMITS } from "../../schema/keywords.js";
import { modernise } from "../../schema/modernise.js";
import { appendPointer } from "../../schema/pointer.js";
import { declaresType, fitsKind, isIntegerOnly, typesOf } from "../../schema/types.js";
import type { Visit } from "../../schema/walk.js";
import { isBoolean, type Json } from "../../support/json.js";
import { quote } from "../../support/quote.js";
import { isRefinement, unionMembership } from "../shapes.js";
import type { Subject } from "../subject.js";

/** Each lower limit with each upper limit of the same type. */
const LIMIT_PAIRS = LIMITS.lower
  .flatMap((lower) => LIMITS.upper.map((upper) => [lower, upper] as const))
  .filter(([lower, upper]) => keywordInfo(lower).type === keywordInfo(upper).type);

/** The value of an enum or a generated literal that has only one. A hand-written `const` is a constant on purpose. */
function onlyValue({ schema, keyword, parent }: Visit, generated: boolean): { value: unknown } | undefined {
  const { enum: values } = modernise(schema);
  if (Array.isArray(values) && values.length === 1)
    return values[0] === null || isBoolean(values[0]) ? undefined : { value: values[0] };
  const isChosen = keyword === "properties" || (keyword === "items" && !parent?.schema.prefixItems);
  const isLiteral = generated && isChosen && ["string", "number"].includes(typeof schema.const);
  return isLiteral ? { value: schema.const } : undefined;
}

export function checkSingleValues({ input, generated, moves, report }: Subject): void {
  const isInUnion = unionMembership(input);
  for (const node of input.nodes) {
    const only = onlyValue(node, generated);
    if (!only || isInUnion(node) || isRefinement(node, input.root)) continue;
    // Where there is no `const`, this is the way to write one, as for a position of a tuple.
    const isPosition = node.keyword !== "properties" || /^\d+$/.test(`${node.key}`);
    if (isPosition && !generated && moves({ const: only.value as Json }, "const")) continue;
    report(
      "single-value-enum",
      generated ? node.pointer : appendPointer(node.pointer, "enum"),
      `${quote(only.value)} is the only value allowed, so this is a constant and not a choice`,
      generated
        ? "add the other values to the type, or remove the argument and use the value in the function"
        : 'add the other values, remove the property, or write "const" if the model must repeat it',
    );
  }
}

export function checkEmptyEnums({ sides, report }: Subject): void {
  for (const { schema, pointer } of sides.flatMap((side) => side.nodes)) {
    if (!Array.isArray(schema.enum)) continue;
    const { type, enum: values } = schema;
    if (values.length === 0) {
      const hint = 'list the values, or remove "enum"';
      report("empty-enum", appendPointer(pointer, "enum"), "the enum is empty, so no value is valid", hint);
    } else if (type !== undefined && !values.some((value) => fitsKind(value, { type: modernise(schema).type }))) {
      const message = `no value of the enum has the type ${quote(type)}, so none is valid`;
      const hint = type === "array" ? 'move "enum" into "items"' : 'make "type" and the values agree';
      report("empty-enum", appendPointer(pointer, "enum"), message, hint);
    }
  }
}

export function checkRanges({ sides, generated, report }: Subject): void {
  const mark = generated ? "@" : "";
  for (const { schema, pointer } of sides.flatMap((side) => side.nodes)) {
    const node = modernise(schema);
    for (const [lower, upper] of LIMIT_PAIRS) {
      const [low, high] = [node[lower], node[upper]];
      if (typeof low !== "number" || typeof high !== "number") continue;
      const [skipsLow, skipsHigh] = [lower === "exclusiveMinimum", upper === "exclusiveMaximum"];
      const isEmpty = isIntegerOnly(node)
        ? (skipsLow ? Math.floor(low) + 1 : Math.ceil(low)) > (skipsHigh ? Math.ceil(high) - 1 : Math.floor(high))
        : low > high || (low === high && (skipsLow || skipsHigh));
      if (!isEmpty) continue;
      const message = `${mark}${lower} ${low} and ${mark}${upper} ${high} leave no valid value`;
      report("empty-range", appendPointer(pointer, lower), message, low > high ? "swap the limits" : "widen the range");
    }
  }
}

const VALUE_SLOTS = new Set(["properties", "items", "prefixItems"]);

export function checkArrayItems({ sides, report }: Subject): void {
  for (const { schema, pointer } of sides.flatMap((side) => side.nodes)) {
    if (!typesOf(schema).includes("array") || schema.items !== undefined) continue;
    const hint = schema.prefixItems
      ? 'add "items" with the type of the members, and "maxItems" to end the tuple'
      : 'add "items" with the type of an element, such as {"type": "string"}';
    report("array-without-items", pointer, 'the array has no "items", so providers refuse the whole request', hint);
  }
}

export function checkUntypedValues({ input, report }: Subject): void {
  for (const node of input.nodes) {
    const { schema, pointer, keyword = "" } = node;
    if ((schema.items as unknown) === true) {
      const message = "the elements have no type, so the model has to guess";
      report("untyped-value", appendPointer(pointer, "items"), message, 'write {"type": ...} with their type');
    }
    if (!VALUE_SLOTS.has(keyword) || declaresType(schema)) continue;
    if (keyword === "items" && node.parent?.schema.maxItems === 0) continue;
    if (isRefinement(node, input.root)) continue;
    const what = keyword === "properties" ? "the value has" : "the elements have";
    const hint = schema.properties ? 'add "type": "object"' : 'add "type", or "anyOf" with the types that it may have';
    report("untyped-value", pointer, `${what} no type, so the model has to guess`, hint);
  }
}
