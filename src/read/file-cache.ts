import { hash } from "node:crypto";
import { type Disk, type Inputs, inputsUnchanged } from "../disk/disk.js";
import { getOrInsert } from "../support/groups.js";
import { type FileRecord, markedIn, type ReadResult } from "./options.js";
import type { Project } from "./project/discover.js";
import { isInstalled } from "./typescript.js";

export type KeptFile = Omit<FileRecord, "tools"> & Pick<ReadResult, "tools">;

const without = <Value>(all: Record<string, Value>, isLeftOut: (key: string) => boolean): Record<string, Value> =>
  Object.fromEntries(Object.entries(all).filter(([key]) => !isLeftOut(key)));

/** What an earlier read found in each marked file, wherever that still holds. */
export class FileCache {
  private readonly records = new Map<string, KeptFile>();
  private readonly keys = new Map<Project, string>();
  /** All that it looked at but the project's own sources and folders: settings, packages and the lookups of imports. */
  private readonly surroundings: Inputs | undefined;

  constructor(
    private readonly disk: Disk,
    earlier: ReadResult | undefined,
  ) {
    if (!earlier) return;
    const { inputs, outlines } = earlier;
    const contents = without(inputs.contents, (file) => file in outlines);
    this.surroundings = {
      ...inputs,
      contents,
      listings: without(inputs.listings, (folder) => !isInstalled(`${folder}/`)),
    };
    if (!inputsUnchanged(this.surroundings)) return;
    const tools = markedIn(earlier);
    for (const record of earlier.records)
      this.records.set(record.file, { ...record, tools: record.tools.flatMap((at) => tools[at] ?? []) });
  }

  digestOf(file: string): string {
    this.disk.read(file);
    return this.disk.inputs.contents[file] ?? "";
  }

  /** What can change any tool of a project without being named by it: the options, the globals and the packages. */
  keyOf(project: Project, ownFiles: () => string[], more: unknown): string {
    const { config, graph } = project;
    const shared = getOrInsert(this.keys, project, () => {
      const digests = graph.ambientFiles(ownFiles()).map((file) => [file, this.digestOf(file)]);
      const packages = [[...graph.packageEntries].sort(), [...graph.libs].sort(), graph.mentionsTransformer];
      return hash("sha1", JSON.stringify([config.file, config.options, digests, packages]));
    });
    return hash("sha1", JSON.stringify([shared, more]), "base64");
  }

  /** A marked file's record, if the file itself has not changed. */
  unedited(file: string): KeptFile | undefined {
    const record = this.records.get(file);
    return record?.dependencies[file] === this.digestOf(file) ? record : undefined;
  }

  get(file: string, key: string, signaturesOf: (file: string) => string | undefined): KeptFile | undefined {
    const record = this.unedited(file);
    const isSame = ([dependency, digest]: [string, string]): boolean =>
      this.digestOf(dependency) === digest || signaturesOf(dependency) === digest;
    return record?.key === key && Object.entries(record.dependencies).every(isSame) ? record : undefined;
  }

  /** A file that was not read again still depends on what it looked at before. */
  carryInputs(): void {
    for (const part of ["contents", "kinds", "listings", "realPaths"] as const)
      Object.assign(this.disk.inputs[part], { ...this.surroundings?.[part], ...this.disk.inputs[part] });
  }
}
