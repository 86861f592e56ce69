// The checker says what a type is, but forgets how it was written: aliases of primitives with their comments and tags,
// and the order of a union. This follows the syntax alongside it to recover those, and never decides a type itself.
import { internals, ts } from "../typescript.js";
import { Conditionals } from "./conditional.js";
import { ANY_KEY, type Bindings, innerTypeOf, type Leaf, lazy, NO_BINDINGS, type Written } from "./leaf.js";
import { aliasBody, declarationsOf, heritageOf, keyName, referencedName, symbolAt } from "./symbols.js";

const MOST_STEPS = 5000;
const MOST_DEPTH = 60;
const MOST_COMBINATIONS = 256;

function isRestElement(node: ts.Node): node is ts.RestTypeNode | ts.NamedTupleMember {
  return ts.isRestTypeNode(node) || (ts.isNamedTupleMember(node) && node.dotDotDotToken !== undefined);
}

const memberIndexes = new WeakMap<ts.Node, Map<string | undefined, ts.Node>>();

/** The first member of that name, or with `ANY_KEY` the first index signature. */
function memberNamed(declaration: ts.Node, key: string): ts.Node | undefined {
  let index = memberIndexes.get(declaration);
  if (!index) {
    index = new Map();
    for (const member of (declaration as ts.InterfaceDeclaration).members?.toReversed() ?? [])
      index.set(ts.isIndexSignatureDeclaration(member) ? ANY_KEY : keyName(member), member);
    memberIndexes.set(declaration, index);
  }
  return index.get(key);
}

export class WrittenTypes {
  private steps = 0;
  private depth = 0;

  private readonly conditionals: Conditionals;
  private readonly known = new Map<ts.TypeNode, Written>();
  private readonly declarations = new Map<ts.Node, ts.Node[]>();

  constructor(private readonly checker: ts.TypeChecker) {
    this.conditionals = new Conditionals(checker, this);
  }

  /** The annotation of a parameter or property. */
  annotation(declaration: ts.Node | undefined, bindings: Bindings = NO_BINDINGS): Written {
    const node = declaration && internals.getEffectiveTypeAnnotationNode(declaration);
    if (node) return this.of(node, bindings);
    const getter = declaration && ts.isGetAccessor(declaration) ? declaration.type : undefined;
    return getter ? this.of(getter, bindings) : [];
  }

  of(node: ts.TypeNode, bindings: Bindings = NO_BINDINGS): Written {
    // Most types are a keyword such as `string`, with nothing to follow.
    if (ts.isToken(node)) return [{ node, bindings, names: [], spellings: [node] }];
    if (this.depth > 0) return this.follow(node, bindings);
    this.steps = 0;
    if (bindings.size > 0) return this.follow(node, bindings);
    const written = this.known.get(node) ?? this.follow(node, bindings);
    this.known.set(node, written);
    return written;
  }

  private follow(node: ts.TypeNode, bindings: Bindings): Written {
    let leaves: Written = [];
    if (++this.steps < MOST_STEPS && this.depth < MOST_DEPTH) {
      this.depth++;
      leaves = this.unfold(node, bindings);
      this.depth--;
    }
    if (leaves.length === 0) return [{ node, bindings, names: [], spellings: [node], standIn: true }];
    const isSpelt = (leaf: Leaf): boolean => leaves.length === 1 || leaf.standIn === true;
    return leaves.map((leaf) => (isSpelt(leaf) ? { ...leaf, spellings: [...leaf.spellings, node] } : leaf));
  }

  /** The type arguments of a reference to a generic interface, such as `Map<K, V>`. */
  argumentsOf({ node, bindings }: Leaf): Written[] {
    return this.parametersOf(node).map(([symbol]) => (symbol && bindings.get(symbol)?.()) ?? []);
  }

