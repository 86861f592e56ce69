import { checkSpelling } from "../doc/docs.js";
import { ignoredBy } from "../doc/value-doc.js";
import { editableLocationOf } from "../location.js";
import { merged } from "../merged.js";
import { ts, typeId } from "../typescript.js";
import { applyAnnotations, applyConstraints } from "./apply-doc.js";
import { type Complain, type Draft, NOTES, type Shared, type Site, withNotes } from "./draft.js";
import { coreOf, hasFlag, isAbsent, isList, isNull, isPrimitive, membersOf, nativeKindOf } from "./kinds.js";
import type { Leaf, Written } from "./leaf.js";
import { readArray, readList } from "./list.js";
import { type Alternative, matchAlternatives } from "./match.js";
import { meaningOf } from "./meaning.js";
import { readObject } from "./object.js";
import { infersAny, type Reading, type Services, unsupported, untyped } from "./reading.js";
import { readMap } from "./record.js";
import { readScalar, SCALAR_NATIVES } from "./scalar.js";
import { aliasBody } from "./symbols.js";
import { unionOf } from "./union.js";

export const MOST_DEPTH = 100;
export const MOST_VALUES = 20_000;
const FINGERPRINT_DEPTH = 5;

/** Ends the reading of a type that would never end by itself. */
export class TooLarge extends Error {
  constructor(readonly site: Site) {
    super("type too large");
  }
}

function isStructured(checker: ts.TypeChecker, type: ts.Type): boolean {
  const core = coreOf(checker, type);
  const native = nativeKindOf(core);
  return (
    hasFlag(core, ts.TypeFlags.Object | ts.TypeFlags.Intersection) &&
    !isPrimitive(core) &&
    !(native && SCALAR_NATIVES[native])
  );
}

/** Most values are a bare `string` or `number`, which need none of the work below. */
function plainScalar(members: ts.Type[], written: Written): Draft | undefined {
  const flags =
    members.length === 1 &&
    written.length === 1 &&
    written[0]?.names.length === 0 &&
    !written[0].parts &&
    members[0]?.flags;
  return flags === ts.TypeFlags.String
    ? { type: "string" }
    : flags === ts.TypeFlags.Number
      ? { type: "number" }
      : undefined;
}

/** The comment of `Maybe<T>` is about the operator, whereas that of `Page<T>` is about the value. */
function isOperator(declaration: ts.Declaration): boolean {
  const body = aliasBody(declaration);
  return (
    body !== undefined &&
    (declaration as ts.TypeAliasDeclaration).typeParameters !== undefined &&
    !ts.isTypeLiteralNode(body)
  );
}

/** Reads the types of one tool's arguments or result. Arrays, objects and their unions are read once and shared. */
export class ValueReader {
  readonly reading: Reading;
  private readonly inProgress = new Map<string, Shared>();
  private readonly finished = new Map<string, Shared>();
  private values = 0;

  constructor(services: Services, side: Reading["side"], complain: Complain) {
    this.reading = { side, complain, read: (type, written, site) => this.read(type, written, site), ...services };
  }

  private read(type: ts.Type, written: Written, outer: Site): Draft {
    if (outer.depth > MOST_DEPTH || ++this.values > MOST_VALUES) throw new TooLarge(outer);
    const { checker, order } = this.reading;
    const members = membersOf(checker, type).filter((member) => !isAbsent(member));
    const plain = plainScalar(members, written);
    if (plain) return plain;
    if (members.length === 1 && members.every(isNull) && infersAny(this.reading, written, outer))
      return untyped(this.reading, outer, "is inferred from `null`");
    if (members.length === 0)
      return unsupported(this.reading, outer, "has a type with no JSON value, such as `never` or `undefined`");
    const all = order.alternatives(matchAlternatives(checker, type, members, written), written, outer.declaration);
    const alternatives = all.some(({ type }) => !isNull(type)) ? all.filter(({ type }) => !isNull(type)) : all;
    const common =
      alternatives[0]?.names.filter((name) => alternatives.every(({ names }) => names.includes(name))) ?? [];
    const docs = common.map((name) => this.reading.docs.of(name)).filter((doc) => doc !== undefined);
    const ignore = docs.flatMap((doc) => ignoredBy(doc.tags));
    const site = ignore.length > 0 ? { ...outer, ignored: [...outer.ignored, ...ignore] } : outer;

    const readAll = (): Draft => this.readAlternatives(alternatives, common, site);
    const isShared = alternatives.length > 1 && alternatives.some(({ type }) => isStructured(checker, type));
    let draft = isShared ? this.share(alternatives, common, site, readAll) : readAll();
    if (alternatives.length < all.length) draft = unionOf([draft, { type: "null" }]);
    for (const doc of docs.toReversed()) {
      draft = applyAnnotations(draft, { doc, site, complain: this.reading.complain, borrowed: false });
    }
    const description = this.descriptionOf(common);
    if (description) draft = withNotes(merged(draft, { description }), { inheritedDescription: true });
    return ignore.length > 0 ? withNotes(draft, { ignore }) : draft;
  }

  private descriptionOf(names: readonly ts.Declaration[]): string | undefined {
    return names.map((name) => (isOperator(name) ? "" : this.reading.docs.of(name)?.description)).find(Boolean);
  }

