import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { attempt, errorCode } from "./files.js";

const STAGING_NAME = /^\.toolgen-(\w*)-(\d+)-\w+\.tmp$/;
const ABANDONED_AFTER_MS = 10 * 60 * 1000;

function machine(): string {
  return os.hostname().replace(/\W/g, "").slice(0, 40);
}

/** A temporary name in `target`'s folder, since a rename is atomic only within one file system. */
export function stagingName(target: string): string {
  const unique = Math.random().toString(36).slice(2);
  return path.join(path.dirname(target), `.toolgen-${machine()}-${process.pid}-${unique}.tmp`);
}

export function isStagingName(name: string): boolean {
  return STAGING_NAME.test(name);
}

function hasEnded(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return errorCode(error) === "ESRCH";
  }
}

/** Removes what killed runs left in a folder, and spares the files of runs that may still be writing. */
export function removeLeftovers(folder: string): void {
  for (const name of attempt(() => fs.readdirSync(folder)) ?? []) {
    const [, owner, pid] = STAGING_NAME.exec(name) ?? [];
    if (pid === undefined) continue;
    const file = path.join(folder, name);
    attempt(() => {
      // A backup is a hard link with its original's mtime, so ctime tells the age.
      const isOld = Date.now() - fs.statSync(file).ctimeMs > ABANDONED_AFTER_MS;
      if (isOld || (owner === machine() && hasEnded(Number(pid)))) fs.unlinkSync(file);
    });
  }
}