  /** What a leaf is made from: its type arguments, elements or the members of its intersection. */
  partsOf(leaf: Leaf): Written[] {
    if (leaf.parts) return leaf.parts.map((part) => [part]);
    if (ts.isArrayTypeNode(leaf.node) || ts.isTupleTypeNode(leaf.node)) return [this.member(leaf, ANY_KEY)];
    return [...leaf.bindings.values()].map((argument) => argument());
  }

  /** How a property, or with `ANY_KEY` an element or a record's value, is written. */
  member(leaf: Leaf, key: string): Written {
    const { node, bindings } = leaf;
    if (leaf.parts) {
      const found = leaf.parts.map((part) => this.member(part, key)).filter((written) => written.length > 0);
      return found.length > 1 ? this.combine(node, bindings, found) : (found[0] ?? []);
    }
    if (ts.isArrayTypeNode(node)) return this.of(node.elementType, bindings);
    if (ts.isTupleTypeNode(node)) {
      const elements = this.elementsOf(leaf);
      return key === ANY_KEY ? elements.flat() : (elements[Number(key)] ?? []);
    }
    if (ts.isMappedTypeNode(node)) {
      const parameter = this.checker.getSymbolAtLocation(node.typeParameter.name);
      const keyLeaf: Leaf = { node: node.typeParameter, bindings, names: [], spellings: [], key, standIn: true };
      return parameter && node.type
        ? this.of(
            node.type,
            new Map(bindings).set(parameter, () => [keyLeaf]),
          )
        : [];
    }
    if (ts.isInterfaceDeclaration(node) && (node.name.text === "Array" || node.name.text === "ReadonlyArray"))
      return this.argumentsOf(leaf)[0] ?? [];
    const declarations = this.declarationsBehind(leaf);
    for (const declaration of declarations) {
      const found = memberNamed(declaration, key);
      if (found)
        return ts.isIndexSignatureDeclaration(found) ? this.of(found.type, bindings) : this.annotation(found, bindings);
    }
    for (const base of declarations.flatMap(heritageOf).flatMap((clause) => this.of(clause, bindings))) {
      const inherited = this.guarded(() => this.member(base, key));
      if (inherited.length > 0) return inherited;
    }
    return [];
  }

  /** How the keys of a record are written. */
  keysOf(leaf: Leaf): Written {
    const { node, bindings } = leaf;
    if (ts.isMappedTypeNode(node)) {
      const { constraint } = node.typeParameter;
      return constraint && !node.nameType ? this.of(constraint, bindings) : [];
    }
    const members = this.declarationsBehind(leaf).flatMap((part) => (part as ts.InterfaceDeclaration).members ?? []);
    return this.annotation(members.find(ts.isIndexSignatureDeclaration)?.parameters[0], bindings);
  }

  /** The elements of a tuple, with spread tuples laid flat and a rest element as one. */
  elementsOf({ node, bindings }: Leaf): Written[] {
    if (!ts.isTupleTypeNode(node)) return [];
    return node.elements.flatMap((element): Written[] => {
      if (!isRestElement(element)) return [this.of(ts.isNamedTupleMember(element) ? element.type : element, bindings)];
      const [spread] = this.of(element.type, bindings);
      if (!spread) return [[]];
      return ts.isTupleTypeNode(spread.node)
        ? this.guarded(() => this.elementsOf(spread))
        : [this.member(spread, ANY_KEY)];
    });
  }

  /** Circular declarations do not compile, but they must not hang the reader either. */
  private guarded<T>(follow: () => readonly T[]): T[] {
    if (this.depth >= MOST_DEPTH || ++this.steps >= MOST_STEPS) return [];
    this.depth++;
    const result = [...follow()];
    this.depth--;
    return result;
  }

  private declarationsBehind({ node }: Leaf): ts.Node[] {
    const name = ts.isInterfaceDeclaration(node) || ts.isClassLike(node) ? node.name : undefined;
    if (!name) return [node];
    const parts = this.declarations.get(node) ?? declarationsOf(symbolAt(this.checker, name));
    this.declarations.set(node, parts);
    return parts;
  }