  private readAlternatives(alternatives: Alternative[], common: ts.Declaration[], site: Site): Draft {
    const drafts = alternatives.map((alternative) =>
      this.readAlternative(alternative, alternatives.length > 1 ? common : [], site),
    );
    const innermostFirst = new Set<ts.Declaration>();
    for (const { names } of alternatives) for (const name of names.toReversed()) innermostFirst.add(name);
    for (const name of innermostFirst) {
      const doc = this.reading.docs.of(name);
      if (!doc) continue;
      checkSpelling(doc, site, this.reading.complain);
      const indexes = [...alternatives.keys()].filter((index) => alternatives[index]?.names.includes(name));
      const borrowed = doc.tags.length > 0 && !this.isWhole(name, indexes.length);
      const narrowed = applyConstraints(
        indexes.map((index) => drafts[index] ?? {}),
        { doc, site, complain: this.reading.complain, borrowed },
      );
      for (const [at, index] of indexes.entries()) drafts[index] = narrowed[at] ?? {};
    }
    if (drafts[0] && drafts.length === 1) return drafts[0];
    const described = drafts.map((draft, index): Draft => {
      const own = alternatives[index]?.names.filter((name) => !common.includes(name)) ?? [];
      const description = draft.const === undefined ? this.descriptionOf(own) : undefined;
      return description ? withNotes({ ...draft, description }, { inheritedDescription: true }) : draft;
    });
    return unionOf(described);
  }

  /** Whether all of a named type is here, so that a tag which fits none of it is a mistake. */
  private isWhole(name: ts.Declaration, count: number): boolean {
    const { checker } = this.reading;
    const body = aliasBody(name);
    return (
      !body ||
      (!isOperator(name) &&
        membersOf(checker, checker.getNonNullableType(checker.getTypeFromTypeNode(body))).length <= count)
    );
  }

  private readAlternative(alternative: Alternative, unionNames: ts.Declaration[], site: Site): Draft {
    const { checker } = this.reading;
    const { type } = alternative;
    const names = alternative.names.filter((name) => !unionNames.includes(name));
    const core = coreOf(checker, type);
    if (isStructured(checker, type))
      return this.share([alternative], names, site, () => this.readStructure(core, alternative.leaf, site));
    const native = nativeKindOf(core);
    const draft = (native && SCALAR_NATIVES[native]) ?? readScalar(this.reading, alternative, core, site);
    const meaning = draft.const === undefined ? undefined : meaningOf(this.reading.docs, alternative);
    return meaning ? withNotes(draft, { addenda: [meaning] }) : draft;
  }

  private readStructure(core: ts.Type, leaf: Leaf | undefined, site: Site): Draft {
    const { checker, written } = this.reading;
    if (isList(checker, core)) return readList(this.reading, core as ts.TypeReference, leaf, site);
    const native = nativeKindOf(core);
    if (!native) return readObject(this.reading, core, leaf, site);
    const [key = checker.getAnyType(), value = key] = checker.getTypeArguments(core as ts.TypeReference);
    const [writtenKey = [], writtenValue = []] = leaf ? written.argumentsOf(leaf) : [];
    if (native === "Map") return readMap(this.reading, { key, value, writtenKey, writtenValue }, site);
    // Two objects in a Set are distinct even when their JSON is the same.
    const isUnique =
      this.reading.side === "input" || membersOf(checker, key).every((member) => isPrimitive(coreOf(checker, member)));
    return {
      ...readArray(this.reading, key, writtenKey, site),
      ...(isUnique && { uniqueItems: true }),
      "x-toolgen-native": "Set",
    };
  }

  private share(alternatives: Alternative[], names: ts.Declaration[], site: Site, read: () => Draft): Draft {
    // What `@param opts.field` says holds for this one place.
    if (site.override) return read();
    const types = alternatives
      .map(({ type }) => typeId(type))
      .sort()
      .join();
    const leaves = alternatives.map(({ leaf }) => leaf).filter((leaf) => leaf !== undefined);
    const key = `${types} ${this.fingerprint(leaves, FINGERPRINT_DEPTH, alternatives.length > 1)} ${site.ignored}`;
    let shared = this.inProgress.get(types) ?? this.finished.get(key);
    if (!shared) {
      const named = names.find((name) => !isOperator(name));
      shared = { name: (named as ts.InterfaceDeclaration | undefined)?.name?.text, path: site.path };
      this.inProgress.set(types, shared);
      const draft = read();
      const at = editableLocationOf(named);
      shared.draft = at && !draft[NOTES]?.shared ? withNotes(draft, { declaredAt: at }) : draft;
      this.inProgress.delete(types);
      this.finished.set(key, shared);
    }
    return { [NOTES]: { shared } };
  }

  /** Tells `Box<Port>` from `Box<number>`, which are one type to the checker, by the commented names inside. */
  private fingerprint(leaves: Written, depth: number, withOwnNames: boolean): string {
    if (depth === 0) return "";
    const { written, docs } = this.reading;
    const prints = leaves.map((leaf) => {
      if (leaf.names.length === 0 && ts.isLiteralTypeNode(leaf.node)) return "";
      const names = withOwnNames ? leaf.names.filter((name) => docs.of(name)) : [];
      const inside = written.partsOf(leaf).map((part) => this.fingerprint(part, depth - 1, true));
      const own = names.map((name) => `${name.getSourceFile().fileName}:${name.pos}`).join();
      return own + (inside.some(Boolean) ? `(${inside})` : "");
    });
    return prints.some(Boolean) ? prints.join("|") : "";
  }
}
