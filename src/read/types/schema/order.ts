// The checker orders a union's members, and with them a mapped type's properties, by where it first met each anywhere
// in the program. Output must depend on the declarations alone, so every order is worked out here.

import { getOrInsert } from "../../../support/groups.js";
import { compareText } from "../../../support/json.js";
import { forEachReference } from "../../load/references.js";
import { isInstalled, isMappedType, mappedSource, ts } from "../../typescript.js";
import { isNull, type LiteralValue, literalValue, sourceKeyOf } from "../kinds.js";
import { compareDeclarations, declarationsOf, heritageOf, symbolAt } from "../symbols.js";
import type { Leaf, WrittenType } from "../trace/leaf.js";
import type { Alternative } from "../trace/match.js";
import type { WrittenTypes } from "../trace/written.js";

function compareLiterals(a: LiteralValue, b: LiteralValue): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  return compareText(typeof b, typeof a) || compareText(String(a), String(b));
}

/** Sorts by `rank`, which may know only some of the items. The others follow. */
function byRank<T>(rank: (item: T) => number | undefined): (a: T, b: T) => number {
  return (a, b) => (rank(a) ?? Number.MAX_SAFE_INTEGER) - (rank(b) ?? Number.MAX_SAFE_INTEGER);
}

function positions<T>(items: readonly T[]): Map<T, number> {
  const found = new Map<T, number>();
  for (const [index, item] of items.entries()) if (!found.has(item)) found.set(item, index);
  return found;
}

