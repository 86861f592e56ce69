import type { Services } from "../types/context.js";
import { keyName, symbolAt, valueParameters } from "../types/symbols.js";
import { type Bindings, NO_BINDINGS, type WrittenType } from "../types/trace/leaf.js";
import { arrayOf, isErrorType, ts } from "../typescript.js";
import { exportedBy, exportPathOf, unwrapExpression } from "./export-path.js";
import { type MarkError, misplaced } from "./handler.js";
import { typeArgumentsFor } from "./type-parameters.js";

export interface SignatureParameter {
  /** Undefined where it is destructured. */
  name: string | undefined;
  type: ts.Type;
  optional: boolean;
  rest: boolean;
  /** Where its name, comment and initializer are. */
  declaration: ts.ParameterDeclaration | undefined;
  /** Where its type is written, which for `const f: Handler = (a) => ...` is elsewhere. */
  typed: ts.Node | undefined;
  written: WrittenType;
  /** Its type as written depends on a type parameter. */
  isGeneric: boolean;
}

type BareParameter = Omit<SignatureParameter, "written" | "isGeneric">;

export interface Signature {
  parameters: SignatureParameter[];
  returns: ts.Type;
  /** Where the return type is written or inferred. */
  declaration: ts.Node;
  bindings: Bindings;
}

function unsupportedSignature(message: string, hint: string): MarkError {
  return { rule: "unsupported-signature", message, hint };
}

function callSignatureOf({ checker, unresolved, requestWiderLoad }: Services, node: ts.Node): ts.Signature | MarkError {
  const overloaded = unsupportedSignature(
    "the function has overloads, and a tool has one list of arguments",
    "write `/** @tool */` on the one overload to publish, or take a union in a single signature",
  );
  if (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node)) {
    const isOverload = (other: ts.Node): boolean => other.kind === node.kind && !(other as ts.FunctionDeclaration).body;
    const hasOverloads = node.name && checker.getSymbolAtLocation(node.name)?.declarations?.some(isOverload);
    return (node.body && hasOverloads ? undefined : checker.getSignatureFromDeclaration(node)) ?? overloaded;
  }
  const type = checker.getTypeAtLocation(exportedBy(node)?.value ?? (node as ts.NamedDeclaration).name ?? node);
  const [signature, ...others] = type.getCallSignatures();
  if (signature) return others.length === 0 ? signature : overloaded;
  const missing = type.flags & ts.TypeFlags.Any ? unresolved.inDependencies(node) : undefined;
  if (missing || isErrorType(type)) requestWiderLoad();
  if (!missing)
    return misplaced(
      "the marked value is not a function",
      "move the mark to a function, or give the value a function type",
    );
  const { cause, hint } = unresolved.explain(missing);
  return { rule: "unresolved-type", message: `the type of the function is not known: ${cause}`, hint };
}

/** A wrapper's `...args: Parameters<F>` stands for the parameters of the function that it wraps. */
function expandRest(checker: ts.TypeChecker, parameter: BareParameter): BareParameter[] {
  if (!parameter.rest || !checker.isTupleType(parameter.type)) return [parameter];
  const tuple = parameter.type as ts.TupleTypeReference;
  const { elementFlags, labeledElementDeclarations: labels } = tuple.target;
  const restAt = elementFlags.findIndex((flags) => flags & ts.ElementFlags.Variable);
  if ((restAt >= 0 && restAt < elementFlags.length - 1) || elementFlags.some((_, index) => !labels?.[index]))
    return [parameter];
  const types = checker.getTypeArguments(tuple);
  return (labels ?? []).flatMap((label, index) => {
    const element = types[index];
    if (!label || !element) return [];
    const rest = index === restAt;
    const optional = ((elementFlags[index] ?? 0) & ts.ElementFlags.Optional) !== 0;
    const name = keyName(label);
    const declaration = ts.isParameter(label) ? label : undefined;
    return [{ name, type: rest ? arrayOf(checker, element) : element, optional, rest, declaration, typed: label }];
  });
}

function classParameterIn(checker: ts.TypeChecker, node: ts.Node): ts.Symbol | undefined {
  const symbol = ts.isTypeReferenceNode(node) ? symbolAt(checker, node.typeName) : undefined;
  const isOfClass = symbol?.declarations?.some(
    (found) => ts.isTypeParameterDeclaration(found) && ts.isClassLike(found.parent),
  );
  return isOfClass ? symbol : node.forEachChild((child) => classParameterIn(checker, child));
}

export function signatureOf(services: Services, node: ts.Node): Signature | MarkError {
  const { checker } = services;
  const signature = callSignatureOf(services, node);
  if ("rule" in signature) return signature;
  const isInherited = ts.isMethodDeclaration(node) && ts.isClassLike(node.parent) && !exportPathOf(node.parent);
  const generic = isInherited && node.parameters.map((one) => classParameterIn(checker, one)).find(Boolean);
  if (generic) {
    const hint = "override the method in the exported subclass with concrete types, and mark it there";
    return unsupportedSignature(
      `the signature depends on the type parameter \`${generic.name}\` of a class that is not exported`,
      hint,
    );
  }
  return readSignature(services, node, signature);
}

/** The parameters of any function that a tool stands for. Empty if it has no single signature. */
export function declaredParametersOf(services: Services, node: ts.Node): SignatureParameter[] {
  const { checker } = services;
  const signature = ts.isFunctionLike(node)
    ? checker.getSignatureFromDeclaration(node)
    : checker.getTypeAtLocation((node as ts.NamedDeclaration).name ?? node).getCallSignatures()[0];
  return signature ? readSignature(services, node, signature).parameters : [];
}

function readSignature(services: Services, node: ts.Node, signature: ts.Signature): Signature {
  const { checker, written } = services;
  const { initializer } = node as ts.VariableDeclaration;
  const value = initializer && !ts.isBindingElement(node) && unwrapExpression(initializer);
  const own = value && ts.isFunctionLike(value) ? valueParameters(value) : [];
  const parameters = signature.parameters.flatMap((symbol): BareParameter[] => {
    const typed = symbol.valueDeclaration;
    const declaration = typed && ts.isParameter(typed) ? typed : undefined;
    const name = declaration ? keyName(declaration) : symbol.name;
    const optional = declaration !== undefined && checker.isOptionalParameter(declaration);
    const rest = declaration?.dotDotDotToken !== undefined;
    return expandRest(checker, { name, type: checker.getTypeOfSymbol(symbol), optional, rest, declaration, typed });
  });
  // What the type parameters of a function type, a generic wrapper or a method's class stand for here.
  const exported = exportedBy(node)?.value;
  const origin = ts.isExportSpecifier(node) ? symbolAt(checker, node.name)?.valueDeclaration : node;
  const [leaf] = exported ? written.values.of(exported) : written.values.declared(origin);
  const { apply, bindings } = typeArgumentsFor(services, node, signature, leaf?.bindings ?? NO_BINDINGS);
  return {
    parameters: parameters.map((bare, index) => {
      const type = apply(bare.type);
      const parameter = {
        ...bare,
        type,
        isGeneric: type !== bare.type,
        written: written.values.declared(bare.typed, bindings),
      };
      const declaration = own[index];
      if (!declaration || (declaration.dotDotDotToken !== undefined) !== parameter.rest) return parameter;
      return { ...parameter, declaration, name: keyName(declaration) ?? parameter.name };
    }),
    returns: apply(signature.getReturnType()),
    declaration: signature.declaration ?? node,
    bindings,
  };
}
