import type { Report } from "../model/finding.js";
import { groupBy } from "../support/groups.js";
import { Docs } from "./doc/docs.js";
import type { EarlierReads, ReadTools } from "./earlier-reads.js";
import type { Closure } from "./load/closure.js";
import { closureOf, narrowProgram, syntaxReports, wholeProgram } from "./load/load.js";
import type { ParsedFiles } from "./load/parsed-files.js";
import type { ReadOptions } from "./options.js";
import type { Project } from "./project/discover.js";
import { type Identity, identify } from "./tools/identify.js";
import { type LinkTarget, toolLinks } from "./tools/links.js";
import { type Mark, rootsOf } from "./tools/marks.js";
import { readTool } from "./tools/read-tool.js";
import type { Services } from "./types/context.js";
import { Order } from "./types/order.js";
import { UnresolvedNames } from "./types/unresolved.js";
import { WrittenTypes } from "./types/written.js";
import type { ts } from "./typescript.js";

/** Gives a file's tools, by calling `read` or from an earlier read. */
type Recall = (file: ts.SourceFile, marks: Identity[], read: () => ReadTools) => ReadTools;

/** One load of a project's program, narrow or whole. */
class Attempt {
  doubtful = false;
  readonly identities: Identity[];
  private readonly checker: ts.TypeChecker;
  private readonly markReports: Report[] = [];
  private readonly requestWiderLoad = (): void => {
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
    const { checker, isToolgen, requestWiderLoad, markReports: reports } = this;
    this.identities = marks.flatMap(
      (mark) => identify({ checker, naming, isToolgen, requestWiderLoad, reports }, mark) ?? [],
    );
  }

  read(others: readonly LinkTarget[], recall: Recall = (_file, _marks, read) => read()): ReadTools {
    const { checker, isToolgen, requestWiderLoad } = this;
    const { file, options } = this.project.config;
    const written = new WrittenTypes(checker);
    const docs = new Docs(toolLinks([...this.identities, ...others]), isToolgen);
    const order = new Order(checker, written);
    const services: Services = {
      checker,
      written,
      order,
      unresolved: new UnresolvedNames(checker),
      docs,
      isToolgen,
      requestWiderLoad,
      laxNulls: file !== undefined && !(options.strictNullChecks ?? options.strict),
    };
    const byFile = groupBy(this.identities, ({ mark }) => mark.node.getSourceFile());
    const results = [...byFile].map(([file, identities]) =>
      recall(file, identities, () => {
        const reports: Report[] = [];
        return {
          tools: identities.map((identity) => readTool(services, identity, this.project.config.file, reports)),
          reports,
        };
      }),
    );
    return {
      tools: results.flatMap(({ tools }) => tools),
      reports: [...this.markReports, ...results.flatMap(({ reports }) => reports)],
    };
  }
}

/** Reads the marked functions of one tsconfig: from the files that they depend on or, in any doubt, from all. */
export class ProjectReader {
  private readonly closure: Closure;
  private readonly isNarrow: boolean;
  private readonly attempt: Attempt;

  constructor(
    private readonly project: Project,
    private readonly parsed: ParsedFiles,
    private readonly marks: readonly Mark[],
    private readonly options: ReadOptions,
  ) {
    options.onProgress?.("following imports");
    this.closure = closureOf(project, parsed, marks.flatMap(rootsOf));
    this.isNarrow = !options.full && this.closure.isEnough;
    this.attempt = this.isNarrow
      ? new Attempt(project, narrowProgram(project, parsed, this.closure), marks, options.naming)
      : this.loadWhole();
  }

  get linkTargets(): readonly LinkTarget[] {
    return this.attempt.identities;
  }

  /** `others` are the tools of other projects, which comments here may link to. */
  read(others: readonly LinkTarget[], earlier: EarlierReads): ReadTools {
    this.options.onProgress?.("reading types");
    const { attempt, isNarrow } = this;
    let result = attempt.read(others, isNarrow ? this.recallFrom(earlier, others) : undefined);
    if (isNarrow && attempt.doubtful) result = this.loadWhole().read(others);
    return { tools: result.tools, reports: [...syntaxReports(this.closure), ...result.reports] };
  }

  private recallFrom(earlier: EarlierReads, others: readonly LinkTarget[]): Recall {
    const names = [...this.linkTargets, ...others].map(({ published, file, linkNames }) => [
      published,
      file,
      linkNames,
    ]);
    const setting = JSON.stringify([this.project.config.options, this.closure.libs, names]);
    return (file, identities, read) => {
      const grounds = [setting, ...identities.map(({ mark }) => mark.node), ...this.closure.groundsOf(file)];
      const result = earlier.find(file.fileName, grounds) ?? read();
      if (!this.attempt.doubtful) earlier.keep(file.fileName, grounds, result);
      return result;
    };
  }

  private loadWhole(): Attempt {
    this.options.onProgress?.("loading the whole program");
    return new Attempt(
      this.project,
      wholeProgram(this.project, this.parsed, this.closure),
      this.marks,
      this.options.naming,
    );
  }
}