export class Order {
  private readonly mentions = new Map<ts.Node, Map<string, number>>();

  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly written: WrittenTypes,
  ) {}

  /** Sorts alternatives as written, with `null` last. `origin` is the declaration that an inferred type came from. */
  alternatives(alternatives: Alternative[], written: WrittenType, origin: ts.Node | undefined): Alternative[] {
    if (alternatives.length < 2) return alternatives;
    const leaves = positions(written);
    const byLeaf = byRank<Alternative>(({ leaf }) => leaf && leaves.get(leaf));
    const byMention = byRank<Alternative>(({ type, leaf }) => {
      const value = literalValue(type);
      const source = leaf && !leaf.isFallback ? leaf : (origin ?? leaf);
      return value === undefined || !source ? undefined : this.literalOrder(source).get(String(value));
    });
    return alternatives.toSorted(
      (a, b) =>
        Number(isNull(a.type)) - Number(isNull(b.type)) ||
        byLeaf(a, b) ||
        byMention(a, b) ||
        this.compareTypes(a.type, b.type),
    );
  }

  /** The properties in source order, inherited ones first. */
  properties(type: ts.Type, leaf: Leaf | undefined): ts.Symbol[] {
    const properties = this.checker.getPropertiesOfType(type);
    if (properties.length < 2) return properties;
    // zod and TypeBox split an object's keys into required and optional ones, but they were written in one list.
    const owners = new Set(properties.map(({ declarations }) => declarations?.[0]?.parent));
    const isRemade = isMappedType(type) || type.isIntersection();
    if (isRemade && owners.size === 1 && !owners.has(undefined)) return properties.toSorted(compareSymbols);
    if (isMappedType(type)) return this.mappedProperties(type, leaf);
    const isMerged = (type.getSymbol()?.declarations?.length ?? 0) > 1;
    const target = (type as ts.TypeReference).target ?? type;
    const sources = type.isIntersection() ? type.types : target.isClassOrInterface() ? this.basesOf(target) : [];
    // The checker lists the properties of a spread, a module or a merged interface in the order that their files loaded.
    const hasParts = owners.size > 1 || isMerged;
    if (sources.length === 0) return hasParts ? properties.toSorted(compareSymbols) : properties;
    const leafOf = (source: ts.Type): Leaf | undefined =>
      leaf?.parts?.find((part) => source.getSymbol()?.declarations?.includes(part.node as ts.Declaration));
    const inherited = positions(
      sources.flatMap((source) => this.properties(source, leafOf(source)).map(({ name }) => name)),
    );
    const byInheritance = byRank<ts.Symbol>(({ name }) => inherited.get(name));
    return properties.toSorted(
      (a, b) => byInheritance(a, b) || (isMerged && target.isClassOrInterface() ? compareSymbols(a, b) : 0),
    );
  }

  /** The checker lists the bases of a merged interface in the order that their files loaded. */
  private basesOf(type: ts.InterfaceType): ts.Type[] {
    const declarations = declarationsOf(type.getSymbol());
    if (declarations.length < 2 || type.isClass()) return this.checker.getBaseTypes(type);
    return declarations
      .flatMap(heritageOf)
      .map((base) => this.checker.getTypeFromTypeNode(base))
      .filter((base) => this.checker.getBaseTypes(type).includes(base));
  }

  private mappedProperties(type: ts.Type, leaf: Leaf | undefined): ts.Symbol[] {
    const source = mappedSource(type);
    const keys =
      source && source !== type
        ? this.properties(source, undefined).map(({ name }) => name)
        : (leaf ? this.written.keysOf(leaf) : []).flatMap((key) => [...this.literalOrder(key).keys()]);
    const order = positions(keys);
    const byKey = byRank<ts.Symbol>((property) => order.get(sourceKeyOf(property)));
    return this.checker.getPropertiesOfType(type).toSorted((a, b) => byKey(a, b) || compareText(a.name, b.name));
  }

  /** The order in which a leaf or a declaration lists literals: an enum, `keyof X`, `typeof SIZES[number]`. */
  private literalOrder(source: Leaf | ts.Node): Map<string, number> {
    const node = "equivalentNodes" in source ? source.node : source;
    return getOrInsert(this.mentions, node, () => positions(this.literalsIn(node)));
  }

  private literalsIn(start: ts.Node): string[] {
    const literals: string[] = [];
    const followed = new Set<ts.Node>();
    const follow = (node: ts.Node): void => {
      if (followed.has(node)) return;
      followed.add(node);
      if (ts.isEnumDeclaration(node)) {
        literals.push(...node.members.map((member) => String(this.checker.getConstantValue(member))));
      } else if (ts.isTypeOperatorNode(node) && node.operator === ts.SyntaxKind.KeyOfKeyword) {
        literals.push(
          ...this.properties(this.checker.getTypeFromTypeNode(node.type), undefined).map(({ name }) => name),
        );
      } else {
        forEachReference(node, {
          literal: (value) => literals.push(String(value)),
          name: (identifier) => {
            const isNear = (found: ts.Node): boolean =>
              !isInstalled(found.getSourceFile().fileName) || found.getSourceFile() === start.getSourceFile();
            const holdsValues = (found: ts.Node): boolean =>
              ts.isVariableDeclaration(found) || ts.isEnumDeclaration(found) || ts.isTypeAliasDeclaration(found);
            for (const found of declarationsOf(symbolAt(this.checker, identifier)))
              if (holdsValues(found) && isNear(found)) follow(found);
          },
        });
      }
    };
    follow(start);
    return literals;
  }

  private compareTypes(a: ts.Type, b: ts.Type): number {
    const [valueA, valueB] = [literalValue(a), literalValue(b)];
    if (valueA !== undefined && valueB !== undefined) return compareLiterals(valueA, valueB);
    return (
      Number(valueA === undefined) - Number(valueB === undefined) || compareText(this.sortKey(a, 3), this.sortKey(b, 3))
    );
  }

  /** A type's structure as text: the sort key for types that have no order in the source. */
  private sortKey(type: ts.Type, depth: number): string {
    const value = literalValue(type);
    if (value !== undefined) return JSON.stringify(value);
    if (type.isUnion())
      return type.types
        .map((member) => this.sortKey(member, depth))
        .sort()
        .join("|");
    if (!(type.flags & ts.TypeFlags.StructuredType)) return this.checker.typeToString(type);
    const name = type.getSymbol()?.name.replace(/^__.*/, "") ?? "";
    if (depth === 0) return name;
    const typeArguments = (type as ts.TypeReference).target
      ? this.checker.getTypeArguments(type as ts.TypeReference)
      : [];
    if (name !== "" || typeArguments.length > 0)
      return `${name}<${typeArguments.map((inner) => this.sortKey(inner, depth - 1))}>`;
    const member = (property: ts.Symbol): string =>
      `${property.name}:${this.sortKey(this.checker.getTypeOfSymbol(property), depth - 1)}`;
    return `{${this.properties(type, undefined).map(member)}}`;
  }
}

function compareSymbols(a: ts.Symbol, b: ts.Symbol): number {
  const [[first], [second]] = [declarationsOf(a), declarationsOf(b)];
  const byPlace = first && second ? compareDeclarations(first, second) : Number(!first) - Number(!second);
  return byPlace || compareText(a.name, b.name);
}
