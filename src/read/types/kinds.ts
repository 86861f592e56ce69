import type { NativeKind } from "../../schema/schema.js";
import { isGlobalBlock, isModuleBlock } from "../load/declarations.js";
import {
  intrinsicName,
  isInstalled,
  isLibFile,
  isMappedType,
  isSymbolKeyed,
  mappedKey,
  mappedSource,
  ts,
} from "../typescript.js";

export type LiteralValue = string | number | boolean;

const { TypeFlags } = ts;
const PRIMITIVE =
  TypeFlags.StringLike | TypeFlags.NumberLike | TypeFlags.BigIntLike | TypeFlags.BooleanLike | TypeFlags.ESSymbolLike;

const NATIVES: ReadonlyMap<string, NativeKind> = new Map([
  ["Date", "Date"],
  ["URL", "URL"],
  ["Set", "Set"],
  ["ReadonlySet", "Set"],
  ["Map", "Map"],
  ["ReadonlyMap", "Map"],
  ["Uint8Array", "Uint8Array"],
  ["Buffer", "Buffer"],
]);

export function hasFlag(type: ts.Type, flags: ts.TypeFlags): boolean {
  return (type.flags & flags) !== 0;
}

export function isAbsent(type: ts.Type): boolean {
  return hasFlag(type, TypeFlags.Undefined | TypeFlags.Void);
}

export function isAnyOrUnknown(type: ts.Type): boolean {
  return hasFlag(type, TypeFlags.Any | TypeFlags.Unknown);
}

export function isNull(type: ts.Type): boolean {
  return hasFlag(type, TypeFlags.Null);
}

/** The type `this`, which the checker takes for a type parameter of its class. */
export function isThisType(type: ts.Type): boolean {
  const owner = hasFlag(type, TypeFlags.IndexedAccess) ? (type as ts.IndexedAccessType).objectType : type;
  return owner.isTypeParameter() && (owner.symbol?.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface)) !== 0;
}

/** The members of a union, without impossible ones such as `{ k: 1 } & { k: 2 }`, which the checker keeps. */
export function unionMembers(checker: ts.TypeChecker, type: ts.Type): ts.Type[] {
  if (isThisType(type)) return unionMembers(checker, checker.getBaseConstraintOfType(type) ?? checker.getUnknownType());
  if (!(type.flags & (TypeFlags.UnionOrIntersection | TypeFlags.Never))) return [type];
  const isEmpty = (member: ts.Type): boolean =>
    hasFlag(member, TypeFlags.Never) ||
    (member.isIntersection() && checker.isTypeAssignableTo(member, checker.getNeverType()));
  return (type.isUnion() ? type.types : [type])
    .filter((member) => !isEmpty(member))
    .flatMap((member) => (isThisType(member) ? unionMembers(checker, member) : member));
}

export function intersectionParts(type: ts.Type): ts.Type[] {
  return type.isIntersection() ? type.types : [type];
}

export function literalValue(type: ts.Type): LiteralValue | undefined {
  if (type.isStringLiteral() || type.isNumberLiteral()) return type.value;
  return hasFlag(type, TypeFlags.BooleanLiteral) ? intrinsicName(type) === "true" : undefined;
}

/** The name of a property, or for one of a mapped type, its key before an `as` clause renamed it. */
export function sourceKeyOf(property: ts.Symbol): string {
  const key = mappedKey(property);
  return String((key && literalValue(key)) ?? property.name);
}

export function isPrimitive(type: ts.Type): boolean {
  return hasFlag(type, PRIMITIVE);
}

export function isIntType(type: ts.Type): boolean {
  return intersectionParts(type).some((part) => !isPrimitive(part) && part.getProperty("__int") !== undefined);
}

export function isCallable(type: ts.Type): boolean {
  return type.getCallSignatures().length > 0 || type.getConstructSignatures().length > 0;
}

/** Declared by the platform, not by a package or the user that happens to use the same name. */
export function isPlatformSymbol(symbol: ts.Symbol | undefined): boolean {
  return (symbol?.declarations ?? []).some((declaration) => {
    const file = declaration.getSourceFile();
    if (isLibFile(file.fileName)) return true;
    const block = ts.findAncestor(declaration, (node) => isGlobalBlock(node) || isModuleBlock(node));
    const isGlobal = block === undefined ? !ts.isExternalModule(file) : isGlobalBlock(block);
    return file.fileName.includes("/@types/node/") || (isGlobal && isInstalled(file.fileName));
  });
}

