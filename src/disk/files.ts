import { isAscii } from "node:buffer";
import fs from "node:fs";
import path from "node:path";

/** In bytes, for a file of definitions. Messages give it as 64 MiB. */
export const LARGEST_INPUT = 64 * 1024 * 1024;

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  ENOTDIR: "part of its path is a file, not a folder",
  EEXIST: "part of its path is a file, not a folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "it would be larger than the system allows",
  ELOOP: "its symbolic links form a loop",
  ENAMETOOLONG: "its name is too long",
  EBUSY: "another program is using it",
};

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Why a file operation failed, in plain words. */
export function causeOf(error: unknown): string {
  return CAUSES[errorCode(error) ?? ""] ?? (error instanceof Error ? error.message : String(error));
}

export function posixPath(file: string): string {
  return file.replaceAll(path.sep, "/");
}

/** A path as findings and messages show it: relative to the working folder, with "/". */
export function relativePath(cwd: string, file: string): string {
  return posixPath(path.relative(cwd, file)) || ".";
}

/** `relativePath`, for an input that may have a name such as `<stdin>` instead of an absolute path. */
export function inputName(cwd: string, file: string): string {
  return path.isAbsolute(file) ? relativePath(cwd, file) : file;
}

/** Decodes UTF-8 or UTF-16, and drops a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return new TextDecoder("utf-16be").decode(bytes);
  // Most sources are ASCII, which needs no decoding.
  return isAscii(bytes)
    ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1")
    : new TextDecoder().decode(bytes);
}

/** A file's text, or undefined if it cannot be read. */
export function readTextIfAny(file: string): string | undefined {
  // Reading a pipe or a device could wait for ever.
  return attempt(() => (fs.statSync(file).isFile() ? decodeText(fs.readFileSync(file)) : undefined));
}

export const ROOT_MARKS = ["package.json", ".git"];

/** `start` and the folders above it, as far as the first that is the root of a package or a repository. */
export function foldersUpToRoot(start: string): string[] {
  const folders: string[] = [];
  for (let folder = start; !folders.includes(folder); folder = path.dirname(folder)) {
    folders.push(folder);
    if (ROOT_MARKS.some((mark) => fs.existsSync(path.join(folder, mark)))) break;
  }
  return folders;
}

/** The file that a write to `file` reaches: links are followed, even to a file that does not exist yet. */
export function realTarget(file: string): string {
  const parent = path.dirname(file);
  try {
    return fs.realpathSync.native(file);
  } catch (error) {
    // Writing reports a loop of links, or any other fault, in its own words.
    if (errorCode(error) !== "ENOENT" || parent === file) return file;
  }
  const folder = realTarget(parent);
  const link = attempt(() => fs.readlinkSync(file));
  if (link === undefined) return path.join(folder, path.basename(file));
  return realTarget(path.resolve(folder, link));
}

/** For steps whose failure does no harm: gives undefined instead of throwing. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
