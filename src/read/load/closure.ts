import { isBuiltin } from "node:module";
import { getOrInsert, innerMap } from "../../support/groups.js";
import { schemaNamesIn } from "../doc/schema-tag.js";
import { ES_LIB, hostLibs } from "../project/compiler-options.js";
import type { Project } from "../project/discover.js";
import type { Resolver } from "../project/resolver.js";
import { isNonPublic } from "../types/symbols.js";
import { isInstalled, isJavaScript, ts } from "../typescript.js";
import { AmbientDeclarations, type AmbientKind, type AugmentedMember } from "./ambient.js";
import {
  canMean,
  globalPathOf,
  instanceMembersOf,
  isDeclaredNearby,
  isModuleBlock,
  ownerOfThis,
  statementsOf,
} from "./declarations.js";
import { ExportPaths } from "./export-paths.js";
import { NamedLibraries } from "./libraries.js";
import { exportedNameOf, holdersOf, importedBy, indexOf, type Module, mergedWith } from "./module-index.js";
import { forEachReference, mayNarrow, type ReferenceVisitor } from "./references.js";
import type { Sources } from "./sources.js";

/** Ends a path such as `a.b` whose last name is used as a type, and so needs no value and no static member. */
const AS_TYPE = "<type>";

/** The names under which the global scope is itself a value. */
const GLOBAL_OBJECTS = new Set(["globalThis", "global", "window", "self"]);

/** No package can change the JSON form of these, so naming one does not start the search of every package. */
const BASIC_NAMES = new Set(
  `undefined arguments const intrinsic this Array ReadonlyArray Promise Date Set ReadonlySet Map ReadonlyMap Record Partial
  Required Readonly Pick Omit Exclude Extract NonNullable Uint8Array Awaited ReturnType Parameters Uppercase Lowercase
  Capitalize Uncapitalize`.split(/\s+/),
);

/** One thing that was followed, such as a declaration or an export: the files that it looked at, and what it led to. */
export class Step {
  readonly files = new Set<string>();
  readonly next = new Set<Step>();
  /** The last search of `filesOf` that came here, which is faster to test than a set of visited steps. */
  search: object | undefined;

  /** `cause` is the name in a signature that first led here. */
  constructor(
    readonly follow: () => void,
    readonly cause?: ts.Identifier,
  ) {}
}

/**
 * The files that a set of signatures depends on, found by following names from declaration to declaration. A written
 * type needs only what it names. An inferred one also needs its file's statements, any of which may narrow a value.
 */
export class Closure {
  /** Each with the name in a signature that first led to it. */
  readonly files = new Map<ts.SourceFile, ts.Identifier | undefined>();
  readonly declarations = new Set<ts.Node>();
  readonly libraries: NamedLibraries;
  /** The global object is passed on somewhere, so a global may be used that nothing names. */
  passesGlobalObject = false;
  private readonly resolver: Resolver;
  private readonly ambient: AmbientDeclarations;
  private readonly paths: ExportPaths;
  private readonly steps = new Map<object, Map<string, Step>>();
  private readonly queue: Step[] = [];
  private readonly wholeModules = new Set<Module>();
  private readonly roots = new Set<ts.Node>();
  private readonly ignored = new Set<ts.Node>();
  /** What every signature may depend on. */
  private readonly common = new Step(() => {});
  private current = this.common;
  private cause: ts.Identifier | undefined;
  private infers = false;

  constructor(
    { resolver, graph, config }: Project,
    private readonly sources: Sources,
  ) {
    this.resolver = resolver;
    this.ambient = new AmbientDeclarations(resolver, sources, graph);
    this.paths = new ExportPaths(resolver, sources, this.ambient);
    this.libraries = new NamedLibraries(ES_LIB, () => [...hostLibs(config), ...graph.libs]);
  }

  /** Adds the nodes and all that they depend on. */
  add(groups: readonly (readonly ts.Node[])[], ignored: readonly ts.Node[]): Step[] {
    for (const node of ignored) this.ignored.add(node);
    const { onUse } = this.sources;
    this.sources.onUse = (file) => void this.current.files.add(file);
    for (const root of groups.flat()) this.roots.add(root);
    const starts = groups.map((roots) => new Step(() => roots.forEach((root) => void this.need(root, [AS_TYPE]))));
    this.queue.push(...starts);
    while (this.queue.length > 0) {
      for (let step = this.queue.pop(); step; step = this.queue.pop()) {
        [this.current, this.cause] = [step, step.cause];
        step.follow();
      }
      [this.current, this.cause] = [this.common, undefined];
      this.needAddedExports();
      this.needRenamedAdditions();
      // What `text.trim()` gives depends on all that any file adds to `String`.
      for (const name of this.infers ? this.libraries.builtIns : []) this.needAmbient("global", name, [AS_TYPE]);
    }
    this.sources.onUse = onUse;
    return starts;
  }

