// A wrapper such as `validated(Email, run)` infers a parameter's type from a schema, with no `typeof` to follow.
import { keyName, symbolAt } from "../types/symbols.js";
import { ts } from "../typescript.js";
import { isSchemaValue, typeAt } from "./reference.js";

/** The schemas that a function was made with, as in `validated(Email, run)` or `procedure.input(Email).run(...)`. */
function schemasPassedTo(checker: ts.TypeChecker, made: ts.Node): ts.Node[] {
  const schemas: ts.Node[] = [];
  const pending = new Set([made]);
  for (const node of pending) {
    if (ts.isFunctionLike(node) || ts.isTypeNode(node) || node.getSourceFile().isDeclarationFile) continue;
    const named = ts.isIdentifier(node) ? symbolAt(checker, node)?.valueDeclaration : undefined;
    if (ts.isExpression(node) && isSchemaValue(checker, node)) schemas.push(node);
    else if (named && ts.isVariableDeclaration(named)) pending.add(named);
    else if (ts.isPropertyAssignment(node)) pending.add(node.initializer);
    else if (!ts.isPropertyAccessExpression(node) || ts.isCallExpression(node.parent))
      node.forEachChild((child) => void pending.add(child));
  }
  return schemas;
}

/** The wrapper's parameter or option that a value is given for. */
function receiverOf(checker: ts.TypeChecker, value: ts.Node): ts.Symbol | undefined {
  const { parent } = value;
  if (ts.isCallExpression(parent))
    return checker.getResolvedSignature(parent)?.parameters[parent.arguments.indexOf(value as ts.Expression)];
  if (!ts.isPropertyAssignment(parent) && !ts.isShorthandPropertyAssignment(parent)) return undefined;
  const options = checker.getContextualType(parent.parent);
  return options?.getNonNullableType().getProperty(keyName(parent) ?? "");
}

function typeParametersIn(checker: ts.TypeChecker, start: ts.Node | undefined): ts.Symbol[] {
  const nodes = start ? [start] : [];
  for (const node of nodes) node.forEachChild((child) => void nodes.push(child));
  return nodes
    .filter(ts.isTypeReferenceNode)
    .flatMap(({ typeName }) => symbolAt(checker, typeName) ?? [])
    .filter(({ flags }) => flags & ts.SymbolFlags.TypeParameter);
}

/** True for the schema of `<A, R>(schema: ZodType<R>, ...) => (input: A) => R`, where `parameter` is `input`. */
function isForResult(checker: ts.TypeChecker, schema: ts.Node, parameter: ts.Node): boolean {
  const inferred = typeParametersIn(checker, receiverOf(checker, schema)?.valueDeclaration);
  const shapes = (node: ts.Node | undefined): boolean =>
    typeParametersIn(checker, node).some((symbol) => inferred.includes(symbol));
  return ts.isFunctionLike(parameter.parent) && shapes(parameter.parent.type) && !shapes(parameter);
}

/** The schemas from which the wrapper that made `tool` may have inferred `type`, the type of `parameter`. */
export function schemasOfWrapper(checker: ts.TypeChecker, tool: ts.Node, parameter: ts.Node, type: ts.Type): ts.Node[] {
  const fits = (schema: ts.Node): boolean =>
    ["input", "output"].some((side) => {
      const given = typeAt(checker, checker.getTypeAtLocation(schema), ["~standard", "types", side]);
      return given !== undefined && checker.isTypeAssignableTo(given, type);
    });
  return schemasPassedTo(checker, tool).filter((schema) => fits(schema) && !isForResult(checker, schema, parameter));
}
