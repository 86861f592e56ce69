// What `@mcpResource` and `@mcpPrompt` add to the reading of a tool.
import type { ResourceOrPrompt } from "../../model/resource-or-prompt.js";
import { splitQuery, URI_EXPRESSION, variablesOf } from "../../model/uri-template.js";
import { propertiesOf, requiredOf } from "../../schema/members.js";
import type { Schema } from "../../schema/schema.js";
import { suggestChoice } from "../../support/wording.js";
import type { Tag } from "../doc/comment.js";
import { locationAt } from "../location.js";
import type { ReadContext } from "../types/context.js";
import type { ReportProblem, Site } from "../types/draft.js";
import { hasFlag, isAnyOrUnknown, isList, underlyingType, unionMembers } from "../types/kinds.js";
import { formOfType } from "../types/result-types.js";
import { ts } from "../typescript.js";
import type { MarkError } from "./handler.js";
import type { Mark } from "./marks.js";
import { awaitedType, type OutputDraft } from "./output.js";
import type { Signature } from "./signature.js";

const MIME_TYPE = /^[\w.+-]+\/[\w.+-]+(?: *;.+)?$/;
/** The expressions that can be read back out of an address. A query is split off first. */
const MATCHABLE = /^\{[+./]?\w+\*?\}$/;

const lineOf = ({ text }: Tag): string => text.split("\n", 1)[0]?.trim() ?? "";

const invalidTag = (message: string, hint: string): MarkError => ({ rule: "invalid-tag", message, hint });

function addressError(uri: string): MarkError | undefined {
  const { path } = splitQuery(uri);
  const odd = path.match(URI_EXPRESSION)?.find((expression) => !MATCHABLE.test(expression));
  if (odd) {
    const hint = "use {name}, {+path} for a value with slashes, {name*} for a list, and at the end {?a,b} for a query";
    return invalidTag(`${odd} in @mcpResource cannot be read back out of an address`, hint);
  }
  const [touching] = /\{[^{}]*\}\{\+?\w[^{}]*\}/.exec(path) ?? [];
  if (touching)
    return invalidTag(
      `nothing in an address would show where ${touching} divides`,
      "put a / or other text between the two",
    );
  if (!/\s/.test(uri) && /^[a-z][a-z\d+.-]*:[^{}]+$/i.test(path.replace(URI_EXPRESSION, "x"))) return undefined;
  return invalidTag(
    "@mcpResource takes one address with a scheme on its line",
    "write it as in `@mcpResource rooms://{number}`",
  );
}

/** What a mark offers, if it is not a tool. `name` is the function's, as it would be published. */
export function offerOf({ tag }: Mark, name: string | undefined): ResourceOrPrompt | MarkError | undefined {
  if (!tag || tag.name === "tool") return undefined;
  const text = lineOf(tag);
  if (tag.name === "mcpResource") return addressError(text) ?? { kind: "resource", name: name ?? text, uri: text };
  if (/\s/.test(text))
    return invalidTag("@mcpPrompt takes one word on its line, the prompt's name", "put the description above the tag");
  const published = text || name;
  return published
    ? { kind: "prompt", name: published }
    : invalidTag("the function has no name for the prompt to take", "write `@mcpPrompt its_name`");
}

/** Messages are checked when they are made, so there is no schema to read. A type that cannot be one is reported. */
export function promptOutput(context: ReadContext, signature: Signature, site: Site): OutputDraft {
  const { checker, report } = context;
  const isMessage = (type: ts.Type): boolean =>
    isAnyOrUnknown(type) ||
    hasFlag(underlyingType(checker, type), ts.TypeFlags.StringLike) ||
    ["content", "blocks", "input"].includes(formOfType(context, type) ?? "") ||
    [["role", "content"], ["messages"]].some((keys) => keys.every((key) => type.getProperty(key)));
  const returned = unionMembers(checker, awaitedType(checker, signature.returns));
  const parts = returned.flatMap((type) =>
    unionMembers(checker, (isList(checker, type) && type.getNumberIndexType()) || type),
  );
  if (parts.some(isAnyOrUnknown)) context.requestWiderLoad();
  if (!parts.every(isMessage)) {
    const hint = "return a string, content such as imageContent(...), a PromptMessage, or a list of them";
    report("unsupported-signature", site, "a prompt gives messages, and this function may give something else", hint);
  }
  return {
    result: "open",
    ...(returned.some((type) => formOfType(context, type) === "input") && { forms: ["input"] }),
  };
}

/** Reads `@mimeType`, and checks that the address and the parameters name the same things. */
export function completeOffer(
  { offer, mark }: { offer?: ResourceOrPrompt; mark: Mark },
  input: Schema,
  site: Site,
  report: ReportProblem,
): ResourceOrPrompt | undefined {
  const tags = mark.comment?.tags ?? [];
  const at = (tag: Tag | undefined): Site =>
    tag ? { ...site, at: locationAt(mark.node.getSourceFile(), tag.position) } : site;
  const typeTag = tags.find(({ name }) => name === "mimeType");
  if (typeTag && !tags.some(({ name }) => name === "mcpResource"))
    report(
      "unapplied-tag",
      at(typeTag),
      "@mimeType is for a resource, so it has no effect here",
      "remove it, or add @mcpResource",
    );
  if (offer?.kind !== "resource") return offer;

  const refuse = (tag: Tag | undefined, message: string, hint: string): void =>
    report("invalid-tag", at(tag), message, hint);
  const [variables, parameters] = [variablesOf(offer.uri), Object.keys(propertiesOf(input))];
  for (const [index, name] of variables.entries()) {
    if (variables.indexOf(name) < index) refuse(mark.tag, `the address has {${name}} twice`, "keep one");
    else if (!parameters.includes(name))
      refuse(
        mark.tag,
        `{${name}} in the address names no parameter`,
        (parameters.length > 0 && suggestChoice(name, parameters)) || "add one of that name",
      );
  }
  for (const name of requiredOf(input).filter((key) => !variables.includes(key)))
    refuse(
      mark.tag,
      `the address has no place for the parameter \`${name}\``,
      `add {${name}} to it, or give the parameter a default`,
    );
  const mimeType = typeTag && lineOf(typeTag);
  if (mimeType === undefined) return offer;
  if (!MIME_TYPE.test(mimeType))
    refuse(typeTag, "@mimeType is not a media type", "write it as in `@mimeType text/markdown`");
  return { ...offer, mimeType };
}
