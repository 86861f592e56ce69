import { getOrInsert } from "../../support/groups.js";
import { ignoredBy } from "../doc/value-doc.js";
import { editableLocationOf } from "../location.js";
import type { SignatureParameter } from "../tools/signature.js";
import type { ReadContext } from "../types/context.js";
import type { Site } from "../types/draft.js";
import { aliasBody, declarationsOf, heritageOf, referencedName, symbolAt } from "../types/symbols.js";
import { internals, isInstalled, isLibFile, ts } from "../typescript.js";
import { TYPE_MEMBERS } from "./inferred-from.js";
import { reportMisplacedSchema, schemaTagsIn } from "./parameter.js";
import { isSchemaOrShape, isSchemaValue } from "./reference.js";
import { schemasOfWrapper } from "./wrapper.js";

const queriesByChecker = new WeakMap<ts.TypeChecker, Map<ts.Node, ts.Node | undefined>>();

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

/** The type of a schema that another is taken from, as in `z.infer<Schemas["email"]>`. */
function schemaTypeIn(checker: ts.TypeChecker, node: ts.Node): ts.Node | undefined {
  if (isInstalled(node.getSourceFile().fileName)) return undefined;
  const operands = ts.isIndexedAccessTypeNode(node) ? [node.objectType] : (node as ts.TypeReferenceNode).typeArguments;
  return operands?.find((operand) => !ts.isToken(operand) && isSchemaValue(checker, operand));
}

/** The `User` of the first `typeof User` behind a type, where that is a schema, or else the type of a schema. */
function schemaBehind(checker: ts.TypeChecker, node: ts.Node): ts.Node | undefined {
  if (ts.isToken(node) || ts.isPropertySignature(node) || ts.isFunctionOrConstructorTypeNode(node)) return undefined;
  if (ts.isTypeOperatorNode(node) && node.operator === ts.SyntaxKind.KeyOfKeyword) return undefined;
  if (ts.isTypeQueryNode(node)) {
    const { exprName } = node;
    const name = ts.isQualifiedName(exprName) && TYPE_MEMBERS.has(exprName.right.text) ? exprName.left : exprName;
    const isShape = ts.isTypeReferenceNode(node.parent) && isSchemaOrShape(checker, checker.getTypeAtLocation(name));
    return isShape || isSchemaValue(checker, name) ? name : undefined;
  }
  const known = getOrInsert(queriesByChecker, checker, () => new Map());
  if (!known.has(node)) {
    known.set(node, undefined);
    const search = (part: ts.Node): ts.Node | undefined => schemaBehind(checker, part);
    const inside = node.forEachChild(search) ?? sourcesOfType(checker, node).map(search).find(Boolean);
    known.set(node, inside ?? schemaTypeIn(checker, node));
  }
  return known.get(node);
}

/** Such a schema says no more than its type does. */
function isPlainEnum(checker: ts.TypeChecker, schema: ts.Node): boolean {
  const { initializer } = ((ts.isEntityName(schema) && symbolAt(checker, schema)?.valueDeclaration) ||
    {}) as Partial<ts.VariableDeclaration>;
  const steps: string[] = [];
  for (
    let call = initializer;
    call && ts.isCallExpression(call) && ts.isPropertyAccessExpression(call.expression);
    call = call.expression.expression
  )
    steps.push(call.expression.name.text);
  return /^(?:(?:describe|meta|optional|nullable|nullish),)*(?:enum|nativeEnum|literal|picklist)$/.test(steps.join());
}

function reportUntagged(
  context: ReadContext,
  name: string | undefined,
  { typed, type }: SignatureParameter,
  properties: (ts.Node | undefined)[],
  site: Site,
): void {
  const { checker } = context;
  const warn = (node: ts.Node | undefined, what: string, schema: ts.Node | undefined, hint: string): void => {
    const ignored = [...site.ignored, ...ignoredBy((node && context.docs.of(node)?.tags) ?? [])];
    const source = schema && ts.isEntityName(schema) ? `the schema \`${schema.getText()}\`` : "a schema";
    const message = `the type of ${what} is inferred from ${source}, whose limits, defaults, refinements and transforms would not be applied`;
    const place = { ...site, path: name ?? "", at: editableLocationOf(node) ?? site.at, ignored };
    context.report("untagged-schema", place, message, hint);
  };
  const behind = (node: ts.Node | undefined): ts.Node | undefined => {
    const annotation = node && internals.getEffectiveTypeAnnotationNode(node);
    const schema = annotation && schemaBehind(checker, annotation);
    return schema && !isPlainEnum(checker, schema) ? schema : undefined;
  };
  const parameter = name === undefined ? "the arguments" : `\`${name}\``;
  const tagging = (schema: string): string =>
    name === undefined
      ? `write \`@schema ${schema}\` in the tool's comment`
      : `write \`@param ${name} - @schema ${schema}\``;

  for (const doc of properties.map((node) => node && !ts.isParameter(node) && context.docs.of(node)))
    for (const written of doc ? schemaTagsIn(doc) : []) reportMisplacedSchema(context, written, site);

  const whole = `export a schema of the whole parameter, and ${tagging("NAME")}`;
  const hintFor = (schema: ts.Node): string =>
    ts.isEntityName(schema)
      ? `${tagging(schema.getText())}, and export or import \`${schema.getText()}\` in this file; if the type only builds on it, tag a schema of the whole parameter`
      : whole;
  // In a wrapper's own signature, the schema is only a type parameter.
  const isWrapped = typed !== undefined && context.written.isGeneric(typed);
  const own = behind(typed);
  if (own && (!isWrapped || ts.isEntityName(own))) {
    warn(typed, parameter, own, hintFor(own));
    return;
  }
  const parts = properties.flatMap((node) => {
    const schema = node === typed ? undefined : behind(node);
    return schema === undefined ? [] : [{ node: node as ts.NamedDeclaration, schema }];
  });
  for (const { node, schema } of parts) warn(node, `\`${node.name?.getText()}\``, schema, whole);
  if (parts.length > 0) return;
  // A wrapper may infer the parameter's type with no `typeof`. Its properties still lead to the keys of a schema.
  const key = properties.find((node) => node && ts.isObjectLiteralElement(node) && isSchemaValue(checker, node));
  if (key) warn(key, parameter, undefined, whole);
  if (key || !isWrapped) return;
  const [passed, ...others] = site.declaration ? schemasOfWrapper(checker, site.declaration, typed, type) : [];
  const schema = passed ?? own;
  // Of several that fit, naming the wrong one would have the user check calls against it.
  if (others.length > 0) warn(site.declaration, parameter, undefined, whole);
  else if (schema) warn(passed ?? typed, parameter, schema, hintFor(schema));
}

/**
 * Reads a parameter that has no `@schema`, and reports it if its type, or a part of it, is built on a schema. `name` is
 * undefined for the lone object whose properties are the arguments.
 */
export function checkUntagged<T>(
  context: ReadContext,
  name: string | undefined,
  parameter: SignatureParameter,
  site: Site,
  read: () => T,
): T {
  const before = context.met.size;
  const result = read();
  reportUntagged(context, name, parameter, [...context.met].slice(before), site);
  return result;
}
