import { ts } from "../typescript.js";
import { type Bindings, INDEX_KEY, type Leaf, lazy, unwrapType, type WrittenType } from "./leaf.js";
import { symbolAt } from "./symbols.js";

/** The part of `WrittenTypes` that conditional types call back into. */
interface LeafSource {
  of(node: ts.TypeNode, bindings?: Bindings): WrittenType;
  member(leaf: Leaf, key: string): WrittenType;
  argumentsOf(leaf: Leaf): WrittenType[];
}

/** Follows a written conditional type into the branch that the checker took, or into both where that is not known. */
export class Conditionals {
  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly written: LeafSource,
  ) {}

  follow(node: ts.ConditionalTypeNode, bindings: Bindings): WrittenType {
    const checked = ts.isTypeReferenceNode(node.checkType)
      ? symbolAt(this.checker, node.checkType.typeName)
      : undefined;
    const leaves = this.written.of(node.checkType, bindings);
    const distributes = checked !== undefined && bindings.has(checked);
    return (distributes ? leaves.map((leaf) => [leaf]) : [leaves]).flatMap((subject) => {
      const inside = new Map(bindings);
      if (distributes) inside.set(checked, () => subject);
      this.bindInferred(node.extendsType, subject, inside);
      const holds = this.decide(subject, node.extendsType);
      if (holds !== undefined) return this.written.of(holds ? node.trueType : node.falseType, inside);
      return [node.trueType, node.falseType].flatMap((branch) =>
        this.written.of(branch, inside).map((leaf) => ({ ...leaf, branches: [...(leaf.branches ?? []), branch] })),
      );
    });
  }

  /** Evaluates `subject extends pattern`. Undefined if that would take instantiating a generic type. */
  private decide(subject: WrittenType, pattern: ts.TypeNode): boolean | undefined {
    const types = subject.map((leaf) => this.concreteType(leaf));
    const [type] = types;
    if (types.length !== 1 || type?.isUnion()) return undefined;
    if (!type) return subject[0] && this.decideForList(subject[0], pattern);
    if (!this.isGeneric(pattern))
      return this.checker.isTypeAssignableTo(type, this.checker.getTypeFromTypeNode(pattern));
    const [{ node: shape } = { node: pattern }] = this.written.of(pattern);
    if (
      ts.isArrayTypeNode(shape) &&
      ts.isInferTypeNode(unwrapType(shape.elementType)) &&
      this.checker.isArrayType(type)
    )
      return true;
    const wantsObject = ts.isArrayTypeNode(shape) || ts.isInterfaceDeclaration(shape) || ts.isFunctionTypeNode(shape);
    return wantsObject && !(type.flags & ts.TypeFlags.Object) ? false : undefined;
  }

  /** Evaluates `T[] extends pattern` for the patterns where `T` does not matter, such as `object` or `Date`. */
  private decideForList({ node }: Leaf, pattern: ts.TypeNode): boolean | undefined {
    if (!ts.isArrayTypeNode(node)) return undefined;
    const shapes = this.written.of(pattern).map((leaf) => leaf.node);
    const nameOf = (shape: ts.Node): string => (ts.isInterfaceDeclaration(shape) ? shape.name.text : "");
    if (shapes.some((shape) => shape.kind === ts.SyntaxKind.ObjectKeyword)) return true;
    const isOther = (shape: ts.Node): boolean =>
      ts.isFunctionTypeNode(shape) ||
      ts.isLiteralTypeNode(shape) ||
      /^(?:Date|RegExp|Function|(?:Readonly)?(?:Map|Set))$/.test(nameOf(shape)) ||
      (ts.isToken(shape) && shape.kind !== ts.SyntaxKind.AnyKeyword && shape.kind !== ts.SyntaxKind.UnknownKeyword);
    if (shapes.every(isOther)) return false;
    const shape = unwrapType(pattern);
    const element = ts.isArrayTypeNode(shape)
      ? shape.elementType
      : shapes.every((one) => /^(?:Readonly)?Array$/.test(nameOf(one)))
        ? (shape as ts.TypeReferenceNode).typeArguments?.[0]
        : undefined;
    return element && ts.isInferTypeNode(unwrapType(element)) ? true : undefined;
  }

  /** Binds `U` in the two common patterns, `(infer U)[]` and `Box<infer U>`. */
  private bindInferred(pattern: ts.TypeNode, subject: WrittenType, bindings: Map<ts.Symbol, () => WrittenType>): void {
    const bind = (slot: ts.TypeNode, pick: (leaf: Leaf) => WrittenType): void => {
      const inferred = unwrapType(slot);
      const symbol = ts.isInferTypeNode(inferred) && this.checker.getSymbolAtLocation(inferred.typeParameter.name);
      const inferredType = lazy(() => subject.flatMap(pick));
      if (symbol) bindings.set(symbol, inferredType);
    };
    const shape = unwrapType(pattern);
    if (ts.isArrayTypeNode(shape)) bind(shape.elementType, (leaf) => this.written.member(leaf, INDEX_KEY));
    if (!ts.isTypeReferenceNode(shape)) return;
    for (const [index, slot] of (shape.typeArguments ?? []).entries()) {
      bind(slot, (leaf) =>
        ts.isArrayTypeNode(leaf.node)
          ? this.written.member(leaf, INDEX_KEY)
          : (this.written.argumentsOf(leaf)[index] ?? []),
      );
    }
  }

  /** The checker's type for a leaf. Undefined if it depends on a type parameter. */
  private concreteType(leaf: Leaf): ts.Type | undefined {
    const node = leaf.isFallback ? undefined : leaf.equivalentNodes.find((equivalent) => !this.isGeneric(equivalent));
    return node && this.checker.getTypeFromTypeNode(node);
  }

  private isGeneric(node: ts.Node): boolean {
    if (ts.isInferTypeNode(node) || ts.isThisTypeNode(node)) return true;
    const symbol = ts.isTypeReferenceNode(node) ? symbolAt(this.checker, node.typeName) : undefined;
    if (symbol && symbol.flags & ts.SymbolFlags.TypeParameter) return true;
    return node.forEachChild((child) => this.isGeneric(child)) === true;
  }
}
