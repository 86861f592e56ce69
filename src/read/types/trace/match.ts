import { addTo } from "../../../support/groups.js";
import { commentOf } from "../../doc/find-comment.js";
import { ts } from "../../typescript.js";
import { hasFlag, intersectionParts, isList, isPlainObject, literalValue, underlyingType } from "../kinds.js";
import { declarationsOf, isNamedType } from "../symbols.js";
import type { Leaf, WrittenType } from "./leaf.js";

/** One alternative of a type, with the syntax that it came from where that is known. */
export interface Alternative {
  type: ts.Type;
  leaf: Leaf | undefined;
  /** The declarations that describe or constrain it, outermost first. */
  names: ts.Declaration[];
  /** The leaves that it may have come from, where it is not known which. */
  unsure?: WrittenType;
}

/** A key to compare types by. The checker has several type objects for one literal, so literals use their value. */
function identityOf(type: ts.Type): unknown {
  return literalValue(type) ?? type;
}

function equivalentTypes(checker: ts.TypeChecker, leaf: Leaf): ts.Type[] {
  const types = leaf.equivalentNodes.map((node) => checker.getTypeFromTypeNode(node));
  return types.flatMap((type) => (type.isUnion() ? type.types : [type]));
}

/** Whether an instantiated type comes from the generic syntax of this leaf. */
function hasOrigin(checker: ts.TypeChecker, leaf: Leaf, type: ts.Type): boolean {
  const { node, parts } = leaf;
  if (parts) return parts.every((part) => intersectionParts(type).some((inner) => describes(checker, part, inner)));
  if (leaf.firstParameter !== undefined) return isList(checker, type);
  if (checker.isTupleType(type)) return ts.isTupleTypeNode(node) || ts.isMappedTypeNode(node);
  if (checker.isArrayType(type) && (ts.isArrayTypeNode(node) || ts.isMappedTypeNode(node))) return true;
  if (hasFlag(type, ts.TypeFlags.TemplateLiteral)) return ts.isTemplateLiteralTypeNode(node) && leaf.bindings.size > 0;
  return type.getSymbol()?.declarations?.includes(node as ts.Declaration) === true;
}

function describes(checker: ts.TypeChecker, leaf: Leaf, type: ts.Type): boolean {
  const isEquivalent = equivalentTypes(checker, leaf).some((equivalent) => identityOf(equivalent) === identityOf(type));
  return (
    leaf.isFallback === true ||
    isEquivalent ||
    (type.isIntersection() && !leaf.parts ? false : hasOrigin(checker, leaf, type))
  );
}

/** Whether the type could equally have come from the other branch of a conditional type. */
function isAmbiguous(leaf: Leaf, candidates: readonly Leaf[]): boolean {
  return (leaf.branches ?? []).some((branch) =>
    candidates.some((candidate) =>
      candidate.branches?.some((other) => other !== branch && other.parent === branch.parent),
    ),
  );
}

function namesFromChecker(type: ts.Type): ts.Declaration[] {
  const isNamed = (node: ts.Node): boolean =>
    ts.isInterfaceDeclaration(node) || ts.isClassLike(node) || ts.isEnumDeclaration(node);
  const own = declarationsOf(type.getSymbol()).map((node) => (ts.isEnumMember(node) ? node.parent : node));
  return [...declarationsOf(type.aliasSymbol).filter(ts.isTypeAliasDeclaration), ...own.filter(isNamed).slice(0, 1)];
}

function namedTypesOf(checker: ts.TypeChecker, leaf: Leaf, type: ts.Type): ts.Declaration[] {
  // `Email & Brand` keeps the comment and tags of `Email`. An intersection of objects takes none from its parts.
  if (!leaf.parts || isPlainObject(checker, type)) return leaf.names;
  const underlying = underlyingType(checker, type);
  const isUnderlyingPart = (part: Leaf): boolean =>
    part.isFallback === true ||
    equivalentTypes(checker, part).some((equivalent) => !isPlainObject(checker, equivalent)) ||
    (isList(checker, underlying) && hasOrigin(checker, part, underlying));
  return [...leaf.names, ...leaf.parts.filter(isUnderlyingPart).flatMap((part) => namedTypesOf(checker, part, type))];
}

