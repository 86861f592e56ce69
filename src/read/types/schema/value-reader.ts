import { applyDecoratorsOf } from "../../decorators/field.js";
import { decoratorsOf } from "../../decorators/resolve.js";
import { checkSpelling } from "../../doc/docs.js";
import { ignoredBy, type ValueDoc } from "../../doc/value-doc.js";
import { descriptionPlace, editableLocationOf } from "../../location.js";
import { merged } from "../../merged.js";
import { internals, ts, typeId } from "../../typescript.js";
import {
  type InferredAdditions,
  infersAny,
  type ReadContext,
  type Services,
  unsupported,
  untyped,
} from "../context.js";
import { type Draft, META, type ReportProblem, type SharedType, type Site, withMeta } from "../draft.js";
import {
  hasFlag,
  isAbsent,
  isCallable,
  isList,
  isNull,
  isPlainObject,
  isPlatformType,
  isPrimitive,
  nativeKindOfType,
  underlyingType,
  unionMembers,
} from "../kinds.js";
import { readEmbedded } from "../result-types.js";
import { aliasBody, isNamedType } from "../symbols.js";
import { writtenFingerprint } from "../trace/fingerprint.js";
import type { WrittenType } from "../trace/leaf.js";
import { LostLimits } from "../trace/lost-limits.js";
import { type Alternative, matchAlternatives } from "../trace/match.js";
import { applyAnnotations, applyConstraints } from "./apply-doc.js";
import { describeLiteral } from "./describe-literal.js";
import { readArray, readList } from "./list.js";
import { readObject } from "./object.js";
import { readMap } from "./record.js";
import { readScalar, SCALAR_NATIVES } from "./scalar.js";
import { withTypiaTags } from "./typia-tags.js";
import { unionDraft } from "./union.js";

export const MAX_TYPE_DEPTH = 100;
export const MAX_VALUES = 20_000;

/** Thrown when a type passes the depth or size limit, as one that expands without end does. */
export class TypeTooLargeError extends Error {
  constructor(readonly site: Site) {
    super("type too large");
  }
}

function isStructured(checker: ts.TypeChecker, type: ts.Type): boolean {
  const underlying = underlyingType(checker, type);
  const native = nativeKindOfType(underlying);
  return (
    hasFlag(underlying, ts.TypeFlags.Object | ts.TypeFlags.Intersection) &&
    !isPrimitive(underlying) &&
    !(native && SCALAR_NATIVES[native])
  );
}

/** Most values are a bare `string` or `number`, which need none of the work below. */
function plainScalar(members: ts.Type[], written: WrittenType): Draft | undefined {
  const [leaf] = written;
  if (members.length !== 1 || written.length !== 1 || leaf?.names.length !== 0 || leaf.parts || leaf.unfollowed)
    return undefined;
  if (members[0]?.flags === ts.TypeFlags.String) return { type: "string" };
  return members[0]?.flags === ts.TypeFlags.Number ? { type: "number" } : undefined;
}

/** `Iterable<T> | AsyncIterable<T>` offers two ways to pass one list, and JSON has the first. */
function withoutAsyncTwin(members: ts.Type[]): ts.Type[] {
  if (members.length < 2 || !members.some((member) => isPlatformType(member, "Iterable"))) return members;
  return members.filter((member) => !isPlatformType(member, "AsyncIterable"));
}

/** Of `Decimal | number | string`, the model can send the last two, and each of those fits the type. */
function sendable(checker: ts.TypeChecker, members: ts.Type[]): ts.Type[] {
  if (members.length < 2) return members;
  const isMethod = (one: ts.Symbol): boolean =>
    !(one.flags & ts.SymbolFlags.Optional) && isCallable(checker.getTypeOfSymbol(one));
  const needsCode = (member: ts.Type): boolean =>
    isCallable(member) ||
    hasFlag(member, ts.TypeFlags.ESSymbolLike) ||
    (isPlainObject(checker, member) &&
      !isPlatformType(member, "Iterable") &&
      !hasDecoratedField(member) &&
      member.getProperties().some(isMethod));
  const rest = members.filter((member) => !needsCode(member));
  return rest.every(isNull) ? members : rest;
}

