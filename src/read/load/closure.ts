import { isBuiltin } from "node:module";
import { schemaNamesIn } from "../doc/schema-tag.js";
import { ES_LIB } from "../project/compiler-options.js";
import type { Resolver } from "../project/resolver.js";
import { isNonPublic } from "../types/symbols.js";
import { isInstalled, ts } from "../typescript.js";
import type { AmbientDeclarations, AmbientKind, AugmentedMember } from "./ambient.js";
import { BASIC_LIB, BASIC_NAMES } from "./basic-lib.js";
import { canMean, globalPathOf, isDeclaredNearby, isModuleBlock, ownerOfThis, statementsOf } from "./declarations.js";
import { ExportPaths } from "./export-paths.js";
import { orderDependentAmong } from "./file-order.js";
import { GLOBAL_OBJECTS, globalsAskedOf } from "./global-object.js";
import { exportedNameOf, holdersOf, importedBy, indexOf, type Module, mergedWith } from "./module-index.js";
import type { ParsedFiles } from "./parsed-files.js";
import { forEachReference, type ReferenceVisitor } from "./references.js";
import { assignmentsTo, guardsBefore } from "./top-level.js";

/** How far `a.b.c` is followed through re-exported namespaces before the rest is taken whole. */
const MEMBERS_FOLLOWED = 4;

/**
 * The files that a set of signatures depends on, found by following names from declaration to declaration.
 * It works on syntax alone, and includes a file when in doubt.
 */
export class Closure {
  readonly files = new Set<ts.SourceFile>();
  readonly declarations = new Set<ts.Node>();
  /** A use of the global object through which any global may be reached. */
  escapingGlobal: ts.Node | undefined;
  private readonly queue: ts.Node[] = [];
  private readonly followed = new Map<Module, Set<string>>();
  private readonly ambientAsked = new Map<string, [AmbientKind, string, string[]]>();
  private readonly takenWhole = new Set<Module>();
  private readonly imports = new Map<ts.SourceFile, Map<string, ts.SourceFile | undefined>>();
  private readonly ambientFiles = new Set<ts.SourceFile>();
  private readonly searchedForSchemas = new Set<ts.SourceFile>();
  private readonly hostLibs = new Set<string>();
  private readonly paths: ExportPaths;
  private infers = false;
  private isBasic = true;

  constructor(
    private readonly resolver: Resolver,
    private readonly parsed: ParsedFiles,
    private readonly ambient: AmbientDeclarations,
  ) {
    this.paths = new ExportPaths(resolver, parsed, ambient);
  }

  /** Adds the nodes and all that they depend on. */
  add(roots: readonly ts.Node[]): void {
    for (const root of roots) this.need(root);
    do {
      for (let node = this.queue.pop(); node; node = this.queue.pop()) forEachReference(node, this.visitor);
      this.needSchemas();
      this.needAddedExports();
      this.needRenamedAdditions();
    } while (this.queue.length > 0);
  }

  /** A declaration whose meaning depends on the order in which the user's own compiler meets the files. */
  get orderDependent(): ts.Node | undefined {
    return orderDependentAmong(this.declarations);
  }

  /** The libraries to load with the files. */
  get libs(): string[] {
    const namesLib = [...this.files].some((file) => file.libReferenceDirectives.length > 0);
    return this.isBasic && !namesLib ? [BASIC_LIB] : [ES_LIB, ...this.hostLibs];
  }

  /** The files that can shape this one's types, with the imports that lead to them. */
  dependenciesOf(start: ts.SourceFile): unknown[] {
    const files = new Set([start, ...this.ambientFiles]);
    const dependencies: unknown[] = [];
    for (const file of files) {
      dependencies.push(file);
      for (const [specifier, target] of this.imports.get(file) ?? []) {
        dependencies.push(specifier, target);
        if (target) files.add(target);
      }
    }
    return dependencies;
  }

  private readonly visitor: ReferenceVisitor = {
    name: (identifier, members) => this.needName(identifier, members),
    module: (specifier, members) => this.needImport(specifier, members),
    implied: (name) => this.needGlobal(name, []),
    decorator: ({ expression, parent }) => {
      // A field's decorators may shape its schema. Of others only the name matters: `@Module(...)` lists everything.
      if (ts.isPropertyDeclaration(parent) || ts.isAccessor(parent)) this.need(expression);
      else if (ts.isClassLike(parent) || (ts.isParameter(parent) && !isNonPublic(parent)))
        this.need(ts.isCallExpression(expression) ? expression.expression : expression);
    },
    self: (node) => {
      const owner = ownerOfThis(node);
      if (owner) this.need(owner);
    },
    inference: (node) => {
      if (this.infers || this.resolver.isToolgen(node.getSourceFile().fileName)) return;
      this.infers = true;
      this.isBasic = false;
      this.coverPackages();
      for (const name of this.ambient.builtInNames()) this.needAmbient("global", name, []);
    },
  };

