import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { attempt, foldersUpToRoot } from "../disk/files.js";
import { removeLeftovers, stagingName } from "../disk/staging.js";
import { buildIdentity } from "./version.js";

const MOST_ENTRIES = 48;
const ENTRY_NAME = /^[0-9a-f]{40}$/;
const CHECKSUM_LENGTH = 40;

function sha1(...parts: (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash("sha1")).digest("hex");
}

export function digestOf(key: unknown): string {
  return sha1(JSON.stringify(key));
}

/** Never the shared temporary folder, where another user could plant an entry that names the handlers to run. */
function userCacheFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const named = [XDG_CACHE_HOME, LOCALAPPDATA].find((folder) => folder && path.isAbsolute(folder));
  return named ?? path.join(os.homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache");
}

function entryFile(projectFolder: string, key: unknown): string {
  const modules = foldersUpToRoot(projectFolder)
    .map((folder) => path.join(folder, "node_modules"))
    .find((folder) => fs.existsSync(folder));
  return path.join(modules ? path.join(modules, ".cache") : userCacheFolder(), "toolgen", digestOf(key));
}

/** What was stored under `key`, if it is whole and this build of toolgen stored it. */
export function loadStored<T>(projectFolder: string, key: unknown): T | undefined {
  return attempt(() => {
    const bytes = fs.readFileSync(entryFile(projectFolder, key));
    const body = bytes.subarray(CHECKSUM_LENGTH);
    const isOurs = bytes.toString("latin1", 0, CHECKSUM_LENGTH) === sha1(buildIdentity(), body);
    return isOurs ? (JSON.parse(body.toString("utf8")) as T) : undefined;
  });
}

function removeOldest(folder: string): void {
  const names = fs.readdirSync(folder).filter((name) => ENTRY_NAME.test(name));
  if (names.length <= MOST_ENTRIES) return;
  const entries = names.map((name) => ({ name, time: fs.statSync(path.join(folder, name)).mtimeMs }));
  const oldest = entries.sort((a, b) => b.time - a.time).slice(MOST_ENTRIES);
  for (const { name } of oldest) fs.rmSync(path.join(folder, name), { force: true });
}

/** A cache that cannot be written only costs time, so every failure is ignored. */
export function store(projectFolder: string, key: unknown, value: unknown): void {
  attempt(() => {
    const file = entryFile(projectFolder, key);
    const folder = path.dirname(file);
    const staged = stagingName(file);
    const body = Buffer.from(JSON.stringify(value));
    fs.mkdirSync(folder, { recursive: true });
    try {
      fs.writeFileSync(staged, Buffer.concat([Buffer.from(sha1(buildIdentity(), body)), body]));
      fs.renameSync(staged, file);
    } finally {
      fs.rmSync(staged, { force: true });
    }
    removeLeftovers(folder);
    removeOldest(folder);
  });
}
