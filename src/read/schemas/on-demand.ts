// Evaluates a module's declarations one by one, each when its name is first read. No other statement runs, so a file that
// connects to a database or starts a server at its top level does neither. Installed packages are loaded whole.
import { createRequire, isBuiltin } from "node:module";
import { isInstalled, readTextIfAny } from "../../disk/files.js";
import { getOrInsert } from "../../support/groups.js";
import { escapePattern } from "../types/schema/pattern.js";
import { ts } from "../typescript.js";

type Values = Record<string, unknown>;

const DEFAULT = "default$";
const COMPILING: ts.CompilerOptions = {
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.CommonJS,
  jsx: ts.JsxEmit.React,
  experimentalDecorators: true,
};

const namesIn = (name: ts.BindingName): string[] =>
  ts.isIdentifier(name)
    ? [name.text]
    : name.elements.flatMap((one) => (ts.isBindingElement(one) ? namesIn(one.name) : []));

const lazily = (has: (name: string) => boolean, get: (name: string) => unknown): Values =>
  new Proxy(
    {},
    { has: (_, key) => has(String(key)), get: (_, key) => (typeof key === "string" ? get(key) : undefined) },
  );

class LazyModule {
  private readonly locals = new Map<string, () => unknown>();
  private readonly exported = new Map<string, () => unknown>();
  private readonly stars: (() => Values)[] = [];
  private readonly code = new Map<string, string>();
  private readonly values = new Map<string, Values>();
  /** The statements that are never run. */
  private skipped = "";
  private readonly scope = lazily(
    (name) => this.locals.has(name),
    (name) => this.locals.get(name)?.(),
  );
  private isSearching = false;
  readonly exports = lazily(
    () => true,
    (name) => this.exported.get(name)?.() ?? this.fromStars(name),
  );

  constructor(
    private readonly source: ts.SourceFile,
    private readonly load: (specifier: string) => Values,
  ) {
    for (const statement of source.statements) {
      if (ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement)) this.addLink(statement);
      else this.addStatement(statement);
    }
  }

  private fromStars(name: string): unknown {
    if (this.isSearching) return undefined;
    this.isSearching = true;
    try {
      for (const star of this.stars) if (star()[name] !== undefined) return star()[name];
      return undefined;
    } finally {
      this.isSearching = false;
    }
  }

  private addLink(node: ts.ImportDeclaration | ts.ExportDeclaration): void {
    const specifier = node.moduleSpecifier as ts.StringLiteral | undefined;
    const from = (): Values => (specifier ? this.load(specifier.text) : this.scope);
    const isImport = ts.isImportDeclaration(node);
    const [table, clause] = isImport
      ? [this.locals, node.importClause?.namedBindings]
      : [this.exported, node.exportClause];
    if (isImport && node.importClause?.name) table.set(node.importClause.name.text, () => from().default ?? from());
    if (!clause) return void (isImport || node.isTypeOnly || this.stars.push(from));
    if ("name" in clause) table.set(clause.name.text, from);
    else
      for (const { name, propertyName = name } of clause.elements)
        table.set(name.text, () => from()[propertyName.text]);
  }

  private addStatement(node: ts.Statement): void {
    const has = (kind: ts.SyntaxKind): boolean =>
      (node as ts.ClassDeclaration).modifiers?.some((one) => one.kind === kind) === true;
    if (has(ts.SyntaxKind.DeclareKeyword) || ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) return;
    const isDefault = has(ts.SyntaxKind.DefaultKeyword) || ts.isExportAssignment(node);
    const declare = (names: string[], code: string): void => {
      // Overloads and namespaces declare one name several times.
      const id = names.join();
      this.code.set(id, `${this.code.get(id) ?? ""}${code}\n`);
      for (const name of names) {
        const value = (): unknown => getOrInsert(this.values, id, () => this.evaluate(names))[name];
        this.locals.set(name, value);
        if (isDefault || has(ts.SyntaxKind.ExportKeyword)) this.exported.set(isDefault ? "default" : name, value);
      }
    };
    const name = (node as ts.ClassDeclaration).name?.text;
    if (ts.isVariableStatement(node))
      for (const one of node.declarationList.declarations) declare(namesIn(one.name), `let ${one.getText()};`);
    else if (ts.isExportAssignment(node)) declare([DEFAULT], `let ${DEFAULT} = ${node.expression.getText()};`);
    else if (name) declare([name], node.getText().replace(/(?<=^|\s)export\s+(?:default\s+)?/, ""));
    else this.skipped += `${node.getText()}\n`;
  }

  private evaluate(names: string[]): Values {
    const change = String.raw`\s*(?:\.(?:push|unshift|add|set)\(|(?:\.\w+|\[.*\])?\s*=(?![=>]))`;
    const changed = names.find((name) =>
      new RegExp(String.raw`(?<![\w$.])${escapePattern(name)}${change}`).test(this.skipped),
    );
    if (changed) throw new Error(`${changed} is changed by a later statement`);
    const { fileName } = this.source;
    const { outputText } = ts.transpileModule(this.code.get(names.join()) ?? "", {
      fileName,
      compilerOptions: COMPILING,
    });
    return new Function("scope$", `with (scope$) return (() => {\n${outputText}\nreturn { ${names} };\n})();`)(
      this.scope,
    );
  }
}

export class OnDemand {
  private readonly modules = new Map<string, Values>();

  /** The files that have been looked into. */
  get files(): string[] {
    return [...this.modules.keys()];
  }

  /** A module's exports. With `specifier`, those of one that it imports. */
  exportsOf(from: string, specifier: string = from): Values {
    const require = createRequire(from);
    const file = require.resolve(specifier);
    if (isBuiltin(file) || isInstalled(file) || file.endsWith(".json")) return require(file);
    return getOrInsert(this.modules, file, () => {
      const source = ts.createSourceFile(file, readTextIfAny(file) ?? "", ts.ScriptTarget.Latest, true);
      if (!ts.isExternalModule(source)) throw new Error(`${specifier} is CommonJS, which can only run as a whole`);
      return new LazyModule(source, (next) => this.exportsOf(file, next)).exports;
    });
  }
}
