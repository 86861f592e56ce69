import { editableLocationOf } from "../location.js";
import { isInstalled, isLibFile, isMappedType, mappedKey, mappedSource, ts } from "../typescript.js";
import { initialOf } from "./constant.js";
import { type Draft, PLACEHOLDER, type Site, subjectOf } from "./draft.js";
import { isCallable, isPlatformSymbol, isSymbolKeyed, literalValue, partsOf, typeName } from "./kinds.js";
import { ANY_KEY, type Leaf } from "./leaf.js";
import { addMember, type Member } from "./member.js";
import { escapePattern } from "./pattern.js";
import { below, type Reading, unresolved, unsupported, untyped } from "./reading.js";
import { addIndexSignatures } from "./record.js";
import { declarationsOf, keyName } from "./symbols.js";

const INSTEAD: Readonly<Record<string, string>> = {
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

/** The type and those that its properties come from. */
function sourcesOf(type: ts.Type): ts.Type[] {
  if (!type.isIntersection() && !isMappedType(type)) return [type];
  const sources = new Set(partsOf(type));
  for (const source of sources) for (const part of partsOf(mappedSource(source) ?? source)) sources.add(part);
  return [...sources];
}

function isMethod(reading: Reading, property: ts.Symbol): boolean {
  return (property.declarations ?? []).some((node) => {
    if (ts.isMethodDeclaration(node) || ts.isMethodSignature(node)) return true;
    return (
      ts.isPropertyDeclaration(node) &&
      isCallable(reading.checker.getNonNullableType(reading.checker.getTypeOfSymbol(property)))
    );
  });
}

function isHidden(property: ts.Symbol): boolean {
  return (property.declarations ?? []).some((node) => {
    const { name } = node as ts.NamedDeclaration;
    return (
      (name && ts.isPrivateIdentifier(name)) ||
      ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier
    );
  });
}

function isReadonly({ kind }: ts.Node): boolean {
  return kind === ts.SyntaxKind.ReadonlyKeyword;
}

function declaredWhere(property: ts.Symbol, test: (file: string) => boolean): boolean {
  return (property.declarations ?? []).some((node) => test(node.getSourceFile().fileName));
}

/** Written as `key: Type` in an interface or a type literal, and so none of the cases below. */
function isPlainProperty(property: ts.Symbol): boolean {
  const { declarations, name } = property;
  const isPublicSignature = (node: ts.Node): boolean =>
    ts.isPropertySignature(node) && !ts.isPrivateIdentifier(node.name) && (node.modifiers ?? []).every(isReadonly);
  return name !== "stack" && !isSymbolKeyed(property) && declarations?.every(isPublicSignature) === true;
}

/** The properties that travel as JSON. Undefined, after a complaint, if the type is more than data. */
function dataProperties(reading: Reading, type: ts.Type, properties: ts.Symbol[], site: Site): ts.Symbol[] | undefined {
  if (properties.every(isPlainProperty)) return properties;
  const isOwnClass = sourcesOf(type).some((source) =>
    source
      .getSymbol()
      ?.declarations?.some((node) => ts.isClassLike(node) && !isInstalled(node.getSourceFile().fileName)),
  );
  const methods = properties.filter((property) => isMethod(reading, property));
  const isGetter = ({ declarations = [] }: ts.Symbol): boolean =>
    reading.side === "input" &&
    declarations.length > 0 &&
    declarations.every((node) => ts.isGetAccessor(node) && ts.isClassLike(node.parent));
  const isBehaviour = (property: ts.Symbol): boolean =>
    isHidden(property) || isGetter(property) || (isOwnClass && methods.includes(property));
  // A returned Error's stack is for logs, not for the model.
  const isStack = (property: ts.Symbol): boolean => property.name === "stack" && declaredWhere(property, isLibFile);
  const data = properties.filter(
    (property) => !isSymbolKeyed(property) && !isBehaviour(property) && !isStack(property),
  );
  const name = typeName(reading.checker, type);

  const isOpaque = isOwnClass
    ? methods.some((method) => declaredWhere(method, isLibFile)) || (methods.length > 0 && data.length === 0)
    : methods.some((method) => declaredWhere(method, isInstalled) || isSymbolKeyed(method));
  if (isOpaque) {
    const what = name === "the type" ? "has methods" : `has the type \`${name}\`, which has methods`;
    unsupported(
      reading,
      site,
      `${what} that JSON cannot carry`,
      isPlatformSymbol(type.getSymbol()) ? INSTEAD[name] : undefined,
    );
    return undefined;
  }
  const lost = properties.filter(isBehaviour).map((property) => `\`${property.name}\``);
  if (reading.side === "input" && lost.length > 0) {
    const message = `${site.path === "" ? "the argument" : subjectOf(site)} reaches the handler as a plain object, without ${lost.slice(0, 5).join(", ")}`;
    reading.complain(
      "class-as-data",
      site,
      message,
      "take an interface with the data alone, and make the instance in the handler",
    );
  }
  return data;
}

/** The declarations of the property that this one overrides or implements. */
function baseDeclarations(checker: ts.TypeChecker, declaration: ts.Node, name: string): ts.Declaration[] {
  const clauses = (declaration.parent as ts.InterfaceDeclaration).heritageClauses ?? [];
  return clauses.flatMap(({ types }) =>
    types.flatMap((base) => declarationsOf(checker.getTypeAtLocation(base).getProperty(name))),
  );
}

function memberOf(reading: Reading, owner: ts.Type, property: ts.Symbol, leaf: Leaf | undefined): Member {
  const { checker, written } = reading;
  const type = checker.getTypeOfSymbol(property);
  const keyType = mappedKey(property);
  const sourceKey = String((keyType && literalValue(keyType)) ?? property.name);
  const source = isMappedType(owner) ? mappedSource(owner)?.getProperty(sourceKey) : undefined;
  const declarations = declarationsOf(property.declarations?.length ? property : source);
  const declaration = declarations[0];
  const declared = keyType && declaration && checker.getNonNullableType(checker.getTypeAtLocation(declaration));
  const retyped = declared !== undefined && declared !== checker.getNonNullableType(type);

  const docs: Member["docs"] = [];
  const commented = new Set<ts.Node>(declarations);
  for (const node of commented) {
    const doc = reading.docs.of(node);
    if (doc) docs.push({ doc, borrowed: retyped || !declarations.includes(node as ts.Declaration) });
    if (docs.some(({ doc }) => doc.description !== "")) continue;
    for (const base of baseDeclarations(checker, node, property.name)) commented.add(base);
  }
  const followed = leaf ? written.member(leaf, sourceKey) : [];
  const isField = declaration && (ts.isPropertyDeclaration(declaration) || ts.isParameter(declaration));
  const initializer = isField && reading.side === "input" && !retyped ? declaration.initializer : undefined;
  return {
    key: property.name,
    type,
    written:
      followed.some(({ standIn }) => !standIn) || retyped || !declaration
        ? followed
        : written.annotation(declaration, leaf?.bindings),
    optional: (property.flags & ts.SymbolFlags.Optional) !== 0,
    declaration,
    retyped,
    docs,
    initial: initialOf(checker, initializer),
  };
}

/** The checker keeps the first of two properties with one name, and says nothing. */
function checkRepeats(reading: Reading, type: ts.Type, site: Site): void {
  for (const { members = [] } of (type.getSymbol()?.declarations ?? []) as ts.InterfaceDeclaration[]) {
    const seen = new Map<string, ts.Node>();
    for (const member of members.filter(ts.isPropertySignature)) {
      const key = keyName(member);
      if (key === undefined) continue;
      const earlier = seen.get(key);
      const at = earlier && editableLocationOf(member);
      seen.set(key, member);
      if (at)
        reading.complain(
          "duplicate-parameter",
          { ...site, at, other: editableLocationOf(earlier) },
          `two properties are named \`${key}\``,
          "rename or remove one",
        );
    }
  }
}

/** What JSON.stringify would make of a result that has `toJSON`. */
function serialisedType({ checker, side }: Reading, type: ts.Type): ts.Signature | undefined {
  const method = side === "output" ? type.getProperty("toJSON") : undefined;
  return method && checker.getTypeOfSymbol(method).getCallSignatures()[0];
}

export function readObject(reading: Reading, type: ts.Type, leaf: Leaf | undefined, site: Site): Draft {
  const { checker, written } = reading;
  if (isCallable(type) || (type.getSymbol()?.name === "Function" && isPlatformSymbol(type.getSymbol()))) {
    return unsupported(reading, site, "is a function, which JSON cannot carry");
  }
  if (type.getSymbol()?.name === "Object" && isPlatformSymbol(type.getSymbol()))
    return untyped(reading, site, "is `Object`");
  for (const source of sourcesOf(type)) {
    const missing =
      reading.unresolved.inDeclarations(source.getSymbol()) ?? reading.unresolved.inDeclarations(source.aliasSymbol);
    if (missing) return unresolved(reading, site, missing);
    if (source.flags & ts.TypeFlags.Instantiable)
      return unsupported(reading, site, "depends on a type parameter, which has no one schema", "use a concrete type");
  }
  const serialised = serialisedType(reading, type);
  if (serialised && serialised.getReturnType() !== type)
    return reading.read(serialised.getReturnType(), [], below(site, site.path));
  const properties = dataProperties(reading, type, reading.order.properties(type, leaf), site);
  if (!properties) return PLACEHOLDER;

  const draft: Draft = { type: "object" };
  checkRepeats(reading, type, site);
  for (const property of properties) addMember(reading, draft, memberOf(reading, type, property, leaf), site);
  const signatures = checker.getIndexInfosOfType(type).map(({ keyType, type: value }) => ({
    key: keyType,
    value,
    writtenKey: leaf ? written.keysOf(leaf) : [],
    writtenValue: leaf ? written.member(leaf, ANY_KEY) : [],
  }));
  if (signatures.length > 0) addIndexSignatures(reading, draft, signatures, site);
  if (draft.additionalProperties) {
    const absent = properties
      .filter(({ name }) => !Object.hasOwn(draft.properties ?? {}, name))
      .map(({ name }) => name);
    // An open object would otherwise let in what is typed `never` or marked @ignore.
    if (absent.length > 0 && reading.side === "output") draft["x-toolgen-omit"] = absent;
    else if (absent.length > 0)
      draft.propertyNames = { type: "string", pattern: `^(?!(?:${absent.map(escapePattern).join("|")})$)` };
    return draft;
  }
  // A result that starts as `{}` is filled in later, and with `properties` it would be cut down to nothing.
  const isFilledLater = reading.side === "output" && !leaf && properties.length === 0;
  if (!draft.patternProperties && !isFilledLater) draft.properties ??= {};
  if (reading.side === "input") draft.additionalProperties = false;
  return draft;
}
