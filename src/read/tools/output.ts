import type { ResultBinding } from "../../model/tool.js";
import { editableLocationOf } from "../location.js";
import { type ReadContext, unresolved } from "../types/context.js";
import { type Draft, expanded, type Site } from "../types/draft.js";
import { hasFlag, isAbsent, isPlainObject, isPrimitive, underlyingType, unionMembers } from "../types/kinds.js";
import { matchAlternatives } from "../types/match.js";
import { isDeclaredIn } from "../types/symbols.js";
import { unionDraft } from "../types/union.js";
import { internals, isLibFile, ts } from "../typescript.js";
import type { Signature } from "./signature.js";

export interface OutputDraft {
  result: ResultBinding;
  /** The output schema. */
  draft?: Draft;
  /** The schema of the returned value, without the `{ result }` wrapper. */
  shape?: Draft | undefined;
}

function isContent({ isToolgen }: ReadContext, type: ts.Type): boolean {
  return type.getSymbol()?.name === "ToolContent" && isDeclaredIn(type.getSymbol(), isToolgen);
}

/** Unwraps a promise. A plain `Promise<T>` avoids `getAwaitedType`, which is slow: it resolves every member. */
function awaitedType(checker: ts.TypeChecker, type: ts.Type): ts.Type {
  const symbol = type.getSymbol();
  const isPromise = symbol?.name === "Promise" && isDeclaredIn(symbol, isLibFile);
  const [value = type] = isPromise ? checker.getTypeArguments(type as ts.TypeReference) : [];
  const isSettled = hasFlag(value, ts.TypeFlags.Object) && value.getProperty("then") === undefined;
  return isSettled ? value : (checker.getAwaitedType(type) ?? type);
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
  const type = awaitedType(checker, signature.returns);
  const members = unionMembers(checker, type);
  const [only] = members.length === 1 ? members : [];
  if (members.every(isAbsent)) return { result: "none" };
  const elementOf = (member: ts.Type): ts.Type =>
    (checker.isArrayType(member) && member.getNumberIndexType()) || member;
  if (only && hasFlag(underlyingType(checker, only), ts.TypeFlags.StringLike)) return { result: "text" };

  const written = annotation ? context.written.awaited(context.written.of(annotation, signature.bindings)) : [];
  const isOrHoldsContent = (member: ts.Type): boolean =>
    unionMembers(checker, elementOf(member)).some((part) => isContent(context, part));
  if (members.some(isOrHoldsContent)) {
    const data = members.filter((member) => !isOrHoldsContent(member) && !isAbsent(member) && !isPrimitive(member));
    const alternatives = matchAlternatives(checker, type, data, written);
    const ordered = context.order.alternatives(alternatives, written, site.declaration);
    const drafts = ordered.map((member) => context.read(member.type, member.leaf ? [member.leaf] : [], site));
    return { result: "open", shape: drafts.length > 0 ? unionDraft(drafts) : undefined };
  }
  const isObject = only !== undefined && isPlainObject(checker, only);
  const draft = context.read(type, written, isObject ? { ...site, path: "" } : site);
  // `toJSON` may turn an object into anything.
  const { type: jsonType, "x-toolgen-native": native } = expanded(draft);
  if (isObject && jsonType === "object" && !native) return { result: "object", draft, shape: draft };
  return {
    result: "wrapped",
    shape: draft,
    draft: { type: "object", properties: { result: draft }, ...(!members.some(isAbsent) && { required: ["result"] }) },
  };
}
