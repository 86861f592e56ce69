import type { Binding, ResultBinding, ResultForm } from "../../model/tool.js";
import { editableLocationOf } from "../location.js";
import { type ReadContext, unresolved } from "../types/context.js";
import { type Draft, expanded, type Site } from "../types/draft.js";
import {
  hasFlag,
  isAbsent,
  isAnyOrUnknown,
  isCallable,
  isList,
  isNull,
  isPlainObject,
  isPrimitive,
  literalOf,
  literalValue,
  underlyingType,
  unionMembers,
} from "../types/kinds.js";
import { formOfType, formOrShapeOf, isObservableType, pendingWorkOf } from "../types/result-types.js";
import { readArray } from "../types/schema/list.js";
import { unionDraft } from "../types/schema/union.js";
import { isDeclaredIn, isNonPublic } from "../types/symbols.js";
import type { WrittenType } from "../types/trace/leaf.js";
import { matchAlternatives } from "../types/trace/match.js";
import { memberOf } from "../types/trace/property.js";
import { arrayOf, createUnion, internals, isLibFile, ts } from "../typescript.js";
import { generatorTypes, type ResultType } from "./generator-result.js";
import type { Signature } from "./signature.js";

export interface OutputDraft {
  result: ResultBinding;
  /** The output schema. */
  draft?: Draft;
  /** The schema of the returned value, without the `{ result }` wrapper. */
  shape?: Draft | undefined;
  forms?: ResultForm[] | undefined;
  /** The user's own types that have the shape of MCP's result. */
  envelope?: Draft | undefined;
  /** How the handler gives its result, where it does not simply return it. */
  steps?: Pick<Binding, "generator" | "collects" | "observable">;
  yields?: OutputDraft;
}

/** A tool's result is read with findings, and with `quiet` what is never published. */
export interface OutputContext extends ReadContext {
  quiet: ReadContext;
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
  const forms = parts.flatMap((part) => formOrShapeOf(context, part) ?? []);
  return element ? forms.filter((form) => form === "content" || form === "blocks") : forms;
}

/** The plain data in a return type that has other forms too: its own alternatives, and the `T` of `ToolResult<T>`. */
function dataParts(context: ReadContext, type: ts.Type, written: WrittenType, site: Site): ResultType[] {
  const { checker, order } = context;
  const members = unionMembers(checker, type).filter(
    (member) => !isAbsent(member) && formsOf(context, member).every((form) => form === "result"),
  );
  const ordered = order.alternatives(matchAlternatives(checker, type, members, written), written, site.declaration);
  const parts = ordered.map(({ type: member, leaf }): ResultType => {
    const value = formOfType(context, member) && member.getProperty("value");
    if (!value) return { type: member, written: leaf ? [leaf] : [] };
    return { type: checker.getTypeOfSymbol(value), written: leaf ? context.written.member(leaf, "value") : [] };
  });
  return parts.filter((part, index) => parts.findIndex((other) => other.type === part.type) === index);
}

/** The data that may be returned in place of content. It is never published. */
function readShape(context: ReadContext, parts: ResultType[], site: Site): Draft | undefined {
  const drafts = parts
    .filter(({ type }) => !isPrimitive(type) && !isAbsent(type))
    .map(({ type, written }) => context.read(type, written, site));
  return drafts.length > 0 ? unionDraft(drafts) : undefined;
}