  /** A `@schema` tag or a limit names a value from inside a comment. */
  private needSchemas(): void {
    for (const file of this.files) {
      if (this.searchedForSchemas.has(file) || isInstalled(file.fileName)) continue;
      this.searchedForSchemas.add(file);
      for (const [name = "", ...members] of schemaNamesIn(file).map((path) => path.split(".")))
        this.needLocal(file, name, members);
    }
  }

  /** Looks in every scope that the name could come from. A namespace written in several blocks is one scope. */
  private needName(identifier: ts.Identifier, members: string[]): void {
    const names = [identifier.text, ...members];
    let scope = identifier.parent;
    for (; !ts.isSourceFile(scope); scope = scope.parent) {
      if (!ts.isModuleDeclaration(scope)) continue;
      const [root, ...inner] = globalPathOf(scope) ?? [];
      if (root !== undefined) this.needGlobal(root, [...inner, ...names]);
      else if (!isModuleBlock(scope))
        for (const block of mergedWith(scope)) this.needLocal(block, identifier.text, members);
      else if (!this.needLocal(scope, identifier.text, members)) this.needImport(scope.name, names);
    }
    if (!ts.isTypeReferenceNode(identifier.parent))
      for (const guard of guardsBefore(identifier, scope)) this.need(guard);
    const isLocal =
      this.needLocal(scope, identifier.text, members) &&
      indexOf(scope)
        .locals.get(identifier.text)
        ?.some((node) => canMean(identifier, node));
    if (isLocal && ts.isExternalModule(scope)) return;
    // ToolContext names AbortSignal, which no schema ever shows.
    if (this.resolver.isToolgen(scope.fileName) || isDeclaredNearby(identifier)) return;
    if (identifier.text !== "globalThis") this.needGlobal(identifier.text, members);
    if (GLOBAL_OBJECTS.has(identifier.text)) this.needThroughGlobalObject(identifier, members);
  }

  private needThroughGlobalObject(identifier: ts.Identifier, [member, ...rest]: string[]): void {
    const names = member === undefined ? globalsAskedOf(identifier) : [member];
    if (!names) this.escapingGlobal ??= identifier;
    for (const name of names ?? []) this.needGlobal(name, rest);
  }

  private need(node: ts.Node, members: string[] = []): void {
    const [member, ...rest] = members;
    if (member !== undefined && ts.isModuleDeclaration(node) && !isModuleBlock(node)) {
      // All of a namespace such as `NodeJS` or `OpenAI` would bring in the rest of its package.
      if (!globalPathOf(node)) this.files.add(node.getSourceFile());
      const { locals, exports } = indexOf(node);
      for (const index of [locals, exports]) for (const inner of index.get(member) ?? []) this.need(inner, rest);
      return;
    }
    this.files.add(node.getSourceFile());
    const imported = importedBy(node);
    const exported = exportedNameOf(node);
    if (imported) {
      this.needImport(imported.from, imported.name === undefined ? members : [imported.name, ...members]);
    } else if (exported && (members.length > 0 || ts.isExportSpecifier(node))) {
      this.needName(exported, members);
    } else if (!this.declarations.has(node)) {
      this.declarations.add(node);
      this.queue.push(node);
      this.needMergedWith(node);
    }
  }

  /** Declarations that share a name merge: overloads, an interface written in parts, or a function given properties. */
  private needMergedWith(node: ts.Node): void {
    const { name } = node as ts.NamedDeclaration;
    if (!name || !ts.isIdentifier(name)) return;
    if (ts.isSourceFile(node.parent)) this.needLocal(node.parent, name.text, []);
    else this.needAmbient("augmentation", name.text, []);
    for (const assignment of assignmentsTo(node, name.text)) this.need(assignment);
    // `export =` makes a module of a namespace, whose members can then be added to.
    if (ts.isModuleDeclaration(node)) for (const member of statementsOf(node)) this.needMergedWith(member);
  }

  private isNew(module: Module, kind: "local" | "export", names: string[]): boolean {
    const followed = this.followed.get(module) ?? new Set();
    const key = `${kind} ${names.join(".")}`;
    return !followed.has(key) && this.followed.set(module, followed.add(key)) !== undefined;
  }

  private needLocal(module: Module, name: string, members: string[]): boolean {
    const nodes = indexOf(module).locals.get(name);
    const path = members.slice(0, MEMBERS_FOLLOWED);
    if (nodes && this.isNew(module, "local", [name, ...path])) {
      for (const node of holdersOf(path[0], nodes)) this.need(node, path);
      this.needAmbient("augmentation", name, []);
      if (isModuleBlock(module) && !nodes.every(importedBy)) this.needImport(module.name, [name, ...path]);
    }
    return nodes !== undefined;
  }

