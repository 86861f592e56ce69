import path from "node:path";
import type { Report } from "../model/finding.js";
import { groupBy } from "../support/groups.js";
import { mayUseClassTransformer } from "./decorators/exclusion.js";
import { Docs } from "./doc/docs.js";
import { AmbientDeclarations } from "./load/ambient.js";
import { Closure } from "./load/closure.js";
import type { ParsedFiles } from "./load/parsed-files.js";
import { narrowProgram, wholeProgram } from "./load/program.js";
import { locationOf } from "./location.js";
import type { Load, ReadOptions, ReadResult } from "./options.js";
import type { Project } from "./project/discover.js";
import type { SchemaLoader } from "./schemas/loader.js";
import { dependencyReports } from "./source-faults.js";
import { type Identity, identify } from "./tools/identify.js";
import { type LinkTarget, toolLinks } from "./tools/links.js";
import { type Mark, rootsOf } from "./tools/marks.js";
import { readTool } from "./tools/read-tool.js";
import type { Services } from "./types/context.js";
import { Order } from "./types/order.js";
import { UnresolvedNames } from "./types/unresolved.js";
import { WrittenTypes } from "./types/written.js";
import { isLibFile, type ts } from "./typescript.js";

type ReadTools = Pick<ReadResult, "tools" | "reports">;

/**
 * What each marked file gave last time, so that a rebuild reads only the tools that an edit can reach.
 * The key holds options, syntax trees and import targets, compared by identity.
 */
export type ToolCache = Map<string, { key: readonly unknown[]; result: ReadTools }>;

/** Gives a file's tools, from the cache or by calling `read`. */
type CachedRead = (file: ts.SourceFile, identities: Identity[], read: () => ReadTools) => ReadTools;

/** Reads marks with one program, narrow or whole. */
class ProgramReader {
  /** The first mark that needed a type which this program could not work out. */
  incomplete: Mark | undefined;
  readonly identities: Identity[];
  private current: Mark | undefined;
  private readonly checker: ts.TypeChecker;
  private readonly markReports: Report[] = [];
  private readonly isToolgen = (file: string): boolean => this.project.resolver.isToolgen(file);
  private readonly requestWiderLoad = (missingModule?: ts.StringLiteralLike): void => {
    // An import that leads to no file would lead to none in the whole program either.
    if (missingModule && !this.project.resolver.resolveLiteral(missingModule, missingModule.getSourceFile())) return;
    this.incomplete ??= this.current;
  };

  constructor(
    private readonly project: Project,
    readonly program: ts.Program,
    marks: readonly Mark[],
    { naming }: ReadOptions,
  ) {
    this.checker = program.getTypeChecker();
    const { checker, isToolgen, requestWiderLoad, markReports: reports } = this;
    this.identities = marks.flatMap((mark) => {
      this.current = mark;
      return identify({ checker, naming, isToolgen, requestWiderLoad, reports }, mark) ?? [];
    });
  }

  read(
    others: readonly LinkTarget[],
    schemas: SchemaLoader,
    cached: CachedRead = (_file, _identities, read) => read(),
  ): ReadTools {
    const { checker, isToolgen, requestWiderLoad } = this;
    const { file: tsconfig, options } = this.project.config;
    const written = new WrittenTypes(checker);
    const { graph, resolver } = this.project;
    const readFile = (file: string): string | undefined => resolver.disk.read(file);
    let isMentioned: boolean | undefined;
    const services: Services = {
      checker,
      written,
      order: new Order(checker, written),
      unresolved: new UnresolvedNames(checker),
      docs: new Docs(toolLinks([...this.identities, ...others]), isToolgen),
      isToolgen,
      requestWiderLoad,
      loadedSchema: (value) => schemas.get({ ...value, tsconfig }),
      mayExclude: this.program.getSourceFiles().some(mayUseClassTransformer),
      mentionsTransformer: () =>
        (isMentioned ??= [...graph.own].some((file) => readFile(file)?.includes("class-transformer"))),
      readFile,
      laxNulls: tsconfig !== undefined && !(options.strictNullChecks ?? options.strict),
    };
    const byFile = groupBy(this.identities, ({ mark }) => mark.node.getSourceFile());
    const results = [...byFile].map(([file, identities]) =>
      cached(file, identities, () => {
        const reports: Report[] = [];
        const tools = identities.map((identity) => {
          this.current = identity.mark;
          return readTool(services, identity, tsconfig, reports);
        });
        return { tools, reports };
      }),
    );
    return {
      tools: results.flatMap(({ tools }) => tools),
      reports: [...this.markReports, ...results.flatMap(({ reports }) => reports)],
    };
  }
}

