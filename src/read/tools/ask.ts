// Reads what a tool asks of the user: `@confirm`, and the form of a parameter of type `Ask<Form>`.
import { ARGUMENT_PLACEHOLDER, fieldOf } from "../../model/form.js";
import type { Origin } from "../../model/tool.js";
import { propertiesOf, schemasForKey, shapeOf } from "../../schema/members.js";
import { appendPointer } from "../../schema/pointer.js";
import type { Schema } from "../../schema/schema.js";
import { suggestChoice } from "../../support/wording.js";
import type { Tag } from "../doc/comment.js";
import { locationAt } from "../location.js";
import { type ReadContext, unresolved } from "../types/context.js";
import { expanded, isPlaceholder, type Site } from "../types/draft.js";
import { finish } from "../types/schema/finish.js";
import { isDeclaredIn } from "../types/symbols.js";
import { ts } from "../typescript.js";
import type { Mark } from "./marks.js";
import type { SignatureParameter } from "./signature.js";

const FORM_KEY = "~form";
const FIELD_KINDS = "a string, a number, a boolean, a union of literals or a list of such a union";

/** The `Form` of a parameter of type `Ask<Form>`. Undefined for any other parameter. */
export function formTypeOf({ checker, isToolgen }: ReadContext, { type }: SignatureParameter): ts.Type | undefined {
  const members = type.isUnion() ? type.types : [type];
  const form = members.find((member) => member.flags & ts.TypeFlags.Object)?.getProperty(FORM_KEY);
  return form && isDeclaredIn(form, isToolgen) ? checker.getNonNullableType(checker.getTypeOfSymbol(form)) : undefined;
}

/** The schema that an answer must fit. What MCP's forms cannot hold is reported where it is declared. */
export function readForm(
  context: ReadContext,
  parameter: SignatureParameter,
  type: ts.Type,
  outer: Site,
): { form: Schema; origins: Record<string, Origin> } {
  const { at } = outer;
  const site: Site = { ...outer, declaration: parameter.typed };
  const missing = context.unresolved.inAnnotation(parameter.typed);
  const written = parameter.written.flatMap((leaf) => context.written.member(leaf, FORM_KEY));
  const draft = missing ? unresolved(context, site, missing) : context.read(type, written, site);
  const origins: Record<string, Origin> = { "": { ...at, ignore: [...site.ignored] } };
  const form = finish(draft, "/input", origins, at);
  if (!isPlaceholder(draft) && (form.additionalProperties !== false || form.patternProperties)) {
    const hint = "put the value in a field, as in `Ask<{ floor: number }>`";
    context.report("unsupported-type", site, "the form of an Ask must be one object with named fields", hint);
  }
  for (const [key, property] of Object.entries(propertiesOf(form))) {
    if (fieldOf(property, form) || isPlaceholder(expanded(draft).properties?.[key] ?? {})) continue;
    const { file, line, column } = origins[appendPointer("/input", "properties", key)] ?? at;
    const hint = `make it ${FIELD_KINDS}; a field that may be left empty is optional, not null`;
    context.report(
      "unsupported-type",
      { ...site, path: key, at: { file, line, column } },
      `an MCP form cannot hold \`${key}\``,
      hint,
    );
  }
  return { form, origins };
}

/** Advice for a placeholder such as `{issue.title}`, unless it names an argument. */
function placeholderAdvice(path: string, input: Schema): string | undefined {
  let schemas = [input];
  for (const key of path.split(".")) {
    const shapes = schemas
      .flatMap((schema) => shapeOf(schema, input).anyOf ?? [schema])
      .map((one) => shapeOf(one, input));
    schemas = shapes.flatMap((shape) => schemasForKey(shape, key));
    const choices = shapes.flatMap((shape) => Object.keys(propertiesOf(shape)));
    if (schemas.length === 0) return (choices.length > 0 && suggestChoice(key, choices)) || "remove it";
  }
  return undefined;
}

/** The question of the first `@confirm` in `tags`, or "" for the usual one. */
export function readConfirm(
  context: ReadContext,
  mark: Mark,
  tags: readonly Tag[],
  input: Schema,
  site: Site,
): string | undefined {
  const tag = tags.find(({ name }) => name === "confirm");
  const question = tag?.text.trim().replace(/\s+/g, " ");
  if (!tag || question === undefined || question === "false") return undefined;
  for (const [placeholder, path = ""] of question.matchAll(ARGUMENT_PLACEHOLDER)) {
    const advice = placeholderAdvice(path, input);
    const at = mark.comment?.tags.includes(tag) ? locationAt(mark.node.getSourceFile(), tag.position) : site.at;
    if (advice) context.report("invalid-tag", { ...site, at }, `${placeholder} in @confirm names no argument`, advice);
  }
  return question === "true" ? "" : question;
}
