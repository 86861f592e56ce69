import { hash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { getOrInsert } from "../support/groups.js";
import { attempt, causeOf, decodeText, errorCode } from "./files.js";

export interface FolderEntries {
  files: string[];
  directories: string[];
  /** Why the folder could not be listed, if it exists. */
  failure?: string;
}

/** The cache key of a read: each file and folder that it looked at, and what it found, by absolute path. */
export interface Inputs {
  /** Content hash, or "" when the file could not be read. */
  contents: Record<string, string>;
  kinds: Record<string, "file" | "folder" | "missing">;
  /** Hash of a folder's subfolders and source files. */
  listings: Record<string, string>;
  realPaths: Record<string, string>;
  /** The generated module, which is treated as absent so that writing it changes no input. */
  hidden?: string | undefined;
}

const SOURCE_FILE = /\.[cm]?[jt]sx?$/;

const isMissingPath = (error: unknown): boolean => errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR";

function digest(data: string | Uint8Array | undefined): string {
  return data === undefined ? "" : hash("sha1", data, "base64");
}

function kindAt(file: string): Inputs["kinds"][string] {
  const stats = attempt(() => fs.statSync(file, { throwIfNoEntry: false }));
  return stats?.isFile() ? "file" : stats?.isDirectory() ? "folder" : "missing";
}

function entriesOf(folder: string, hidden: string | undefined): FolderEntries {
  const entries: FolderEntries = { files: [], directories: [] };
  let listed: fs.Dirent[];
  try {
    listed = fs.readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    return isMissingPath(error) ? entries : { ...entries, failure: causeOf(error) };
  }
  for (const entry of listed) {
    const isFolder = entry.isSymbolicLink() ? kindAt(path.join(folder, entry.name)) === "folder" : entry.isDirectory();
    if (isFolder) entries.directories.push(entry.name);
    else if (SOURCE_FILE.test(entry.name) && path.posix.join(folder, entry.name) !== hidden)
      entries.files.push(entry.name);
  }
  entries.files.sort();
  entries.directories.sort();
  return entries;
}

const realPathOf = (file: string): string => attempt(() => fs.realpathSync.native(file)) ?? file;

interface DiskFile {
  digest: string;
  text: string | undefined;
  failure?: string | undefined;
  scans?: Map<unknown, unknown>;
}

function readContent(file: string, earlier: DiskFile | undefined): DiskFile {
  let bytes: Buffer | undefined;
  try {
    bytes = fs.readFileSync(file);
    const now = digest(bytes);
    return earlier?.digest === now ? earlier : { digest: now, text: decodeText(bytes) };
  } catch (error) {
    const failure = isMissingPath(error) ? undefined : causeOf(error);
    return { digest: digest(bytes), text: bytes && decodeText(bytes, { fatal: false }), failure };
  }
}

/** The reader's only way to the disk. It gives one consistent view, and records it as the cache key. */
export class Disk {
  readonly inputs: Inputs;
  private readonly contents = new Map<string, DiskFile>();
  private readonly earlier: ReadonlyMap<string, DiskFile> | undefined;
  /** The folders listed so far. */
  readonly folders = new Map<string, FolderEntries>();

  /** What `earlier` decoded and scanned is used again where the bytes are still the same. */
  constructor(hidden?: string, earlier?: Disk) {
    this.inputs = { contents: {}, kinds: {}, listings: {}, realPaths: {}, hidden };
    this.earlier = earlier?.contents;
  }

  read(file: string): string | undefined {
    return this.contentOf(file).text;
  }

  /** The result of a function that depends on the file's text and name alone, worked out once. */
  scan<T>(file: string, look: (text: string, file: string) => T): T {
    const content = this.contentOf(file);
    content.scans ??= new Map();
    return getOrInsert(content.scans, look, () => look(content.text ?? "", file)) as T;
  }

  /** Why the file could not be read or decoded. In the second case `read` gives U+FFFD for the invalid bytes. */
  failureOf(file: string): string | undefined {
    return this.contentOf(file).failure;
  }

  private contentOf(file: string): DiskFile {
    if (file === this.inputs.hidden) return { digest: "", text: undefined };
    const content = getOrInsert(this.contents, file, () => readContent(file, this.earlier?.get(file)));
    this.inputs.contents[file] = content.digest;
    return content;
  }

  kind(file: string): Inputs["kinds"][string] {
    if (file === this.inputs.hidden) return "missing";
    this.inputs.kinds[file] ??= kindAt(file);
    return this.inputs.kinds[file];
  }

  /** A folder's subfolders and source files, sorted. */
  list(folder: string): FolderEntries {
    const entries = getOrInsert(this.folders, folder, () => entriesOf(folder, this.inputs.hidden));
    this.inputs.listings[folder] ??= digest(JSON.stringify(entries));
    return entries;
  }

  realPath(file: string): string {
    this.inputs.realPaths[file] ??= realPathOf(file);
    return this.inputs.realPaths[file];
  }
}

/** Whether the disk still gives every recorded answer. Contents are compared, never sizes or time stamps. */
export function inputsUnchanged(inputs: Inputs, isHarmlessEdit?: (file: string) => boolean): boolean {
  const holds = (recorded: Record<string, string>, ask: (file: string) => string): boolean =>
    Object.entries(recorded).every(([file, answer]) => ask(file) === answer);
  return (
    holds(inputs.listings, (folder) => digest(JSON.stringify(entriesOf(folder, inputs.hidden)))) &&
    Object.entries(inputs.contents).every(
      ([file, was]) => digest(attempt(() => fs.readFileSync(file))) === was || isHarmlessEdit?.(file),
    ) &&
    holds(inputs.kinds, kindAt) &&
    holds(inputs.realPaths, realPathOf)
  );
}
