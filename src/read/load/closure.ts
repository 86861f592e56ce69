import { ES_LIB } from "../project/compiler-options.js";
import type { Resolver } from "../project/resolver.js";
import { isInstalled, ts } from "../typescript.js";
import type { AmbientDeclarations, AmbientKind } from "./ambient.js";
import { BASIC_LIB, BASIC_NAMES } from "./basic-lib.js";
import { isDeclaredNearby, isModuleBlock } from "./declarations.js";
import { importedBy, indexOf } from "./module-index.js";
import type { ParsedFiles } from "./parsed-files.js";
import { forEachReference, type ReferenceVisitor } from "./references.js";

/** How far `a.b.c` is followed through re-exported namespaces before the rest is taken whole. */
const MEMBERS_FOLLOWED = 4;

/** `globalThis.URL` asks for one name. `typeof globalThis extends { onmessage: any }` asks for those beside it. */
function globalsAskedOf(identifier: ts.Identifier, members: string[]): string[] {
  if (members.length > 0) return members.slice(0, 1);
  const question = ts.findAncestor(
    identifier,
    (node) => ts.isConditionalTypeNode(node) || ts.isIndexedAccessTypeNode(node),
  );
  return question?.getText().match(/[\w$]+(?=\??:|["'])/g) ?? [];
}

/**
 * The files that a set of signatures depends on, found by following names from declaration to declaration.
 * It works on syntax alone and errs on the side of more.
 */
export class Closure {
  readonly files = new Set<ts.SourceFile>();
  readonly declarations = new Set<ts.Node>();
  private readonly queue: ts.Node[] = [];
  private readonly followed = new Set<string>();
  private readonly ambientNames = new Map<string, [AmbientKind, string]>();
  private readonly takenWhole = new Set<ts.SourceFile>();
  private readonly imports = new Map<ts.SourceFile, Map<string, ts.SourceFile | undefined>>();
  private readonly ambientFiles = new Set<ts.SourceFile>();
  private readonly hostLibs = new Set<string>();
  private infers = false;

  constructor(
    private readonly resolver: Resolver,
    private readonly parsed: ParsedFiles,
    private readonly ambient: AmbientDeclarations,
  ) {}

  /** Adds the nodes and all that they depend on. */
  add(roots: readonly ts.Node[]): void {
    for (const root of roots) this.need(root);
    for (let node = this.queue.pop(); node; node = this.queue.pop()) forEachReference(node, this.visitor);
  }

  /** The libraries to load with the files. */
  get libs(): string[] {
    const namesLib = [...this.files].some((file) => file.libReferenceDirectives.length > 0);
    return this.ambient.coversPackages || namesLib ? [ES_LIB, ...this.hostLibs] : [BASIC_LIB];
  }

  /** The files that can shape this one's types, with the imports that lead to them. */
  groundsOf(start: ts.SourceFile): unknown[] {
    const files = new Set([start, ...this.ambientFiles]);
    const grounds: unknown[] = [];
    for (const file of files) {
      grounds.push(file);
      for (const [specifier, target] of this.imports.get(file) ?? []) {
        grounds.push(specifier, target);
        if (target) files.add(target);
      }
    }
    return grounds;
  }

  private readonly visitor: ReferenceVisitor = {
    name: (identifier, members) => {
      const file = identifier.getSourceFile();
      const isTopLevel = this.needLocal(file, identifier.text, members);
      if (isTopLevel && ts.isExternalModule(file)) return;
      // ToolContext names AbortSignal, which no schema ever shows.
      if (this.resolver.isToolgen(file.fileName) || isDeclaredNearby(identifier)) return;
      const names = identifier.text === "globalThis" ? globalsAskedOf(identifier, members) : [identifier.text];
      for (const name of names) this.needGlobal(name);
    },
    module: (specifier, members) => this.needImport(specifier, members),
    self: (node) => {
      const owner = ts.findAncestor(node, (around) => ts.isClassLike(around) || ts.isObjectLiteralExpression(around));
      if (owner) this.need(owner);
    },
    inference: () => {
      if (this.infers) return;
      this.infers = true;
      this.coverPackages();
      for (const name of this.ambient.builtInNames()) this.needAmbient("global", name);
    },
  };

  private need(node: ts.Node, members: string[] = []): void {
    this.files.add(node.getSourceFile());
    const imported = importedBy(node);
    if (imported) {
      this.needImport(imported.from, imported.name === undefined ? members : [imported.name, ...members]);
    } else if (ts.isExportSpecifier(node)) {
      const name = (node.propertyName ?? node.name).text;
      if (!this.needLocal(node.getSourceFile(), name, members)) this.needGlobal(name);
    } else if (!this.declarations.has(node)) {
      this.declarations.add(node);
      this.queue.push(node);
      // Declarations that share a name merge: overloads, or an interface written in two parts.
      const { name } = node as ts.NamedDeclaration;
      if (name && ts.isIdentifier(name) && ts.isSourceFile(node.parent)) this.needLocal(node.parent, name.text, []);
    }
  }

  private isNew(...key: string[]): boolean {
    const text = key.join("\n");
    return !this.followed.has(text) && this.followed.add(text) !== undefined;
  }

  private needLocal(file: ts.SourceFile, name: string, members: string[]): boolean {
    const nodes = indexOf(file).locals.get(name);
    if (nodes && this.isNew("local", file.fileName, name, ...members)) {
      for (const node of nodes) this.need(node, members);
      this.needAmbient("augmentation", name);
    }
    return nodes !== undefined;
  }

  private needImport(specifier: ts.StringLiteralLike, names: string[]): void {
    const target = this.open(specifier);
    const file = target === undefined ? undefined : this.parsed.get(target);
    const from = specifier.getSourceFile();
    this.imports.set(from, (this.imports.get(from) ?? new Map()).set(specifier.text, file));
    if (file) this.needExport(file, names);
  }

  /** Resolves an import, and takes in whatever may stand in for the module or add to it. */
  private open(specifier: ts.StringLiteralLike): string | undefined {
    const found = this.resolver.resolveLiteral(specifier, specifier.getSourceFile());
    const target = found?.resolvedFileName;
    const isOutside = target === undefined || found?.isExternalLibraryImport || isInstalled(target);
    if (isOutside && !(target && this.resolver.isToolgen(target))) this.coverPackages();
    if (!specifier.text.startsWith(".")) this.needAmbient("module", specifier.text);
    return target;
  }

  private needExport(file: ts.SourceFile, names: string[]): void {
    const [name, ...members] = names;
    const index = indexOf(file);
    const nodes = name === undefined ? undefined : index.exports.get(name);
    // A default import of a module without a default export is the module itself.
    if (name === undefined || index.opaque || (name === "default" && !nodes)) {
      this.needWhole(file);
    } else if (this.isNew("export", file.fileName, ...names.slice(0, MEMBERS_FOLLOWED))) {
      this.files.add(file);
      this.needAmbient("augmentation", name);
      for (const node of nodes ?? []) this.need(node, members.slice(0, MEMBERS_FOLLOWED - 1));
      for (const star of nodes ? [] : index.stars)
        if (this.mayExport(star, name, new Set())) this.needImport(star, names);
    }
  }

  /** Looks through `export *` without parsing the files that never mention the name. */
  private mayExport(specifier: ts.StringLiteralLike, name: string, seen: Set<string>): boolean {
    const target = this.resolver.resolveLiteral(specifier, specifier.getSourceFile())?.resolvedFileName;
    if (target === undefined) return true;
    const text = seen.has(target) ? "" : (this.parsed.text(target) ?? "");
    seen.add(target);
    const file = text.includes(name) || /export\s*(?:type\s*)?\*/.test(text) ? this.parsed.get(target) : undefined;
    if (!file) return false;
    const { exports, opaque, stars } = indexOf(file);
    return opaque || exports.has(name) || stars.some((star) => this.mayExport(star, name, seen));
  }

  private needWhole(file: ts.SourceFile): void {
    if (this.takenWhole.has(file)) return;
    this.takenWhole.add(file);
    this.files.add(file);
    const { exports, opaque, stars } = indexOf(file);
    if (opaque) this.need(file);
    for (const name of exports.keys()) this.needExport(file, [name]);
    for (const star of stars) this.needImport(star, []);
    this.needAddedExports();
  }

  /** A module taken whole includes what augmentations add to it under new names. */
  private needAddedExports(): void {
    if (this.takenWhole.size === 0 || !this.isNew("added", String(this.ambient.coversPackages))) return;
    for (const name of this.ambient.augmentedNames()) this.needAmbient("augmentation", name);
  }

  private needGlobal(name: string): void {
    if (!this.isNew("global", name)) return;
    if (!BASIC_NAMES.has(name)) {
      this.coverPackages();
      const libs = this.ambient.builtInNames().has(name) ? [] : this.ambient.hostLibsFor(name);
      for (const lib of libs) this.hostLibs.add(lib);
    }
    this.needAmbient("global", name);
  }

  private needAmbient(kind: AmbientKind, name: string): void {
    const key = `${kind} ${name}`;
    if (this.ambientNames.has(key)) return;
    this.ambientNames.set(key, [kind, name]);
    for (const node of this.ambient.find(kind, name)) {
      this.ambientFiles.add(node.getSourceFile());
      const block = ts.findAncestor(node, isModuleBlock);
      if (ts.isSourceFile(node)) this.needWhole(node);
      // A block's members see its own imports and each other, so it is taken whole.
      else this.need(block ?? node);
      if (block && kind === "augmentation") this.needImport(block.name, [name]);
    }
  }

  private coverPackages(): void {
    if (this.ambient.coversPackages) return;
    this.ambient.coverPackages();
    const asked = [...this.ambientNames.values()];
    this.ambientNames.clear();
    for (const [kind, name] of asked) this.needAmbient(kind, name);
    this.needAddedExports();
  }
}
