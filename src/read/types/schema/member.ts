import { pathTo } from "../../../schema/pointer.js";
import { canonicalText, getOwn, isObject, type Json, setOwn } from "../../../support/json.js";
import { closest } from "../../../support/suggest.js";
import { librariesBehind } from "../../decorators/built.js";
import { checkParameterDecorators } from "../../decorators/nest.js";
import { checkSpelling } from "../../doc/docs.js";
import { commentOf } from "../../doc/find-comment.js";
import { ignoredBy, type ValueDoc } from "../../doc/value-doc.js";
import { descriptionPlace, editableLocationOf } from "../../location.js";
import { isInstalled, ts } from "../../typescript.js";
import type { DefaultValue } from "../constant.js";
import { type ReadContext, unresolved } from "../context.js";
import {
  type Draft,
  type DraftMeta,
  describeSite,
  expanded,
  isPlaceholder,
  META,
  type Site,
  withMeta,
} from "../draft.js";
import { isAbsent, isAnyOrUnknown, isCallable, isNull, isPlainObject, unionMembers } from "../kinds.js";
import type { WrittenType } from "../trace/leaf.js";
import { applyAnnotations, applyBracketedDefault, applyConstraints, type DocContext, reportTag } from "./apply-doc.js";

const MIDNIGHT = "T00:00:00.000Z";

/**
 * Rewrites the dates in a constant default as days, where the draft has `@format date`. Undefined if one of them is
 * not midnight in UTC, since no day would give the handler that same Date.
 */
function withDays(value: Json, draft: Draft | undefined): Json | undefined {
  if (!draft) return value;
  const node = expanded(draft);
  const choices = (node.anyOf ?? [node]).map(expanded);
  if (typeof value === "string") {
    const dates = choices.filter((choice) => choice["x-toolgen-native"] === "Date");
    const isDay = dates.length > 0 && dates.every(({ format }) => format === "date") && /^[\d-]{10}T/.test(value);
    return !isDay ? value : value.endsWith(MIDNIGHT) ? value.slice(0, -MIDNIGHT.length) : undefined;
  }
  if (typeof value !== "object" || value === null) return value;
  const shape = choices.find(({ type }) => type === (isObject(value) ? "object" : "array"));
  const entries = Object.entries(value).map(([key, item]) => {
    const inner = isObject(value)
      ? (getOwn(shape?.properties ?? {}, key) ?? shape?.additionalProperties)
      : (shape?.prefixItems?.[Number(key)] ?? shape?.items);
    return [key, withDays(item, isObject(inner) ? (inner as Draft) : undefined)] as const;
  });
  if (entries.some(([, item]) => item === undefined)) return undefined;
  return (isObject(value) ? Object.fromEntries(entries) : entries.map(([, item]) => item)) as Json;
}

/** A parameter or a property: one key of an object in the schema. */
export interface ObjectMember {
  key: string;
  type: ts.Type;
  written: WrittenType;
  optional: boolean;
  declaration: ts.Node | undefined;
  /** The type is no longer the declared one, as after `{ [K in keyof T]: boolean }`. */
  retyped?: boolean;
  /** A mapped type such as `Partial` made it optional, so leaving it out does not ask for the declared default. */
  takesNoDefault?: boolean;
  /** It has an initializer, whether or not that is constant. */
  isInitialized?: boolean;
  /** JavaScript applies its initializer, which must not pass through a pipe or a transform as if it had been sent. */
  appliesOwnDefault?: boolean;
  /** Its own comments, then those it inherits. */
  docs: { doc: ValueDoc; inherited: boolean }[];
  defaultValue?: DefaultValue | undefined;
  /** Reads its value in the place of its type, for a member that a `@schema` describes. */
  read?(site: Site): Draft;
  /** Adds what its decorators ask for. */
  narrow?(draft: Draft, site: Site): Draft;
}

function isIgnored(uses: DocContext[], optional: boolean): boolean {
  for (const use of uses) {
    const tag = use.doc.tags.find(({ name }) => name === "ignore");
    if (!tag) continue;
    if (optional) return true;
    const message = `${describeSite(use.site)} is required, and @ignore would leave it without a value`;
    reportTag(use, tag, { message, hint: "make it optional, or remove @ignore" });
  }
  return false;
}

