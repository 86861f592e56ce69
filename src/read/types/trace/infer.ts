import { ts } from "../../typescript.js";
import { aliasBody, declarationsOf, heritageOf, keyName, symbolAt, valueParameters } from "../symbols.js";
import {
  INDEX_KEY,
  isListLeaf,
  type Leaf,
  type LeafSource,
  lazy,
  leafAt,
  unfollowedAt,
  unwrapType,
  type WrittenType,
} from "./leaf.js";

type LazyWritten = () => WrittenType;
type FoundSlot = (slot: ts.Symbol, subject: LazyWritten) => void;

/** `ReadonlySet` and `PromiseLike` have the same type arguments as `Set` and `Promise`. */
function familyOf(name: string | undefined): string | undefined {
  return name?.replace(/^Readonly|Like$/, "");
}

/** Lays a pattern such as `Box<infer U>` over a written type, to find what each of its type variables stands for. */
export class Inference {
  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly written: LeafSource,
  ) {}

  /** Calls `found` for each type variable in `pattern`, with the part of `subject` that is in its place. */
  match(pattern: ts.TypeNode, subject: LazyWritten, found: FoundSlot, aliases: ts.Node[] = []): void {
    const { written } = this;
    const shape = unwrapType(pattern);
    const into = (part: ts.TypeNode | undefined, pick: (leaf: Leaf) => WrittenType): void => {
      if (!part || ts.isToken(part)) return;
      const pickOrGiveUp = (leaf: Leaf): WrittenType => {
        const picked = pick(leaf);
        return picked.length > 0 ? picked : [unfollowedAt(part, () => [leaf])];
      };
      this.match(
        part,
        lazy(() => subject().flatMap(pickOrGiveUp)),
        found,
        aliases,
      );
    };

    const slot = this.slotAt(shape);
    if (slot) found(slot, subject);
    else if (ts.isTypeReferenceNode(shape)) {
      const symbol = symbolAt(this.checker, shape.typeName);
      const body = declarationsOf(symbol).map(aliasBody).find(Boolean);
      if (body) this.matchAlias(shape, body, subject, found, aliases);
      else
        for (const [index, argument] of (shape.typeArguments ?? []).entries())
          into(argument, (leaf) => this.typeArgument(leaf, symbol?.name, index));
    } else if (ts.isArrayTypeNode(shape)) into(shape.elementType, (leaf) => written.member(leaf, INDEX_KEY));
    else if (ts.isMappedTypeNode(shape)) into(shape.type, (leaf) => written.member(leaf, INDEX_KEY));
    else if (ts.isUnionTypeNode(shape) || ts.isIntersectionTypeNode(shape))
      for (const part of shape.types) into(part, (leaf) => [leaf]);
    else if (ts.isTypeLiteralNode(shape)) {
      for (const member of shape.members as ts.NodeArray<ts.PropertySignature>)
        into(member.type, (leaf) =>
          ts.isPropertySignature(member) ? written.member(leaf, keyName(member) ?? "") : [],
        );
    } else if (ts.isTupleTypeNode(shape)) {
      let isAfterRest = false;
      for (const [index, element] of shape.elements.entries()) {
        isAfterRest ||= ts.isRestTypeNode(element) || (element as ts.NamedTupleMember).dotDotDotToken !== undefined;
        const key = isAfterRest ? undefined : String(index);
        const type = ts.isRestTypeNode(element) || ts.isNamedTupleMember(element) ? element.type : element;
        into(type, (leaf) => (key === undefined ? [] : written.member(leaf, key)));
      }
    } else if (ts.isFunctionTypeNode(shape)) {
      for (const [index, { type, dotDotDotToken }] of valueParameters(shape).entries()) {
        into(type, ({ node, bindings }) => {
          if (!ts.isFunctionLike(node)) return [];
          const rest = leafAt(node, bindings, { firstParameter: index });
          return dotDotDotToken ? [rest] : written.member(rest, "0");
        });
      }
      into(shape.type, (leaf) => written.values.resultOf(leaf));
    } else for (const place of this.slotsIn(shape).values()) into(place, () => []);
  }

  private slotAt(node: ts.Node): ts.Symbol | undefined {
    if (ts.isInferTypeNode(node)) return this.checker.getSymbolAtLocation(node.typeParameter.name);
    const symbol = ts.isTypeReferenceNode(node) ? symbolAt(this.checker, node.typeName) : undefined;
    return symbol && symbol.flags & ts.SymbolFlags.TypeParameter ? symbol : undefined;
  }

  /** One place for each type variable. Following every path through a library's aliases takes exponential time. */
  private slotsIn(node: ts.Node, places = new Map<ts.Symbol, ts.TypeNode>()): Map<ts.Symbol, ts.TypeNode> {
    const slot = this.slotAt(node);
    if (slot && !places.has(slot)) places.set(slot, node as ts.TypeNode);
    node.forEachChild((child) => void this.slotsIn(child, places));
    return places;
  }

  /** For `Handler<infer A>`: finds the alias's own parameters in its body, and matches each argument there. */
  private matchAlias(
    { typeArguments }: ts.TypeReferenceNode,
    body: ts.TypeNode,
    subject: LazyWritten,
    found: FoundSlot,
    aliases: ts.Node[],
  ): void {
    if (!typeArguments || aliases.includes(body)) return;
    const parameters: readonly ts.Declaration[] = (body.parent as ts.TypeAliasDeclaration).typeParameters ?? [];
    const matchArgument: FoundSlot = (slot, part) => {
      const argument = typeArguments[parameters.findIndex((parameter) => declarationsOf(slot).includes(parameter))];
      if (argument) this.match(argument, part, found, aliases);
    };
    this.match(body, subject, matchArgument, [...aliases, body]);
  }

  /** A type argument of the interface or class called `name`, which the leaf is or extends. */
  typeArgument(leaf: Leaf, name: string | undefined, index: number, heirs: ts.Node[] = []): WrittenType {
    const { written } = this;
    if (isListLeaf(leaf) && /Array$|^Iterable$/.test(name ?? "")) return written.member(leaf, INDEX_KEY);
    if (familyOf(keyName(leaf.node as ts.NamedDeclaration)) === familyOf(name))
      return written.argumentsOf(leaf)[index] ?? [];
    if (heirs.includes(leaf.node)) return [];
    const bases = leaf.parts ?? heritageOf(leaf.node).flatMap((base) => written.of(base, leaf.bindings));
    return (
      bases
        .map((base) => this.typeArgument(base, name, index, [...heirs, leaf.node]))
        .find(({ length }) => length > 0) ?? []
    );
  }
}
