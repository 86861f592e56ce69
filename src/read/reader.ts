import { hash } from "node:crypto";
import path from "node:path";
import { Disk } from "../disk/disk.js";
import type { Report } from "../model/finding.js";
import type { SourceTool } from "../model/tool.js";
import { getOrInsert, groupBy, uniqueBy } from "../support/groups.js";
import { compareText } from "../support/json.js";
import { countOf } from "../support/wording.js";
import { signaturesDigest } from "./consulted.js";
import { FileCache, type KeptFile } from "./file-cache.js";
import { Sources, WholeLoader } from "./load/sources.js";
import { type FileRecord, type LinkTarget, markedIn, type ReadOptions, type ReadResult } from "./options.js";
import { outliner } from "./outline.js";
import { importExtensionOf } from "./project/compiler-options.js";
import { type Project, Workspace } from "./project/discover.js";
import { importsOf } from "./project/file-graph.js";
import { importPathReports } from "./project/import-paths.js";
import { decoratorNamesIn, markPattern } from "./project/mark-pattern.js";
import { EVERY_EXPORT, MAY_RE_EXPORT, reExportedBy } from "./project/re-exports.js";
import { mayBeAmbient } from "./project/scan.js";
import { isGeneratedModule } from "./project/scope.js";
import { isInside } from "./project/tsconfig.js";
import { MarkedFile, ProjectReader } from "./read-project.js";
import { SchemaLoader } from "./schemas/loader.js";
import { faultReports, unreadableReport } from "./source-faults.js";
import { exportPathOf } from "./tools/export-path.js";
import { factoryOf, sharedServiceReports } from "./tools/factory.js";
import { findMarks, type Mark } from "./tools/marks.js";
import { isInstalled, type SourceFile, syntaxErrorsOf, ts, withSlashes } from "./typescript.js";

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

/** A file that may have marks. */
interface Suspect {
  file: string;
  project: Project;
  /** If only a barrel leads to it: the exports that count. */
  names: ReadonlySet<string> | undefined;
  key: string;
  /** Its faults, and the marks that mark nothing. */
  reports: Report[];
  /** The digest of its signatures. Undefined until it is known, and for a file with faults or without marks. */
  signatures?: string | undefined;
  kept?: KeptFile | undefined;
  marked?: MarkedFile | undefined;
}

const targetsOf = ({ kept, marked }: Suspect): LinkTarget[] =>
  kept?.targets ?? marked?.identities.map(({ published, file, linkNames }) => ({ published, file, linkNames })) ?? [];

/** One read. It does again only what the edits since an earlier one can reach. */
class Reading {
  private readonly disk: Disk;
  private readonly workspace: Workspace;
  private readonly cache: FileCache;
  private readonly reports: Report[] = [];
  /** The files of which more was used than their outline. */
  private readonly used = new Set<string>();
  private readonly sources = new Map<Project, Sources>();
  private readonly suspects = new Map<string, Suspect>();
  private readonly signaturesOf = (file: string): string | undefined => this.suspects.get(file)?.signatures;
  private decoratorNames = new Set<string>();

  constructor(
    private readonly options: ReadOptions,
    private readonly schemas: SchemaLoader,
    private readonly kept: { whole: WholeLoader[]; disk?: Disk },
    earlier: ReadResult | undefined,
  ) {
    this.disk = new Disk(hiddenModule(options), kept.disk);
    kept.disk = this.disk;
    this.workspace = new Workspace(this.disk, options);
    this.cache = new FileCache(this.disk, options.full ? undefined : earlier);
  }