function withDefault(
  context: ReadContext,
  draft: Draft,
  { value: given, at }: DefaultValue,
  uses: DocContext[],
  site: Site,
): Draft {
  const value = withDays(given, draft);
  if (value === undefined) return draft;
  const tagged = draft[META]?.keywords?.default;
  const isOwnTag = uses.some(
    ({ doc, inherited }) => !inherited && !doc.isIndirect && doc.tags.some(({ name }) => name === "default"),
  );
  if (tagged && isOwnTag && canonicalText(draft.default) !== canonicalText(value)) {
    const message = `@default says ${JSON.stringify(draft.default)}, but the initializer gives ${JSON.stringify(value)}`;
    context.report("invalid-tag", { ...site, at: tagged }, message, "remove the tag: the initializer is the default");
  }
  return withMeta({ ...draft, default: value }, { keywords: { ...draft[META]?.keywords, default: at } });
}

function withoutDefault({ default: _value, ...draft }: Draft): Draft {
  const { default: _at, ...keywords } = draft[META]?.keywords ?? {};
  return withMeta(draft, { keywords });
}

/** Whether its type is a type parameter or the like, which the walk could not follow to a written type. */
function isUntraced({ written, declaration }: ObjectMember): boolean {
  if (!declaration) return written.every(({ isFallback }) => isFallback);
  return !ts.isObjectLiteralExpression(declaration.parent) && written.some(({ isFallback }) => isFallback);
}

/** A decorated field with no initializer, such as a relation, is there only if the library has loaded it. */
function isFilledByLibrary(context: ReadContext, node: ts.Node | undefined): boolean {
  return (
    node !== undefined &&
    ts.isPropertyDeclaration(node) &&
    !node.initializer &&
    (node.modifiers?.some(ts.isDecorator) === true || librariesBehind(context, node).length > 0)
  );
}

/** A guard on a property would hide and guard nothing. */
function checkGuardTags({ report }: ReadContext, node: ts.Node | undefined, site: Site): void {
  const comment = node && !isInstalled(node.getSourceFile().fileName) ? commentOf(node) : undefined;
  if (!comment || !node) return;
  const last = /(?:^|[.!?]\s+)@(\w+)\s*$/.exec(comment.summary)?.[1] ?? "";
  const guards = ts.isParameter(node) ? ["scope", "confirm"] : ["inject", "scope", "confirm"];
  const first = /^\s*@(\w+)/.exec(comment.summary)?.[1] ?? "";
  const [guard] = [first, last, ...comment.tags.map(({ name }) => name)].flatMap((word) =>
    word === "config" ? [] : (closest(word, guards) ?? []),
  );
  const hint =
    guard === "inject"
      ? "make it a parameter of its own, and write `@param name - @inject`"
      : "move it to the tool's comment";
  if (guard)
    report(
      "unapplied-tag",
      site,
      `@${guard} has no effect on ${describeSite(site)}, which the model still sends`,
      hint,
      true,
    );
}

