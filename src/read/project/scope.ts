import path from "node:path";
import picomatch from "picomatch";
import type { Disk } from "../../disk/disk.js";
import { CouldNotRun } from "../../support/could-not-run.js";
import { MODULE_HEADER } from "../options.js";
import { isDeclarationFile, isJavaScript } from "../typescript.js";
import { spellingOnDisk } from "./spellings.js";
import { isBundle, isInside } from "./tsconfig.js";

const TEST_FILE = /\.(?:test|spec|e2e-spec|test-d)\.[cm]?[jt]sx?$|(?:^|\/)(?:__tests__|__mocks__)\/|^tests?\//;
const BUILD_FOLDER = /(?:^|\/)(?:dist|build|out|coverage)\//;
const SOURCE_MAP_COMMENT = /^\/\/# sourceMappingURL=/m;

/** A file, a folder or a glob, split into the part that exists on disk and the pattern below it. */
interface Glob {
  base: string;
  glob: string;
  matches: (file: string) => boolean;
}

export function parseGlob(disk: Disk, pattern: string): Glob {
  // Folder names such as "app/(shop)" or "[id]" look like globs, so whatever exists is taken literally.
  let start = pattern;
  while (!spellingOnDisk(disk, start) && path.posix.dirname(start) !== start) start = path.posix.dirname(start);
  const base = spellingOnDisk(disk, start) ?? start;
  const glob = path.posix.relative(start, pattern).normalize();
  const isMatch = glob === "" ? () => true : picomatch([glob, `${glob}/**`]);
  // On macOS `base` exists in both Unicode forms, so it may still differ from the names in a listing.
  const folder = base.normalize();
  const matches = (name: string): boolean => {
    const file = name.normalize();
    return isInside(folder, file) && isMatch(path.posix.relative(folder, file));
  };
  return { base, glob, matches };
}

/** Decides which files may hold tools. */
export class Scope {
  private readonly excluded: Glob[];

  constructor(
    private readonly disk: Disk,
    exclude: readonly string[],
    private readonly outputFolders: readonly string[],
  ) {
    this.excluded = exclude.map((pattern) => parseGlob(disk, pattern));
  }

  /** The source files that the user's own files, folders and globs name. */
  expand(include: readonly string[]): string[] {
    const files = include.flatMap((text) => {
      const { base, glob, matches } = parseGlob(this.disk, text);
      if (glob !== "" && !picomatch.scan(glob).isGlob) {
        throw new CouldNotRun(`${text}: no such file or folder; name a source file, a folder or a glob`);
      }
      // A file named by itself is read even if it looks like a test.
      if (this.disk.kind(base) === "file") return this.isSkipped(base) ? [] : [base];
      return this.filesBelow(base, new Set()).filter((file) => matches(file) && this.admits(file, base));
    });
    return [...new Set(files)];
  }

  /** False for tests, declarations, build output and excluded files, judged by the path below `folder`. */
  admits(file: string, folder: string): boolean {
    const relative = isInside(folder, file) ? file.slice(folder.length).replace(/^\//, "") : path.posix.basename(file);
    if (TEST_FILE.test(relative) || /(?:^|\/)node_modules\//.test(relative) || this.isSkipped(file)) return false;
    return !this.isBuildOutput(file, relative);
  }

  /** Whether `exclude` names the file or folder. */
  excludes(entry: string): boolean {
    return this.excluded.some(({ matches }) => matches(entry));
  }

  isBuildOutput(file: string, relative: string): boolean {
    if (!isJavaScript(file)) return false;
    if (BUILD_FOLDER.test(relative) || this.outputFolders.some((folder) => isInside(folder, file))) return true;
    const hasTypeScriptTwin = this.disk.kind(file.replace(/js(x?)$/, "ts$1")) === "file";
    return hasTypeScriptTwin || SOURCE_MAP_COMMENT.test(this.disk.read(file) ?? "");
  }

  private isSkipped(file: string): boolean {
    return (
      isDeclarationFile(file) || this.excludes(file) || isGeneratedModule(this.disk, file) || isBundle(this.disk, file)
    );
  }

  private filesBelow(folder: string, entered: Set<string>): string[] {
    const real = this.disk.realPath(folder);
    if (entered.has(real)) return [];
    entered.add(real);
    const { files, directories } = this.disk.list(folder);
    return [
      ...files.map((name) => path.posix.join(folder, name)),
      ...directories
        .filter((name) => name !== "node_modules" && !name.startsWith("."))
        .flatMap((name) => this.filesBelow(path.posix.join(folder, name), entered)),
    ];
  }
}

export function isGeneratedModule(disk: Disk, file: string): boolean {
  return disk.read(file)?.startsWith(MODULE_HEADER) === true;
}
