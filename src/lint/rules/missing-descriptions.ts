import type { SourceTool } from "../../model/tool.js";
import { propertiesOf } from "../../schema/members.js";
import { branchesOf, partsOf } from "../../schema/parts.js";
import { appendPointer, resolveRef } from "../../schema/pointer.js";
import type { Schema } from "../../schema/schema.js";
import type { Visit } from "../../schema/walk.js";
import { addTo } from "../../support/groups.js";
import { getOwn, isObject } from "../../support/json.js";
import { quote } from "../../support/quote.js";
import { hasEncodedKeys } from "../../targets/strict/stand-ins.js";
import { findDiscriminators, hasOneValue, isRefinement, unionMembership } from "../shapes.js";
import { type Subject, textOf } from "../subject.js";

/** What the author wrote about the tool, without the "Returns: ..." that `@returns` adds. */
export function summaryOf({ tool, generated }: Pick<Subject, "tool" | "generated">): string | undefined {
  const text = textOf(tool.description);
  return generated ? textOf(text?.split(/^Returns: /m)[0]) : text;
}

export function checkToolDescription(subject: Subject): void {
  if (summaryOf(subject) !== undefined) return;
  subject.report(
    "missing-tool-description",
    "/description",
    "the tool has no description, so a model has only its name to choose it by",
    subject.generated
      ? "start its /** comment */ with what it does and when to use it"
      : 'add "description": what it does, when to use it and what it returns',
  );
}

interface Described {
  text: string;
  /** It is about the property's type, and would be the same for any property of that type. */
  borrowed: boolean;
}

function describe({ tool, input }: Subject, schema: Schema, pointer: string): Described | undefined {
  const own = textOf(schema.description);
  if (own !== undefined) return { text: own, borrowed: getOwn(tool.origins, pointer)?.inheritedDescription === true };
  const textIn = (outer: Schema): string | undefined =>
    partsOf(outer, input.root)
      .map((part) => textOf(part.description))
      .find((text) => text !== undefined);
  const members = branchesOf(schema).length > 0 ? branchesOf(schema) : [schema];
  const texts = members.map(textIn);
  if (texts.includes(undefined)) return undefined;
  return { text: texts.join("\n"), borrowed: members.some((part) => part.$ref) };
}

function descriptionHint({ tool, generated }: Subject, owner: Visit, key: string): string {
  if (!generated) return 'add "description": what the value means, with its unit or format';
  const parameters = (tool as Partial<SourceTool>).binding?.parameters ?? [];
  const isParameter = !owner.parent && parameters.some((parameter) => "name" in parameter && parameter.name === key);
  return isParameter
    ? `add "@param ${key} - ..." to the tool's comment, or a /** comment */ before the parameter`
    : "add a /** comment */ before the property";
}

export function checkParameterDescriptions(subject: Subject): void {
  const { input, report } = subject;
  const isInUnion = unionMembership(input);
  const discriminators = findDiscriminators(input);
  for (const owner of input.nodes) {
    if (hasEncodedKeys(owner)) continue;
    const complain = (key: string, fault: string): void => {
      const pointer = appendPointer(owner.pointer, "properties", key);
      report("missing-parameter-description", pointer, `${quote(key)} ${fault}`, descriptionHint(subject, owner, key));
    };
    const borrowers = new Map<string, string[]>();
    for (const [key, value] of Object.entries<unknown>(propertiesOf(owner.schema))) {
      if (!isObject(value) && value !== true) continue;
      const schema: Schema = value === true ? {} : value;
      const pointer = appendPointer(owner.pointer, "properties", key);
      const described = describe(subject, schema, pointer);
      if (described && !described.borrowed) continue;
      const isDiscriminator =
        discriminators.get(owner.schema)?.has(key) ||
        (hasOneValue(resolveRef(input.root, schema.$ref) ?? schema) && isInUnion(owner));
      if (isDiscriminator || isRefinement({ schema, pointer, keyword: "properties", key, parent: owner }, input.root))
        continue;
      if (described) addTo(borrowers, described.text, key);
      else complain(key, "has no description");
    }
    for (const keys of borrowers.values()) {
      if (keys.length < 2) continue;
      for (const [at, key] of keys.entries()) {
        complain(key, `has only its type's description, which does not tell it from ${quote(keys[at === 0 ? 1 : 0])}`);
      }
    }
  }
}