  run(): ReadResult {
    const { disk, workspace, options, reports, schemas } = this;
    const candidates = workspace.candidates();
    const suspects = this.findSuspects(candidates);
    const { readers, linked } = this.load(suspects);
    const targets = suspects.flatMap(targetsOf);
    schemas.reset();
    do {
      for (const reader of readers) {
        // The first reading only finds out which schemas to load.
        for (const file of reader.files) if (file.hasSchemas) file.result = undefined;
        reader.read(targets, schemas);
      }
    } while (schemas.load(disk, options.root));

    const toolsOf = ({ kept, marked }: Suspect): SourceTool[] => kept?.tools ?? marked?.result?.tools ?? [];
    const all = suspects.flatMap(toolsOf).sort((a, b) => compareText(a.name, b.name));
    const [tools, offers] = [all.filter(({ offer }) => !offer), all.filter(({ offer }) => offer)];
    const positions = new Map(markedIn({ tools, offers }).map((tool, at) => [tool, at]));
    const others = readers.flatMap(({ otherFiles }) => [...otherFiles]);
    const records = suspects.flatMap((suspect) => {
      const record = this.recordOf(suspect, others, linked);
      return record ? { ...record, tools: toolsOf(suspect).map((tool) => positions.get(tool) ?? -1) } : [];
    });
    reports.push(...suspects.flatMap(reportsOf), ...sharedServiceReports(all));
    if (options.module) reports.push(...importPathReports(disk, options.module, all));
    if (all.length === 0 && reports.every(({ rule }) => rule === "misspelt-tag" || rule === "unapplied-tag"))
      reports.push(noToolsReport(workspace, options, candidates.length));

    const neighbours = nearest(options.module ?? options.root, candidates);
    const config = neighbours[0] ? workspace.projectOf(neighbours[0]).config : workspace.root;
    const importExtension = importExtensionOf(disk, config, neighbours);
    const modules = Object.keys(disk.inputs.contents).filter((file) => isGeneratedModule(disk, file));
    if (suspects.some(({ kept }) => kept)) this.cache.carryInputs();
    const isStripped = options.unknownKeys === "strip";
    return {
      tools: isStripped ? tools.map((tool) => ({ ...tool, input: { ...tool.input, "x-toolgen-strip": true } })) : tools,
      offers,
      reports: withoutRepeatedFaults(reports),
      importExtension,
      modules,
      inputs: disk.inputs,
      records,
      outlines: this.outlines(candidates),
      decoratorNames: [...this.decoratorNames],
      loads: readers.map((reader) => reader.load),
      ...(schemas.hasFailure && { isTransient: true }),
    };
  }

  /** Builds a program for each project that has files to read. A tool's new name also reaches the files that link to tools. */
  private load(suspects: readonly Suspect[]): { readers: ProjectReader[]; linked: string } {
    for (const suspect of suspects) if (!suspect.kept && !suspect.marked) this.findMarks(suspect);
    const readers = [...groupBy(suspects, ({ project }) => project)].flatMap(([project, group], at) => {
      this.kept.whole[at] ??= new WholeLoader();
      const files = group.flatMap(({ marked }) => marked ?? []);
      return files.length > 0
        ? new ProjectReader(project, this.sourcesOf(project), this.kept.whole[at], files, this.options)
        : [];
    });
    const linked = hash("sha1", JSON.stringify(suspects.flatMap(targetsOf)), "base64");
    const outdated = suspects.filter(({ kept }) => kept?.linked !== undefined && kept.linked !== linked);
    for (const suspect of outdated) suspect.kept = undefined;
    if (outdated.length === 0) return { readers, linked };
    this.sources.clear();
    for (const suspect of suspects) suspect.marked = undefined;
    return this.load(suspects);
  }

  private findMarks(suspect: Suspect): void {
    const { file, project, names } = suspect;
    const source = this.sourcesOf(project).node(file);
    if (!source) return;
    const search = (from: SourceFile): ReturnType<typeof findMarks> =>
      findMarks(from, markPattern(this.decoratorNames), this.decoratorNames);
    const counted = ({ marks }: { marks: Mark[] }): Mark[] => marks.filter((mark) => !names || isAmong(names, mark));
    const found = search(source);
    const marks = counted(found);
    suspect.reports = [
      ...faultReports(this.disk, source.compilerNode, "a tool may be marked in this file"),
      ...found.reports,
    ];
    if (marks.length === 0) return;
    suspect.marked = new MarkedFile(file, marks, (again) => counted(search(again)));
    const nodes = marks.map(({ node }) => node);
    suspect.signatures = suspect.reports.length > 0 ? undefined : signaturesDigest(source.compilerNode, nodes);
  }