/** Whether this is the platform's type of that name, such as the global `Function`. */
export function isPlatformType(type: ts.Type, name: string): boolean {
  return type.getSymbol()?.name === name && isPlatformSymbol(type.getSymbol());
}

export function nativeKindOfType(type: ts.Type): NativeKind | undefined {
  const kind = NATIVES.get(type.getSymbol()?.name ?? "");
  return kind && isPlatformSymbol(type.getSymbol()) ? kind : undefined;
}

export function isList(checker: ts.TypeChecker, type: ts.Type): boolean {
  return checker.isArrayType(type) || checker.isTupleType(type);
}

/**
 * The primitive, array or native value inside a brand, a `Readonly<Date>` or an interface that only renames an
 * array. Any other type is returned as it is.
 */
export function underlyingType(checker: ts.TypeChecker, type: ts.Type): ts.Type {
  const isUnderlying = (part: ts.Type): boolean =>
    isPrimitive(part) || isList(checker, part) || nativeKindOfType(part) !== undefined;
  const isDerived = type.isIntersection() || isMappedType(type) || type.isClassOrInterface();
  if (!isDerived || isUnderlying(type)) return type;
  if (type.isClassOrInterface() && checker.getBaseTypes(type).length === 0) return type;
  const inner = type.isIntersection() ? type.types : [mappedSource(type) ?? soleBaseOf(checker, type) ?? []].flat();
  const candidates = inner
    .filter((part) => part !== type)
    .map((part) => underlyingType(checker, part))
    .filter(isUnderlying);
  // Prefer the most specific part: a tuple to an array, and a template literal to `string`.
  const underlying =
    candidates.find((part) => checker.isTupleType(part) || hasFlag(part, TypeFlags.TemplateLiteral)) ?? candidates[0];
  // `Pick<Date, "getTime">` and `Omit<string[], "push">` lack members, so they are not a Date or an array.
  const keepsAll =
    !underlying || type.isIntersection() || type.getProperties().length >= stringKeyCount(checker, underlying);
  return underlying && keepsAll ? underlying : type;
}

function stringKeyCount(checker: ts.TypeChecker, type: ts.Type): number {
  return checker
    .getApparentType(type)
    .getProperties()
    .filter((property) => !isSymbolKeyed(property)).length;
}

function soleBaseOf(checker: ts.TypeChecker, type: ts.Type): ts.Type | undefined {
  const [base, ...others] = type.isClassOrInterface() && !type.isClass() ? checker.getBaseTypes(type) : [];
  return base && others.length === 0 && base.getProperties().length === type.getProperties().length ? base : undefined;
}

/** Whether JSON carries the type as an object with properties of its own. */
export function isPlainObject(checker: ts.TypeChecker, type: ts.Type): boolean {
  if (!hasFlag(type, TypeFlags.Object | TypeFlags.Intersection) || isCallable(type)) return false;
  const underlying = underlyingType(checker, type);
  return !isPrimitive(underlying) && !isList(checker, underlying) && nativeKindOfType(underlying) === undefined;
}

/** The object literal that a type was inferred from, or the `...rest` of a pattern, which makes an object too. */
export function literalOf(type: ts.Type): ts.Node | undefined {
  const [frozen] = type.aliasSymbol?.name === "Readonly" ? (type.aliasTypeArguments ?? []) : [];
  return (frozen ?? type)
    .getSymbol()
    ?.declarations?.find((node) => ts.isObjectLiteralExpression(node) || ts.isBindingElement(node));
}

/** The name of a type, for use in a message. */
export function typeName(checker: ts.TypeChecker, type: ts.Type): string {
  const name = type.aliasSymbol?.name ?? type.getSymbol()?.name;
  if (name !== undefined && !name.startsWith("__")) return name;
  // Printed structure would show the checker's own order of members, which differs from load to load.
  return hasFlag(type, TypeFlags.StructuredType) ? "the type" : checker.typeToString(type);
}
