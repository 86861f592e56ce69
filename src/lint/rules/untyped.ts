import { appendPointer } from "../../schema/pointer.js";
import { declaresType, typesOf } from "../../schema/types.js";
import { isRefinement } from "../shapes.js";
import type { Subject } from "../subject.js";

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
    if (isRefinement(node, input.root)) continue;
    const what = keyword === "properties" ? "the value has" : "the elements have";
    const hint = schema.properties ? 'add "type": "object"' : 'add "type", or "anyOf" with the types that it may have';
    report("untyped-value", pointer, `${what} no type, so the model has to guess`, hint);
  }
}
