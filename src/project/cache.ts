import { hash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Disk, inputsUnchanged } from "../disk/disk.js";
import { attempt, foldersUpToRoot } from "../disk/files.js";
import { writeFiles } from "../disk/write.js";
import type { ReadResult } from "../read/options.js";
import { outliner } from "../read/outline.js";
import type { Checked } from "./check.js";
import type { Plan } from "./plan.js";
import { buildIdentity } from "./version.js";

const MOST_ENTRIES = 48;
const MOST_PLANS = 4;
const ENTRY_NAME = /^[0-9a-f]{40}$/;
const CHECKSUM_LENGTH = 40;

/** The result of reading a project's sources, which all commands share, and the findings and outputs of recent plans. */
export interface CacheEntry {
  read: ReadResult;
  /** By `planKey`. */
  checked: Record<string, Checked>;
}

const sha1 = (text: string): string => hash("sha1", text);

export function planKey(plan: Plan): string {
  return sha1(JSON.stringify({ ...plan, maxWarnings: undefined }));
}

/** Never the shared temporary folder, where another user could plant an entry that names the handlers to run. */
function userCacheFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const named = [XDG_CACHE_HOME, LOCALAPPDATA].find((folder) => folder && path.isAbsolute(folder));
  return named ?? path.join(os.homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache");
}

export function cacheFolder(root: string): string {
  const modules = foldersUpToRoot(root)
    .map((folder) => path.join(folder, "node_modules"))
    .find((folder) => fs.existsSync(folder));
  return path.join(modules ? path.join(modules, ".cache") : userCacheFolder(), "toolgen");
}

function entryFile({ read }: Plan): string {
  return path.join(cacheFolder(read.root), sha1(JSON.stringify(read)));
}

/** The entry for the plan's sources, if it is undamaged and this build of toolgen wrote it. */
export function loadEntry(plan: Plan): CacheEntry | undefined {
  const text = attempt(() => fs.readFileSync(entryFile(plan), "utf8")) ?? "";
  const body = text.slice(CHECKSUM_LENGTH);
  if (!text.startsWith(sha1(buildIdentity() + body))) return undefined;
  return JSON.parse(body);
}

/** The same read with the disk's present digests, unless an edit can have changed it. */
export function stillCurrent(read: ReadResult): ReadResult | undefined {
  const { inputs, outlines, decoratorNames } = read;
  const [outlineOf, disk] = [outliner(decoratorNames), new Disk()];
  const isHarmless = (file: string): boolean =>
    !!outlines[file] && outlineOf(disk.read(file) ?? "", file) === outlines[file];
  if (!inputsUnchanged(inputs, isHarmless)) return undefined;
  return { ...read, inputs: { ...inputs, contents: { ...inputs.contents, ...disk.inputs.contents } } };
}

function removeOldest(folder: string): void {
  const names = fs.readdirSync(folder).filter((name) => ENTRY_NAME.test(name));
  if (names.length <= MOST_ENTRIES) return;
  const entries = names.map((name) => ({ name, time: fs.statSync(path.join(folder, name)).mtimeMs }));
  const oldest = entries.sort((a, b) => b.time - a.time).slice(MOST_ENTRIES);
  for (const { name } of oldest) fs.rmSync(path.join(folder, name), { force: true });
}

/** A cache that cannot be written only costs time, so every failure is ignored. */
export function saveEntry(plan: Plan, { read, checked }: CacheEntry): void {
  attempt(() => {
    const file = entryFile(plan);
    const recent = Object.fromEntries(Object.entries(checked).slice(-MOST_PLANS));
    const body = JSON.stringify({ read, checked: recent });
    writeFiles([{ file, content: Buffer.from(sha1(buildIdentity() + body) + body) }], plan.cwd);
    removeOldest(path.dirname(file));
  });
}
