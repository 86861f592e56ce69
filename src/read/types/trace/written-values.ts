import { addTo } from "../../../support/groups.js";
import { internals, ts } from "../../typescript.js";
import { keyName, symbolAt, valueParameters } from "../symbols.js";
import type { Inference } from "./infer.js";
import {
  type Bindings,
  type Leaf,
  type LeafSource,
  lazy,
  leafAt,
  NO_BINDINGS,
  through,
  unfollowedAt,
  type ValueSource,
  type WrittenType,
} from "./leaf.js";

/** What a function's body returns, without what the functions inside it return. */
function returnedBy(body: ts.Node): ts.Expression[] {
  if (!ts.isBlock(body)) return [body as ts.Expression];
  const returned: ts.Expression[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isReturnStatement(node) && node.expression) returned.push(node.expression);
    else if (!ts.isExpression(node) && !ts.isFunctionLike(node)) node.forEachChild(visit);
  };
  visit(body);
  return returned;
}

/** The expressions that a choice or a collection is made of. Arithmetic makes a new value, and so has none. */
function operandsOf(node: ts.Node): readonly ts.Node[] {
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
  if (ts.isArrayLiteralExpression(node)) return node.elements;
  if (ts.isSpreadElement(node) || ts.isElementAccessExpression(node)) return [node.expression];
  const operator = ts.isBinaryExpression(node) ? node.operatorToken.kind : undefined;
  const isChoice = operator === ts.SyntaxKind.QuestionQuestionToken || operator === ts.SyntaxKind.BarBarToken;
  return isChoice ? [(node as ts.BinaryExpression).left, (node as ts.BinaryExpression).right] : [];
}