/** Reads the marked functions of one tsconfig: from the files that they depend on or, if those may not do, from all. */
export class ProjectReader {
  private readonly closure: Closure;
  private reader: ProgramReader;
  /** Why the whole program is loaded. Undefined while the narrow load will do. */
  private fallback: string | undefined;

  constructor(
    private readonly project: Project,
    private readonly parsed: ParsedFiles,
    private readonly marks: readonly Mark[],
    private readonly options: ReadOptions,
  ) {
    options.onProgress?.("following imports");
    const { resolver, graph } = project;
    this.closure = new Closure(resolver, parsed, new AmbientDeclarations(resolver, parsed, graph));
    this.closure.add(marks.flatMap(rootsOf));
    const { escapingGlobal, orderDependent } = this.closure;
    if (options.full) this.fallback = "--full asks for it";
    else if (escapingGlobal) this.fallback = `the global object is passed on at ${this.where(escapingGlobal)}`;
    else if (orderDependent)
      this.fallback = `the order of files decides what ${this.where(orderDependent)} merges into`;
    this.reader = this.loadProgram();
  }

  get linkTargets(): readonly LinkTarget[] {
    return this.reader.identities;
  }

  get load(): Load {
    return {
      tsconfig: this.project.config.file,
      kind: this.fallback ? "whole" : "narrow",
      files: this.reader.program.getSourceFiles().filter(({ fileName }) => !isLibFile(fileName)).length,
      reason: this.fallback ?? "no signature depends on any other",
    };
  }

  /** `others` are the tools of other projects, which comments here may link to. */
  read(others: readonly LinkTarget[], cache: ToolCache, schemas: SchemaLoader): ReadTools {
    this.options.onProgress?.("reading types");
    const { tools, reports } = this.reader.read(
      others,
      schemas,
      this.fallback ? undefined : this.through(cache, others),
    );
    const { incomplete } = this.reader;
    if (this.fallback || !incomplete)
      return { tools, reports: [...dependencyReports(this.project.resolver.disk, this.closure), ...reports] };
    this.fallback = `the tool at ${this.where(incomplete.node)} has an unresolved type or an unexplained \`any\``;
    this.reader = this.loadProgram();
    return this.read(others, cache, schemas);
  }

  private through(cache: ToolCache, others: readonly LinkTarget[]): CachedRead {
    const names = [...this.linkTargets, ...others].map((tool) => [tool.published, tool.file, tool.linkNames]);
    const setting = JSON.stringify([this.project.config.options, this.closure.libs, names]);
    return (file, identities, read) => {
      // The whole program will read every tool again.
      if (this.reader.incomplete) return { tools: [], reports: [] };
      const key = [setting, ...identities.map(({ mark }) => mark.node), ...this.closure.dependenciesOf(file)];
      const known = cache.get(file.fileName);
      const isSame = known?.key.length === key.length && key.every((one, at) => one === known.key[at]);
      const result = isSame ? known.result : read();
      // A schema may depend on any file that its module loads, which only the loader keeps track of.
      const hasSchemas = result.tools.some(({ handler }) => handler.schemas);
      if (!this.reader.incomplete && !hasSchemas) cache.set(file.fileName, { key, result });
      return result;
    };
  }

  private loadProgram(): ProgramReader {
    if (this.fallback) this.options.onProgress?.("loading the whole program");
    const program = (this.fallback ? wholeProgram : narrowProgram)(this.project, this.parsed, this.closure);
    return new ProgramReader(this.project, program, this.marks, this.options);
  }

  private where(node: ts.Node): string {
    const { file, line } = locationOf(node);
    return `${path.posix.relative(this.options.root, file)}:${line}`;
  }
}