  private parametersOf(declaration: ts.Node): [ts.Symbol | undefined, ts.TypeParameterDeclaration][] {
    const parameters = (declaration as ts.InterfaceDeclaration).typeParameters ?? [];
    return parameters.map((parameter) => [this.checker.getSymbolAtLocation(parameter.name), parameter]);
  }

  private unfold(node: ts.TypeNode, bindings: Bindings): Written {
    const inner = innerTypeOf(node);
    if (inner) return this.of(inner, bindings);
    if (ts.isUnionTypeNode(node)) return node.types.flatMap((member) => this.of(member, bindings));
    if (ts.isIntersectionTypeNode(node)) {
      const parts = node.types.filter((part) => !ts.isTypeLiteralNode(part) || part.members.length > 0);
      return this.combine(
        node,
        bindings,
        parts.map((part) => this.of(part, bindings)),
      );
    }
    if (ts.isConditionalTypeNode(node)) return this.conditionals.follow(node, bindings);
    if (ts.isIndexedAccessTypeNode(node)) return this.indexed(node, bindings);
    const name = ts.isTypeQueryNode(node) ? undefined : referencedName(node);
    return name
      ? this.reference(node as ts.NodeWithTypeArguments, name, bindings)
      : [{ node, bindings, names: [], spellings: [] }];
  }

  private reference(node: ts.NodeWithTypeArguments, name: ts.Node, bindings: Bindings): Written {
    const symbol = symbolAt(this.checker, name);
    if (symbol && symbol.flags & ts.SymbolFlags.TypeParameter) return bindings.get(symbol)?.() ?? [];
    const declaration = declarationsOf(symbol).find(
      (found) =>
        aliasBody(found) || ts.isInterfaceDeclaration(found) || ts.isClassLike(found) || ts.isEnumDeclaration(found),
    );
    if (!declaration) return [{ node, bindings, names: [], spellings: [] }];
    const inside = new Map<ts.Symbol, () => Written>();
    for (const [index, [parameter, { default: fallback }]] of this.parametersOf(declaration).entries()) {
      const argument = node.typeArguments?.[index];
      const given = argument ?? fallback;
      if (parameter && given)
        inside.set(
          parameter,
          lazy(() => this.of(given, argument ? bindings : inside)),
        );
    }
    const body = aliasBody(declaration);
    if (!body) return [{ node: declaration, bindings: inside, names: [declaration], spellings: [] }];
    return this.of(body, inside).map((leaf) => ({ ...leaf, names: [declaration, ...leaf.names] }));
  }

  /** An intersection, distributed over the unions in it as the checker does. */
  private combine(node: ts.Node, bindings: Bindings, parts: Written[]): Written {
    if (parts.length <= 1) return parts[0] ?? [];
    if (parts.reduce((count, part) => count * part.length, 1) > MOST_COMBINATIONS) return [];
    let combinations: Leaf[][] = [[]];
    for (const part of parts) combinations = combinations.flatMap((before) => part.map((leaf) => [...before, leaf]));
    return combinations.map((leaves) => ({ node, bindings, names: [], spellings: [], parts: leaves }));
  }

  private indexed(node: ts.IndexedAccessTypeNode, bindings: Bindings): Written {
    const keys = this.of(node.indexType, bindings).map(({ node: index, key }) => {
      if (index.kind === ts.SyntaxKind.NumberKeyword || index.kind === ts.SyntaxKind.StringKeyword) return ANY_KEY;
      return ts.isLiteralTypeNode(index) && ts.isLiteralExpression(index.literal) ? index.literal.text : key;
    });
    const found = this.of(node.objectType, bindings).flatMap((leaf) =>
      keys.map((key) => (key === undefined ? [] : this.member(leaf, key))),
    );
    const isComplete = found.every((written) => written.length > 0);
    return [
      ...found.flat(),
      ...(isComplete ? [] : [{ node, bindings, names: [], spellings: [], standIn: true as const }]),
    ];
  }
}
