import { getOrInsert } from "../../support/groups.js";
import { ignoredBy } from "../doc/value-doc.js";
import { editableLocationOf } from "../location.js";
import type { ReadContext } from "../types/context.js";
import type { Site } from "../types/draft.js";
import { aliasBody, declarationsOf, heritageOf, referencedName, symbolAt } from "../types/symbols.js";
import { internals, isLibFile, ts } from "../typescript.js";
import { reportMisplacedSchema, schemaTagsIn } from "./parameter.js";

/** The members through which a library gives a schema's type, as in `typeof User.infer`. */
const TYPE_MEMBERS = new Set(["infer", "inferIn", "inferOut", "t", "_input", "_output", "_type"]);

const queriesByChecker = new WeakMap<ts.TypeChecker, Map<ts.Node, ts.EntityName | undefined>>();

function isSchemaValue(checker: ts.TypeChecker, node: ts.Node): boolean {
  const type = checker.getTypeAtLocation(node);
  // zod had no `~standard` before 3.24.
  return Boolean(type.getProperty("~standard") ?? (type.getProperty("_def") && type.getProperty("safeParse")));
}

/** What a type refers to, short of the properties in it, which are looked at when they are read. */
function sourcesOfType(checker: ts.TypeChecker, node: ts.Node): ts.Node[] {
  if (ts.isIndexedAccessTypeNode(node) && ts.isLiteralTypeNode(node.indexType)) {
    const key = (node.indexType.literal as ts.LiteralExpression).text;
    const declarations = declarationsOf(checker.getTypeFromTypeNode(node.objectType).getProperty(key));
    return declarations.flatMap((found) => internals.getEffectiveTypeAnnotationNode(found) ?? []);
  }
  const name = referencedName(node);
  return declarationsOf(name && symbolAt(checker, name))
    .filter((found) => !isLibFile(found.getSourceFile().fileName))
    .flatMap((found): ts.Node[] => [aliasBody(found) ?? heritageOf(found)].flat());
}

/** The `User` of the first `typeof User` behind a type, where that is a schema. */
function schemaBehind(checker: ts.TypeChecker, node: ts.Node): ts.EntityName | undefined {
  if (ts.isToken(node) || ts.isPropertySignature(node) || ts.isFunctionOrConstructorTypeNode(node)) return undefined;
  if (ts.isTypeOperatorNode(node) && node.operator === ts.SyntaxKind.KeyOfKeyword) return undefined;
  if (ts.isTypeQueryNode(node)) {
    const { exprName } = node;
    const name = ts.isQualifiedName(exprName) && TYPE_MEMBERS.has(exprName.right.text) ? exprName.left : exprName;
    return isSchemaValue(checker, name) ? name : undefined;
  }
  const known = getOrInsert(queriesByChecker, checker, () => new Map());
  if (!known.has(node)) {
    known.set(node, undefined);
    const search = (part: ts.Node): ts.EntityName | undefined => schemaBehind(checker, part);
    known.set(node, node.forEachChild(search) ?? sourcesOfType(checker, node).map(search).find(Boolean));
  }
  return known.get(node);
}

function reportUntagged(
  context: ReadContext,
  name: string | undefined,
  typed: ts.Node | undefined,
  properties: (ts.Node | undefined)[],
  site: Site,
): void {
  const { checker } = context;
  const warn = (node: ts.Node | undefined, what: string, schema: string, hint: string): void => {
    const ignored = [...site.ignored, ...ignoredBy((node && context.docs.of(node)?.tags) ?? [])];
    const message = `the type of ${what} is inferred from ${schema}, whose limits, defaults, refinements and transforms are not applied`;
    const place = { ...site, path: name ?? "", at: editableLocationOf(node) ?? site.at, ignored };
    context.report("untagged-schema", place, message, hint);
  };
  const behind = (node: ts.Node | undefined): string | undefined => {
    const annotation = node && internals.getEffectiveTypeAnnotationNode(node);
    return annotation && schemaBehind(checker, annotation)?.getText();
  };
  const parameter = name === undefined ? "the arguments" : `\`${name}\``;
  const tagging = (schema: string): string =>
    name === undefined
      ? `write \`@schema ${schema}\` in the tool's comment`
      : `write \`@param ${name} - @schema ${schema}\``;

  for (const doc of properties.map((node) => node && !ts.isParameter(node) && context.docs.of(node)))
    for (const written of doc ? schemaTagsIn(doc) : []) reportMisplacedSchema(context, written, site);

  const own = behind(typed);
  if (own !== undefined) {
    const hint = `${tagging(own)}, and export or import \`${own}\` in this file; if the type only builds on it, tag a schema of the whole parameter`;
    warn(typed, parameter, `the schema \`${own}\``, hint);
    return;
  }
  const whole = `export a schema of the whole parameter, and ${tagging("NAME")}`;
  const parts = properties.flatMap((node) => {
    const schema = behind(node);
    return schema === undefined ? [] : [{ node: node as ts.NamedDeclaration, schema }];
  });
  for (const { node, schema } of parts) warn(node, `\`${node.name?.getText()}\``, `the schema \`${schema}\``, whole);
  // A wrapper may infer the parameter's type with no `typeof`. Its properties still lead to the keys of a schema.
  const isSchemaKey = (node: ts.Node | undefined): boolean =>
    node !== undefined && ts.isObjectLiteralElement(node) && isSchemaValue(checker, node);
  const key = parts.length === 0 ? properties.find(isSchemaKey) : undefined;
  if (key) warn(key, parameter, "a schema", whole);
}

/**
 * Reads a parameter that has no `@schema`, and warns if its type, or a part of it, is inferred from a schema. `name` is
 * undefined for the lone object whose properties are the arguments.
 */
export function checkUntagged<T>(
  context: ReadContext,
  name: string | undefined,
  typed: ts.Node | undefined,
  site: Site,
  read: () => T,
): T {
  const before = context.met.size;
  const result = read();
  reportUntagged(context, name, typed, [...context.met].slice(before), site);
  return result;
}
