import path from "node:path";
import type { Disk } from "../../disk/disk.js";
import { CouldNotRun } from "../../support/could-not-run.js";
import { messageAt } from "../../syntax/locator.js";
import { BUNDLE_HEADER } from "../options.js";
import { internals, syntaxErrorsOf, ts, withSlashes } from "../typescript.js";
import { spellingOnDisk, unicodeSpellings } from "./spellings.js";

export interface Tsconfig {
  /** Undefined for a folder that has no tsconfig. */
  file: string | undefined;
  folder: string;
  /** As the user wrote them. */
  options: ts.CompilerOptions;
  files: string[];
  references: Tsconfig[];
}

const WITHOUT_TSCONFIG = { compilerOptions: { allowJs: true, module: "preserve", moduleResolution: "bundler" } };

/** Faults that change which files are read or how. Any other complaint is about an option of another compiler version. */
const FATAL_CODES = new Set([5012, 5083, 5092, 6053, 18000]);
const WRONG_TYPE_CODE = 5024;

export function findTsconfig(disk: Disk, root: string, project: string | undefined): string | undefined {
  if (project !== undefined) {
    const file = disk.kind(project) === "folder" ? path.posix.join(project, "tsconfig.json") : project;
    if (disk.kind(file) === "file") return file;
    throw new CouldNotRun(
      `${file}: no such tsconfig; name an existing one, or leave the project out to use the nearest`,
    );
  }
  for (let folder = root; ; folder = path.posix.dirname(folder)) {
    for (const name of ["tsconfig.json", "jsconfig.json"]) {
      const file = path.posix.join(folder, name);
      if (disk.kind(file) === "file") return file;
    }
    if (path.dirname(folder) === folder || disk.kind(path.posix.join(folder, ".git")) !== "missing") return undefined;
  }
}

/** The compiler takes `?` and `*` for wildcards even in the tsconfig's own folder, so private characters stand in. */
const hideWildcards = (text: string): string => text.replaceAll("?", "\uf03f").replaceAll("*", "\uf02a");
const showWildcards = (text: string): string => text.replaceAll("\uf03f", "?").replaceAll("\uf02a", "*");

export function hostOn(disk: Disk): ts.ParseConfigHost {
  const realpath = (file: string): string => withSlashes(disk.realPath(file));
  return {
    useCaseSensitiveFileNames: true,
    fileExists: (file) => disk.kind(file) === "file",
    readFile: (file) => disk.read(file),
    realpath,
    readDirectory: (folder, extensions, excludes, includes, depth) => {
      const base = hideWildcards(folder);
      const show = base === folder ? String : showWildcards;
      const below = (patterns: readonly string[] = []): string[] =>
        patterns.map((text) => text.replace(folder, () => base)).flatMap(unicodeSpellings);
      const list = (at: string): ReturnType<Disk["list"]> => disk.list(show(at));
      return internals
        .matchFiles(base, extensions, below(excludes), below(includes), true, base, depth, list, (at) =>
          realpath(show(at)),
        )
        .map((file) => show(file));
    },
  };
}

function isFatal({ code, messageText }: ts.Diagnostic): boolean {
  if (code === WRONG_TYPE_CODE) return /'(files|include|exclude|extends|references|paths)'/.test(String(messageText));
  // Codes below 2000 are syntax errors, here in a file that the tsconfig extends.
  return code < 2000 || FATAL_CODES.has(code);
}

/** Reads a tsconfig and those it references. With no file, the whole of `root` is the project. */
function parseTsconfig(disk: Disk, file: string): ts.ParsedCommandLine {
  const text = disk.read(file);
  if (text === undefined) throw new CouldNotRun(`${file}: cannot be read; check its permissions`);
  const source = ts.parseJsonText(file, text);
  const folder = path.posix.dirname(file);
  const parsed = ts.parseJsonSourceFileConfigFileContent(source, hostOn(disk), folder, undefined, file);
  const fault = syntaxErrorsOf(source)[0] ?? parsed.errors.find(isFatal);
  if (fault) {
    const cause = `${ts.flattenDiagnosticMessageText(fault.messageText, " ")} Fix the tsconfig, or name another with --project.`;
    const { file: at, start = 0 } = fault;
    throw new CouldNotRun(at ? messageAt(at.text, at.fileName, start, cause) : `${file}: ${cause}`);
  }
  // Invalid bytes in a comment do no harm, but in a path they would lose its files.
  if (disk.failureOf(file) && JSON.stringify(parsed.raw).includes("\ufffd"))
    throw new CouldNotRun(`${file}: is neither UTF-8 nor UTF-16 text; save it as UTF-8`);
  return parsed;
}

/** A bundle is never a source, and would keep the compiler busy for half a minute. */
export function isBundle(disk: Disk, file: string): boolean {
  return /\.m?js$/.test(file) && disk.read(file)?.slice(0, 200).replace("\r", "").startsWith(BUNDLE_HEADER) === true;
}

export type LoadedTsconfigs = Map<string | undefined, Tsconfig>;

/** Reads a tsconfig and those it references, each only once. With no file, the whole of `root` is the project. */
export function loadTsconfig(
  disk: Disk,
  file: string | undefined,
  root: string,
  loaded: LoadedTsconfigs = new Map(),
): Tsconfig {
  const known = loaded.get(file);
  if (known) return known;
  const parsed = file ? parseTsconfig(disk, file) : ts.parseJsonConfigFileContent(WITHOUT_TSCONFIG, hostOn(disk), root);
  const folder = file ? path.posix.dirname(file) : root;
  const respelt = (name: string): string => (/\P{ASCII}/u.test(name) && spellingOnDisk(disk, name)) || name;
  const files = parsed.fileNames.map(respelt).filter((name) => !isBundle(disk, name));
  const config: Tsconfig = { file, folder, options: parsed.options, files, references: [] };
  loaded.set(file, config);
  config.references = (parsed.projectReferences ?? [])
    .map((reference) => respelt(ts.resolveProjectReferencePath(reference)))
    .filter((referenced) => disk.kind(referenced) === "file")
    .map((referenced) => loadTsconfig(disk, referenced, root, loaded));
  return config;
}

/** The tsconfig, then those it references, directly or not, where `follows` agrees. */
export function withReferences(
  root: Tsconfig,
  follows: (from: Tsconfig, to: Tsconfig) => boolean = () => true,
): Tsconfig[] {
  const found = new Set([root]);
  for (const config of found) for (const next of config.references) if (follows(config, next)) found.add(next);
  return [...found];
}

export function isInside(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}
