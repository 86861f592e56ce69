import path from "node:path";
import type { Report } from "../model/finding.js";
import type { SourceTool } from "../model/tool.js";
import { addTo, groupBy } from "../support/groups.js";
import { recordingInto } from "./consulted.js";
import { mayUseClassTransformer } from "./decorators/exclusion.js";
import { Docs } from "./doc/docs.js";
import type { LinkResolver } from "./doc/prose.js";
import { Closure, type Step } from "./load/closure.js";
import { orderDependentAmong } from "./load/file-order.js";
import { importedBy, indexOf } from "./load/module-index.js";
import type { Sources, WholeLoader } from "./load/sources.js";
import { locationOf } from "./location.js";
import type { LinkTarget, Load, ReadOptions } from "./options.js";
import type { Project } from "./project/discover.js";
import type { SchemaLoader } from "./schemas/loader.js";
import { dependencyReports } from "./source-faults.js";
import { type Identity, identify } from "./tools/identify.js";
import { type Mark, rootsOf } from "./tools/marks.js";
import { readTool } from "./tools/read-tool.js";
import type { Services } from "./types/context.js";
import { Order } from "./types/schema/order.js";
import { WrittenTypes } from "./types/trace/written.js";
import { UnresolvedNames } from "./types/unresolved.js";
import { isInstalled, isLibFile, type SourceFile, type ts } from "./typescript.js";