/** Reads a member into `object`. One that is ignored, or that can hold nothing, is left out. */
export function addProperty(context: ReadContext, object: Draft, member: ObjectMember, parent: Site): void {
  const { key, type, declaration } = member;
  parent.override?.keysSeen.add(key);
  const override = parent.override?.inside.get(key);
  const docs = override ? [...override.docs.map((doc) => ({ doc, inherited: false })), ...member.docs] : member.docs;
  const ignore = docs.flatMap(({ doc }) => ignoredBy(doc.tags));
  const at = editableLocationOf(declaration);
  const site: Site = {
    path: pathTo(parent.path, key),
    at: at ?? parent.at,
    declaration: declaration ?? parent.declaration,
    within: declaration?.parent && ts.isObjectLiteralExpression(declaration.parent) ? declaration : parent.within,
    isPiped: parent.isPiped,
    ignored: ignore.length > 0 ? [...new Set([...parent.ignored, ...ignore])] : parent.ignored,
    depth: context.met.has(declaration) ? parent.depth + 1 : 1,
    restated: docs.flatMap(({ doc }) => doc.tags),
    override: override?.inside.size ? override : undefined,
  };
  context.met.add(declaration);
  const uses = docs.map(({ doc, inherited }): DocContext => ({ doc, site, report: context.report, inherited }));
  for (const { doc } of docs) checkSpelling(doc, site, context.report);

  const alternatives = unionMembers(context.checker, member.read ? context.checker.getUnknownType() : type);
  const isFilled = context.side === "output" && isFilledByLibrary(context, declaration);
  const isLoose = isFilled || (context.side === "output" && context.laxNulls);
  const optional = isLoose || member.optional || override?.optional === true || alternatives.some(isAbsent);
  if (override) override.skipped = true;
  if (isIgnored(uses, optional) || (optional && alternatives.every(isAbsent))) return;
  // An ORM's lazy relation is a getter that starts a query.
  if (isFilled && alternatives.some((one) => one.getProperty("then"))) return;
  // As a placeholder, `secret: never` or a function would let anything through.
  if (context.side === "output" && alternatives.every((one) => isAbsent(one) || isCallable(one)))
    return void context.read(type, member.written, site);

  if (context.side === "input" && declaration?.parent && ts.isConstructorDeclaration(declaration.parent))
    checkParameterDecorators(context, declaration, site);
  if (context.side === "input" && docs.length > 0) checkGuardTags(context, declaration, site);
  const missing = member.retyped || member.read ? undefined : context.unresolved.inAnnotation(declaration);
  let draft = missing
    ? unresolved(context, site, missing)
    : (member.read?.(site) ??
      context.read(isLoose ? context.checker.getNullableType(type, ts.TypeFlags.Null) : type, member.written, site));
  // An unreadable type has been reported already. Its tags are skipped, or each would be reported too.
  const isFaulty = isPlaceholder(draft);
  if (override) override.skipped = isFaulty;
  const apply = (some: DocContext[]): void => {
    for (const use of isFaulty ? [] : some.toReversed())
      if (use.doc.tags.length > 0) draft = applyAnnotations(applyConstraints(context, [draft], use)[0] ?? draft, use);
  };
  const [ofThisUse, declared] = [uses.slice(0, override?.docs.length ?? 0), uses.slice(override?.docs.length ?? 0)];
  if (member.narrow && !isFaulty) draft = member.narrow(draft, site);
  apply(declared);
  if (member.takesNoDefault && draft.default !== undefined) draft = withoutDefault(draft);
  apply(ofThisUse);
  const defaultValue = override?.defaultValue ?? (optional ? member.defaultValue : undefined);
  // Without strictNullChecks, `owner: string = null` only says that the argument may be left out.
  if (
    defaultValue &&
    (defaultValue.value !== null || alternatives.some((member) => isNull(member) || isAnyOrUnknown(member)))
  )
    draft = withDefault(
      context,
      draft,
      defaultValue,
      override?.defaultValue && !override.docs.length ? [] : uses,
      site,
    );
  if (member.appliesOwnDefault && defaultValue && defaultValue === member.defaultValue && draft.default !== undefined)
    draft = { ...withoutDefault(draft), default: draft.default, "x-toolgen-schema-default": true };
  const isInitialized = member.isInitialized || override?.optional === true;
  const bracketed = (member.takesNoDefault ? ofThisUse : uses).find(({ doc }) => doc.bracketedDefault);
  if (bracketed && !isFaulty)
    draft = applyBracketedDefault(draft, bracketed, isInitialized ? "initialized" : optional ? "optional" : "required");

  if (isInitialized && draft.default === undefined && alternatives.some((one) => isPlainObject(context.checker, one)))
    draft = { ...draft, "x-toolgen-computed-default": true };

  const described = docs.find(({ doc }) => doc.description !== "")?.doc;
  const meta: DraftMeta = { at, ignore: [...ignore, ...(draft[META]?.ignore ?? [])] };
  if (isUntraced(member)) meta.isUntraced = true;
  if (described) Object.assign(meta, { inheritedDescription: false, describedAt: descriptionPlace(described) });
  const property = withMeta(draft, meta);
  if (described) property.description = described.description;
  object.properties ??= {};
  setOwn(object.properties, key, property);
  if (optional) return;
  object.required ??= [];
  object.required.push(key);
}
