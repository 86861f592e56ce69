import type { ClassUse } from "../../../schema/schema.js";
import { isObject } from "../../../support/json.js";
import { librariesBehind } from "../../decorators/built.js";
import { classUseOf, type Obstacle } from "../../decorators/class-use.js";
import { excludesByDefault, isLeftOut } from "../../decorators/exclusion.js";
import { withDecorators } from "../../decorators/field.js";
import { editableLocationOf } from "../../location.js";
import {
  createUnion,
  isInstalled,
  isLibFile,
  isMappedType,
  isSymbolKeyed,
  mappedSource,
  ts,
} from "../../typescript.js";
import { type Additions, childSite, type ReadContext, unresolved, unsupported, untyped } from "../context.js";
import { type Draft, describeSite, PLACEHOLDER, type Site } from "../draft.js";
import {
  intersectionParts,
  isCallable,
  isPlatformSymbol,
  isPlatformType,
  isThisType,
  literalOf,
  typeName,
} from "../kinds.js";
import { isErrorObject, pendingWorkOf } from "../result-types.js";
import { isDeclaredIn, isNonPublic, keyName } from "../symbols.js";
import { INDEX_KEY, type Leaf } from "../trace/leaf.js";
import { memberOf } from "../trace/property.js";
import { listShape } from "./list.js";
import { addProperty, type ObjectMember } from "./member.js";
import { escapePattern } from "./pattern.js";
import { addIndexSignatures } from "./record.js";

const REPLACEMENT_HINTS: Readonly<Record<string, string>> = {
  RegExp: "take the pattern as a string",
  Promise: "use the awaited value",
  ArrayBuffer: "use Uint8Array, which travels as base64",
  Blob: "use Uint8Array, which travels as base64",
  File: "use Uint8Array, which travels as base64",
  Iterable: "use an array",
  String: "write `string`",
  Number: "write `number`",
  Boolean: "write `boolean`",
};

/** The types that supply the properties: `Partial<A> & B` gives `Partial<A>`, `B` and `A`. */
function sourcesOf(type: ts.Type): ts.Type[] {
  if (!type.isIntersection() && !isMappedType(type)) return [type];
  const sources = new Set(intersectionParts(type));
  for (const source of sources) for (const part of intersectionParts(mappedSource(source) ?? source)) sources.add(part);
  return [...sources];
}

function isMethod(context: ReadContext, property: ts.Symbol): boolean {
  return (property.declarations ?? []).some((node) => {
    if (ts.isMethodDeclaration(node) || ts.isMethodSignature(node)) return true;
    return (
      ts.isPropertyDeclaration(node) &&
      isCallable(context.checker.getNonNullableType(context.checker.getTypeOfSymbol(property)))
    );
  });
}

function isReadonly({ kind }: ts.Node): boolean {
  return kind === ts.SyntaxKind.ReadonlyKeyword;
}

/** Whether it is an ordinary `key: Type` in an interface or a type literal, which is always data. */
function isPlainProperty(property: ts.Symbol): boolean {
  const { declarations, name } = property;
  const isPublicSignature = (node: ts.Node): boolean =>
    ts.isPropertySignature(node) && !ts.isPrivateIdentifier(node.name) && (node.modifiers ?? []).every(isReadonly);
  return name !== "stack" && !isSymbolKeyed(property) && declarations?.every(isPublicSignature) === true;
}

