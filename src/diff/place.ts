import { partsOf } from "../schema/parts.js";
import type { Schema } from "../schema/schema.js";
import { schemaNodes } from "../schema/walk.js";
import { getOwn, isObject } from "../support/json.js";
import { keyText } from "../validate/issue.js";
import type { Step } from "./difference.js";

const STEP_TEXT = { items: "[]", values: ".*", keys: ".(keys)" };

/** As a caller writes it: `filter.labels[]`. */
export function pathOf(steps: readonly Step[]): string {
  const texts = steps.map((step) => {
    if (typeof step === "string") return STEP_TEXT[step];
    if ("index" in step) return `[${step.index}]`;
    return keyText(step.key) === step.key ? `.${step.key}` : `[${keyText(step.key)}]`;
  });
  return texts.join("").replace(/^\./, "");
}

function childAt(schema: Schema, step: Step): unknown {
  if (step === "items") return schema.items;
  if (step === "values") return schema.additionalProperties;
  if (step === "keys") return schema.propertyNames;
  if ("index" in step) return schema.prefixItems?.[step.index];
  return isObject(schema.properties) ? getOwn(schema.properties, step.key) : undefined;
}

/** Gives the JSON Pointer of the node that steps lead to, or of the last one on the way that the schema still has. */
export function pointerFinder(root: Schema, rootPointer: string): (steps: readonly Step[]) => string {
  const pointers = new Map(schemaNodes(root, rootPointer).map(({ schema, pointer }) => [schema, pointer]));
  return (steps) => {
    let node = root;
    for (const step of steps) {
      const child = partsOf(node, root)
        .map((part) => childAt(part, step))
        .find(isObject);
      if (!child) break;
      node = child;
    }
    return pointers.get(node) ?? rootPointer;
  };
}