const hasDecoratedField = (type: ts.Type): boolean =>
  type.getProperties().some(({ valueDeclaration }) => valueDeclaration && decoratorsOf(valueDeclaration).length > 0);

/** Whether an alias is a utility like `Maybe<T>`, whose comment describes no value, unlike `Page<T> = { ... }`. */
function isUtilityType(declaration: ts.Declaration): boolean {
  const body = aliasBody(declaration);
  return (
    body !== undefined &&
    (declaration as ts.TypeAliasDeclaration).typeParameters !== undefined &&
    !ts.isTypeLiteralNode(body)
  );
}

/** Reads the types of one tool's arguments or result. Arrays, objects and their unions are read once and shared. */
export class ValueReader {
  readonly context: ReadContext;
  /** Those that are still being read too, so that a recursive type refers to itself. */
  private readonly shared = new Map<string, SharedType>();
  private readonly deferred: (() => void)[] = [];
  private readonly lostLimits: LostLimits;
  private values = 0;
  private nesting = 0;

  constructor(services: Services, side: ReadContext["side"], report: ReportProblem, inferred?: InferredAdditions) {
    const read: ReadContext["read"] = (type, written, site) => this.read(type, written, site);
    this.context = { side, inferred, report, met: new Set(), read, ...services };
    this.lostLimits = new LostLimits(this.context);
  }

  private read(type: ts.Type, written: WrittenType, site: Site): Draft {
    if (++this.values > MAX_VALUES || site.depth > MAX_TYPE_DEPTH) throw new TypeTooLargeError(site);
    this.nesting++;
    const draft = this.readValue(type, written, site);
    if (this.nesting === 1) {
      for (let next = this.deferred.shift(); next; next = this.deferred.shift()) next();
      this.lostLimits.report();
    }
    this.nesting--;
    return draft;
  }

  private readValue(type: ts.Type, written: WrittenType, outer: Site): Draft {
    const { checker, order } = this.context;
    const present = withoutAsyncTwin(unionMembers(checker, type).filter((member) => !isAbsent(member)));
    const members = this.context.side === "input" ? sendable(checker, present) : present;
    const plain = plainScalar(members, written);
    if (plain) return plain;
    if (members.length === 1 && members.every(isNull) && infersAny(this.context, written, outer))
      return untyped(this.context, outer, "is inferred from `null`");
    if (members.length === 0)
      return unsupported(this.context, outer, "has a type with no JSON value, such as `never` or `undefined`");
    const all = order.alternatives(matchAlternatives(checker, type, members, written), written, outer.declaration);
    const alternatives = all.some(({ type }) => !isNull(type)) ? all.filter(({ type }) => !isNull(type)) : all;
    const common =
      alternatives[0]?.names.filter((name) => alternatives.every(({ names }) => names.includes(name))) ?? [];
    const docs = common.map((name) => this.docOf(name, alternatives[0])).filter((doc) => doc !== undefined);
    const ignore = docs.flatMap((doc) => ignoredBy(doc.tags));
    const site = ignore.length > 0 ? { ...outer, ignored: [...new Set([...outer.ignored, ...ignore])] } : outer;

    const readAll = (): Draft => this.readAlternatives(alternatives, common, site);
    const isShared = alternatives.length > 1 && alternatives.some(({ type }) => isStructured(checker, type));
    let draft = isShared ? this.share(alternatives, common, site, readAll) : readAll();
    if (alternatives.length < all.length) draft = unionDraft([draft, { type: "null" }]);
    for (const name of common) if (ts.isClassElement(name)) draft = applyDecoratorsOf(this.context, name, draft, site);
    for (const doc of docs.toReversed()) {
      draft = applyAnnotations(draft, { doc, site, report: this.context.report, inherited: false });
    }
    draft = this.withDescriptionOf(common, draft);
    return ignore.length > 0 ? withMeta(draft, { ignore }) : draft;
  }

