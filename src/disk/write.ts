import fs from "node:fs";
import path from "node:path";
import { CouldNotRun } from "../support/could-not-run.js";
import { attempt, causeOf, realTarget, relativePath } from "./files.js";
import { removeLeftovers, stagingName } from "./staging.js";

export interface FileToWrite {
  /** Absolute. */
  file: string;
  /** A string also matches a file that has it with CRLF line ends. Bytes are compared exactly. */
  content: string | Uint8Array;
}

interface Replacement extends FileToWrite {
  target: string;
  before: fs.Stats | undefined;
  staged: string;
  backup: string;
}

/** Whether the file already holds the content. */
export function isUpToDate({ file, content }: FileToWrite): boolean {
  const bytes = attempt(() => (fs.statSync(file).isFile() ? fs.readFileSync(file) : undefined));
  if (bytes === undefined) return false;
  if (typeof content !== "string") return bytes.equals(content);
  const text = bytes.toString("utf8");
  return text === content || text.replaceAll("\r\n", "\n") === content;
}

function planReplacement(wanted: FileToWrite): Replacement {
  const target = realTarget(wanted.file);
  const before = fs.statSync(target, { throwIfNoEntry: false });
  if (before && !before.isFile()) throw new Error(before.isDirectory() ? "it is a folder" : "it is not a regular file");
  return { ...wanted, target, before, staged: stagingName(target), backup: stagingName(target) };
}

/** Creates the missing folders above `file`, and notes each in `created`. */
function makeFolders(file: string, created: string[]): void {
  const folder = path.dirname(file);
  if (fs.existsSync(folder)) return;
  makeFolders(folder, created);
  // With `recursive`, a folder that another run has just made is no error.
  if (fs.mkdirSync(folder, { recursive: true }) !== undefined) created.push(folder);
}

function stage({ staged, content, before }: Replacement): void {
  const descriptor = fs.openSync(staged, "wx", before?.mode);
  try {
    fs.writeFileSync(descriptor, content);
    if (before) {
      // Only root may give a file away, and some file systems have no modes.
      attempt(() => fs.fchownSync(descriptor, before.uid, before.gid));
      attempt(() => fs.fchmodSync(descriptor, before.mode & 0o7777));
    }
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function keepBackup({ target, backup, before }: Replacement): void {
  if (!before) return;
  try {
    fs.linkSync(target, backup);
  } catch {
    fs.copyFileSync(target, backup);
  }
}

function undo({ target, backup, before }: Replacement): void {
  attempt(() => (before ? fs.renameSync(backup, target) : fs.unlinkSync(target)));
}

/**
 * Replaces all of the files or none, and returns those that changed. Each is written in full beside its target before any
 * is renamed into place, so a reader never sees half a file, even after a crash. Links and modes are kept.
 */
export function writeFiles(files: readonly FileToWrite[], cwd: string): string[] {
  for (const folder of new Set(files.map(({ file }) => path.dirname(realTarget(file))))) removeLeftovers(folder);
  const changes: Replacement[] = [];
  const replaced: Replacement[] = [];
  const createdFolders: string[] = [];
  const removeStaging = (): void => {
    for (const file of changes.flatMap(({ staged, backup }) => [staged, backup])) attempt(() => fs.unlinkSync(file));
  };
  let current = "";
  try {
    const outdated = files.filter((wanted) => !isUpToDate(wanted));
    for (const wanted of outdated) {
      current = wanted.file;
      const change = planReplacement(wanted);
      changes.push(change);
      makeFolders(change.target, createdFolders);
      stage(change);
      // Nothing can fail after the last rename, so that one is never undone.
      if (wanted !== outdated.at(-1)) keepBackup(change);
    }
    for (const change of changes) {
      current = change.file;
      fs.renameSync(change.staged, change.target);
      replaced.push(change);
    }
  } catch (error) {
    replaced.forEach(undo);
    removeStaging();
    for (const folder of createdFolders.reverse()) attempt(() => fs.rmdirSync(folder));
    throw new CouldNotRun(`cannot write ${relativePath(cwd, current)}: ${causeOf(error)}. No file was changed.`);
  }
  removeStaging();
  return replaced.map(({ file }) => file);
}
