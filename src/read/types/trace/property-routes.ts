import { getOrInsert } from "../../../support/groups.js";
import { isMappedType, mappedSource, ts } from "../../typescript.js";
import { sourceKeyOf } from "../kinds.js";
import { declarationsOf, isInPackage } from "../symbols.js";
import { type Route, unwrapType } from "./leaf.js";

/** The routes of a property: one for each member of an intersection that has it. */
export function routesOf(
  checker: ts.TypeChecker,
  owner: ts.Type,
  key: string,
  mappings: ts.MappedTypeNode[] = [],
): Route[] {
  const property = owner.isUnion() ? undefined : owner.getProperty(key);
  if (!property) return [];
  if (owner.isIntersection()) return owner.types.flatMap((part) => routesOf(checker, part, key, mappings));
  const route: Route = { declarations: declarationsOf(property), key, mappings };
  if (!(property.flags & ts.SymbolFlags.Transient)) return [route];
  if (isMappedType(owner)) {
    route.key = sourceKeyOf(property);
    route.mappings = [...mappings, ...declarationsOf(owner.getSymbol()).filter(ts.isMappedTypeNode)];
    const source = mappedSource(owner);
    const further = source && source !== owner ? routesOf(checker, source, route.key, route.mappings) : [];
    return further.length > 0 ? further : [route];
  }
  const target = (owner as ts.TypeReference).target ?? owner;
  const supplies = (base: ts.Type): boolean => {
    const inherited = base.getProperty(key);
    return inherited !== undefined && inherited.declarations?.[0] === property.declarations?.[0];
  };
  const base = target.isClassOrInterface() ? checker.getBaseTypes(target).find(supplies) : undefined;
  const inherited = base ? routesOf(checker, base, key, mappings) : [];
  return inherited.length > 0 ? inherited : [route];
}

const keyUses = new WeakMap<ts.MappedTypeNode, ts.Node[]>();

/** The places where the value of a mapped type names its key. */
function usesOfKey(mapping: ts.MappedTypeNode): ts.Node[] {
  return getOrInsert(keyUses, mapping, () => {
    const uses: ts.Node[] = [];
    const visit = (node: ts.Node): void => {
      const name = ts.isTypeReferenceNode(node) && ts.isIdentifier(node.typeName) ? node.typeName.text : undefined;
      if (name === mapping.typeParameter.name.text) uses.push(node);
      else node.forEachChild(visit);
    };
    if (mapping.type) visit(mapping.type);
    return uses;
  });
}

/** The `T[K]` that a mapped type makes its values from. */
export function lookupIn(mapping: ts.MappedTypeNode): ts.IndexedAccessTypeNode | undefined {
  return usesOfKey(mapping)
    .map(({ parent }) => parent)
    .find(ts.isIndexedAccessTypeNode);
}

/** Whether the value owes nothing to the declared one, as in `{ [K in keyof T]: boolean }`. */
export function isReplaced({ mappings }: Route): boolean {
  // Schema libraries intersect with `{ [K in keyof T]?: unknown }`, which changes no value.
  const replaces = (mapping: ts.MappedTypeNode): boolean =>
    usesOfKey(mapping).length === 0 &&
    (!mapping.type || unwrapType(mapping.type).kind !== ts.SyntaxKind.UnknownKeyword);
  return mappings.some(replaces);
}

/** Whether it is a schema library's own `partial`, such as `{ [K in keyof Shape]: ZodOptional<Shape[K]> }`. */
function wrapsInOptional(mapping: ts.MappedTypeNode): boolean {
  const wrapper = isInPackage(mapping) ? lookupIn(mapping)?.parent : undefined;
  return (
    wrapper !== undefined && ts.isTypeReferenceNode(wrapper) && /(?<!Non)Optional/.test(wrapper.typeName.getText())
  );
}

/** Whether a mapped type such as `Partial` lets the property be left out. */
export function isMadeOptional({ declarations, mappings }: Route): boolean {
  // A schema library writes `?` for a key that its schema calls optional, so only what is mapped after it counts.
  const library = declarations.some(ts.isPropertyAssignment) ? mappings.findIndex(isInPackage) : -1;
  const addsMark = ({ questionToken }: ts.MappedTypeNode): boolean =>
    questionToken !== undefined && questionToken.kind !== ts.SyntaxKind.MinusToken;
  if (library < 0) return mappings.some(addsMark);
  return mappings.slice(0, library).some(addsMark) || mappings.some(wrapsInOptional);
}