  /** Undefined where any file of the program may have had a part. */
  private recordOf(suspect: Suspect, others: string[], linked: string): Omit<FileRecord, "tools"> | undefined {
    const { file, key, kept, marked } = suspect;
    const loaded = marked?.hasSchemas ? [...this.schemas.digests.keys()] : [];
    const files = kept ? Object.keys(kept.dependencies) : [file, ...(marked?.dependencies ?? []), ...loaded, ...others];
    for (const dependency of files) this.used.add(dependency);
    if (kept || (marked && !marked.dependencies)) return kept;
    const hasLinks = files.some((one) => this.disk.read(one)?.includes("{@link"));
    const own = files.filter((one) => !isInstalled(one));
    const whole = new Set([file, ...(marked?.consulted ?? []), ...loaded, ...others]);
    const dependencies = Object.fromEntries(
      own.map((one) => [one, (!whole.has(one) && this.signaturesOf(one)) || this.cache.digestOf(one)]),
    );
    return {
      file,
      key,
      dependencies,
      signatures: suspect.signatures,
      reports: reportsOf(suspect),
      targets: targetsOf(suspect),
      linked: hasLinks ? linked : undefined,
    };
  }

  private outlines(candidates: readonly string[]): ReadResult["outlines"] {
    const outlineOf = outliner([...this.decoratorNames]);
    const own = [...new Set([...candidates, ...this.workspace.ownFiles()])].filter((file) => !isInstalled(file));
    const isSkimmed = (file: string): boolean => !this.used.has(file) && !this.disk.scan(file, mayBeAmbient);
    return Object.fromEntries(
      own.map((file) => [file, isSkimmed(file) ? outlineOf(this.disk.read(file) ?? "", file) : ""]),
    );
  }

  private findSuspects(candidates: string[]): Suspect[] {
    const { disk, workspace, options, reports } = this;
    // Naming a barrel means the tools that it exports.
    const reExported = new Map<string, Set<string>>();
    for (const file of options.include?.length ? candidates : []) {
      this.used.add(file);
      if (!MAY_RE_EXPORT.test(disk.read(file) ?? "")) continue;
      const project = workspace.projectOf(file);
      const { resolver } = project;
      for (const barrel of reExportedBy(file, resolver, this.sourcesOf(project), reExported)) {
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

    this.decoratorNames = decoratorNamesIn(files.map((file) => disk.read(file) ?? ""));
    const pattern = markPattern(this.decoratorNames);
    const matching = files.filter((file) => pattern.test(disk.read(file) ?? "")).sort();
    const placed = matching.map((file) => ({ file, project: workspace.projectOf(file), names: reExported.get(file) }));
    for (const { file, project } of placed) project.graph.add([file]);
    for (const one of placed) {
      const key = this.cache.keyOf(one.project, () => workspace.ownFiles(), [
        [...this.decoratorNames],
        [...(one.names ?? ["**"])],
      ]);
      const before = this.cache.unedited(one.file);
      const suspect: Suspect = { ...one, key, reports: [], signatures: before?.signatures };
      this.suspects.set(one.file, suspect);
      if (!before) this.findMarks(suspect);
    }
    const suspects = [...this.suspects.values()];
    for (const suspect of suspects) suspect.kept = this.cache.get(suspect.file, suspect.key, this.signaturesOf);
    return suspects;
  }

  private sourcesOf(project: Project): Sources {
    return getOrInsert(this.sources, project, () => new Sources(project.resolver, (file) => void this.used.add(file)));
  }
}

function reportsOf({ kept, marked, reports }: Suspect): Report[] {
  return (
    kept?.reports ?? [
      ...reports,
      ...(marked ? [...marked.faults, ...marked.markReports, ...(marked.result?.reports ?? [])] : []),
    ]
  );
}

/** Turns marked functions into tools. Keep one for several reads, and it keeps what it has scanned and the schemas that it has loaded. */
export class Reader {
  private readonly kept = { whole: [] };
  private readonly schemas = new SchemaLoader();

  /** `earlier` is a read with the same options. */
  read(options: ReadOptions, earlier?: ReadResult): ReadResult {
    options.onProgress?.("looking for tools");
    return new Reading(normalised(options), this.schemas, this.kept, earlier).run();
  }
}
