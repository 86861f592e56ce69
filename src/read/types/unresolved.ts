// To the checker a missing import is no error: `interface X extends Missing` just loses properties, and
// `keyof Missing` is any key. So the names behind a type are looked up one by one.
import { forEachReference } from "../load/references.js";
import { internals, isErrorType, isLibFile, ts } from "../typescript.js";
import { aliasBody, declarationsOf, heritageOf, importOf, referencedName, symbolAt } from "./symbols.js";

const INTRINSIC_NAMES = new Set([
  "undefined",
  "globalThis",
  "arguments",
  "const",
  "this",
  "require",
  "module",
  "exports",
]);

export class UnresolvedNames {
  private readonly checked = new Map<ts.Node, ts.Node | undefined>();

  constructor(private readonly checker: ts.TypeChecker) {}

  /** The first unresolved name in a type node. Object members are skipped: they are checked when they are read. */
  inType(node: ts.Node): ts.Node | undefined {
    if (ts.isTypeLiteralNode(node) || ts.isFunctionOrConstructorTypeNode(node) || ts.isToken(node)) return undefined;
    if (!this.checked.has(node)) {
      this.checked.set(node, undefined);
      const missing = this.inReference(node) ?? node.forEachChild((child) => this.inType(child));
      if (missing && !this.isGuard(node, missing)) this.checked.set(node, missing);
    }
    return this.checked.get(node);
  }

  /** As `inType`, for the type annotation of a parameter or property. */
  inAnnotation(declaration: ts.Node | undefined): ts.Node | undefined {
    const annotation = declaration && internals.getEffectiveTypeAnnotationNode(declaration);
    return annotation && this.inType(annotation);
  }

  /** The first missing name among the bases of an interface or class, or in the body of an alias. */
  inDeclarations(symbol: ts.Symbol | undefined): ts.Node | undefined {
    for (const declaration of declarationsOf(symbol)) {
      if (isLibFile(declaration.getSourceFile().fileName)) continue;
      const body = aliasBody(declaration);
      for (const node of body ? [body] : heritageOf(declaration)) {
        const missing = this.inType(node);
        if (missing) return missing;
      }
    }
    return undefined;
  }

  /** The first unresolved name in anything that a declaration depends on. It explains an inferred `any`. */
  inDependencies(start: ts.Node): ts.Node | undefined {
    const pending = new Set([start]);
    let missing: ts.Node | undefined;
    for (const node of pending) {
      forEachReference(node, {
        name: (identifier) => {
          if (INTRINSIC_NAMES.has(identifier.text) || identifier.text === "") return;
          const symbol = symbolAt(this.checker, identifier);
          if (!symbol) missing ??= identifier;
          for (const found of declarationsOf(symbol)) {
            if (!ts.isSourceFile(found) && !found.getSourceFile().isDeclarationFile) pending.add(found);
          }
        },
        module: (specifier) => {
          if (!this.checker.getSymbolAtLocation(specifier)) missing ??= specifier;
        },
      });
      if (missing) break;
    }
    return missing;
  }

  /** What is missing, and what to do about it. */
  explain(missing: ts.Node): { cause: string; hint: string; missingModule?: ts.StringLiteralLike } {
    const literal = ts.isImportTypeNode(missing) ? (missing.argument as ts.LiteralTypeNode).literal : missing;
    const from = ts.isStringLiteralLike(literal) ? literal : importOf(this.checker, missing)?.from;
    const name = missing.getText();
    if (!from) {
      return {
        cause: `\`${name}\` is not declared`,
        hint: "import or declare it, or add the package or `lib` that has it to the tsconfig",
      };
    }
    const module = JSON.stringify(from.text);
    if (this.checker.getSymbolAtLocation(from)) {
      return {
        cause: `${module} gives nothing for \`${name}\``,
        hint: "correct the name, or export it from that module",
      };
    }
    const hint = from.text.startsWith(".")
      ? "correct the import's path"
      : "install the package and its types, or correct the import";
    return { cause: `the module ${module} cannot be found`, hint, missingModule: from };
  }

  /** Whether it is like `IfInstalled<import("peer").Options>` under a `@ts-ignore`, which expects the import to fail. */
  private isGuard(node: ts.Node, missing: ts.Node): boolean {
    if (!ts.isTypeReferenceNode(node) || !node.typeArguments?.some((argument) => this.inType(argument) === missing))
      return false;
    const body = declarationsOf(symbolAt(this.checker, node.typeName)).map(aliasBody).find(Boolean);
    const holder = ts.findAncestor(missing, (outer) => ts.isStatement(outer) || ts.isTypeElement(outer));
    return (
      body !== undefined &&
      ts.isConditionalTypeNode(body) &&
      /@ts-(?:ignore|expect-error)/.test(holder?.getFullText() ?? "") &&
      !(this.checker.getTypeFromTypeNode(node).flags & ts.TypeFlags.Any)
    );
  }

  private inReference(node: ts.Node): ts.Node | undefined {
    const name = referencedName(node);
    if (!name || ts.isConstTypeReference(node)) return undefined;
    if (ts.isTypeQueryNode(node)) {
      return isErrorType(this.checker.getTypeFromTypeNode(node)) ? (this.inDependencies(node) ?? name) : undefined;
    }
    // A class may extend the result of a call.
    if (!ts.isEntityName(name) && !ts.isPropertyAccessExpression(name)) return this.inDependencies(name);
    const symbol = symbolAt(this.checker, name);
    if (symbol) return this.inDeclarations(symbol);
    // JSDoc has names of its own, such as `Object` and `array`.
    if (!isErrorType(this.checker.getTypeFromTypeNode(node as ts.TypeNode))) return undefined;
    return ts.isImportTypeNode(node) ? node : name;
  }
}