function isExactMatch(
  checker: ts.TypeChecker,
  { isFallback, parts, branches, equivalentNodes }: Leaf,
  type: ts.Type,
): boolean {
  return (
    !isFallback && !parts && !branches && equivalentNodes.some((node) => checker.getTypeFromTypeNode(node) === type)
  );
}

/**
 * Pairs the checker's members of a union with the leaves that they were written as. One member may have several:
 * the checker folds `Email | Phone` into `string`, and `Email | "none"` too.
 */
export function matchAlternatives(
  checker: ts.TypeChecker,
  whole: ts.Type,
  members: readonly ts.Type[],
  written: WrittenType,
): Alternative[] {
  const type = members[0];
  const leaf = written[0];
  if (type && leaf && members.length === 1 && written.length === 1 && isExactMatch(checker, leaf, type))
    return [{ type, leaf, names: leaf.names }];
  const equivalent = new Map<unknown, Leaf[]>();
  for (const leaf of written) {
    for (const identity of new Set(equivalentTypes(checker, leaf).map(identityOf))) {
      addTo(equivalent, identity, leaf);
    }
  }
  const fallbacks = written.filter((leaf) => leaf.isFallback);
  const unionNames = whole.isUnion() ? namesFromChecker(whole) : [];

  return members.flatMap((type): Alternative[] => {
    const exact = equivalent.get(identityOf(type)) ?? [];
    let leaves = exact.filter((leaf) => !leaf.isFallback);
    if (leaves.length === 0 && literalValue(type) === undefined) {
      const generic = written.filter((leaf) => !leaf.isFallback && hasOrigin(checker, leaf, type));
      if (generic.length === 1) leaves = generic;
    }
    const candidates = [...leaves, ...fallbacks];
    const ambiguous = literalValue(type) === undefined && leaves.some((leaf) => isAmbiguous(leaf, candidates));
    if (leaves.length > 0 && !ambiguous) {
      const alternatives = leaves.map((leaf) => ({ type, leaf, names: namedTypesOf(checker, leaf, type) }));
      return [...alternatives, ...absorbedLiterals(checker, type, leaves, written)];
    }
    // The source leaf is uncertain, so keep only the named types that all candidates share.
    const sources = leaves.length > 0 ? candidates : exact.length > 0 ? exact : fallbacks;
    const unsure = sources.length > 0 ? sources : written;
    const sure = sources[0]?.names.filter((name) => sources.every((leaf) => leaf.names.includes(name))) ?? [];
    const leaf =
      leaves.length === 1 && isPlainObject(checker, type) ? leaves[0] : sources.find(({ isFallback }) => isFallback);
    return [{ type, leaf, names: [...new Set([...sure, ...unionNames, ...namesFromChecker(type)])], unsure }];
  });
}

/** Restores `"none"` in `Email | "none"`. The checker reduces that to `string`, but Email's tags may reject it. */
function absorbedLiterals(
  checker: ts.TypeChecker,
  type: ts.Type,
  wide: WrittenType,
  written: WrittenType,
): Alternative[] {
  if (!hasFlag(type, ts.TypeFlags.String | ts.TypeFlags.Number)) return [];
  const isNamedApart = (literal: Leaf): boolean =>
    wide.every(({ names }) =>
      names.some((name) => !literal.names.includes(name) && (isNamedType(name) || commentOf(name)?.tags.length)),
    );
  return written
    .filter((leaf) => !leaf.isFallback && !leaf.branches && isNamedApart(leaf))
    .flatMap((leaf) => equivalentTypes(checker, leaf).map((literal) => ({ type: literal, leaf, names: leaf.names })))
    .filter(({ type: literal }) => literalValue(literal) !== undefined && checker.isTypeAssignableTo(literal, type));
}
