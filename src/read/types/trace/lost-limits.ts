import { forEachChild } from "../../../schema/walk.js";
import type { Tag } from "../../doc/comment.js";
import { CONSTRAINT_TAGS } from "../../doc/tag-names.js";
import { ignoredBy, type ValueDoc } from "../../doc/value-doc.js";
import { locationAt } from "../../location.js";
import { isInstalled, ts } from "../../typescript.js";
import type { ReadContext } from "../context.js";
import { type Draft, describeSite, expanded, META, type SharedType, type Site } from "../draft.js";
import { isPlainObject } from "../kinds.js";
import { type Constraint, canConstrain, isImplied, parseConstraint } from "../schema/constraints.js";
import { INDEX_KEY, type Leaf, originOf, syntaxOf, type WrittenType } from "./leaf.js";
import { membersOf } from "./written-members.js";

/** A generic type can have uses without end. Past this many, each piece of syntax is opened once more, with all its arguments. */
const MOST_USES_TOLD_APART = 2000;

/** The declarations that the leaves, or any of their parts, pass through. */
function declarationsBehind(context: ReadContext, start: WrittenType): Set<ts.Declaration> {
  const found = new Set<ts.Declaration>();
  const opened = new Set<string>();
  const [openedOnce, followed] = [new Set<object>(), new Set<object>()];
  const isFirst = (key: object, among: Set<object>): boolean => !among.has(key) && !!among.add(key);
  const pending = [...start];
  for (const leaf of pending) {
    for (const name of leaf.names) found.add(name);
    if (pending.length > MOST_USES_TOLD_APART) {
      for (const argument of leaf.bindings.values())
        if (isFirst(syntaxOf(argument), followed)) pending.push(...argument());
      if (!isFirst(leaf.node, openedOnce)) continue;
    }
    const origin = leaf.isFallback || leaf.parts ? undefined : originOf(leaf);
    const insides = origin && opened.has(origin) ? [] : insidesOf(context, leaf);
    if (origin) opened.add(origin);
    pending.push(...(leaf.unfollowed?.() ?? []), ...insides.flat());
  }
  return found;
}

function insidesOf({ checker, written }: ReadContext, leaf: Leaf): WrittenType[] {
  if (leaf.isFallback || ts.isToken(leaf.node)) return [];
  const isOwn = !isInstalled(leaf.node.getSourceFile().fileName);
  const type = isOwn || ts.isMappedTypeNode(leaf.node) ? written.concreteType(leaf) : undefined;
  if (!type || !isPlainObject(checker, type)) {
    const keys = isOwn ? [...membersOf(leaf.node).keys()] : [];
    return [...written.componentsOf(leaf), ...keys.map((key) => written.member(leaf, key ?? ""))];
  }
  // The checker knows which properties are left after `Pick` and its kin.
  const properties = type.getProperties().map(({ name }) => written.property(leaf.node, [leaf], name, type));
  const isRecord = checker.getIndexInfosOfType(type).length > 0;
  return isRecord ? [...properties, written.member(leaf, INDEX_KEY), written.members.indexKeysOf(leaf)] : properties;
}

/** The draft and all inside it, or with `enters` only what lies behind the properties that pass that test. */
function draftsIn(root: Draft, enters: (property: Draft) => boolean = () => true): Draft[] {
  const seen = new Set<SharedType>();
  const found = [expanded(root)];
  for (const node of found) {
    forEachChild(node, (child: Draft, { keyword }) => {
      const shared = child[META]?.shared;
      if ((keyword === "properties" && !enters(child)) || (shared && seen.has(shared))) return;
      if (shared) seen.add(shared);
      found.push(expanded(child));
    });
  }
  return found;
}

/** The values whose own syntax is not known, any of which a lost limit may have been meant for. */
function untracedIn(root: Draft): Draft[] {
  const takesLimits = ({ type, const: only, enum: listed }: Draft): boolean =>
    /^(?:string|number|integer|array)$/.test(String(type)) && only === undefined && listed === undefined;
  return draftsIn(root, (property) => property[META]?.isUntraced === true).filter(takesLimits);
}

/** A value whose declaration is unknown. `candidates` are the types that it may come from. */
interface UntracedValue {
  draft: Draft;
  candidates: WrittenType;
  site: Site;
  /** It is a template literal type with the candidates inside, which only a pattern can limit. */
  isTemplate: boolean;
}

function constraintOf(tag: Tag): Constraint | undefined {
  const constraint = CONSTRAINT_TAGS.has(tag.name) ? parseConstraint(tag) : undefined;
  return constraint && !("message" in constraint) ? constraint : undefined;
}

function isLost(tag: Tag, untracedValue: UntracedValue, untraced: readonly Draft[]): boolean {
  const constraint = constraintOf(tag);
  if (!constraint) return false;
  const restated = (untracedValue.site.restated ?? []).flatMap((own) => constraintOf(own) ?? []);
  if (untracedValue.isTemplate) return !restated.some(({ keyword }) => keyword === "pattern");
  if (restated.some(({ keyword, value }) => keyword === constraint.keyword && isImplied(constraint, value)))
    return false;
  const lacksIt = (node: Draft): boolean =>
    canConstrain(node, constraint) && !isImplied(constraint, node[constraint.keyword]);
  return untraced.some(lacksIt) && !draftsIn(untracedValue.draft).some((node) => node[META]?.limitedBy?.includes(tag));
}

/** Reports a limit that is written on a type which the walk could not follow, unless the schema has it anyway. */
export class LostLimits {
  private readonly untracedValues: UntracedValue[] = [];

  constructor(private readonly context: ReadContext) {}

  /** Notes that `draft`, read from `leaf`, may have come from any of `candidates`. */
  add(draft: Draft, leaf: Leaf | undefined, candidates: WrittenType, site: Site): void {
    const isTemplate = leaf !== undefined && ts.isTemplateLiteralTypeNode(leaf.node) && draft.pattern !== undefined;
    if (candidates.length > 0) this.untracedValues.push({ draft, candidates, site, isTemplate });
  }

  /** To be called once every draft is whole. */
  report(): void {
    for (const untracedValue of this.untracedValues.splice(0)) {
      const untraced = untracedIn(untracedValue.draft);
      if (untraced.length === 0) continue;
      for (const declaration of declarationsBehind(this.context, untracedValue.candidates)) {
        const doc = this.context.docs.along(declaration);
        if (!doc || isInstalled(doc.file.fileName)) continue;
        for (const tag of doc.tags)
          if (isLost(tag, untracedValue, untraced)) this.reportTag(doc, tag, untracedValue.site);
      }
    }
  }

  private reportTag(doc: ValueDoc, tag: Tag, site: Site): void {
    const place = {
      ...site,
      at: locationAt(doc.file, tag.position),
      ignored: [...site.ignored, ...ignoredBy(doc.tags)],
    };
    this.context.report(
      "unapplied-tag",
      place,
      `@${tag.spelling ?? tag.name} is not applied to ${describeSite(site)}, whose type is made from this declaration`,
      "write the limit on that value too, or name the tagged type there directly; if it is not meant to hold there, add `@toolgen-ignore unapplied-tag` to that value",
      true,
    );
  }
}
