import path from "node:path";
import type { Disk } from "../../disk/disk.js";
import { getOrInsert } from "../../support/groups.js";
import { isDeclarationFile, isInstalled, isJavaScript, ts, withSlashes } from "../typescript.js";
import { readingOptions } from "./compiler-options.js";
import { isInside, type Tsconfig, withReferences } from "./tsconfig.js";

interface Resolution {
  options: ts.CompilerOptions;
  cache: ts.ModuleResolutionCache;
}

const SOURCE_EXTENSIONS: Record<string, string[]> = { "": [".ts", ".tsx"], c: [".cts"], m: [".mts"] };

/** Finds the file behind an import, in one way for the narrow load and for the whole program. */
export class Resolver {
  readonly options: ts.CompilerOptions;
  readonly host: ts.ModuleResolutionHost;
  private readonly referenced: Tsconfig[];
  private readonly settings = new Map<Tsconfig, Resolution[]>();
  private readonly formats = new Map<string, ts.ResolutionMode>();
  private readonly packageNames = new Map<string, string | undefined>();

  constructor(
    readonly disk: Disk,
    readonly config: Tsconfig,
  ) {
    this.options = readingOptions(config);
    this.referenced = withReferences(config).slice(1);
    this.host = {
      fileExists: (file) => disk.kind(file) === "file" || this.sourceOfOutput(file) !== undefined,
      directoryExists: (folder) => disk.kind(folder) === "folder" || this.isOutputFolder(folder),
      readFile: (file) => disk.read(file),
      realpath: (file) => withSlashes(disk.realPath(file)),
      getDirectories: (folder) => disk.list(folder).directories,
      getCurrentDirectory: () => config.folder,
      useCaseSensitiveFileNames: true,
    };
  }

  /** Whether Node would load the file as an ES module or as CommonJS, where the options make that matter. */
  formatOf(file: string): ts.ResolutionMode {
    const key = `${path.posix.dirname(file)}/${path.posix.extname(file)}`;
    return getOrInsert(this.formats, key, () => {
      const packages = this.settingsFor(file)[0]?.cache.getPackageJsonInfoCache();
      return ts.getImpliedNodeFormatForFile(file, packages, this.host, this.options);
    });
  }

  resolve(specifier: string, from: string, mode: ts.ResolutionMode): ts.ResolvedModuleFull | undefined {
    for (const [attempt, { options, cache }] of this.settingsFor(from).entries()) {
      const format = attempt === 0 ? mode : undefined;
      const found = ts.resolveModuleName(specifier, from, options, this.host, cache, undefined, format).resolvedModule;
      if (!found) continue;
      const source = this.sourceOfOutput(found.resolvedFileName);
      const resolvedFileName = source ?? found.resolvedFileName;
      // A package's JavaScript has no types to read.
      if (isJavaScript(resolvedFileName) && isInstalled(resolvedFileName)) continue;
      const extension = source ? path.posix.extname(source) : found.extension;
      const isExternalLibraryImport = found.isExternalLibraryImport === true && !isJavaScript(resolvedFileName);
      return { resolvedFileName, extension, isExternalLibraryImport };
    }
    return undefined;
  }

  /** The file behind an import as it stands in parsed source. */
  resolveLiteral(literal: ts.StringLiteralLike, file: ts.SourceFile): ts.ResolvedModuleFull | undefined {
    // The compiler adds imports of its own, such as the JSX runtime, that belong to no statement.
    const mode = literal.pos < 0 ? undefined : ts.getModeForUsageLocation(file, literal, this.options);
    return this.resolve(literal.text, file.fileName, mode);
  }

  /** The entry file of a `types` package or of a `/// <reference types>`. */
  resolveTypes(name: string, from: string): string | undefined {
    const found = ts.resolveTypeReferenceDirective(name, from, this.options, this.host);
    return found.resolvedTypeReferenceDirective?.resolvedFileName;
  }

  /** The entry files of the `@types` packages that load without an import. */
  automaticTypes(): string[] {
    const from = path.posix.join(this.config.folder, "tsconfig.ts");
    return ts
      .getAutomaticTypeDirectiveNames(this.options, this.host)
      .flatMap((name) => this.resolveTypes(name, from) ?? []);
  }

  /** Whether the file is one of toolgen's own declarations, wherever the package is installed or linked. */
  isToolgen(file: string): boolean {
    return (
      file.includes("/dist/") && isDeclarationFile(file) && this.packageName(path.posix.dirname(file)) === "toolgen"
    );
  }

  private packageName(folder: string): string | undefined {
    return getOrInsert(this.packageNames, folder, () => {
      const manifest = path.posix.join(folder, "package.json");
      const text = this.disk.kind(manifest) === "file" ? this.disk.read(manifest) : undefined;
      const parent = path.posix.dirname(folder);
      const name = text && /"name"\s*:\s*"([^"]*)"/.exec(text)?.[1];
      return name || (parent === folder ? undefined : this.packageName(parent));
    });
  }

  /** The options of the project that owns the file, then a bundler's: compiler versions differ in their defaults. */
  private settingsFor(file: string): Resolution[] {
    const owner =
      this.referenced.find((config) => isInside(config.folder, file) && config.files.includes(file)) ?? this.config;
    return getOrInsert(this.settings, owner, () => {
      const own = owner === this.config ? this.options : readingOptions(owner);
      const bundler = { ...own, module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler };
      return [own, bundler].map((options) => ({
        options,
        cache: ts.createModuleResolutionCache(owner.folder, (name) => name, options),
      }));
    });
  }

  /** A referenced project is read from its sources, so that it need not be built and a stale build cannot mislead. */
  private sourceOfOutput(file: string): string | undefined {
    const match = this.referenced.length > 0 ? /(?:\.d\.([cm]?)ts|\.([cm]?)js)$/.exec(file) : null;
    if (!match) return undefined;
    const stem = this.throughLinks(file).slice(0, -match[0].length);
    for (const config of this.referenced) {
      const { outDir, declarationDir, rootDir = config.folder } = config.options;
      const output = [declarationDir, outDir].find((folder) => folder !== undefined && isInside(folder, stem));
      if (output === undefined) continue;
      const candidates = SOURCE_EXTENSIONS[match[1] ?? match[2] ?? ""] ?? [];
      const source = candidates
        .map((extension) => path.posix.join(rootDir, stem.slice(output.length) + extension))
        .find((candidate) => this.disk.kind(candidate) === "file");
      if (source) return source;
    }
    return undefined;
  }

  private isOutputFolder(folder: string): boolean {
    return this.referenced.some(({ options }) =>
      [options.outDir, options.declarationDir].some((output) => {
        const real = this.throughLinks(folder);
        return output !== undefined && (isInside(output, real) || isInside(real, output));
      }),
    );
  }

  /** The real path of something that may not exist yet. */
  private throughLinks(file: string): string {
    const parent = path.posix.dirname(file);
    if (this.disk.kind(file) !== "missing" || parent === file) return withSlashes(this.disk.realPath(file));
    return path.posix.join(this.throughLinks(parent), path.posix.basename(file));
  }
}