  /** The files whose text decided what a step leads to. */
  filesOf(start: Step): Set<string> {
    const [pending, files] = [[start, this.common], new Set<string>()];
    for (let step = pending.pop(); step; step = pending.pop()) {
      if (step.search === files) continue;
      step.search = files;
      for (const file of step.files) files.add(file);
      for (const next of step.next) pending.push(next);
    }
    return files;
  }

  private once(owner: object, key: string, follow: () => void): void {
    const step = getOrInsert(innerMap(this.steps, owner), key, () => {
      this.queue.push(new Step(follow, this.cause));
      return this.queue.at(-1) as Step;
    });
    this.current.next.add(step);
  }

  private readonly visitor: ReferenceVisitor = {
    name: (identifier, members, use) => {
      if (use === "inferred") this.needStatements(identifier.getSourceFile());
      this.cause = this.current.cause ?? identifier;
      this.needName(identifier, use === "type" ? [...members, AS_TYPE] : members);
    },
    skips: (node) => this.ignored.has(node),
    module: (specifier, members) => this.needImport(specifier, members),
    implied: (name) => this.needGlobal(name, [AS_TYPE]),
    decorator: ({ expression, parent }) => {
      // A field's decorators may shape its schema. Of others only the name matters: `@Module(...)` lists everything.
      if (ts.isPropertyDeclaration(parent) || ts.isAccessor(parent)) this.need(expression);
      else if (ts.isClassLike(parent) || (ts.isParameter(parent) && !isNonPublic(parent)))
        this.need(ts.isCallExpression(expression) ? expression.expression : expression);
    },
    self: (node) => {
      const owner = ownerOfThis(node);
      if (owner) this.need(owner, ts.isThisTypeNode(node) ? [AS_TYPE] : []);
    },
    inference: (node) => {
      if (this.resolver.isToolgen(node.getSourceFile().fileName)) return;
      this.infers = true;
      this.coverPackages();
    },
  };

  private needFile(file: ts.SourceFile): void {
    if (!this.files.has(file)) this.files.set(file, this.cause);
    this.once(file, "file", () => {
      this.current.files.add(file.fileName);
      // A `@schema` tag or a limit names a value from inside a comment.
      for (const path of isInstalled(file.fileName) ? [] : schemaNamesIn(file)) {
        const [name = "", ...members] = path.split(".");
        this.needLocal(file, name, members);
      }
    });
  }

