import fs from "node:fs";
import path from "node:path";
import { Disk, type FolderEntries, type Inputs } from "../disk/disk.js";

/** The file and each folder above it that does not exist yet, outermost first. */
function missingPaths(file: string): string[] {
  return fs.existsSync(file) || path.dirname(file) === file ? [] : [...missingPaths(path.dirname(file)), file];
}

/**
 * Runs `write`, and returns the recorded folder listings updated for the files and folders that it created. Otherwise
 * an output's new folder would make the next run miss the cache. If anything else changed there, nothing is updated.
 */
export function listingsAfter(write: () => void, files: readonly string[], inputs: Inputs): Inputs["listings"] {
  const { listings, hidden } = inputs;
  const created = new Set(files.flatMap(missingPaths));
  const before = new Disk(hidden);
  const folders = new Set<string>();
  for (const entry of created) {
    const folder = path.dirname(entry);
    before.list(folder);
    const isAsRecorded = before.inputs.listings[folder] === listings[folder];
    if (isAsRecorded || (created.has(folder) && folders.has(path.dirname(folder)))) folders.add(folder);
  }
  write();
  const after = new Disk(hidden);
  const others = (folder: string, { files, directories }: FolderEntries): string =>
    JSON.stringify([files, directories].map((names) => names.filter((name) => !created.has(path.join(folder, name)))));
  const onlyOursAreNew = [...folders].every(
    (folder) => others(folder, after.list(folder)) === others(folder, before.list(folder)),
  );
  return folders.size > 0 && onlyOursAreNew ? { ...listings, ...after.inputs.listings } : listings;
}
