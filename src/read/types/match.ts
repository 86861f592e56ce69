import { addTo } from "../../support/groups.js";
import { ts } from "../typescript.js";
import { coreOf, hasFlag, isList, isPlainObject, literalValue, partsOf } from "./kinds.js";
import type { Leaf, Written } from "./leaf.js";
import { declarationsOf } from "./symbols.js";

/** One alternative of a type, with the syntax that it came from where that is known. */
export interface Alternative {
  type: ts.Type;
  leaf: Leaf | undefined;
  /** The named types that describe or constrain it, outermost first. */
  names: ts.Declaration[];
}

/** A literal has several types inside the checker, so it goes by its value. */
function identityOf(type: ts.Type): unknown {
  return literalValue(type) ?? type;
}

function typesSpelt(checker: ts.TypeChecker, leaf: Leaf): ts.Type[] {
  const types: ts.Type[] = [];
  for (const node of leaf.spellings) {
    const type = checker.getTypeFromTypeNode(node);
    for (const member of type.isUnion() ? type.types : [type]) types.push(member);
  }
  return types;
}

/** Whether an instantiated type comes from the generic syntax of this leaf. */
function hasOrigin(checker: ts.TypeChecker, leaf: Leaf, type: ts.Type): boolean {
  const { node, parts } = leaf;
  if (parts) return parts.every((part) => partsOf(type).some((inner) => describes(checker, part, inner)));
  if (checker.isTupleType(type)) return ts.isTupleTypeNode(node) || ts.isMappedTypeNode(node);
  if (checker.isArrayType(type) && (ts.isArrayTypeNode(node) || ts.isMappedTypeNode(node))) return true;
  if (hasFlag(type, ts.TypeFlags.TemplateLiteral)) return ts.isTemplateLiteralTypeNode(node) && leaf.bindings.size > 0;
  return type.getSymbol()?.declarations?.includes(node as ts.Declaration) === true;
}

function describes(checker: ts.TypeChecker, leaf: Leaf, type: ts.Type): boolean {
  const isSpelt = typesSpelt(checker, leaf).some((spelt) => identityOf(spelt) === identityOf(type));
  return (
    leaf.standIn === true || isSpelt || (type.isIntersection() && !leaf.parts ? false : hasOrigin(checker, leaf, type))
  );
}

/** True if the other branch of a conditional type could be the source just as well. */
function isContested(leaf: Leaf, rivals: readonly Leaf[]): boolean {
  return (leaf.branches ?? []).some((branch) =>
    rivals.some((rival) => rival.branches?.some((other) => other !== branch && other.parent === branch.parent)),
  );
}

function namesFromChecker(type: ts.Type): ts.Declaration[] {
  const isNamed = (node: ts.Node): boolean =>
    ts.isInterfaceDeclaration(node) || ts.isClassLike(node) || ts.isEnumDeclaration(node);
  const own = declarationsOf(type.getSymbol()).map((node) => (ts.isEnumMember(node) ? node.parent : node));
  return [...declarationsOf(type.aliasSymbol).filter(ts.isTypeAliasDeclaration), ...own.filter(isNamed).slice(0, 1)];
}

function namesOf(checker: ts.TypeChecker, leaf: Leaf, type: ts.Type): ts.Declaration[] {
  // A brand keeps what its base promises, whereas one part's comment says nothing of a whole intersection of objects.
  if (!leaf.parts || isPlainObject(checker, type)) return leaf.names;
  const core = coreOf(checker, type);
  const carriesCore = (part: Leaf): boolean =>
    typesSpelt(checker, part).some((spelt) => !isPlainObject(checker, spelt)) ||
    (isList(checker, core) && hasOrigin(checker, part, core));
  return [...leaf.names, ...leaf.parts.filter(carriesCore).flatMap((part) => namesOf(checker, part, type))];
}

function isPlainlySpelt(
  checker: ts.TypeChecker,
  { standIn, parts, branches, spellings }: Leaf,
  type: ts.Type,
): boolean {
  return !standIn && !parts && !branches && spellings.some((node) => checker.getTypeFromTypeNode(node) === type);
}

/**
 * Pairs the checker's members of a union with the leaves that they were written as. One member may have several:
 * the checker folds `Email | Phone` into `string`, and `Email | "none"` too.
 */
export function matchAlternatives(
  checker: ts.TypeChecker,
  whole: ts.Type,
  members: readonly ts.Type[],
  written: Written,
): Alternative[] {
  const type = members[0];
  const leaf = written[0];
  if (type && leaf && members.length === 1 && written.length === 1 && isPlainlySpelt(checker, leaf, type))
    return [{ type, leaf, names: leaf.names }];
  const spelt = new Map<unknown, Leaf[]>();
  for (const leaf of written) {
    for (const identity of new Set(typesSpelt(checker, leaf).map(identityOf))) {
      addTo(spelt, identity, leaf);
    }
  }
  const standIns = written.filter((leaf) => leaf.standIn);
  const unionNames = whole.isUnion() ? namesFromChecker(whole) : [];

  return members.flatMap((type): Alternative[] => {
    const exact = spelt.get(identityOf(type)) ?? [];
    let leaves = exact.filter((leaf) => !leaf.standIn);
    if (leaves.length === 0 && literalValue(type) === undefined) {
      const generic = written.filter((leaf) => !leaf.standIn && hasOrigin(checker, leaf, type));
      if (generic.length === 1) leaves = generic;
    }
    const rivals = [...leaves, ...standIns];
    const contested = literalValue(type) === undefined && leaves.some((leaf) => isContested(leaf, rivals));
    if (leaves.length > 0 && !contested) {
      const alternatives = leaves.map((leaf) => ({ type, leaf, names: namesOf(checker, leaf, type) }));
      return [...alternatives, ...absorbedLiterals(checker, type, leaves, written)];
    }
    // Only the names around every possible source are sure to apply.
    const sources = leaves.length > 0 ? rivals : exact.length > 0 ? exact : standIns;
    const sure = sources[0]?.names.filter((name) => sources.every((leaf) => leaf.names.includes(name))) ?? [];
    const leaf =
      leaves.length === 1 && isPlainObject(checker, type) ? leaves[0] : sources.find(({ standIn }) => standIn);
    return [{ type, leaf, names: [...new Set([...sure, ...unionNames, ...namesFromChecker(type)])] }];
  });
}

/** Literals written beside a named `string` or `number`, whose tags may well shut them out. */
function absorbedLiterals(checker: ts.TypeChecker, type: ts.Type, wide: Written, written: Written): Alternative[] {
  if (!hasFlag(type, ts.TypeFlags.String | ts.TypeFlags.Number)) return [];
  const isNamedApart = (literal: Leaf): boolean =>
    wide.every(({ names }) => names.some((name) => !literal.names.includes(name)));
  return written
    .filter((leaf) => !leaf.standIn && !leaf.branches && isNamedApart(leaf))
    .flatMap((leaf) => typesSpelt(checker, leaf).map((literal) => ({ type: literal, leaf, names: leaf.names })))
    .filter(({ type: literal }) => literalValue(literal) !== undefined && checker.isTypeAssignableTo(literal, type));
}