  private needStatements(file: ts.SourceFile): void {
    if (file.isDeclarationFile) return;
    this.once(file, "statements", () => {
      for (const statement of file.statements) if (mayNarrow(statement)) this.need(statement);
    });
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
      else if (this.declares(scope, identifier)) return;
    }
    this.needLocal(scope, identifier.text, members);
    if (ts.isExternalModule(scope) && this.declares(scope, identifier)) return;
    // ToolContext names AbortSignal, which no schema ever shows.
    if (this.resolver.isToolgen(scope.fileName) || isDeclaredNearby(identifier)) return;
    // A global base class, such as `Error`, is an interface and a variable.
    const isBase =
      members.at(-1) === AS_TYPE &&
      !ts.isTypeReferenceNode(identifier.parent) &&
      !ts.isQualifiedName(identifier.parent) &&
      !ts.isPartOfTypeNode(identifier.parent);
    if (identifier.text !== "globalThis") this.needGlobal(identifier.text, isBase ? members.slice(0, -1) : members);
    if (GLOBAL_OBJECTS.has(identifier.text)) this.needThroughGlobalObject(identifier, members);
  }

  private declares(module: Module, identifier: ts.Identifier): boolean {
    return (
      indexOf(module)
        .locals.get(identifier.text)
        ?.some((node) => canMean(identifier, node)) ?? false
    );
  }

  /** `globalThis.name`, or the names in a test such as `typeof globalThis extends { onmessage: any }`. */
  private needThroughGlobalObject(identifier: ts.Identifier, [member, ...rest]: string[]): void {
    if (member !== undefined) {
      this.needGlobal(member, rest);
      return;
    }
    const test = ts.findAncestor(
      identifier,
      (node) => ts.isConditionalTypeNode(node) || ts.isIndexedAccessTypeNode(node),
    );
    this.passesGlobalObject ||= !test;
    for (const [, name = "", isAny] of test?.getText().matchAll(/([\w$]+)(?:\??: *(any|unknown)?|["'])/g) ?? []) {
      if (!isAny) this.needGlobal(name, []);
      else {
        this.libraries.addUsed(name, "value", true);
        this.coverPackages();
        this.needAmbient("global", name, []);
      }
    }
  }

  private need(node: ts.Node, members: string[] = []): void {
    const [member, ...rest] = members;
    const file = node.getSourceFile();
    if (member !== undefined && ts.isModuleDeclaration(node) && !isModuleBlock(node)) {
      // All of a namespace such as `NodeJS` or `OpenAI` would bring in the rest of its package.
      if (!globalPathOf(node)) this.needFile(file);
      const { locals, exports } = indexOf(node);
      for (const index of [locals, exports]) for (const inner of index.get(member) ?? []) this.need(inner, rest);
      return;
    }
    this.needFile(file);
    const [imported, exported] = [importedBy(node), exportedNameOf(node)];
    if (imported) this.needImport(imported.from, imported.name === undefined ? members : [imported.name, ...members]);
    else if (exported && (members.length > 0 || ts.isExportSpecifier(node))) this.needName(exported, members);
    else {
      const isInstance = member === AS_TYPE && ts.isClassLike(node) && !isJavaScript(file.fileName);
      this.once(node, isInstance ? AS_TYPE : "all", () => {
        this.declarations.add(node);
        const isBase = ts.isExpressionWithTypeArguments(node) && member === AS_TYPE;
        for (const part of isInstance ? instanceMembersOf(node) : [node])
          forEachReference(part, this.visitor, isInstance || isBase);
        this.needMergedWith(node, member === AS_TYPE ? members : []);
      });
    }
  }

  /** Declarations that share a name merge: overloads, an interface written in parts, or a function given properties. */
  private needMergedWith(node: ts.Node, members: string[]): void {
    const [{ name }, file] = [node as ts.NamedDeclaration, node.getSourceFile()];
    if (!name || !ts.isIdentifier(name)) return;
    if (ts.isSourceFile(node.parent)) this.needLocal(file, name.text, members);
    else this.needAmbient("augmentation", name.text, members);
    const value = (node as ts.VariableDeclaration).initializer ?? node;
    const isAdded = (statement: ts.Statement): boolean =>
      ts.isExpressionStatement(statement) && statement.getText().includes(name.text);
    if (
      (ts.isFunctionLike(value) || isJavaScript(file.fileName)) &&
      !this.roots.has(node) &&
      file.statements.some(isAdded)
    )
      this.needStatements(file);
    // `export =` makes a module of a namespace, whose members can then be added to.
    if (ts.isModuleDeclaration(node)) for (const member of statementsOf(node)) this.needMergedWith(member, []);
  }

  private needLocal(module: Module, name: string, path: string[]): boolean {
    const nodes = indexOf(module).locals.get(name);
    if (!nodes) return false;
    this.once(module, `local ${name}.${path}`, () => {
      for (const node of holdersOf(path[0], nodes)) this.need(node, path);
      this.needAmbient("augmentation", name, path[0] === AS_TYPE ? path : []);
      if (isModuleBlock(module) && !nodes.every(importedBy)) this.needImport(module.name, [name, ...path]);
    });
    return true;
  }

  /** Follows an import to its file, and to any ambient module that stands in for it. */
  private needImport(specifier: ts.StringLiteralLike, names: string[]): void {
    this.once(specifier, `${names}`, () => {
      const found = this.resolver.resolveLiteral(specifier, specifier.getSourceFile());
      const target = found?.resolvedFileName;
      const isOutside = target === undefined || found?.isExternalLibraryImport || isInstalled(target);
      if (isOutside && !(target && this.resolver.isToolgen(target))) this.coverPackages();
      if (!specifier.text.startsWith(".")) this.needAmbient("module", specifier.text, names);
      if (!target)
        for (const wildcard of this.ambient.wildcardsFor(specifier.text)) this.needAmbient("module", wildcard, names);
      const file = target === undefined ? undefined : this.sources.get(target);
      if (file) this.needExport(file, names);
    });
  }

  private needExport(module: Module, path: string[]): void {
    const [name, ...members] = path;
    const index = indexOf(module);
    const nodes = name === undefined ? undefined : index.exports.get(name);
    // A default import of a module without a default export is the module itself.
    if (name === undefined || index.opaque || (name === "default" && !nodes)) this.needWholeModule(module);
    else
      this.once(module, `export ${path}`, () => {
        this.needFile(module.getSourceFile());
        this.needAmbient("augmentation", name, members[0] === AS_TYPE ? members : []);
        for (const node of holdersOf(members[0], nodes ?? [])) this.need(node, members);
        for (const star of nodes ? [] : index.stars) if (this.paths.mayExport(star, name)) this.needImport(star, path);
      });
  }

  private needWholeModule(module: Module): void {
    this.once(module, "exports", () => {
      this.wholeModules.add(module);
      this.needFile(module.getSourceFile());
      const { exports, opaque, stars } = indexOf(module);
      if (opaque && ts.isSourceFile(module)) this.need(module);
      for (const [name, nodes] of exports) {
        this.needAmbient("augmentation", name, []);
        for (const node of nodes) this.need(node);
      }
      for (const star of stars) this.needImport(star, []);
    });
  }

  /** A module that is used as a whole, as in `typeof import("./a.js")`, includes what augmentations add to it under new names. */
  private needAddedExports(): void {
    const whole = [...this.wholeModules];
    if (whole.length === 0) return;
    const blocks = new Set(whole.filter(isModuleBlock).map(({ name }) => name.text));
    const files = new Set<string | undefined>(whole.filter(ts.isSourceFile).map(({ fileName }) => fileName));
    const isWhole = (specifier: string, from: string): boolean =>
      blocks.has(specifier) ||
      (files.size > 0 &&
        files.has(this.resolver.resolve(specifier, from, this.resolver.formatOf(from))?.resolvedFileName));
    for (const addition of this.ambient.additionsTo(isWhole)) this.needAddition(addition, []);
  }

  /** Augmentations are found by name, which misses one that adds to `Options` through `export { Options as Settings }`. */
  private needRenamedAdditions(): void {
    const mayAugment = (specifier: string, from: string): boolean => !isInstalled(from) || !isBuiltin(specifier);
    for (const addition of this.ambient.additionsTo(mayAugment)) {
      const block = ts.findAncestor(addition.node, isModuleBlock);
      const target = block && this.resolver.resolveLiteral(block.name, block.getSourceFile())?.resolvedFileName;
      const isInReach = this.ambient.coversPackages || (target !== undefined && !isInstalled(target));
      if (block && isInReach && this.paths.isRenamed(block.name, addition.name)) this.needAddition(addition, []);
    }
  }

  private needAddition({ name, node }: AugmentedMember, members: string[]): void {
    this.need(node, members);
    const block = ts.findAncestor(node, isModuleBlock);
    if (block) this.needImport(block.name, [name, ...members]);
  }

  private needGlobal(name: string, members: string[]): void {
    if (!BASIC_NAMES.has(name)) this.coverPackages();
    if (!/^(?:undefined|arguments|const|intrinsic|this)$/.test(name))
      this.once(this.libraries, `${name} ${members.at(-1) === AS_TYPE}`, () => {
        this.libraries.addUsed(name, "type");
        if (members.at(-1) !== AS_TYPE) this.libraries.addUsed(name, "value");
      });
    this.needAmbient("global", name, members);
  }

  private needAmbient(kind: AmbientKind, name: string, path: string[]): void {
    this.once(this.ambient, `${kind} ${name} ${path}`, () => {
      for (const node of this.ambient.find(kind, name, path[0])) {
        if (path[0] === AS_TYPE && ts.isVariableDeclaration(node)) continue;
        if (kind === "augmentation") this.needAddition({ name, node }, path);
        else if (ts.isSourceFile(node) || isModuleBlock(node)) this.needExport(node, path);
        else this.need(node, path);
      }
    });
  }

  /** From now on packages are searched for ambient declarations too, so earlier searches are repeated. */
  private coverPackages(): void {
    if (this.ambient.coversPackages) return;
    this.ambient.coverPackages();
    for (const step of innerMap(this.steps, this.ambient).values()) this.queue.push(step);
  }
}
