import path from "node:path";
import { Disk, type Inputs } from "../disk/disk.js";
import { foldersUpToRoot, ROOT_MARKS } from "../disk/files.js";
import { type ConfigLocation, configCandidates } from "./config.js";

/** The present contents of files, to keep beside what the reader recorded. */
export function recordFiles(files: Iterable<string>): Inputs {
  const disk = new Disk();
  for (const file of files) disk.read(file);
  return disk.inputs;
}

/** All that decides which configuration applies and what it says. Record it before loading, so no edit slips between. */
export function recordConfig(location: ConfigLocation): Inputs {
  const disk = new Disk();
  for (const folder of foldersUpToRoot(location.cwd)) for (const mark of ROOT_MARKS) disk.kind(path.join(folder, mark));
  for (const file of configCandidates(location)) {
    disk.kind(file);
    disk.read(file);
  }
  return disk.inputs;
}
