import path from "node:path";
import { Disk } from "../disk/disk.js";
import type { Report } from "../model/finding.js";
import { getOrInsert, uniqueBy } from "../support/groups.js";
import { compareText } from "../support/json.js";
import { countOf } from "../support/wording.js";
import { ParsedFiles, type SyntaxCache } from "./load/parsed-files.js";
import type { ReadOptions, ReadResult } from "./options.js";
import { importExtensionOf } from "./project/compiler-options.js";
import { type Project, Workspace } from "./project/discover.js";
import { importsOf } from "./project/file-graph.js";
import { importPathReports } from "./project/import-paths.js";
import { decoratorNamesIn, markPattern } from "./project/mark-pattern.js";
import { EVERY_EXPORT, MAY_RE_EXPORT, reExportedBy } from "./project/re-exports.js";
import { isGeneratedModule } from "./project/scope.js";
import { isInside } from "./project/tsconfig.js";
import type { ToolCache } from "./read-project.js";
import { ProjectReader } from "./read-project.js";
import { SchemaLoader } from "./schemas/loader.js";
import { faultReports, unreadableReport } from "./source-faults.js";
import { exportPathOf } from "./tools/export-path.js";
import { factoryOf, sharedServiceReports } from "./tools/factory.js";
import { findMarks, type Mark } from "./tools/marks.js";
import { isInstalled, syntaxErrorsOf, ts, withSlashes } from "./typescript.js";

const IMPORT_SAMPLES = 50;

/** The compiler names every file with forward slashes. */
function normalised(options: ReadOptions): ReadOptions {
  const { root, project, include, exclude, module } = options;
  const tidy = (file: string): string => withSlashes(file).replace(/(?<=.)\/+$/, "");
  return {
    ...options,
    root: tidy(root),
    project: project && tidy(project),
    include: include?.map(tidy),
    exclude: exclude?.map(tidy),
    module: module && tidy(module),
  };
}

/** A file of the user's in the module's place stays in sight, so that its tools are found and the overwrite is refused. */
function hiddenModule({ module }: ReadOptions): string | undefined {
  const disk = new Disk();
  return module !== undefined && (!disk.read(module) || isGeneratedModule(disk, module)) ? module : undefined;
}

function noToolsReport({ root }: Workspace, options: ReadOptions, count: number): Report {
  const named = options.include?.map((pattern) => path.posix.relative(options.root, pattern) || ".").join(", ");
  const listedBy = root.file && `of ${path.posix.relative(options.root, root.file)}`;
  const where = named ? `in ${named}` : (listedBy ?? "below this folder");
  return {
    rule: "no-tools-found",
    message: `no tool is marked in the ${countOf(count, "source file")} ${where} (tests, declarations, build output and node_modules are skipped)`,
    hint: "put `@tool` in the /** JSDoc */ of an exported function, or name the files to read: `toolgen gen src/tools.ts`",
    file: named ? options.root : (root.file ?? options.root),
    line: 1,
    column: 1,
  };
}

/** The files around the generated module, which show how it should write its imports. */
function nearest(module: string, files: readonly string[]): string[] {
  const found = new Set<string>();
  for (let folder = module; found.size < IMPORT_SAMPLES && folder !== path.posix.dirname(folder); ) {
    folder = path.posix.dirname(folder);
    for (const file of files) if (isInside(folder, file)) found.add(file);
  }
  return [...found].slice(0, IMPORT_SAMPLES);
}

function isAmong(names: ReadonlySet<string>, { node }: Mark): boolean {
  const [name] = exportPathOf(ts.isClassLike(node.parent) ? node.parent : (factoryOf(node)?.factory ?? node)) ?? [];
  return name !== undefined && (names.has(name) || (names.has(EVERY_EXPORT) && name !== "default"));
}

/** A broken file may hold marks, pass tools on and be depended on, in several projects. Each fault is reported once. */
function withoutRepeatedFaults(reports: Report[]): Report[] {
  const key = (report: Report): unknown =>
    report.rule === "syntax-error" ? `${report.file}:${report.line}:${report.column}` : report;
  return uniqueBy(reports, key);
}

/** Turns marked functions into tools. Keep one for several reads, and it redoes only what an edit can reach. */
export class Reader {
  private readonly syntax = new Map<string, SyntaxCache>();
  private readonly toolCache: ToolCache = new Map();
  private readonly schemas = new SchemaLoader();
  private disk: Disk | undefined;

