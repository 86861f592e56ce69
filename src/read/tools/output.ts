import type { ResultBinding } from "../../model/tool.js";
import { editableLocationOf } from "../location.js";
import { type Draft, expanded, type Site } from "../types/draft.js";
import { coreOf, hasFlag, isAbsent, isPlainObject, isPrimitive, membersOf } from "../types/kinds.js";
import type { Written } from "../types/leaf.js";
import { matchAlternatives } from "../types/match.js";
import { type Reading, unresolved } from "../types/reading.js";
import { unionOf } from "../types/union.js";
import { internals, isLibFile, ts } from "../typescript.js";
import type { Signature } from "./signature.js";

export interface Output {
  result: ResultBinding;
  /** The output schema. */
  draft?: Draft;
  /** The type of the value itself, never wrapped, as far as JSON can carry it. */
  shape?: Draft | undefined;
}

function isContent({ isToolgen }: Reading, type: ts.Type): boolean {
  const symbol = type.getSymbol();
  return (
    symbol?.name === "ToolContent" &&
    (symbol.declarations ?? []).some((node) => isToolgen(node.getSourceFile().fileName))
  );
}

function awaited(reading: Reading, written: Written, depth = 0): Written {
  return written.flatMap((leaf) => {
    const isPromise =
      ts.isInterfaceDeclaration(leaf.node) && /^Promise(?:Like)?$/.test(leaf.node.name.text) && depth < 5;
    return isPromise ? awaited(reading, reading.written.argumentsOf(leaf)[0] ?? [], depth + 1) : [leaf];
  });
}

/** The checker's own way resolves every member of each `Promise<T>`, so the plain case is told apart first. */
function awaitedType(checker: ts.TypeChecker, type: ts.Type): ts.Type {
  const symbol = type.getSymbol();
  const isPromise =
    symbol?.name === "Promise" && symbol.declarations?.some((node) => isLibFile(node.getSourceFile().fileName));
  const [value = type] = isPromise ? checker.getTypeArguments(type as ts.TypeReference) : [];
  const isSettled = hasFlag(value, ts.TypeFlags.Object) && value.getProperty("then") === undefined;
  return isSettled ? value : (checker.getAwaitedType(type) ?? type);
}

export function readOutput(reading: Reading, signature: Signature, outer: Site): Output {
  const { checker } = reading;
  const annotation = internals.getEffectiveReturnTypeNode(signature.declaration);
  const site: Site = {
    ...outer,
    path: "result",
    at: editableLocationOf(annotation) ?? outer.at,
    declaration: annotation ?? signature.declaration,
  };
  const missing = annotation && reading.unresolved.inType(annotation);
  if (missing) {
    unresolved(reading, site, missing);
    return { result: "open" };
  }
  const type = awaitedType(checker, signature.returns);
  const members = membersOf(checker, type);
  const [only] = members.length === 1 ? members : [];
  if (members.every(isAbsent)) return { result: "none" };
  const elementOf = (member: ts.Type): ts.Type =>
    (checker.isArrayType(member) && member.getNumberIndexType()) || member;
  if (only && hasFlag(coreOf(checker, only), ts.TypeFlags.StringLike)) return { result: "text" };

  const written = annotation ? awaited(reading, reading.written.of(annotation, signature.bindings)) : [];
  const isOrHoldsContent = (member: ts.Type): boolean =>
    membersOf(checker, elementOf(member)).some((part) => isContent(reading, part));
  if (members.some(isOrHoldsContent)) {
    const data = members.filter((member) => !isOrHoldsContent(member) && !isAbsent(member) && !isPrimitive(member));
    const ordered = reading.order.alternatives(
      matchAlternatives(checker, type, data, written),
      written,
      site.declaration,
    );
    const drafts = ordered.map((member) => reading.read(member.type, member.leaf ? [member.leaf] : [], site));
    return { result: "open", shape: drafts.length > 0 ? unionOf(drafts) : undefined };
  }
  const isObject = only !== undefined && isPlainObject(checker, only);
  const draft = reading.read(type, written, isObject ? { ...site, path: "" } : site);
  // `toJSON` may turn an object into anything.
  const { type: jsonType, "x-toolgen-native": native } = expanded(draft);
  if (isObject && jsonType === "object" && !native) return { result: "object", draft, shape: draft };
  return {
    result: "wrapped",
    shape: draft,
    draft: { type: "object", properties: { result: draft }, ...(!members.some(isAbsent) && { required: ["result"] }) },
  };
}