/** Follows a value back to where its type is written: for `typeof`, and for a declaration whose type is inferred. */
export class WrittenValues implements ValueSource {
  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly written: LeafSource,
    private readonly inference: Inference,
  ) {}

  declared(declaration: ts.Node | undefined, bindings: Bindings = NO_BINDINGS): WrittenType {
    const annotation = this.written.annotation(declaration, bindings);
    if (annotation.length > 0 || !declaration) return annotation;
    if (ts.isFunctionLike(declaration) && !ts.isAccessor(declaration)) return [leafAt(declaration, bindings)];
    if (ts.isBindingElement(declaration)) {
      const key = keyName({ name: declaration.propertyName ?? declaration.name } as ts.NamedDeclaration);
      const isProperty = ts.isObjectBindingPattern(declaration.parent) && !declaration.dotDotDotToken;
      const owners = isProperty ? this.declared(declaration.parent.parent, bindings) : [];
      return owners.flatMap((owner) => this.written.member(owner, key ?? ""));
    }
    const value = ts.isShorthandPropertyAssignment(declaration)
      ? declaration.name
      : (declaration as ts.VariableDeclaration).initializer;
    return value ? this.of(value, bindings) : [];
  }

  of(value: ts.Node, bindings: Bindings = NO_BINDINGS): WrittenType {
    return this.written.withinLimits(() => this.unfold(value, bindings).map((leaf) => ({ ...leaf, isOfValue: true })));
  }

  resultOf({ node, bindings }: Leaf): WrittenType {
    if (!ts.isFunctionLike(node)) return [];
    const annotation = internals.getEffectiveReturnTypeNode(node);
    if (annotation) return this.written.of(annotation, bindings);
    const { body } = node as ts.FunctionLikeDeclaration;
    const returned = body ? returnedBy(body) : [];
    return returned[0] && returned.length === 1 ? this.of(returned[0], bindings) : this.oneOf(node, returned, bindings);
  }

  /** Which operand gives the value is only known when the program runs, so the tags of none are sure to hold. */
  private oneOf(node: ts.Node, operands: readonly ts.Node[], bindings: Bindings): WrittenType {
    if (operands.length === 0) return [];
    return [unfollowedAt(node, () => operands.flatMap((operand) => this.of(operand, bindings)))];
  }

  private unfold(node: ts.Node, bindings: Bindings): WrittenType {
    if (ts.isAssertionExpression(node) && !ts.isConstTypeReference(node.type))
      return this.written.of(node.type, bindings);
    if (
      ts.isAssertionExpression(node) ||
      ts.isParenthesizedExpression(node) ||
      ts.isSatisfiesExpression(node) ||
      ts.isNonNullExpression(node)
    )
      return this.of(node.expression, bindings);
    if (ts.isAwaitExpression(node)) return this.written.awaited(this.of(node.expression, bindings));
    if (ts.isObjectLiteralExpression(node) || ts.isFunctionLike(node)) return [leafAt(node, bindings)];
    if (ts.isCallExpression(node) || ts.isNewExpression(node)) return this.call(node, bindings);
    if (ts.isIdentifier(node) || ts.isQualifiedName(node) || ts.isPropertyAccessExpression(node))
      return this.named(node, bindings);
    return this.oneOf(node, operandsOf(node), bindings);
  }

  private named(node: ts.EntityName | ts.PropertyAccessExpression, bindings: Bindings): WrittenType {
    const symbol = symbolAt(this.checker, node);
    const declaration = symbol?.valueDeclaration;
    if (ts.isIdentifier(node) || (symbol && !(symbol.flags & ts.SymbolFlags.ClassMember)))
      return declaration && !ts.isEnumMember(declaration) ? this.declared(declaration, bindings) : [];
    const [owner, name] = ts.isQualifiedName(node) ? [node.left, node.right] : [node.expression, node.name];
    const type = this.checker.getTypeAtLocation(owner);
    return this.written.property(node, this.of(owner, bindings), name.text, this.checker.getNonNullableType(type));
  }

  private call(node: ts.CallExpression | ts.NewExpression, bindings: Bindings): WrittenType {
    const { expression, arguments: given = [] } = node;
    if (ts.isPropertyAccessExpression(expression) && expression.name.text === "bind" && given.length === 1)
      return this.of(expression.expression, bindings);
    const declaration = this.checker.getResolvedSignature(node)?.declaration;
    const callee = declaration && !ts.isJSDocSignature(declaration) ? declaration : undefined;
    const created = ts.isNewExpression(node) ? symbolAt(this.checker, expression)?.valueDeclaration : undefined;
    const generic = created && ts.isClassLike(created) ? created : callee;
    if (!generic) return [];
    const inside = new Map(this.bindingsOfCallee(node, generic, bindings));

    const candidates = new Map<ts.Symbol, (() => WrittenType)[]>();
    for (const [index, { type, dotDotDotToken }] of callee && generic.typeParameters
      ? valueParameters(callee).entries()
      : []) {
      const first = given[index];
      if (!type || !first) continue;
      const subject = lazy(() =>
        dotDotDotToken ? this.oneOf(node, given.slice(index), bindings) : this.of(first, bindings),
      );
      this.inference.match(type, subject, (slot, part) => addTo(candidates, slot, part));
    }
    for (const [index, parameter] of (generic.typeParameters ?? []).entries()) {
      const slot = this.checker.getSymbolAtLocation(parameter.name);
      if (!slot) continue;
      const explicit = node.typeArguments?.[index];
      const parts = candidates.get(slot) ?? [];
      const inferred = (): WrittenType =>
        parts[0] && parts.length === 1 ? parts[0]() : [unfollowedAt(parameter, () => parts.flatMap((part) => part()))];
      inside.set(slot, explicit ? lazy(() => this.written.of(explicit, bindings)) : lazy(inferred));
    }
    const leaf = leafAt(generic, inside);
    return generic === callee ? this.resultOf(leaf) : through([generic], [leaf]);
  }

  /** The type arguments that the callee already has, such as the `T` of `new Store<T>().find`. */
  private bindingsOfCallee(node: ts.CallExpression | ts.NewExpression, callee: ts.Node, bindings: Bindings): Bindings {
    const isGeneric = (outer: ts.Node): boolean => (outer as ts.InterfaceDeclaration).typeParameters !== undefined;
    if (ts.isNewExpression(node) || !ts.findAncestor(callee.parent, isGeneric)) return NO_BINDINGS;
    const declares = (leaf: Leaf): boolean => leaf.node === callee || leaf.node === callee.parent;
    return this.of(node.expression, bindings).find(declares)?.bindings ?? NO_BINDINGS;
  }
}
