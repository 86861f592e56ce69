// A tool has one schema, so each type parameter takes its default, else its constraint, else `unknown`.
import type { Services } from "../types/context.js";
import { type Bindings, lazy } from "../types/trace/leaf.js";
import { instantiate, ts } from "../typescript.js";
import { exportPathOf } from "./export-path.js";

export interface TypeArguments {
  /** The type with every type parameter replaced. */
  apply(type: ts.Type): ts.Type;
  bindings: Bindings;
}

/** The type parameters of the class or factory around a function. A hidden base class gets its own from a subclass. */
function outerParameters(checker: ts.TypeChecker, node: ts.Node): ts.Type[] {
  const { parent } = node;
  if (ts.isSourceFile(parent)) return [];
  const isGeneric = ts.isFunctionLike(parent) || (ts.isClassLike(parent) && exportPathOf(parent) !== undefined);
  const own = isGeneric ? ts.getEffectiveTypeParameterDeclarations(parent as ts.DeclarationWithTypeParameters) : [];
  return [...outerParameters(checker, parent), ...own.map((parameter) => checker.getTypeAtLocation(parameter))];
}

export function typeArgumentsFor(
  { checker, written }: Services,
  node: ts.Node,
  signature: ts.Signature,
  known: Bindings,
): TypeArguments {
  const parameters = [...outerParameters(checker, node), ...(signature.typeParameters ?? [])];
  if (parameters.length === 0) return { apply: (type) => type, bindings: known };
  // A parameter that is not settled yet, as in `T extends Node<T>`, counts as unknown.
  const settled = parameters.map(() => checker.getUnknownType());
  const apply = (type: ts.Type): ts.Type => instantiate(checker, type, parameters, [...settled]);
  const bindings = new Map(known);
  for (const [index, parameter] of parameters.entries()) {
    const declaration = parameter.symbol.declarations?.find(ts.isTypeParameterDeclaration);
    const limit = declaration && ts.getEffectiveConstraintOfTypeParameter(declaration);
    // `getConstraint` widens `keyof T` to any key, so it serves only for the checker's own copy of a parameter.
    const isAsWritten = limit && checker.getDeclaredTypeOfSymbol(parameter.symbol) === parameter;
    const type =
      parameter.getDefault() ?? (isAsWritten ? checker.getTypeFromTypeNode(limit) : parameter.getConstraint());
    if (type) settled[index] = apply(type);
    const source = declaration?.default ?? limit;
    if (source)
      bindings.set(
        parameter.symbol,
        lazy(() => written.of(source, bindings)),
      );
  }
  return { apply, bindings };
}