  read(given: ReadOptions): ReadResult {
    const options = normalised(given);
    options.onProgress?.("looking for tools");
    const disk = new Disk(hiddenModule(options), this.disk);
    this.disk = disk;
    const workspace = new Workspace(disk, options);
    const candidates = workspace.candidates();
    const reports: Report[] = [];
    const marked = this.findMarked(workspace, candidates, options, reports);

    const readers = [...marked].map(
      ([project, marks]) => new ProjectReader(project, this.filesOf(project), marks, options),
    );
    const readAll = (): Pick<ReadResult, "tools" | "reports">[] =>
      readers.map((reader) =>
        reader.read(
          readers.flatMap((other) => (other === reader ? [] : other.linkTargets)),
          this.toolCache,
          this.schemas,
        ),
      );
    this.schemas.reset();
    let results = readAll();
    while (this.schemas.load(disk, options.root)) results = readAll();
    const all = results.flatMap((result) => result.tools).sort((a, b) => compareText(a.name, b.name));
    reports.push(...results.flatMap((result) => result.reports), ...sharedServiceReports(all));
    if (options.module) reports.push(...importPathReports(disk, options.module, all));
    if (all.length === 0 && reports.every(({ rule }) => rule === "misspelt-tag" || rule === "unapplied-tag"))
      reports.push(noToolsReport(workspace, options, candidates.length));

    const neighbours = nearest(options.module ?? options.root, candidates);
    const config = neighbours[0] ? workspace.projectOf(neighbours[0]).config : workspace.root;
    const importExtension = importExtensionOf(disk, config, neighbours);
    const loads = readers.map((reader) => reader.load);
    const modules = Object.keys(disk.inputs.contents).filter((file) => isGeneratedModule(disk, file));
    const [tools, offers] = [all.filter(({ offer }) => !offer), all.filter(({ offer }) => offer)];
    return {
      tools:
        options.unknownKeys === "strip"
          ? tools.map((tool) => ({ ...tool, input: { ...tool.input, "x-toolgen-strip": true } }))
          : tools,
      offers,
      reports: withoutRepeatedFaults(reports),
      importExtension,
      modules,
      inputs: disk.inputs,
      loads,
      ...(this.schemas.hasFailure && { isTransient: true }),
    };
  }

  private findMarked(
    workspace: Workspace,
    candidates: string[],
    options: ReadOptions,
    reports: Report[],
  ): Map<Project, Mark[]> {
    const { disk } = workspace;
    // Naming a barrel means the tools that it exports.
    const reExported = new Map<string, Set<string>>();
    for (const file of options.include?.length ? candidates : []) {
      if (!MAY_RE_EXPORT.test(disk.read(file) ?? "")) continue;
      const project = workspace.projectOf(file);
      const { resolver } = project;
      for (const barrel of reExportedBy(file, resolver, this.filesOf(project), reExported)) {
        const imports = syntaxErrorsOf(barrel).length > 0 ? importsOf(resolver, barrel.fileName) : [];
        const targets = imports.flatMap(
          ({ specifier, mode }) => resolver.resolve(specifier, barrel.fileName, mode) ?? [],
        );
        if (targets.some(({ resolvedFileName: target }) => !isInstalled(target) && !candidates.includes(target)))
          reports.push(...faultReports(disk, barrel, "tools may be exported through this file"));
      }
    }
    for (const file of candidates) reExported.delete(file);
    const files = [
      ...candidates,
      ...[...reExported.keys()].filter((file) => workspace.scope.admits(file, path.posix.dirname(file))),
    ];
    for (const [entry, cause] of workspace.unreadable(files)) reports.push(unreadableReport(entry, cause));

    const decoratorNames = decoratorNamesIn(files.map((file) => disk.read(file) ?? ""));
    const pattern = markPattern(decoratorNames);
    const marked = new Map<Project, Mark[]>();
    for (const fileName of files.filter((file) => pattern.test(disk.read(file) ?? "")).sort()) {
      const project = workspace.projectOf(fileName);
      const file = this.filesOf(project).get(fileName);
      if (!file) continue;
      const found = findMarks(file, pattern, decoratorNames);
      const names = reExported.get(fileName);
      const marks = names ? found.marks.filter((mark) => isAmong(names, mark)) : found.marks;
      reports.push(...faultReports(disk, file, "a tool may be marked in this file"), ...found.reports);
      if (marks.length === 0) continue;
      project.graph.add([fileName]);
      marked.set(project, [...(marked.get(project) ?? []), ...marks]);
    }
    return marked;
  }

  /** These options decide whether a file is a module, which its syntax tree records. */
  private filesOf({ resolver }: Project): ParsedFiles {
    const { module, moduleResolution, moduleDetection } = resolver.options;
    const key = [module, moduleResolution, moduleDetection].join();
    const cache = getOrInsert(this.syntax, key, () => new Map());
    return new ParsedFiles(resolver, cache);
  }
}
