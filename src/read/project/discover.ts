import path from "node:path";
import type { Disk } from "../../disk/disk.js";
import { getOrInsert } from "../../support/groups.js";
import type { ReadOptions } from "../options.js";
import { isDeclarationFile, isInstalled, isJavaScript } from "../typescript.js";
import { FileGraph } from "./file-graph.js";
import { Resolver } from "./resolver.js";
import { parseGlob, Scope } from "./scope.js";
import {
  findTsconfig,
  isInside,
  type LoadedTsconfigs,
  loadTsconfig,
  type Tsconfig,
  withReferences,
} from "./tsconfig.js";

/** One tsconfig, with the means to follow its imports. */
export interface Project {
  config: Tsconfig;
  resolver: Resolver;
  graph: FileGraph;
}

/** Knows where tools may be, and under which tsconfig each file is compiled. */
export class Workspace {
  readonly root: Tsconfig;
  readonly scope: Scope;
  private readonly configs: LoadedTsconfigs = new Map();
  private readonly projects = new Map<Tsconfig, Project>();

  constructor(
    readonly disk: Disk,
    private readonly options: ReadOptions,
  ) {
    this.root = this.load(findTsconfig(disk, options.root, options.project));
    const outputFolders = withReferences(this.root).flatMap(({ options }) => options.outDir ?? []);
    this.scope = new Scope(disk, options.exclude ?? [], outputFolders);
  }

  /** The files to look for tools in. */
  candidates(): string[] {
    if (this.options.include?.length) return this.scope.expand(this.options.include).sort();
    // An application's references are its libraries, whose tools are not its own, unless they lie inside it.
    const scanned = withReferences(
      this.root,
      (from, to) => from.files.length === 0 || isInside(from.folder, to.folder),
    );
    const files = scanned.flatMap((config) => {
      const imported = [...this.project(config).graph.own].filter((file) => isInside(config.folder, file));
      return [...new Set([...config.files, ...imported])].filter((file) => this.scope.admits(file, config.folder));
    });
    return [...new Set(files)].sort();
  }

  /** The sources of every project that has been looked at. */
  ownFiles(): string[] {
    return [...this.projects.values()].flatMap(({ graph }) => [...graph.own]);
  }

  /** The candidates, declaration files and searched folders that could not be read, each with the cause. */
  unreadable(candidates: readonly string[]): [entry: string, cause: string][] {
    const { disk, scope, options } = this;
    const declarations = this.ownFiles().filter(isDeclarationFile);
    const files = [...candidates, ...declarations].filter((file) => disk.read(file) === undefined);
    const topFolderOf = (file: string): string =>
      path.posix.join(options.root, path.posix.relative(options.root, file).split("/")[0] ?? "");
    // A top-level folder with no source in sight is most likely data, such as a container's volume.
    const bases = options.include?.length
      ? options.include.map((text) => parseGlob(disk, text).base)
      : [...new Set(candidates.map(topFolderOf))];
    const isSearched = (folder: string): boolean =>
      !isInstalled(`${folder}/`) && bases.some((base) => isInside(base, folder));
    const failures = [
      ...files.map((file) => [file, disk.failureOf(file)] as const),
      ...[...disk.folders]
        .filter(([folder]) => isSearched(folder))
        .map(([folder, { failure }]) => [folder, failure] as const),
    ];
    return failures.flatMap(([entry, cause]) => (cause === undefined || scope.excludes(entry) ? [] : [[entry, cause]]));
  }

  /** As an editor decides it: the nearest tsconfig that lists the file, itself or through a reference. */
  projectOf(file: string): Project {
    const nearest =
      this.options.project === undefined ? findTsconfig(this.disk, path.posix.dirname(file), undefined) : undefined;
    const starts = nearest === undefined ? [this.root] : [this.load(nearest), this.root];
    const family = starts.flatMap((start) => withReferences(start));
    const listing = family.filter((config) => config.files.includes(file));
    const importing = family.find((config) => this.projects.get(config)?.graph.own.has(file));
    const innermost = listing.find((config) => !config.references.some((inner) => listing.includes(inner)));
    return this.project(innermost ?? listing[0] ?? importing ?? starts[0] ?? this.root);
  }

  private load(file: string | undefined): Tsconfig {
    return loadTsconfig(this.disk, file, this.options.root, this.configs);
  }

  private project(config: Tsconfig): Project {
    return getOrInsert(this.projects, config, () => {
      const resolver = new Resolver(this.disk, config);
      const sources = config.files.filter(
        (file) => !isJavaScript(file) || !this.scope.isBuildOutput(file, path.posix.relative(config.folder, file)),
      );
      return { config, resolver, graph: new FileGraph(resolver, sources) };
    });
  }
}
