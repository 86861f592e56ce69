import type { Report } from "../schema/finding.js";
import type { SourceTool } from "../schema/tool.js";
import { Docs } from "./doc/docs.js";
import { closureOf, narrowProgram, syntaxReports, wholeProgram } from "./load/load.js";
import type { ParsedFiles } from "./load/parsed-files.js";
import type { ReadOptions } from "./options.js";
import type { Project } from "./project/discover.js";
import { type Identity, identify } from "./tools/identify.js";
import { type LinkTarget, toolLinks } from "./tools/links.js";
import { type Mark, rootsOf } from "./tools/marks.js";
import { readTool } from "./tools/read-tool.js";
import { Order } from "./types/order.js";
import type { Services } from "./types/reading.js";
import { UnresolvedNames } from "./types/unresolved.js";
import { WrittenTypes } from "./types/written.js";
import type { ts } from "./typescript.js";

export interface ProjectTools {
  tools: SourceTool[];
  reports: Report[];
}

/** One load of a project's program, narrow or whole. */
class Attempt {
  doubtful = false;
  readonly identities: Identity[];
  private readonly checker: ts.TypeChecker;
  private readonly markReports: Report[] = [];
  private readonly doubt = (): void => {
    this.doubtful = true;
  };
  private readonly isToolgen = (file: string): boolean => this.project.resolver.isToolgen(file);

  constructor(
    private readonly project: Project,
    program: ts.Program,
    marks: readonly Mark[],
    naming: ReadOptions["naming"],
  ) {
    this.checker = program.getTypeChecker();
    const context = {
      checker: this.checker,
      naming,
      isToolgen: this.isToolgen,
      doubt: this.doubt,
      reports: this.markReports,
    };
    this.identities = marks.flatMap((mark) => identify(context, mark) ?? []);
  }

  read(others: readonly LinkTarget[]): ProjectTools {
    const { checker, isToolgen, doubt } = this;
    const written = new WrittenTypes(checker);
    const docs = new Docs(toolLinks([...this.identities, ...others]), isToolgen);
    const services: Services = {
      checker,
      written,
      order: new Order(checker, written),
      unresolved: new UnresolvedNames(checker),
      docs,
      isToolgen,
      doubt,
    };
    const reports = [...this.markReports];
    const tools = this.identities.map((identity) => readTool(services, identity, this.project.config.file, reports));
    return { tools, reports };
  }
}

/** Reads the marked functions of one tsconfig: from the files that they depend on or, in any doubt, from all. */
export class ProjectReader {
  private readonly syntaxErrors: Report[];
  private attempt: Attempt;
  private isWhole: boolean;

  constructor(
    private readonly project: Project,
    private readonly parsed: ParsedFiles,
    private readonly marks: readonly Mark[],
    private readonly options: ReadOptions,
  ) {
    options.onProgress?.("following imports");
    const closure = closureOf(project, parsed, marks.flatMap(rootsOf));
    this.syntaxErrors = syntaxReports(closure);
    this.isWhole = options.full === true;
    this.attempt = this.isWhole
      ? this.loadWhole()
      : new Attempt(project, narrowProgram(project, parsed, closure), marks, options.naming);
  }

  get linkTargets(): readonly LinkTarget[] {
    return this.attempt.identities;
  }

  /** `others` are the tools of other projects, which comments here may link to. */
  read(others: readonly LinkTarget[]): ProjectTools {
    this.options.onProgress?.("reading types");
    let result = this.attempt.read(others);
    if (!this.isWhole && (this.attempt.doubtful || result.reports.some(({ rule }) => rule === "unresolved-type"))) {
      this.isWhole = true;
      this.attempt = this.loadWhole();
      result = this.attempt.read(others);
    }
    return { tools: result.tools, reports: [...this.syntaxErrors, ...result.reports] };
  }

  private loadWhole(): Attempt {
    this.options.onProgress?.("loading the whole program");
    return new Attempt(this.project, wholeProgram(this.project, this.parsed), this.marks, this.options.naming);
  }
}
