import type { Problem } from "../model/finding.js";
import { COMBINATORS } from "../schema/keywords.js";
import { appendPointer } from "../schema/pointer.js";
import type { Schema } from "../schema/schema.js";
import { isObject } from "../support/json.js";
import type { Objection, Target } from "./target.js";

function checkName(name: string, { label, toolName }: Target): Objection[] {
  if (toolName.pattern.test(name)) return [];
  const message = `${label} refuses the tool name ${JSON.stringify(name)}`;
  return [{ rule: "invalid-tool-name", pointer: "/name", message, hint: `use ${toolName.allowed}` }];
}

function checkKeys(input: Schema, { label, propertyKey }: Target): Objection[] {
  if (propertyKey === undefined || !isObject(input.properties)) return [];
  return Object.keys(input.properties)
    .filter((key) => !propertyKey.pattern.test(key))
    .map((key) => ({
      rule: "invalid-property-key",
      pointer: appendPointer("/input/properties", key),
      message: `${label} refuses the argument name ${JSON.stringify(key)}`,
      hint: `use ${propertyKey.allowed}`,
    }));
}

function checkRoot(input: Schema, target: Target, strict: boolean): Objection[] {
  const refused = target.refusedAtRoot ?? (strict ? COMBINATORS : []);
  const keyword = refused.find((candidate) => input[candidate] !== undefined);
  if (keyword !== undefined) {
    const message = `${strict ? "strict mode" : target.label} refuses \`${keyword}\` at the top of the arguments' schema`;
    const hint = "list every argument under `properties`, or move the choice into one argument";
    return [{ rule: "invalid-root-schema", pointer: `/input/${keyword}`, message, hint }];
  }
  if (input.type === "object") return [];
  const found = input.type === undefined ? "has no type" : `has the type ${JSON.stringify(input.type)}`;
  const message = `the arguments' schema ${found}, and ${target.label} takes only an object`;
  const hint = 'write "type": "object" and list the arguments under `properties`';
  return [{ rule: "invalid-root-schema", pointer: input.type === undefined ? "/input" : "/input/type", message, hint }];
}

/** The rules that hold for one tool whether or not it is strict. */
export function checkProviderRules(name: string, input: Schema, target: Target, strict: boolean): Objection[] {
  return [
    ...checkName(name, target),
    ...checkRoot(input, target, strict),
    ...checkKeys(input, target),
    ...(target.check?.(input) ?? []),
  ];
}

export function checkToolCount(count: number, { label, maxTools }: Target): Problem[] {
  if (maxTools === undefined || count <= maxTools) return [];
  const message = `there are ${count} tools, and ${label} takes at most ${maxTools} in one request`;
  const hint = "split the tools into several sets, or merge tools that do nearly the same";
  return [{ rule: "provider-tool-limit", index: maxTools, pointer: "", message, hint }];
}