/** Resolves links by name alone, so that the result does not depend on which files happen to be loaded. */
function toolLinks(targets: readonly LinkTarget[]): (file: ts.SourceFile) => LinkResolver {
  const byLinkName = new Map<string, LinkTarget[]>();
  for (const target of targets) for (const linkName of new Set(target.linkNames)) addTo(byLinkName, linkName, target);
  return (file) => (link) => {
    const [first = "", ...members] = link.replace(/^(?:this[.#]|#)|\.prototype\b/, "").split(/[.#]/);
    const [local] = indexOf(file).locals.get(first) ?? [];
    const imported = local && importedBy(local);
    const name =
      !imported || imported.name === "default" ? [first] : imported.name === undefined ? [] : [imported.name];
    const all = byLinkName.get([...name, ...members].join(".")) ?? [];
    const here = all.filter((target) => target.file === file.fileName);
    const [only, ...others] = !imported && (here.length > 0 || local) ? here : all;
    return others.length === 0 ? only?.published : undefined;
  };
}

/** From this many files on, `--verbose` names the type that led to most of them. */
const LARGE_LOAD = 20;

/** One marked file, from its marks to its tools. */
export class MarkedFile {
  identities: Identity[] = [];
  markReports: Report[] = [];
  /** Undefined until it has been read, with all the schemas that it asked for. */
  result: { tools: SourceTool[]; reports: Report[] } | undefined;
  hasSchemas = false;
  /** The first mark that needed a type which the narrow load could not work out. */
  incomplete: Mark | undefined;
  /** The files that its types came from. Undefined if any of the program's may have. */
  dependencies: Set<string> | undefined;
  /** The files whose declarations, comments or positions it used. */
  readonly consulted = new Set<string>();
  faults: Report[] = [];

  constructor(
    readonly file: string,
    public marks: readonly Mark[],
    /** Finds the same marks in another program's copy of the file. */
    readonly findMarks: (source: SourceFile) => readonly Mark[],
  ) {}
}

/** Reads the marked files of one tsconfig: from the files that they depend on or, where those may not do, from all. */
export class ProjectReader {
  /** What was read besides the program's files, such as a package's built code. */
  readonly otherFiles = new Set<string>();
  private readonly closure: Closure;
  private readonly steps: Step[];
  private readonly keepsOrder: boolean;
  private program: ts.Program;
  /** Why the whole program is loaded. Undefined while the narrow load will do. */
  private fallback: string | undefined;
  private current: { file: MarkedFile; mark: Mark } | undefined;

  constructor(
    private readonly project: Project,
    private readonly sources: Sources,
    private readonly whole: WholeLoader,
    readonly files: readonly MarkedFile[],
    private readonly options: ReadOptions,
  ) {
    options.onProgress?.("following imports");
    this.closure = new Closure(project, sources);
    this.steps = this.closure.add(
      files.map(({ marks }) => marks.flatMap(rootsOf)),
      files.flatMap(({ marks }) => marks.flatMap(({ ignored }) => ignored)),
    );
    const orderDependent = orderDependentAmong(this.closure.declarations);
    this.keepsOrder = orderDependent !== undefined;
    if (options.full) this.fallback = "--full asks for it";
    else if (orderDependent)
      this.fallback = `the order of files decides what ${this.where(orderDependent)} merges into`;
    for (const [at, file] of files.entries()) {
      const dependencies = this.closure.filesOf(this.steps[at] as Step);
      file.faults = dependencyReports(project.resolver.disk, this.closure, dependencies);
      if (!this.fallback) file.dependencies = dependencies;
    }
    for (const file of this.fallback ? project.graph.own : []) sources.onUse(file);
    this.program = this.loadProgram(files);
  }

  get load(): Load {
    const files = this.program.getSourceFiles().filter(({ fileName }) => !isLibFile(fileName)).length;
    const byCause = [...groupBy([...this.closure.files.values()], (cause) => cause)];
    const [cause, led = []] = byCause.sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
    const why =
      cause && files >= LARGE_LOAD && `\`${cause.text}\` at ${this.where(cause)} leads to ${led.length} of them`;
    const reason = this.fallback ?? (why || "no signature depends on any other");
    return { tsconfig: this.project.config.file, kind: this.fallback ? "whole" : "narrow", files, reason };
  }

  /** Reads each file that has no result yet. `targets` are all the tools that a comment may link to. */
  read(targets: readonly LinkTarget[], schemas: SchemaLoader): void {
    this.options.onProgress?.("reading types");
    const [shared, links] = [this.services(schemas), toolLinks(targets)];
    const unread = this.files.filter(({ result }) => !result);
    for (const file of unread) {
      const reports: Report[] = [];
      // `Docs` remembers what it has read, which would hide from the next file what that one consults.
      const services = { ...shared, docs: new Docs(links, this.isToolgen) };
      const tools = file.identities.flatMap((identity) => {
        if (file.incomplete && !this.fallback) return [];
        this.current = { file, mark: identity.mark };
        return recordingInto(file.consulted, () => readTool(services, identity, this.project.config.file, reports));
      });
      file.result = { tools, reports };
      // The body of a user's decorator may name a file that is loaded only for another tool's sake.
      const isUnknown = (one: string): boolean => !isInstalled(one) && !isLibFile(one) && !file.dependencies?.has(one);
      if (file.dependencies && [...file.consulted].some(isUnknown))
        file.dependencies = new Set([...file.dependencies, ...this.project.graph.reachableFrom(file.file)]);
    }
    this.widen(unread, () => this.read(targets, schemas));
  }

  /** Loads the whole program for the files that the narrow load did not suffice for. The others keep what they have. */
  private widen(files: readonly MarkedFile[], then: () => void): void {
    const incomplete = files.filter((file) => file.incomplete);
    if (this.fallback || !incomplete[0]?.incomplete) return;
    this.fallback = `the tool at ${this.where(incomplete[0].incomplete.node)} has an unresolved type`;
    for (const file of incomplete)
      Object.assign(file, { result: undefined, dependencies: this.project.graph.reachableFrom(file.file) });
    this.program = this.loadProgram(this.files);
    then();
  }

  private loadProgram(files: readonly MarkedFile[]): ts.Program {
    const { sources, closure, project, isToolgen, requestWiderLoad } = this;
    if (this.fallback) this.options.onProgress?.("loading the whole program");
    const loaded = this.fallback
      ? this.whole.load(project.resolver, project.graph.own, this.keepsOrder)
      : sources.narrow(closure.files, closure.libraries.texts());
    this.program = loaded.getProgram().compilerObject;
    const context = {
      checker: this.program.getTypeChecker(),
      naming: this.options.naming,
      isToolgen,
      requestWiderLoad,
    };
    for (const file of files) {
      if (this.fallback) file.marks = file.findMarks(loaded.getSourceFileOrThrow(file.file));
      file.markReports = [];
      file.identities = file.marks.flatMap((mark) => {
        this.current = { file, mark };
        return recordingInto(file.consulted, () => identify({ ...context, reports: file.markReports }, mark)) ?? [];
      });
    }
    this.widen(
      files.filter(({ result }) => !result),
      () => {},
    );
    return this.program;
  }

  private readonly isToolgen = (file: string): boolean => this.project.resolver.isToolgen(file);

  private readonly requestWiderLoad = (missingModule?: ts.StringLiteralLike): void => {
    // An import that leads to no file would lead to none in the whole program either.
    if (missingModule && !this.project.resolver.resolveLiteral(missingModule, missingModule.getSourceFile())) return;
    if (this.current) this.current.file.incomplete ??= this.current.mark;
  };

  private services(schemas: SchemaLoader): Omit<Services, "docs"> {
    const { isToolgen, requestWiderLoad, program, project } = this;
    const { file: tsconfig, options } = project.config;
    const checker = program.getTypeChecker();
    const written = new WrittenTypes(checker);
    return {
      checker,
      written,
      order: new Order(checker, written),
      unresolved: new UnresolvedNames(checker),
      isToolgen,
      requestWiderLoad,
      mayLackGlobals: this.closure.passesGlobalObject,
      loadedSchema: (value) => {
        if (this.current) this.current.file.hasSchemas = true;
        return schemas.get({ ...value, tsconfig });
      },
      mayExclude: program.getSourceFiles().some(mayUseClassTransformer),
      mentionsTransformer: () => project.graph.mentionsTransformer,
      readFile: (file) => {
        this.otherFiles.add(file);
        return project.resolver.disk.read(file);
      },
      laxNulls: tsconfig !== undefined && !(options.strictNullChecks ?? options.strict),
    };
  }

  private where(node: ts.Node): string {
    const { file, line } = locationOf(node);
    return `${path.posix.relative(this.options.root, file)}:${line}`;
  }
}