function readData(context: ReadContext, parts: ResultType[], mayBeAbsent: boolean, site: Site): OutputDraft {
  const { checker } = context;
  const [only, ...others] = parts.flatMap(({ type }) => unionMembers(checker, type));
  const isObject = only !== undefined && others.length === 0 && !mayBeAbsent && isPlainObject(checker, only);
  const drafts = parts.map(({ type, written }) => context.read(type, written, isObject ? { ...site, path: "" } : site));
  const draft = drafts[0] && drafts.length === 1 ? drafts[0] : unionDraft(drafts);
  // `toJSON` may turn an object into anything.
  const { type: jsonType, "x-toolgen-native": native } = expanded(draft);
  if (isObject && jsonType === "object" && !native) return { result: "object", draft, shape: draft };
  const isLoose =
    context.laxNulls &&
    !parts.some(({ type }) => unionMembers(checker, type).some((one) => isNull(one) || isAnyOrUnknown(one)));
  const result = isLoose ? unionDraft([draft, { type: "null" }]) : draft;
  const isRequired = !mayBeAbsent && !context.laxNulls;
  return {
    result: "wrapped",
    shape: result,
    draft: { type: "object", properties: { result }, ...(isRequired && { required: ["result"] }) },
  };
}

/** The output schema of results in MCP's shape, if every one that is not a failure has the same structured content. */
function readStructured(context: ReadContext, results: readonly ts.Type[], site: Site): Draft | undefined {
  const { checker } = context;
  const required = (result: ts.Type, key: string): ts.Symbol | undefined => {
    const property = result.getProperty(key);
    return property && !(property.flags & ts.SymbolFlags.Optional) ? property : undefined;
  };
  const isFailure = (result: ts.Type): boolean => {
    const flag = required(result, "isError");
    const { initializer } = (flag?.valueDeclaration ?? {}) as Partial<ts.PropertyAssignment>;
    return (
      flag !== undefined &&
      (initializer?.kind === ts.SyntaxKind.TrueKeyword || literalValue(checker.getTypeOfSymbol(flag)) === true)
    );
  };
  const successes = results.filter((result) => required(result, "structuredContent") || !isFailure(result));
  const [result] = successes;
  const property = result && successes.length === 1 && required(result, "structuredContent");
  if (!property || !isPlainObject(checker, checker.getTypeOfSymbol(property))) return undefined;
  const { type, written, declaration } = memberOf(context, result, property, undefined);
  const draft = context.read(type, written, {
    ...site,
    path: "",
    declaration,
    within: literalOf(result) && declaration,
  });
  return expanded(draft).type === "object" ? draft : undefined;
}

/** A class that shows methods and no data, as a query builder does, would be sent as `{}`. */
function hasOnlyMethods(checker: ts.TypeChecker, type: ts.Type): boolean {
  if (!((type.getSymbol()?.flags ?? 0) & ts.SymbolFlags.Class) || type.getProperty("toJSON")) return false;
  const shown = type.getProperties().filter(({ declarations }) => !declarations?.some(isNonPublic));
  return (
    shown.length > 0 && shown.every((one) => isCallable(checker.getTypeOfSymbol(one)) && !isDeclaredIn(one, isLibFile))
  );
}

/** Reports a result, or an item of one, that is work still to be done. */
function refusePending({ checker, report }: ReadContext, members: readonly ts.Type[], site: Site): boolean {
  const items = members.flatMap((one) =>
    isList(checker, one) ? unionMembers(checker, one.getNumberIndexType() ?? one) : one,
  );
  const [work] = items
    .flatMap(
      (item) =>
        pendingWorkOf(checker, item) ?? (hasOnlyMethods(checker, item) ? "an object with methods and no data" : []),
    )
    .sort();
  const hint =
    "run it in the function and return its data; if it is data already, write a return type with its fields alone";
  if (work)
    report(
      "unsupported-signature",
      site,
      `the result may be ${work}, so the call would succeed with its work not done`,
      hint,
    );
  return work !== undefined;
}

