import type { ResultBinding, ResultForm } from "../../model/tool.js";
import { editableLocationOf } from "../location.js";
import { type ReadContext, unresolved, unsupported } from "../types/context.js";
import { type Draft, expanded, type Site } from "../types/draft.js";
import { hasFlag, isAbsent, isList, isPlainObject, isPrimitive, underlyingType, unionMembers } from "../types/kinds.js";
import type { WrittenType } from "../types/leaf.js";
import { matchAlternatives } from "../types/match.js";
import { formOfType } from "../types/result-types.js";
import { isDeclaredIn } from "../types/symbols.js";
import { unionDraft } from "../types/union.js";
import { internals, isLibFile, ts } from "../typescript.js";
import { generatorResult, isAsyncGenerator } from "./generator-result.js";
import type { Signature } from "./signature.js";

export interface OutputDraft {
  result: ResultBinding;
  /** The output schema. */
  draft?: Draft;
  /** The schema of the returned value, without the `{ result }` wrapper. */
  shape?: Draft | undefined;
  forms?: ResultForm[] | undefined;
}

/** Unwraps a promise. A plain `Promise<T>` avoids `getAwaitedType`, which is slow: it resolves every member. */
export function awaitedType(checker: ts.TypeChecker, type: ts.Type): ts.Type {
  const symbol = type.getSymbol();
  const isPromise = symbol?.name === "Promise" && isDeclaredIn(symbol, isLibFile);
  const [value = type] = isPromise ? checker.getTypeArguments(type as ts.TypeReference) : [];
  const isSettled = hasFlag(value, ts.TypeFlags.Object) && value.getProperty("then") === undefined;
  return isSettled ? value : (checker.getAwaitedType(type) ?? type);
}

/** In the order in which a value is tried against them. */
const FORMS: readonly ResultForm[] = ["input", "result", "content", "contents", "mcp", "blocks"];

/** The forms of one member of a return type. Content may also come as a list. */
function formsOf(context: ReadContext, member: ts.Type): ResultForm[] {
  const { checker } = context;
  const element = isList(checker, member) && member.getNumberIndexType();
  const parts = element ? unionMembers(checker, element) : [member];
  const forms = parts.flatMap((part) => formOfType(context, part) ?? []);
  return element ? forms.filter((form) => form === "content" || form === "blocks") : forms;
}

interface DataPart {
  type: ts.Type;
  written: WrittenType;
}

/** The plain data in a return type that has other forms too: its own alternatives, and the `T` of `ToolResult<T>`. */
function dataParts(context: ReadContext, type: ts.Type, written: WrittenType, site: Site): DataPart[] {
  const { checker, order } = context;
  const members = unionMembers(checker, type).filter(
    (member) => !isAbsent(member) && formsOf(context, member).every((form) => form === "result"),
  );
  const ordered = order.alternatives(matchAlternatives(checker, type, members, written), written, site.declaration);
  const parts = ordered.map(({ type: member, leaf }): DataPart => {
    const value = formOfType(context, member) && member.getProperty("value");
    if (!value) return { type: member, written: leaf ? [leaf] : [] };
    return { type: checker.getTypeOfSymbol(value), written: leaf ? context.written.member(leaf, "value") : [] };
  });
  return parts.filter((part, index) => parts.findIndex((other) => other.type === part.type) === index);
}

/** The data that may be returned in place of content. It is never published. */
function readShape(context: ReadContext, parts: DataPart[], forms: ResultForm[], site: Site): Draft | undefined {
  const drafts = parts
    .filter(({ type }) => !isPrimitive(type) && !isAbsent(type))
    .map(({ type, written }) => context.read(type, written, site));
  const fitsAnyObject = drafts.map(expanded).some(({ type, required }) => type === "object" && !required);
  if (fitsAnyObject && forms.includes("mcp")) {
    const what = "may be an object with no required property, so a CallToolResult would be taken for it";
    unsupported(context, site, what, "use toolResult in place of CallToolResult");
  }
  return drafts.length > 0 ? unionDraft(drafts) : undefined;
}

function readData(context: ReadContext, parts: DataPart[], mayBeAbsent: boolean, site: Site): OutputDraft {
  const { checker } = context;
  const [only, ...others] = parts.flatMap(({ type }) => unionMembers(checker, type));
  const isObject = only !== undefined && others.length === 0 && !mayBeAbsent && isPlainObject(checker, only);
  const drafts = parts.map(({ type, written }) => context.read(type, written, isObject ? { ...site, path: "" } : site));
  const draft = drafts[0] && drafts.length === 1 ? drafts[0] : unionDraft(drafts);
  // `toJSON` may turn an object into anything.
  const { type: jsonType, "x-toolgen-native": native } = expanded(draft);
  if (isObject && jsonType === "object" && !native) return { result: "object", draft, shape: draft };
  return {
    result: "wrapped",
    shape: draft,
    draft: { type: "object", properties: { result: draft }, ...(!mayBeAbsent && { required: ["result"] }) },
  };
}

export function readOutput(context: ReadContext, signature: Signature, outer: Site): OutputDraft {
  const { checker } = context;
  const annotation = internals.getEffectiveReturnTypeNode(signature.declaration);
  const site: Site = {
    ...outer,
    path: "result",
    at: editableLocationOf(annotation) ?? outer.at,
    declaration: annotation ?? signature.declaration,
  };
  const missing = annotation && context.unresolved.inType(annotation);
  if (missing) {
    unresolved(context, site, missing);
    return { result: "open" };
  }
  const annotated = annotation ? context.written.awaited(context.written.of(annotation, signature.bindings)) : [];
  const { type, written } = isAsyncGenerator(signature)
    ? generatorResult(context, signature, annotated)
    : { type: awaitedType(checker, signature.returns), written: annotated };
  const members = unionMembers(checker, type);
  // A request for input is no result: the call is repeated until there is one.
  const final = members.filter((member) => formOfType(context, member) !== "input");
  const asking = final.length < members.length && { forms: ["input" as const] };
  const [only] = final.length === 1 ? final : [];
  if (final.every(isAbsent)) return { result: "none", ...asking };
  if (only && hasFlag(underlyingType(checker, only), ts.TypeFlags.StringLike)) return { result: "text", ...asking };

  const found = members.flatMap((member) => formsOf(context, member));
  if (found.length === 0) return readData(context, [{ type, written }], members.some(isAbsent), site);
  const forms = FORMS.filter((form) => found.includes(form));
  const parts = dataParts(context, type, written, site);
  if (forms.some((form) => form !== "result" && form !== "input"))
    return { result: "open", shape: readShape(context, parts, forms, site), forms };
  const mayBeAbsent = [type, ...parts.map((part) => part.type)].some((one) =>
    unionMembers(checker, one).some(isAbsent),
  );
  const present = parts.filter((part) => !unionMembers(checker, part.type).every(isAbsent));
  return { ...(present.length > 0 ? readData(context, present, mayBeAbsent, site) : { result: "none" }), forms };
}
