import { withoutLimits } from "../../doc/value-doc.js";
import { ts } from "../../typescript.js";
import { defaultValueOf } from "../constant.js";
import type { ReadContext } from "../context.js";
import { isAbsent, isList, isNull, isPlainObject, literalValue, unionMembers } from "../kinds.js";
import type { ObjectMember } from "../schema/member.js";
import { compareDeclarations, isNamedType, keyName } from "../symbols.js";
import { INDEX_KEY, isBlank, type Leaf, passesThrough, type WrittenType, without } from "./leaf.js";
import { matchAlternatives } from "./match.js";
import { overriddenBy } from "./overridden.js";
import { isMadeOptional, isReplaced, routesOf } from "./property-routes.js";

/**
 * How much of a mapped property's value is still the declared one: `all` for `T[K]`, `some` for `T[K] | "any"`, and
 * `none` where a conditional type chose another. Where the walk cannot tell, the declaration's tags are kept.
 */
function keptOf(
  { checker, written }: ReadContext,
  type: ts.Type,
  followed: WrittenType,
  declaration: ts.Declaration,
): "all" | "some" | "none" {
  const isKept = (leaf: Leaf): boolean => passesThrough(leaf, declaration);
  if (followed.every(isKept)) return "all";
  const members = unionMembers(checker, type).filter((member) => !isAbsent(member) && !isNull(member));
  const alternatives = matchAlternatives(checker, type, members, followed);
  if (alternatives.some(({ leaf, unsure }) => !leaf || leaf.isFallback || unsure)) return "all";
  const kept = alternatives.filter(({ leaf }) => leaf && isKept(leaf));
  if (kept.length > 0 || members.length === 0) return kept.length === alternatives.length ? "all" : "some";
  // An object or a list that was rebuilt, as by `DeepPartial`, is the same value. One that was put in a list is not.
  const declared = checker.getNonNullableType(checker.getTypeAtLocation(declaration));
  const isRebuiltList =
    isList(checker, declared) &&
    alternatives.every(
      ({ type, leaf }) => leaf && isList(checker, type) && !written.member(leaf, INDEX_KEY).some(isKept),
    );
  const isRebuiltObject = isPlainObject(checker, declared) && members.some((one) => literalValue(one) === undefined);
  return isRebuiltList || isRebuiltObject ? "all" : "none";
}

/** All that is written about one property of `owner`, whose own syntax is `leaf`. */
export function memberOf(
  context: ReadContext,
  owner: ts.Type,
  property: ts.Symbol,
  leaf: Leaf | undefined,
): ObjectMember {
  const { checker, written } = context;
  const type = checker.getTypeOfSymbol(property);
  const optional = (property.flags & ts.SymbolFlags.Optional) !== 0;
  // Most properties are declared once, right in the type that is being read, so there is nothing to trace.
  const [only, another] = property.declarations ?? [];
  const isInPlace = only && !another && ts.isPropertySignature(only) && only.parent === leaf?.node;
  if (isInPlace && !(only.parent as ts.InterfaceDeclaration).heritageClauses) {
    const doc = context.docs.of(only);
    const docs = doc ? [{ doc, inherited: false }] : [];
    return {
      key: property.name,
      type,
      written: written.annotation(only, leaf.bindings),
      optional,
      declaration: only,
      docs,
    };
  }
  const routes = routesOf(checker, owner, property.name);
  const key = routes[0]?.key ?? property.name;
  const isMapped = routes.some(({ mappings }) => mappings.length > 0);
  const followed = written.members.along(leaf, key, routes);

  const known = [...new Set(routes.flatMap((route) => route.declarations))].sort(compareDeclarations);
  const unreplaced = routes.filter((route) => !isReplaced(route));
  // The checker loses the declaration behind a remapped key. The walk passes through it.
  const isSource = (name: ts.Declaration): boolean => !isNamedType(name) && keyName(name) === key;
  const remapped = known.length === 0 && unreplaced.length > 0 && followed.flatMap(({ names }) => names).find(isSource);
  const declarations = remapped ? [remapped] : known;
  const [declaration] = declarations;
  const isOther = (node: ts.Node): boolean =>
    checker.getNonNullableType(checker.getTypeAtLocation(node)) !== checker.getNonNullableType(type);
  const retyped = isMapped && declaration !== undefined && isOther(declaration);

  const docs: ObjectMember["docs"] = [];
  const applied: ts.Declaration[] = [];
  let isReplacedValue = declaration !== undefined;
  for (const own of declarations) {
    const isOnRoute = own === remapped || unreplaced.some((route) => route.declarations.includes(own));
    const kept = !isOnRoute ? "none" : isMapped ? keptOf(context, type, followed, own) : "all";
    isReplacedValue &&= kept === "none";
    for (const node of [own, ...overriddenBy(checker, own).inherited]) {
      const doc = context.docs.of(node);
      if (kept === "all") applied.push(node);
      if (!doc) continue;
      // With `some`, the limits stay with the alternatives that pass through the declaration.
      const part = kept === "all" ? doc : withoutLimits(doc, kept === "some");
      docs.push({
        doc: remapped ? { ...part, isIndirect: true } : part,
        inherited: !remapped && (retyped || node !== own),
      });
    }
  }

  let value = without(applied, followed);
  if (declaration && !retyped && !isReplacedValue && value.every(({ isFallback }) => isFallback)) {
    // The syntax of the owner led nowhere. A result that is inferred has none, and its expressions are not followed.
    const direct =
      context.side === "input" || leaf
        ? without(applied, written.members.declaredBy(declaration, leaf?.bindings ?? new Map()))
        : written.annotation(declaration);
    if (!direct.every(isBlank) || value.every(isBlank)) value = direct;
  }
  const isInferred = declaration !== undefined && value.every((one) => isBlank(one) && one.node === declaration);

  // In an update, a property that is left out must stay as it is.
  const takesNoDefault = optional && isMapped && (Boolean(remapped) || routes.every(isMadeOptional));
  const isField = declaration && (ts.isPropertyDeclaration(declaration) || ts.isParameter(declaration));
  const hasInitializer = isField && context.side === "input" && !retyped && !isReplacedValue && !takesNoDefault;
  return {
    key: property.name,
    type,
    written: isInferred ? [] : value,
    optional,
    declaration,
    retyped,
    takesNoDefault,
    docs,
    defaultValue: defaultValueOf(checker, hasInitializer ? declaration.initializer : undefined),
  };
}