  /** Follows an import to its file, and to any ambient module that stands in for it. */
  private needImport(specifier: ts.StringLiteralLike, names: string[]): void {
    const from = specifier.getSourceFile();
    const found = this.resolver.resolveLiteral(specifier, from);
    const target = found?.resolvedFileName;
    const isOutside = target === undefined || found?.isExternalLibraryImport || isInstalled(target);
    if (isOutside && !(target && this.resolver.isToolgen(target))) this.coverPackages();
    if (!specifier.text.startsWith(".")) this.needAmbient("module", specifier.text, names);
    if (!target)
      for (const wildcard of this.ambient.wildcardsFor(specifier.text)) this.needAmbient("module", wildcard, names);
    const file = target === undefined ? undefined : this.parsed.get(target);
    this.imports.set(from, (this.imports.get(from) ?? new Map()).set(specifier.text, file));
    if (file) this.needExport(file, names);
  }

  private needExport(module: Module, names: string[]): void {
    const path = names.slice(0, MEMBERS_FOLLOWED);
    const [name, ...members] = path;
    const index = indexOf(module);
    const nodes = name === undefined ? undefined : index.exports.get(name);
    // A default import of a module without a default export is the module itself.
    if (name === undefined || index.opaque || (name === "default" && !nodes)) {
      this.needWhole(module);
    } else if (this.isNew(module, "export", path)) {
      this.files.add(module.getSourceFile());
      this.needAmbient("augmentation", name, []);
      for (const node of holdersOf(members[0], nodes ?? [])) this.need(node, members);
      for (const star of nodes ? [] : index.stars) if (this.paths.mayExport(star, name)) this.needImport(star, path);
    }
  }

  private needWhole(module: Module): void {
    if (this.takenWhole.has(module)) return;
    this.takenWhole.add(module);
    this.files.add(module.getSourceFile());
    const { exports, opaque, stars } = indexOf(module);
    if (opaque && ts.isSourceFile(module)) this.need(module);
    for (const [name, nodes] of exports) {
      this.needAmbient("augmentation", name, []);
      for (const node of nodes) this.need(node);
    }
    for (const star of stars) this.needImport(star, []);
  }

  /** A module that is used as a whole, as in `typeof import("./a.js")`, includes what augmentations add to it under new names. */
  private needAddedExports(): void {
    const whole = [...this.takenWhole];
    if (whole.length === 0) return;
    const blocks = new Set(whole.filter(isModuleBlock).map(({ name }) => name.text));
    const files = new Set<string | undefined>(whole.filter(ts.isSourceFile).map(({ fileName }) => fileName));
    const isWhole = (specifier: string, from: string): boolean =>
      blocks.has(specifier) ||
      (files.size > 0 &&
        files.has(this.resolver.resolve(specifier, from, this.resolver.formatOf(from))?.resolvedFileName));
    for (const addition of this.ambient.additionsTo(isWhole)) this.needAddition(addition);
  }

  /** Augmentations are found by name, which misses one that adds to `Options` through `export { Options as Settings }`. */
  private needRenamedAdditions(): void {
    const mayAugment = (specifier: string, from: string): boolean => !isInstalled(from) || !isBuiltin(specifier);
    for (const addition of this.ambient.additionsTo(mayAugment)) {
      const block = ts.findAncestor(addition.node, isModuleBlock);
      const target = block && this.resolver.resolveLiteral(block.name, block.getSourceFile())?.resolvedFileName;
      const isInReach = this.ambient.coversPackages || (target !== undefined && !isInstalled(target));
      if (block && isInReach && this.paths.isRenamed(block.name, addition.name)) this.needAddition(addition);
    }
  }

  private needAddition({ name, node }: AugmentedMember): void {
    this.ambientFiles.add(node.getSourceFile());
    this.need(node);
    const block = ts.findAncestor(node, isModuleBlock);
    if (block) this.needImport(block.name, [name]);
  }

  private needGlobal(name: string, members: string[]): void {
    if (!BASIC_NAMES.has(name)) {
      this.isBasic = false;
      this.coverPackages();
      for (const lib of this.ambient.hostLibsFor(name)) this.hostLibs.add(lib);
    }
    this.needAmbient("global", name, members);
  }

  private needAmbient(kind: AmbientKind, name: string, members: string[]): void {
    const path = members.slice(0, MEMBERS_FOLLOWED);
    const key = `${kind} ${name} ${path.join(".")}`;
    if (this.ambientAsked.has(key)) return;
    this.ambientAsked.set(key, [kind, name, path]);
    for (const node of this.ambient.find(kind, name, path[0])) {
      this.ambientFiles.add(node.getSourceFile());
      if (kind === "augmentation") this.needAddition({ name, node });
      else if (ts.isSourceFile(node) || isModuleBlock(node)) this.needExport(node, path);
      else this.need(node, path);
    }
  }

  /** From now on packages are searched for ambient declarations too, so earlier searches are repeated. */
  private coverPackages(): void {
    if (this.ambient.coversPackages) return;
    this.ambient.coverPackages();
    const asked = [...this.ambientAsked.values()];
    this.ambientAsked.clear();
    for (const question of asked) this.needAmbient(...question);
  }
}