/** The properties that JSON carries. For a type that needs its methods, reports it and returns undefined. */
function dataProperties(
  context: ReadContext,
  type: ts.Type,
  properties: ts.Symbol[],
  site: Site,
  isInstantiated: (data: ts.Symbol[]) => boolean,
): ts.Symbol[] | undefined {
  if (properties.every(isPlainProperty)) return properties;
  const isOwnClass = sourcesOf(type).some((source) =>
    source
      .getSymbol()
      ?.declarations?.some((node) => ts.isClassLike(node) && !isInstalled(node.getSourceFile().fileName)),
  );
  const methods = properties.filter((property) => isMethod(context, property));
  const isGetter = ({ declarations = [] }: ts.Symbol): boolean =>
    context.side === "input" &&
    declarations.length > 0 &&
    declarations.every((node) => ts.isGetAccessor(node) && ts.isClassLike(node.parent));
  const isBehaviour = (property: ts.Symbol): boolean =>
    property.declarations?.some(isNonPublic) || isGetter(property) || (isOwnClass && methods.includes(property));
  // An Error's stack is for logs, not for the model.
  const isStack = (property: ts.Symbol): boolean => property.name === "stack" && isDeclaredIn(property, isLibFile);
  const data = properties.filter(
    (property) => !isSymbolKeyed(property) && !isBehaviour(property) && !isStack(property),
  );
  const name = typeName(context.checker, type);

  const isOpaque = isOwnClass
    ? methods.some((method) => isDeclaredIn(method, isLibFile)) || (methods.length > 0 && data.length === 0)
    : methods.some((method) => isDeclaredIn(method, isInstalled) || isSymbolKeyed(method));
  if (isOpaque) {
    const what = name === "the type" ? "has methods" : `has the type \`${name}\`, which has methods`;
    const instead = isPlatformSymbol(type.getSymbol()) ? REPLACEMENT_HINTS[name] : undefined;
    unsupported(context, site, `${what} that JSON cannot carry`, instead);
    if (context.side === "input" || pendingWorkOf(context.checker, type)) return undefined;
    // A result is still cut down to its fields. But a Map or the like holds its content elsewhere, and so do its subclasses.
    const fields = data.filter((property) => !methods.includes(property));
    const addsFields = fields.some((field) => !isDeclaredIn(field, isInstalled) && !isDeclaredIn(field, isLibFile));
    const isBuiltIn = isPlatformSymbol(type.getSymbol()) || methods.some((method) => isDeclaredIn(method, isLibFile));
    return addsFields || !isBuiltIn ? fields : undefined;
  }
  const lost = properties.filter(isBehaviour).map((property) => `\`${property.name}\``);
  if (context.side === "input" && lost.length > 0 && !isInstantiated(data)) {
    const message = `${site.path === "" ? "the argument" : describeSite(site)} reaches the handler as a plain object, without ${lost.slice(0, 5).join(", ")}`;
    const hint = "take an interface with the data alone, and make the instance in the handler";
    context.report("class-as-data", site, message, hint);
  }
  return data;
}

/** Reports a property that is declared twice. The checker would silently keep the first. */
function checkDuplicateKeys(context: ReadContext, type: ts.Type, site: Site): void {
  for (const { members = [] } of (type.getSymbol()?.declarations ?? []) as ts.InterfaceDeclaration[]) {
    const seen = new Map<string, ts.Node>();
    for (const member of members.filter(ts.isPropertySignature)) {
      const key = keyName(member);
      if (key === undefined) continue;
      const earlier = seen.get(key);
      const at = earlier && editableLocationOf(member);
      seen.set(key, member);
      if (!at) continue;
      const both = { ...site, at, other: editableLocationOf(earlier) };
      context.report("duplicate-parameter", both, `two properties are named \`${key}\``, "rename or remove one");
    }
  }
}

/** The signature of a result's `toJSON`, whose return type is what `JSON.stringify` writes. */
function toJsonSignature({ checker, side }: ReadContext, type: ts.Type): ts.Signature | undefined {
  const method = side === "output" ? type.getProperty("toJSON") : undefined;
  return method && checker.getTypeOfSymbol(method).getCallSignatures()[0];
}

/** Adds what the code puts into an object beyond its inferred type. */
function addInferred(context: ReadContext, draft: Draft, type: ts.Type, additions: Additions, site: Site): void {
  const { checker } = context;
  const { properties, entries, isScript, holdsDeclared, hiddenField } = additions;
  for (const [key, { types, from }] of properties) {
    const [owner, property] = from ?? [];
    if (owner && property && !isSent(context, owner, property)) continue;
    const member =
      owner && property
        ? memberOf(context, owner, property, undefined)
        : { key, written: [], declaration: undefined, docs: [] };
    addProperty(context, draft, { ...member, type: createUnion(checker, types), optional: true }, site);
  }
  if (isScript && !holdsDeclared && draft.properties) draft["x-toolgen-open"] = true;
  if (hiddenField)
    context.report(
      "ambiguous-result",
      site,
      `${describeSite(site)} may be of a type that hides \`${hiddenField}\` or of one that shows it, and their values cannot be told apart`,
      "where fields are to be hidden, build a new object without them; then write the return type",
    );
  if (entries.length > 0) {
    const signature = {
      key: checker.getStringType(),
      value: createUnion(checker, entries),
      writtenKey: [],
      writtenValue: [],
    };
    // Nobody wrote this type, so there is none to make more precise.
    addIndexSignatures(context, draft, [signature], { ...site, ignored: [...site.ignored, "untyped-value"] });
  }
  const literal = literalOf(type);
  const isMixed = literal ? entries.length > 0 && holdsDeclared : entries.length > 0 || holdsDeclared;
  if (!isMixed) return;
  context.report(
    "ambiguous-result",
    { ...site, at: editableLocationOf(literal) ?? site.at },
    `${describeSite(site)} may hold both the keys of a record and a value of a declared type, whose undeclared fields would be sent with them`,
    "put the record under a key of its own, or write the return type; to send every key, add `@toolgen-ignore ambiguous-result`",
  );
}

