import { checkSpelling } from "../doc/docs.js";
import { ignoredBy } from "../doc/value-doc.js";
import { editableLocationOf } from "../location.js";
import { merged } from "../merged.js";
import { ts, typeId } from "../typescript.js";
import { applyAnnotations, applyConstraints } from "./apply-doc.js";
import { infersAny, type ReadContext, type Services, unsupported, untyped } from "./context.js";
import { describeLiteral } from "./describe-literal.js";
import { type Draft, META, type ReportProblem, type SharedType, type Site, withMeta } from "./draft.js";
import {
  hasFlag,
  isAbsent,
  isList,
  isNull,
  isPrimitive,
  nativeKindOfType,
  underlyingType,
  unionMembers,
} from "./kinds.js";
import type { Leaf, WrittenType } from "./leaf.js";
import { readArray, readList } from "./list.js";
import { type Alternative, matchAlternatives } from "./match.js";
import { readObject } from "./object.js";
import { readMap } from "./record.js";
import { readScalar, SCALAR_NATIVES } from "./scalar.js";
import { aliasBody } from "./symbols.js";
import { unionDraft } from "./union.js";

export const MAX_TYPE_DEPTH = 100;
export const MAX_VALUES = 20_000;
const FINGERPRINT_DEPTH = 5;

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
  if (members.length !== 1 || written.length !== 1 || leaf?.names.length !== 0 || leaf.parts) return undefined;
  if (members[0]?.flags === ts.TypeFlags.String) return { type: "string" };
  return members[0]?.flags === ts.TypeFlags.Number ? { type: "number" } : undefined;
}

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
  private readonly inProgress = new Map<string, SharedType>();
  private readonly finished = new Map<string, SharedType>();
  private values = 0;

  constructor(services: Services, side: ReadContext["side"], report: ReportProblem) {
    this.context = { side, report, read: (type, written, site) => this.read(type, written, site), ...services };
  }

  private read(type: ts.Type, written: WrittenType, outer: Site): Draft {
    if (outer.depth > MAX_TYPE_DEPTH || ++this.values > MAX_VALUES) throw new TypeTooLargeError(outer);
    const { checker, order } = this.context;
    const members = unionMembers(checker, type).filter((member) => !isAbsent(member));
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
    const docs = common.map((name) => this.context.docs.of(name)).filter((doc) => doc !== undefined);
    const ignore = docs.flatMap((doc) => ignoredBy(doc.tags));
    const site = ignore.length > 0 ? { ...outer, ignored: [...outer.ignored, ...ignore] } : outer;

    const readAll = (): Draft => this.readAlternatives(alternatives, common, site);
    const isShared = alternatives.length > 1 && alternatives.some(({ type }) => isStructured(checker, type));
    let draft = isShared ? this.share(alternatives, common, site, readAll) : readAll();
    if (alternatives.length < all.length) draft = unionDraft([draft, { type: "null" }]);
    for (const doc of docs.toReversed()) {
      draft = applyAnnotations(draft, { doc, site, report: this.context.report, inherited: false });
    }
    const description = this.descriptionOf(common);
    if (description) draft = withMeta(merged(draft, { description }), { inheritedDescription: true });
    return ignore.length > 0 ? withMeta(draft, { ignore }) : draft;
  }

  private descriptionOf(names: readonly ts.Declaration[]): string | undefined {
    return names.map((name) => (isUtilityType(name) ? "" : this.context.docs.of(name)?.description)).find(Boolean);
  }

  private readAlternatives(alternatives: Alternative[], common: ts.Declaration[], site: Site): Draft {
    const drafts = alternatives.map((alternative) =>
      this.readAlternative(alternative, alternatives.length > 1 ? common : [], site),
    );
    const innermostFirst = new Set<ts.Declaration>();
    for (const { names } of alternatives) for (const name of names.toReversed()) innermostFirst.add(name);
    for (const name of innermostFirst) {
      const doc = this.context.docs.of(name);
      if (!doc) continue;
      checkSpelling(doc, site, this.context.report);
      const indexes = [...alternatives.keys()].filter((index) => alternatives[index]?.names.includes(name));
      const inherited = doc.tags.length > 0 && !this.hasAllMembers(name, indexes.length);
      const narrowed = applyConstraints(
        indexes.map((index) => drafts[index] ?? {}),
        { doc, site, report: this.context.report, inherited },
      );
      for (const [at, index] of indexes.entries()) drafts[index] = narrowed[at] ?? {};
    }
    if (drafts[0] && drafts.length === 1) return drafts[0];
    const described = drafts.map((draft, index): Draft => {
      const own = alternatives[index]?.names.filter((name) => !common.includes(name)) ?? [];
      const description = draft.const === undefined ? this.descriptionOf(own) : undefined;
      return description ? withMeta({ ...draft, description }, { inheritedDescription: true }) : draft;
    });
    return unionDraft(described);
  }

  /** Whether all members of a named union are present. After `Exclude`, a tag may rightly apply to none of the rest. */
  private hasAllMembers(name: ts.Declaration, count: number): boolean {
    const { checker } = this.context;
    const body = aliasBody(name);
    return (
      !body ||
      (!isUtilityType(name) &&
        unionMembers(checker, checker.getNonNullableType(checker.getTypeFromTypeNode(body))).length <= count)
    );
  }

  private readAlternative(alternative: Alternative, unionNames: ts.Declaration[], site: Site): Draft {
    const { checker } = this.context;
    const { type } = alternative;
    const names = alternative.names.filter((name) => !unionNames.includes(name));
    const underlying = underlyingType(checker, type);
    if (isStructured(checker, type))
      return this.share([alternative], names, site, () => this.readStructure(underlying, alternative.leaf, site));
    const native = nativeKindOfType(underlying);
    const draft = (native && SCALAR_NATIVES[native]) ?? readScalar(this.context, alternative, underlying, site);
    const line = draft.const === undefined ? undefined : describeLiteral(this.context.docs, alternative);
    return line ? withMeta(draft, { extraLines: [line] }) : draft;
  }

  private readStructure(underlying: ts.Type, leaf: Leaf | undefined, site: Site): Draft {
    const { checker, written } = this.context;
    if (isList(checker, underlying)) return readList(this.context, underlying as ts.TypeReference, leaf, site);
    const native = nativeKindOfType(underlying);
    if (!native) return readObject(this.context, underlying, leaf, site);
    const [key = checker.getAnyType(), value = key] = checker.getTypeArguments(underlying as ts.TypeReference);
    const [writtenKey = [], writtenValue = []] = leaf ? written.argumentsOf(leaf) : [];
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
    const types = alternatives
      .map(({ type }) => typeId(type))
      .sort()
      .join();
    const leaves = alternatives.map(({ leaf }) => leaf).filter((leaf) => leaf !== undefined);
    const key = `${types} ${this.fingerprint(leaves, FINGERPRINT_DEPTH, alternatives.length > 1)} ${site.ignored}`;
    let shared = this.inProgress.get(types) ?? this.finished.get(key);
    if (!shared) {
      const named = names.find((name) => !isUtilityType(name));
      shared = { name: (named as ts.InterfaceDeclaration | undefined)?.name?.text, path: site.path };
      this.inProgress.set(types, shared);
      const draft = read();
      const at = editableLocationOf(named);
      shared.draft = at && !draft[META]?.shared ? withMeta(draft, { declaredAt: at }) : draft;
      this.inProgress.delete(types);
      this.finished.set(key, shared);
    }
    return { [META]: { shared } };
  }

  /** Part of the cache key. `Box<Port>` and `Box<number>` are one type to the checker, but `Port` may have tags. */
  private fingerprint(leaves: WrittenType, depth: number, withOwnNames: boolean): string {
    if (depth === 0) return "";
    const { written, docs } = this.context;
    const prints = leaves.map((leaf) => {
      if (leaf.names.length === 0 && ts.isLiteralTypeNode(leaf.node)) return "";
      const names = withOwnNames ? leaf.names.filter((name) => docs.of(name)) : [];
      const inside = written.componentsOf(leaf).map((part) => this.fingerprint(part, depth - 1, true));
      const own = names.map((name) => `${name.getSourceFile().fileName}:${name.pos}`).join();
      return own + (inside.some(Boolean) ? `(${inside})` : "");
    });
    return prints.some(Boolean) ? prints.join("|") : "";
  }
}