  /** A named type's comment, marked as indirect if the type was reached through a value or a property. */
  private docOf(name: ts.Declaration, alternative: Alternative | undefined): ValueDoc | undefined {
    const doc = this.context.docs.along(name);
    if (!doc?.tags.length || !alternative) return doc;
    const { leaf, names } = alternative;
    const isDistant = leaf?.isOfValue || !names.slice(0, names.indexOf(name)).every(isNamedType);
    return isDistant ? { ...doc, isIndirect: true } : doc;
  }

  private withDescriptionOf(names: readonly ts.Declaration[], draft: Draft): Draft {
    for (const name of names) {
      const doc = this.context.docs.along(name);
      if (!doc?.description || isUtilityType(name) || this.isSlot(name)) continue;
      const meta = { inheritedDescription: true, describedAt: descriptionPlace(doc) };
      return withMeta(merged(draft, { description: doc.description }), meta);
    }
    return draft;
  }

  /** Whether a property is like `value: T` of a library's wrapper, whose comment describes no one value. */
  private isSlot(declaration: ts.Declaration): boolean {
    const annotation = isNamedType(declaration) ? undefined : internals.getEffectiveTypeAnnotationNode(declaration);
    return annotation !== undefined && !ts.isParameter(declaration) && this.context.written.isGeneric(annotation);
  }

  private readAlternatives(alternatives: Alternative[], common: ts.Declaration[], site: Site): Draft {
    const drafts = alternatives.map((alternative) =>
      withTypiaTags(
        this.context,
        alternative.type,
        this.readAlternative(alternative, alternatives.length > 1 ? common : [], site),
        site,
      ),
    );
    const innermostFirst = new Set<ts.Declaration>();
    for (const { names } of alternatives) for (const name of names.toReversed()) innermostFirst.add(name);
    for (const name of innermostFirst) {
      if (!this.context.docs.along(name)) continue;
      const indexes = [...alternatives.keys()].filter((index) => alternatives[index]?.names.includes(name));
      const doc = this.docOf(name, alternatives[indexes[0] ?? 0]);
      if (!doc) continue;
      checkSpelling(doc, site, this.context.report);
      const inherited = doc.tags.length > 0 && !this.hasAllMembers(name, indexes.length);
      const narrowed = applyConstraints(
        this.context,
        indexes.map((index) => drafts[index] ?? {}),
        { doc, site, report: this.context.report, inherited },
      );
      for (const [at, index] of indexes.entries()) drafts[index] = narrowed[at] ?? {};
    }
    for (const [index, { leaf, unsure }] of alternatives.entries()) {
      const draft = drafts[index];
      if (draft && draft.const === undefined && (unsure || leaf?.unfollowed))
        this.lostLimits.add(draft, leaf, unsure ?? leaf?.unfollowed?.() ?? [], site);
    }
    if (drafts[0] && drafts.length === 1) return drafts[0];
    const described = drafts.map((draft, index): Draft => {
      const alternative = alternatives[index];
      if (!alternative || draft.const !== undefined) return draft;
      // `(A | B)["id"]` is one string, even if each `id` has a comment of its own.
      const hasTwin = alternatives.some((other) => other !== alternative && other.type === alternative.type);
      const names = alternative.names.filter((name) => !common.includes(name) && (isNamedType(name) || !hasTwin));
      return this.withDescriptionOf(names, draft);
    });
    return unionDraft(described);
  }

  /** Whether all members of a named union are present. After `Exclude`, a tag may rightly apply to none of the rest. */
  private hasAllMembers(name: ts.Declaration, count: number): boolean {
    const { checker } = this.context;
    const body = aliasBody(name);
    if (!body && isNamedType(name)) return true;
    const declared = checker.getNonNullableType(
      body ? checker.getTypeFromTypeNode(body) : checker.getTypeAtLocation(name),
    );
    return !isUtilityType(name) && unionMembers(checker, declared).length <= count;
  }

