// Finds the schema that a parameter's type is inferred from, where the type is all of that schema's and nothing else.
import { isAbsent } from "../types/kinds.js";
import { aliasBody, declarationsOf, heritageOf, referencedName, symbolAt } from "../types/symbols.js";
import { isInstalled, ts } from "../typescript.js";
import { isSchemaOrShape } from "./reference.js";

/** The libraries' names for the type of a schema, and for an object schema made of a shape. */
const INFERRING =
  /^(?:infer(?:Out)?|output|input|TypeOf|Infer(?:Output|Input)?|Static|Type|FromSchema|ShapeOutput|objectOutputType|ZodObject)$/;

/** The members through which a library gives a schema's type, as in `typeof User.infer`. */
export const TYPE_MEMBERS: ReadonlySet<string> = new Set([
  "infer",
  "inferIn",
  "inferOut",
  "t",
  "_input",
  "_output",
  "_type",
  "Type",
  "static",
]);

const INPUTS = /^(?:_?input|InferInput|inferIn)$/;

/** A schema's name, as the file has it. */
export interface SchemaName {
  name: string;
  file: ts.SourceFile;
  /** The type is that of what the schema takes, so the handler is to parse it. */
  isInput?: boolean;
}

const asSide = (found: SchemaName | undefined, side = ""): SchemaName | undefined =>
  found && INPUTS.test(side) ? { ...found, isInput: true } : found;

function nameOf(checker: ts.TypeChecker, node: ts.EntityName): SchemaName | undefined {
  return isSchemaOrShape(checker, checker.getTypeAtLocation(node))
    ? { name: node.getText(), file: node.getSourceFile() }
    : undefined;
}

/** nestjs-zod's class holds its schema, and Effect's is one. */
function schemaOfClass(
  checker: ts.TypeChecker,
  { name, heritageClauses }: ts.ClassDeclaration,
): SchemaName | undefined {
  const symbol = name && heritageClauses && symbolAt(checker, name);
  const type = symbol && checker.getTypeOfSymbol(symbol);
  if (!name || !type) return undefined;
  if (type.getProperty("isZodDto")) return { name: `${name.text}.schema`, file: name.getSourceFile() };
  return isSchemaOrShape(checker, type) ? { name: name.text, file: name.getSourceFile() } : undefined;
}

export function schemaInferredBy(
  checker: ts.TypeChecker,
  node: ts.Node | undefined,
  around: ts.Node[] = [],
  isOperand = false,
): SchemaName | undefined {
  if (!node || around.includes(node) || isInstalled(node.getSourceFile().fileName)) return undefined;
  const follow = (next: ts.Node | undefined, operand = isOperand): SchemaName | undefined =>
    schemaInferredBy(checker, next, [...around, node], operand);
  if (ts.isParenthesizedTypeNode(node) || ts.isJSDocTypeExpression(node)) return follow(node.type);
  if (ts.isUnionTypeNode(node)) {
    const present = node.types.filter((member) => !isAbsent(checker.getTypeFromTypeNode(member)));
    return present.length === 1 ? follow(present[0]) : undefined;
  }
  if (ts.isTypeQueryNode(node)) {
    const { exprName } = node;
    if (isOperand) return nameOf(checker, exprName);
    return ts.isQualifiedName(exprName) && TYPE_MEMBERS.has(exprName.right.text)
      ? asSide(nameOf(checker, exprName.left), exprName.right.text)
      : undefined;
  }
  const name = referencedName(node);
  const symbol = name && symbolAt(checker, name);
  const declarations = declarationsOf(symbol).filter((one) => !ts.isVariableDeclaration(one));
  const [declaration] = declarations;
  const [operand] = (node as ts.TypeReferenceNode).typeArguments ?? [];
  if (!declaration) return undefined;
  if (symbol?.name === "Readonly") return follow(operand);
  if (isInstalled(declaration.getSourceFile().fileName))
    return INFERRING.test(symbol?.name ?? "") ? asSide(follow(operand, true), symbol?.name) : undefined;
  if (operand || declarations.length > 1) return undefined;
  if (ts.isClassDeclaration(declaration)) return schemaOfClass(checker, declaration);
  const [base, ...others] =
    ts.isInterfaceDeclaration(declaration) && declaration.members.length === 0 ? heritageOf(declaration) : [];
  return follow(others.length === 0 && base ? base : aliasBody(declaration));
}
