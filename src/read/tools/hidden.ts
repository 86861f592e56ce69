// The parameters that the application fills in, and that the model never sees.

import type { Location, Origin, ParameterBinding } from "../../model/tool.js";
import { closest } from "../../support/suggest.js";
import { checkParameterDecorators, nestParameter } from "../decorators/nest.js";
import { commentOf } from "../doc/find-comment.js";
import type { ParamDoc, ToolDoc } from "../doc/tool-doc.js";
import { ignoredBy } from "../doc/value-doc.js";
import { editableLocationOf, locationAt } from "../location.js";
import type { ReadContext } from "../types/context.js";
import type { Site } from "../types/draft.js";
import { hasFlag, isAbsent, isPlainObject, isPlatformType, unionMembers } from "../types/kinds.js";
import { ts } from "../typescript.js";
import { formTypeOf, readForm } from "./ask.js";
import type { SignatureParameter } from "./signature.js";

export interface HiddenParameter {
  /** As its `@param` tag has it. */
  name: string | undefined;
  binding: ParameterBinding;
  /** For an `Ask`, where the parts of its form are declared. */
  origins?: Record<string, Origin>;
}

/** A tag stands first or last in the text. Anywhere else, or after a word such as "with", it is part of a sentence. */
const TAG_IN_TEXT =
  /^@([a-z]+)(?![\w(/-])|(?<!\b(?:an?|the|with|without|by|via|see|uses?|using|to|of|for|on|in|as|from|like|not))\s@([a-z]+)$/i;

/** It is not where a tag stands, and yet no word of a sentence, as in `Who is signed in @inject` or `(@inject)`. */
const STRAY_INJECT =
  /(?<![`\w]|\b(?:an?|the|with|without|by|via|see|uses?|using|to|like|not)\s)@inject(?![\w(/-]|\s+\p{Ll})/u;

const tagIn = (text: string): string | undefined => TAG_IN_TEXT.exec(text.trim())?.slice(1).find(Boolean);

/** Whether the parameter is `ToolContext`, a type that extends it, or a `Pick` of it. Reports what it adds. */
function checkToolContext(context: ReadContext, { type }: SignatureParameter, site: Site): boolean {
  const { checker, isToolgen } = context;
  const isOfContext = (node: ts.Node): boolean =>
    ts.isInterfaceDeclaration(node.parent) &&
    node.parent.name.text === "ToolContext" &&
    isToolgen(node.getSourceFile().fileName);
  const bare = hasFlag(type, ts.TypeFlags.Object) ? type : checker.getNonNullableType(type);
  const properties = isPlainObject(checker, bare) ? bare.getProperties() : [];
  const added = properties.filter(({ declarations }) => !declarations?.some(isOfContext));
  if (added.length === properties.length) return false;
  // A subtype may narrow a member by declaring it again.
  const [unfilled] = added
    .filter(({ name, flags }) => !(flags & ts.SymbolFlags.Optional) && !/^(?:signal|progress|data)$/.test(name))
    .map(({ name }) => name)
    .sort();
  if (unfilled !== undefined) {
    const hint = `read it from \`data\`, as in ToolContext<{ ${unfilled}: ... }>, or make it a parameter with \`@param ${unfilled} - @inject\``;
    context.report("unfilled-context", site, `a call's context has no \`${unfilled}\`, so it is undefined`, hint);
  }
  return true;
}

/** Whether the `@param` line has `@inject`. Reports one that is misspelt or out of place. */
function hasInjectTag({ report }: ReadContext, doc: ParamDoc, site: Site): boolean {
  const word = tagIn(doc.description);
  if (word === "inject") return true;
  const place = (): Site => ({ ...site, at: locationAt(doc.file, doc.position) });
  if (word && closest(word, ["inject"]))
    report("misspelt-tag", place(), `@${word} is not a tag, so it has no effect`, "write @inject", true);
  if (STRAY_INJECT.test(doc.description)) {
    const hint = "put it first, as in `@param name - @inject`; if it is meant as text, put it in backticks";
    report(
      "unapplied-tag",
      place(),
      "@inject is read as text here, so the model still sends this parameter",
      hint,
      true,
    );
  }
  return false;
}

function hasOwnInjectTag({ declaration }: SignatureParameter): boolean {
  const comment = declaration && commentOf(declaration);
  return !!comment && (comment.tags.some(({ name }) => name === "inject") || tagIn(comment.summary) === "inject");
}

/** The argument names. A destructured parameter takes the name of a `@param` that matches no other parameter. */
export function argumentNames(parameters: SignatureParameter[], docs: ParamDoc[]): (string | undefined)[] {
  const spare = [...new Set(docs.map(({ path }) => path[0]))].filter(
    (name) => !parameters.some((other) => other.name === name),
  );
  return parameters.map(({ name }) => name ?? spare.shift());
}

export function hiddenParameters(
  context: ReadContext,
  parameters: SignatureParameter[],
  docs: ParamDoc[],
  site: Site,
): Map<SignatureParameter, HiddenParameter> {
  const { checker } = context;
  const hidden = new Map<SignatureParameter, HiddenParameter>();
  const placeOf = ({ declaration }: SignatureParameter): Site => ({
    ...site,
    at: editableLocationOf(declaration) ?? site.at,
  });
  for (const parameter of parameters) {
    const formType = formTypeOf(context, parameter);
    if (nestParameter(context, parameter.declaration)?.isArgument === false)
      hidden.set(parameter, { name: parameter.name, binding: { kind: "request" } });
    else if (formType) {
      const { form, origins } = readForm(context, parameter, formType, placeOf(parameter));
      hidden.set(parameter, { name: parameter.name, binding: { kind: "ask", form }, origins });
    } else if (checkToolContext(context, parameter, placeOf(parameter)))
      hidden.set(parameter, { name: parameter.name, binding: { kind: "context" } });
  }

  const others = parameters.filter((parameter) => !hidden.has(parameter));
  const isHidden = ({ path }: ParamDoc): boolean => [...hidden.values()].some(({ name }) => name === path[0]);
  const remaining = docs.filter((doc) => !isHidden(doc));
  const names = argumentNames(others, remaining);
  const tagged = new Set(remaining.filter((doc) => hasInjectTag(context, doc, site)));
  const refuse = (at: Location): void => {
    const hint = "make it a parameter of its own, with a name, and write `@param name - @inject`";
    context.report("invalid-tag", { ...site, at }, "@inject applies only to one whole parameter", hint);
  };
  for (const [index, parameter] of others.entries()) {
    const { type, declaration, rest } = parameter;
    const bare = unionMembers(checker, type).filter((member) => !isAbsent(member));
    const name = names[index];
    // For a pattern, the name may be that of one of its properties, or be meant for another pattern.
    const isNamed = parameter.name || (name && !names.includes(undefined) && !bare[0]?.getProperty(name));
    const own = docs.filter(({ path }) => isNamed && path.length === 1 && path[0] === name);
    if (own.filter((doc) => tagged.delete(doc)).length > 0 || hasOwnInjectTag(parameter)) {
      const optional = parameter.optional || declaration?.initializer || unionMembers(checker, type).some(isAbsent);
      if (!isNamed || !name || rest) refuse(placeOf(parameter).at);
      hidden.set(parameter, {
        name,
        binding: { kind: "inject", name: name ?? "", ...(optional && { optional: true }) },
      });
    } else if (bare.some((member) => isPlatformType(member, "AbortSignal")) && bare.every(isSignalOrNull)) {
      // With @ignore it stays a parameter that gets nothing, and so still keeps a lone object from being spread.
      const comments = [...own, declaration && context.docs.of(declaration)];
      if (!comments.some((doc) => doc?.tags.some((tag) => tag.name === "ignore")))
        hidden.set(parameter, { name: parameter.name, binding: { kind: "signal" } });
    }
  }
  for (const parameter of parameters) {
    if (hidden.get(parameter)?.binding.kind === "inject") continue;
    const own = [
      ...docs.filter(({ path }) => path.join(".") === parameter.name),
      parameter.declaration?.modifiers && context.docs.of(parameter.declaration),
    ];
    const ignored = [...site.ignored, ...own.flatMap((doc) => ignoredBy(doc?.tags ?? []))];
    checkParameterDecorators(context, parameter.declaration, { ...site, path: parameter.name ?? "", ignored });
  }
  for (const doc of tagged) refuse(locationAt(doc.file, doc.position));
  return hidden;
}

function isSignalOrNull(type: ts.Type): boolean {
  return hasFlag(type, ts.TypeFlags.Null) || isPlatformType(type, "AbortSignal");
}

/** Other tools put `@inject` on a whole function, so on a line of its own it hides nothing. */
export function checkLoneInjectTags({ report }: ReadContext, { tags }: ToolDoc, file: ts.SourceFile, site: Site): void {
  for (const { position } of tags.filter(({ name }) => name === "inject")) {
    const message = "@inject is not in a @param line, so it hides no parameter from the model";
    report(
      "unapplied-tag",
      { ...site, at: locationAt(file, position) },
      message,
      "write `@param name - @inject`",
      true,
    );
  }
}