/** Whether a property of a result's type is data that may be sent. */
function isSent(context: ReadContext, owner: ts.Type, property: ts.Symbol): boolean {
  if (isSymbolKeyed(property) || property.declarations?.some(isNonPublic) || isErrorObject(owner)) return false;
  return !context.mayExclude || !isLeftOut(context, owner, sourcesOf(owner), property, undefined);
}

export function readObject(context: ReadContext, type: ts.Type, leaf: Leaf | undefined, site: Site): Draft {
  const { checker, written } = context;
  if (isCallable(type) || isPlatformType(type, "Function")) {
    return unsupported(context, site, "is a function, which JSON cannot carry");
  }
  if (isPlatformType(type, "Object")) return untyped(context, site, "is `Object`");
  for (const source of sourcesOf(type)) {
    const missing =
      context.unresolved.inDeclarations(source.getSymbol()) ?? context.unresolved.inDeclarations(source.aliasSymbol);
    if (missing) return unresolved(context, site, missing);
    if (source.flags & ts.TypeFlags.Instantiable && !isThisType(source))
      return unsupported(context, site, "depends on a type parameter, which has no one schema", "use a concrete type");
  }
  if (context.side === "output" && isErrorObject(type))
    return {
      type: "object",
      properties: { name: { type: "string" }, message: { type: "string" } },
      required: ["name", "message"],
    };
  const serialised = toJsonSignature(context, type);
  if (serialised && serialised.getReturnType() !== type) {
    const declaration = serialised.declaration?.type ? serialised.declaration : site.declaration;
    return context.read(serialised.getReturnType(), [], { ...childSite(site, site.path), declaration });
  }
  const all = context.order.properties(type, leaf);
  const owners = context.mayExclude ? sourcesOf(type) : undefined;
  const excluded = owners ? all.filter((property) => isLeftOut(context, type, owners, property, leaf)) : [];
  const membersOf = (some: ts.Symbol[]): ObjectMember[] =>
    some.map((property) => memberOf(context, type, property, leaf));
  // The pipes of NestJS run the decorators of what they get.
  const useOf = (some: ObjectMember[]): ClassUse | Obstacle | undefined =>
    context.side === "input" && !site.isPiped ? classUseOf(context, type, some) : undefined;
  const shown = owners ? all.filter((one) => !excluded.includes(one)) : all;
  const properties = dataProperties(
    context,
    type,
    shown,
    site,
    (data) => site.isPiped || isObject(useOf(membersOf(data))),
  );
  if (!properties) {
    const [item] = isPlatformType(type, "Iterable") ? checker.getTypeArguments(type as ts.TypeReference) : [];
    return item ? listShape(context, item, site) : PLACEHOLDER;
  }

  const draft: Draft = { type: "object" };
  checkDuplicateKeys(context, type, site);
  const members = membersOf(properties);
  const use = useOf(members);
  if (isObject(use)) draft["x-toolgen-class"] = use as ClassUse;
  const obstacle = typeof use === "string" ? use : undefined;
  if (obstacle && members.some(({ declaration }) => librariesBehind(context, declaration).length > 0))
    context.report(
      "unapplied-decorator",
      site,
      `the decorators of ${describeSite(site)} cannot be run`,
      obstacle,
      true,
    );
  for (const member of members)
    addProperty(context, draft, withDecorators(context, type, member, site.isPiped, obstacle), site);
  const additions = context.inferred?.additionsTo(type, site.within);
  if (additions) addInferred(context, draft, type, additions, site);
  const isListed = owners?.some((owner) => excludesByDefault(context, owner));
  const signatures = (isListed ? [] : checker.getIndexInfosOfType(type)).map(({ keyType, type: value }) => ({
    key: keyType,
    value,
    writtenKey: leaf ? written.members.indexKeysOf(leaf) : [],
    writtenValue: leaf ? written.member(leaf, INDEX_KEY) : [],
  }));
  if (signatures.length > 0) addIndexSignatures(context, draft, signatures, site);
  if (draft.additionalProperties || (draft.patternProperties && excluded.length > 0)) {
    const absent = [...properties, ...excluded]
      .filter(({ name }) => !Object.hasOwn(draft.properties ?? {}, name))
      .map(({ name }) => name);
    // An open object would otherwise let in what is typed `never`, marked @ignore or excluded.
    if (absent.length > 0 && context.side === "output") draft["x-toolgen-omit"] = absent;
    else if (absent.length > 0)
      draft.propertyNames = { type: "string", pattern: `^(?!(?:${absent.map(escapePattern).join("|")})$)` };
    if (draft.additionalProperties) return draft;
  }
  // A result inferred as `{}` is usually filled in later. An empty `properties` would strip all its keys.
  const isFilledLater =
    context.side === "output" && !leaf && all.length === 0 && !isMappedType(type) && !additions?.holdsDeclared;
  if (!draft.patternProperties && !isFilledLater) draft.properties ??= {};
  if (context.side === "input") draft.additionalProperties = false;
  return draft;
}
