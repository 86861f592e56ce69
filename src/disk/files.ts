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
  ERR_ENCODING_INVALID_ENCODED_DATA: "its text is neither UTF-8 nor UTF-16; save it as UTF-8",
};

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Why a file operation failed, in plain words. */
export function causeOf(error: unknown): string {
  return CAUSES[errorCode(error) ?? ""] ?? (error instanceof Error ? error.message : String(error));
}

/** Code that the user cannot edit: TypeScript's library or an installed package. */
export function isInstalled(file: string): boolean {
  return /[\\/]node_modules[\\/]/.test(file);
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

/** A name in angle brackets stands for input that is no file. */
export function inputPath(file = "<stdin>"): string {
  return /^<.*>$/.test(file) ? file : path.resolve(file);
}

export type Charset = "utf-8" | "utf-16le" | "utf-16be";

/** UTF-16 shows by its byte order mark, or by the zero byte in its first character. All else is taken as UTF-8. */
export function charsetOf([first, second]: Uint8Array): Charset {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return "utf-8";
}

/** Decodes UTF-8 or UTF-16, and drops a byte order mark. Invalid bytes throw an error that `causeOf` puts into words. */
export function decodeText(bytes: Uint8Array, options?: { fatal?: boolean; ignoreBOM?: boolean }): string {
  return new TextDecoder(charsetOf(bytes), { fatal: true, ...options }).decode(bytes);
}

/** A file's text for quoting in a message, with U+FFFD for invalid bytes. Undefined if it cannot be read. */
export function readTextIfAny(file: string): string | undefined {
  // Reading a pipe or a device could wait for ever.
  return attempt(() => (fs.statSync(file).isFile() ? decodeText(fs.readFileSync(file), { fatal: false }) : undefined));
}

const ROOT_MARKS = ["package.json", ".git"];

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
    // Any other error, such as a loop of links, is reported when the write fails.
    if (errorCode(error) !== "ENOENT" || parent === file) return file;
  }
  const folder = realTarget(parent);
  const link = attempt(() => fs.readlinkSync(file));
  if (link === undefined) return path.join(folder, path.basename(file));
  return realTarget(path.resolve(folder, link));
}

/** Returns undefined instead of throwing. For steps whose failure does no harm. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
