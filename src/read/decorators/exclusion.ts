import type { ReadContext, Services } from "../types/context.js";
import { declarationsOf } from "../types/symbols.js";
import type { Leaf } from "../types/trace/leaf.js";
import { memberOf } from "../types/trace/property.js";
import { isReplaced, lookupIn, routesOf } from "../types/trace/property-routes.js";
import { ts } from "../typescript.js";
import { argumentOf, isOptions } from "./arguments.js";
import { decoratorsByClass, type LibraryDecorator, libraryDecorators } from "./resolve.js";

type ReadSide = ReadContext["side"];

const isNamed =
  (name: string) =>
  (use: LibraryDecorator): boolean =>
    use.library === "class-transformer" && use.name === name;

/** Spares a program without class-transformer the search for excluded fields. */
export function mayUseClassTransformer({ fileName, text, isDeclarationFile }: ts.SourceFile): boolean {
  return (isDeclarationFile ? fileName : text).includes("class-transformer");
}

/** The options of a class-transformer decorator, or undefined if it is only for the other direction. */
export function optionsOn(
  services: Services,
  use: LibraryDecorator,
  side: ReadSide,
): Record<string, unknown> | undefined {
  const written = use.args[use.name === "Transform" ? 1 : 0];
  const given = written && argumentOf(services, written);
  const options = isOptions(given) ? given : {};
  const [own, other] = side === "input" ? ["toClassOnly", "toPlainOnly"] : ["toPlainOnly", "toClassOnly"];
  return options[other] === true && options[own] !== true ? undefined : options;
}

/** The groups in the `@SerializeOptions` of a method or, failing that, of its class. Otherwise a call belongs to none. */
export function exposedGroupsOf(services: Services, method: ts.Node): unknown[] {
  const uses =
    services.mayExclude && ts.isClassElement(method)
      ? [method, method.parent].flatMap((node) => libraryDecorators(services, node))
      : [];
  const use = uses.find(({ name }) => name === "SerializeOptions");
  const options = use && argumentOf(services, use.args[0]);
  return isOptions(options) && Array.isArray(options.groups) ? options.groups : [];
}

/** `@Exclude()` on a class leaves only the fields that have `@Expose()`. class-transformer reads no options there. */
export function excludesByDefault(services: Services, type: ts.Type): boolean {
  return declarationsOf(type.getSymbol()).some((node) => {
    const uses = ts.isClassLike(node) ? libraryDecorators(services, node) : [];
    return uses.some(isNamed("Exclude")) && !uses.some(isNamed("Expose"));
  });
}

/** Whether class-transformer leaves a property out. `owners` are the types that supply it. */
function isExcluded(services: Services, owners: readonly ts.Type[], property: ts.Symbol, side: ReadSide): boolean {
  return declarationsOf(property).some((declaration) => {
    const declaring = ts.isParameter(declaration) ? declaration.parent.parent : declaration.parent;
    if (!declaring || !ts.isClassLike(declaring)) return false;
    const uses = decoratorsByClass(services, declaration).flat();
    const inForce = (name: string): Record<string, unknown>[] =>
      uses
        .filter(isNamed(name))
        .map((use) => optionsOn(services, use, side))
        .filter((options) => options !== undefined);
    const [exposure] = inForce("Expose");
    if (inForce("Exclude").length > 0) return true;
    const isExposed = [exposure?.groups].flat().some((group) => services.exposedGroups?.includes(group));
    if (exposure) return exposure.groups !== undefined && String(exposure.groups) !== "" && !isExposed;
    const classes = [
      services.checker.getTypeAtLocation(declaring),
      ...owners.filter((owner) => owner.getProperty(property.name)),
    ];
    return classes.some((type) => excludesByDefault(services, type));
  });
}

/**
 * The same for a property of any object type. The checker knows of no declaration for one that a mapped type renames
 * or makes from a list of keys, as `{ [K in DataKeys<T>]: T[K] }` does, so the field behind it is looked up by its key.
 */
export function isLeftOut(
  context: ReadContext,
  type: ts.Type,
  owners: readonly ts.Type[],
  property: ts.Symbol,
  leaf: Leaf | undefined,
): boolean {
  const { checker, side } = context;
  if (declarationsOf(property).length > 0) return isExcluded(context, owners, property, side);
  const route = routesOf(checker, type, property.name).find((one) => !isReplaced(one));
  if (!route) return false;
  const walked = memberOf(context, type, property, leaf).declaration?.parent;
  const named = [walked, ...route.mappings.map((mapping) => lookupIn(mapping)?.objectType)];
  const sources = [
    ...named.flatMap((node) => (node ? checker.getTypeAtLocation(node) : [])),
    // A result whose type is inferred has no syntax to walk.
    ...owners.flatMap((owner) => [owner, ...(owner.aliasTypeArguments ?? [])]),
  ];
  return sources.some((source) => {
    const field = source.getProperty(route.key);
    return field !== undefined && isExcluded(context, [source], field, side);
  });
}
