import { isMappedType, isSymbolKeyed, ts } from "../../typescript.js";
import { isAnyOrUnknown } from "../kinds.js";
import { symbolAt } from "../symbols.js";
import type { Inference } from "./infer.js";
import {
  type Bindings,
  isListLeaf,
  type Leaf,
  type LeafSource,
  through,
  unwrapType,
  type WrittenType,
} from "./leaf.js";

/** Follows a written conditional type into the branch that the checker took, or into both where that is not known. */
export class Conditionals {
  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly written: LeafSource,
    private readonly inference: Inference,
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
      this.inference.match(
        node.extendsType,
        () => subject,
        (slot, part) => {
          if (slot.declarations?.some(({ parent }) => ts.isInferTypeNode(parent))) inside.set(slot, part);
        },
      );
      const holds = this.decide(subject, node.extendsType);
      if (holds !== undefined) return this.branch(holds ? node.trueType : node.falseType, subject, inside);
      return [node.trueType, node.falseType].flatMap((branch) =>
        this.branch(branch, subject, inside).map((leaf) => ({ ...leaf, branches: [...(leaf.branches ?? []), branch] })),
      );
    });
  }

  /** A list that a branch rebuilds, as `T extends (infer U)[] ? Deep<U>[] : T` does, keeps the limits on its length. */
  private branch(branch: ts.TypeNode, subject: WrittenType, bindings: Bindings): WrittenType {
    const found = this.written.of(branch, bindings);
    const [list, ...others] = subject;
    if (!list || others.length > 0 || !isListLeaf(list) || !found.every(isListLeaf)) return found;
    const infers = (node: ts.Node): boolean => ts.isInferTypeNode(node) || node.forEachChild(infers) === true;
    const shape = unwrapType(branch);
    const builds = ts.isArrayTypeNode(shape) || (ts.isTypeReferenceNode(shape) && shape.typeArguments !== undefined);
    const { extendsType, trueType } = branch.parent as ts.ConditionalTypeNode;
    return builds && branch === trueType && infers(extendsType) ? through(list.names, found) : found;
  }

  /** Evaluates `subject extends pattern`. Undefined if that would take instantiating a generic type. */
  private decide(subject: WrittenType, pattern: ts.TypeNode): boolean | undefined {
    const types = subject.map((leaf) => this.written.concreteType(leaf));
    const [type] = types;
    if (types.length !== 1 || type?.isUnion()) return undefined;
    if (!type) return subject[0] && this.decideForList(subject[0], pattern);
    if (!this.written.isGeneric(pattern))
      return this.checker.isTypeAssignableTo(type, this.checker.getTypeFromTypeNode(pattern));
    const [{ node: shape } = { node: pattern }] = this.written.of(pattern);
    if (
      ts.isArrayTypeNode(shape) &&
      ts.isInferTypeNode(unwrapType(shape.elementType)) &&
      this.checker.isArrayType(type)
    )
      return true;
    if (this.lacksMember(type, pattern)) return false;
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

  /** Whether the type lacks a member that the pattern needs, whatever its type arguments are. */
  private lacksMember(type: ts.Type, pattern: ts.TypeNode): boolean {
    const wanted = this.checker.getTypeFromTypeNode(pattern);
    if (!(wanted.flags & ts.TypeFlags.Object) || isMappedType(wanted) || isAnyOrUnknown(type)) return false;
    if (wanted.getCallSignatures().length > 0) return type.getCallSignatures().length === 0;
    const apparent = this.checker.getApparentType(type);
    const isNeeded = (property: ts.Symbol): boolean =>
      !(property.flags & ts.SymbolFlags.Optional) && !isSymbolKeyed(property);
    return wanted.getProperties().some((property) => isNeeded(property) && !apparent.getProperty(property.name));
  }
}
