// The repairs, each from a definition's schemas to new ones. They know nothing of text.
import type { Complain, Problem } from "../../model/finding.js";
import { isConstraint } from "../../schema/keywords.js";
import { requiredOf } from "../../schema/members.js";
import { pointerSegments } from "../../schema/pointer.js";
import type { Schema } from "../../schema/schema.js";
import { declaresType, jsonTypeFor } from "../../schema/types.js";
import { mapChildren } from "../../schema/walk.js";
import { getOwn, isContainer, isObject, type Json, type JsonObject } from "../../support/json.js";
import type { StrictDialect } from "../../targets/strict/dialect.js";
import { Refusal } from "../../targets/strict/refusal.js";
import { reportEncodings, toStrictForm } from "../../targets/strict/strict-form.js";
import { Checker } from "../../validate/check-value.js";

/** The parts of a definition that a repair may change, as they are written. */
export type Repairable = { input?: Schema; output?: Schema; examples?: Json[] };

/** The pointer of a `type` keyword or of a name in its list, and not of a property that is named "type". */
const TYPE_POINTER = /(?<!\/properties)\/type(?:\/\d+)?$|\/properties\/properties\/type$/;

/** Renames Python's types, drops `"default": null`, and gives a list `items`. */
export function repairKeywords(definition: Repairable, problems: readonly Problem[]): Repairable {
  const copy = structuredClone(definition);
  for (const { rule, pointer } of problems) {
    const path = pointerSegments(rule === "array-without-items" ? `${pointer}/items` : pointer);
    const key = path.pop() ?? "";
    const holder = path.reduce<unknown>(
      (at, step) => (isContainer(at) ? getOwn(at as JsonObject, step) : undefined),
      copy,
    ) as JsonObject;
    if (!isContainer(holder)) continue;
    if (rule === "array-without-items") holder.items = {};
    else if (rule === "null-default") delete holder.default;
    else if (rule === "invalid-schema" && TYPE_POINTER.test(pointer) && jsonTypeFor(holder[key]))
      holder[key] = jsonTypeFor(holder[key]) as string;
  }
  return copy;
}

/** `"type": ["string", "null"]` for a union with null, so that the other keywords stay where they were written. */
function withTypeLists(schema: Schema): Schema {
  const copy = mapChildren(schema, withTypeLists);
  const { anyOf = [], ...notes } = copy;
  const [member, last, more] = anyOf;
  const isPlain =
    typeof member?.type === "string" && member.const === undefined && !Object.keys(notes).some(isConstraint);
  if (!isPlain || last?.type !== "null" || more) return copy;
  return {
    ...member,
    type: [member.type, "null"],
    ...(member.enum && { enum: [...member.enum, null] }),
    ...notes,
  } as Schema;
}

/** A handler that was written by hand takes null for "left out", so a value that may be both needs no wrapper. */
function withNullDefaults(schema: Schema, checker: Checker): Schema {
  return mapChildren(schema, (child, { keyword, key }) => {
    const isOptional = keyword === "properties" && !requiredOf(schema).includes(`${key}`);
    const isBoth = isOptional && child.default === undefined && declaresType(child) && checker.allows(null, child);
    return { ...withNullDefaults(child, checker), ...(isBoth && { default: null }) };
  });
}

/** As `convert --strict` writes it. A schema without a strict encoding stays as it is. */
export function repairStrict(definition: Repairable, dialect: StrictDialect, report: Complain): Repairable {
  const { input: written, examples } = definition;
  const input = written && dialect.requiresEveryProperty ? withNullDefaults(written, new Checker(written)) : written;
  const reportLoss: Complain = (rule, ...rest) => rule === "dropped-on-convert" && report(rule, ...rest);
  const form = input && toStrictForm(input, dialect, reportLoss);
  if (!input || !form || form instanceof Refusal) return definition;
  reportEncodings(input, dialect, report);
  return {
    ...definition,
    input: dialect.allowsMixedUnions ? withTypeLists(form.schema) : form.schema,
    ...(examples && { examples: examples.map((example) => (isObject(example) && form.encode(example)) || example) }),
  };
}