  private readAlternative(alternative: Alternative, unionNames: ts.Declaration[], site: Site): Draft {
    const { checker } = this.context;
    const { type } = alternative;
    const names = alternative.names.filter((name) => !unionNames.includes(name));
    const underlying = underlyingType(checker, type);
    const embedded = readEmbedded(this.context, underlying, site);
    if (embedded) return embedded;
    if (isStructured(checker, type))
      return this.share([alternative], names, site, () => this.readStructure(underlying, alternative, site));
    const native = nativeKindOfType(underlying);
    const draft = (native && SCALAR_NATIVES[native]) ?? readScalar(this.context, alternative, underlying, site);
    if (site.isPiped && draft["x-toolgen-native"]) return { ...draft, "x-toolgen-native": undefined };
    const line = draft.const === undefined ? undefined : describeLiteral(this.context.docs, alternative);
    return line ? withMeta(draft, { extraLines: [line] }) : draft;
  }

  private readStructure(underlying: ts.Type, { type, leaf }: Alternative, site: Site): Draft {
    const { checker, written } = this.context;
    if (isList(checker, underlying)) return readList(this.context, underlying as ts.TypeReference, type, leaf, site);
    const native = nativeKindOfType(underlying);
    // An array is an Iterable. A result that is one could be anything else, too.
    const isIterable = this.context.side === "input" && isPlatformType(underlying, "Iterable");
    if (!native && !isIterable) return readObject(this.context, underlying, leaf, site);
    const [key = checker.getAnyType(), value = key] = checker.getTypeArguments(underlying as ts.TypeReference);
    const [writtenKey = [], writtenValue = []] = leaf ? written.argumentsOf(leaf) : [];
    if (isIterable) return readArray(this.context, key, writtenKey, site);
    if (native === "Map") return readMap(this.context, { key, value, writtenKey, writtenValue }, site);
    // Two objects in a Set are distinct even when their JSON is the same.
    const isUnique =
      this.context.side === "input" ||
      unionMembers(checker, key).every((member) => isPrimitive(underlyingType(checker, member)));
    return {
      ...readArray(this.context, key, writtenKey, site),
      ...(isUnique && { uniqueItems: true }),
      "x-toolgen-native": "Set",
    };
  }

  private share(alternatives: Alternative[], names: ts.Declaration[], site: Site, read: () => Draft): Draft {
    // `@param opts.field` applies to this use of the type only, so the draft cannot be shared.
    if (site.override) return read();
    const { within } = site;
    const scope = this.context.inferred?.widensUnder(within)
      ? ` ${within?.getSourceFile().fileName} ${within?.pos}`
      : site.isPiped
        ? " piped"
        : "";
    const types =
      alternatives
        .map(({ type }) => typeId(type))
        .sort()
        .join() + scope;
    const leaves = alternatives.map(({ leaf }) => leaf).filter((leaf) => leaf !== undefined);
    const key = `${types} ${writtenFingerprint(this.context, leaves, alternatives.length > 1, site)} ${site.ignored}`;
    const known = this.shared.get(key);
    if (known) return { [META]: { shared: known } };
    const named = names.find((name) => isNamedType(name) && !isUtilityType(name));
    const shared: SharedType = { name: (named as ts.InterfaceDeclaration | undefined)?.name?.text, path: site.path };
    const readShared = (): void => {
      const draft = read();
      const at = editableLocationOf(named);
      shared.draft = at && !draft[META]?.shared ? withMeta(draft, { declaredAt: at }) : draft;
    };
    this.shared.set(key, shared);
    // Models that refer to each other form long chains. The rest of a chain waits, so that it cannot fill the stack.
    const isChain = this.nesting > MAX_TYPE_DEPTH + 1 && site.depth < MAX_TYPE_DEPTH / 2;
    if (isChain && alternatives.every(({ type }) => isPlainObject(this.context.checker, type))) {
      shared.wasDeferred = true;
      this.deferred.push(readShared);
    } else readShared();
    return { [META]: { shared } };
  }
}