function readResult(context: OutputContext, { type, written }: ResultType, site: Site): OutputDraft {
  const { checker } = context;
  const members = unionMembers(checker, type);
  // A request for input is no result: the call is repeated until there is one.
  const final = members.filter((member) => formOfType(context, member) !== "input");
  const asking = final.length < members.length && { forms: ["input" as const] };
  const [only] = final.length === 1 ? final : [];
  if (final.every(isAbsent)) return { result: "none", ...asking };
  if (refusePending(context, members, site)) return { result: "open" };
  if (only && hasFlag(underlyingType(checker, only), ts.TypeFlags.StringLike)) return { result: "text", ...asking };

  const found = members.flatMap((member) => formsOf(context, member));
  const hidden = isAnyOrUnknown(type) ? (context.inferred?.branches ?? []) : [];
  if (hidden.some((one) => unionMembers(checker, one).some((member) => formsOf(context, member).includes("mcp"))))
    return { result: "open", shape: context.read(type, written, site), forms: ["mcp"] };
  if (found.length === 0) return readData(context, [{ type, written }], members.some(isAbsent), site);
  const forms = FORMS.filter((form) => found.includes(form));
  const parts = dataParts(context, type, written, site);
  if (forms.some((form) => form !== "result" && form !== "input")) {
    const results = members.filter((member) => formsOf(context, member).includes("mcp"));
    const isOwn = results.length > 0 && results.every((member) => !formOfType(context, member));
    const envelope = isOwn ? context.quiet.read(createUnion(checker, results), [], site) : undefined;
    const draft = isOwn && results.length === final.length ? readStructured(context, results, site) : undefined;
    return { result: "open", draft, shape: readShape(context, parts, site), forms, envelope };
  }
  const mayBeAbsent = [type, ...parts.map((part) => part.type)].some((one) =>
    unionMembers(checker, one).some(isAbsent),
  );
  const present = parts.filter((part) => !unionMembers(checker, part.type).every(isAbsent));
  return { ...(present.length > 0 ? readData(context, present, mayBeAbsent, site) : { result: "none" }), forms };
}

/** The type of an Observable's values, in place of each Observable that a function may return. */
function emittedBy({ checker, written: walk }: ReadContext, { type, written }: ResultType): ResultType | undefined {
  const members = unionMembers(checker, type);
  const values = members.map((member) => {
    if (!hasFlag(member, ts.TypeFlags.Object | ts.TypeFlags.Intersection) || !isObservableType(checker, member))
      return member;
    const [value] = (member as ts.TypeReference).target ? checker.getTypeArguments(member as ts.TypeReference) : [];
    return value && !value.isTypeParameter() ? awaitedType(checker, value) : checker.getUnknownType();
  });
  if (values.every((value, at) => value === members[at])) return undefined;
  const [leaf] = members.length === 1 ? written : [];
  return { type: createUnion(checker, values), written: (leaf && walk.argumentsOf(leaf)[0]) ?? [] };
}

export function readOutput(context: OutputContext, signature: Signature, keepsLast: boolean, outer: Site): OutputDraft {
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
  const given = { type: awaitedType(checker, signature.returns), written: annotated };
  const generator = generatorTypes(context, signature.declaration, given);
  if (!generator) {
    const emitted = emittedBy(context, given);
    return { ...readResult(context, emitted ?? given, site), ...(emitted && { steps: { observable: true } }) };
  }
  const { yielded, returned, mayReturnNothing } = generator;
  const collects = !keepsLast && !unionMembers(checker, yielded.type).every(isAbsent);
  const fallback = collects ? { type: arrayOf(checker, yielded.type), written: [] } : yielded;
  const values = returned ? unionMembers(checker, returned.type).filter((member) => !isAbsent(member)) : [];
  const result = !returned
    ? fallback
    : !mayReturnNothing
      ? returned
      : { type: createUnion(checker, [...values, fallback.type]), written: [...returned.written, ...fallback.written] };
  // The list is written nowhere, but the type of its items may be.
  const read: ReadContext["read"] = (type, written, at) =>
    collects && type === fallback.type
      ? readArray(context, yielded.type, yielded.written, at)
      : context.read(type, written, at);
  return {
    ...readResult({ ...context, read }, result, site),
    steps: { generator: true, ...(collects && { collects }) },
    yields: readResult({ ...context.quiet, quiet: context.quiet }, yielded, site),
  };
}
