import fs from "node:fs";
import path from "node:path";
import { Disk, type FolderEntries } from "../../disk/disk.js";
import { attempt, posixPath } from "../../disk/files.js";
import type { Config } from "../../project/config.js";

export const SAMPLE_NAME = "count_words";

// It imports nothing, so it compiles under any module setting.
export const SAMPLE_TOOL = `/**
 * Count the words in a text. Use it when a text must stay within a length limit.
 * @tool ${SAMPLE_NAME}
 * @readOnly
 * @param text - The text to measure; white space separates its words.
 * @returns How many words are long enough to count.
 */
export function countWords(
  text: string,
  /** Words with fewer characters than this are skipped. @integer @minimum 1 */
  min_length = 1,
): { words: number } {
  return { words: text.split(/\\s+/).filter((word) => word.length >= min_length).length };
}
`;

export interface SamplePlace {
  file: string;
  /** Whether `gen` would look there without a further `include`. */
  isFound: boolean;
}

const MOST_FOLDERS_TRIED = 20;
const NOT_FOR_TOOLS = /(?:^|\/)(?:tests?|__tests__|__mocks__|dist|build|out|coverage|node_modules|\.[^/]+)(?:\/|$)/;

/** The disk as it would be with one more file. */
class DiskWith extends Disk {
  constructor(private readonly added: string) {
    super();
  }

  override list(folder: string): FolderEntries {
    const { files, directories } = super.list(folder);
    const [name = "", ...below] = path.posix.relative(folder, this.added).split("/");
    if (name === ".." || directories.includes(name)) return { files, directories };
    return below.length === 0
      ? { files: [...files, name], directories }
      : { files, directories: [...directories, name] };
  }
}

function freeFile(folder: string, extension: string): string {
  for (let count = 0; ; count++) {
    const stem = ["tools", "example-tool"][count] ?? `example-tool-${count}`;
    // tools.ts beside tools.js or tools/ would take over the imports of those.
    const neighbours = attempt(() => fs.readdirSync(folder)) ?? [];
    const isTaken = neighbours.some((name) => name.replace(/\.(?:d\.)?[cm]?[jt]sx?$/, "").toLowerCase() === stem);
    if (!isTaken) return path.posix.join(folder, `${stem}${extension}`);
  }
}

/** A new file where the project's compiler and `gen` both look, if there is such a place. */
export async function placeSample(config: Config, isEsModule: boolean): Promise<SamplePlace> {
  const { findTsconfig, isInside, loadTsconfig, withReferences } = await import("../../read/project/tsconfig.js");
  const root = posixPath(config.root);
  const tsconfig = findTsconfig(new Disk(), root, config.project && posixPath(config.project));
  const projects = withReferences(loadTsconfig(new Disk(), tsconfig, root));
  // Under this option, `export` in a CommonJS package compiles only in an .mts file.
  const isVerbatim = projects.some(({ options }) => options.verbatimModuleSyntax && !options.noEmit);
  const extension = isVerbatim && !isEsModule ? ".mts" : ".ts";
  const src = path.posix.join(root, "src");
  const fallback = { file: freeFile(src, extension), isFound: false };
  if (config.include) {
    const bases = config.include.map((entry) =>
      posixPath(entry).replace(/\/\*\*(?:\/\*(?:\.ts)?)?$|\/\*(?:\.ts)?$/, ""),
    );
    const folder = bases.find((base) => attempt(() => fs.statSync(base).isDirectory()));
    return folder === undefined ? fallback : { file: freeFile(folder, extension), isFound: true };
  }
  if (tsconfig === undefined) return { ...fallback, isFound: true };

  const used = projects.flatMap((project) => project.files.map((file) => path.posix.dirname(file)));
  const byDepth = [...new Set(used)].sort((a, b) => a.split("/").length - b.split("/").length);
  const rootDirs = projects.flatMap(({ options }) => options.rootDir ?? []);
  const folders = [...(fs.existsSync(src) ? [src] : []), ...byDepth, ...rootDirs, src, root];
  const file = folders
    .filter((folder) => isInside(root, folder) && !NOT_FOR_TOOLS.test(path.posix.relative(root, folder)))
    .map((folder) => freeFile(folder, extension))
    .slice(0, MOST_FOLDERS_TRIED)
    .find((candidate) =>
      withReferences(loadTsconfig(new DiskWith(candidate), tsconfig, root)).some(({ files }) =>
        files.includes(candidate),
      ),
    );
  return file === undefined ? fallback : { file, isFound: true };
}
