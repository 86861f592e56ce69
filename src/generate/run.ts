import fs from "node:fs";
import path from "node:path";
import { Disk, type FolderEntries, type Inputs } from "../disk/disk.js";
import { relativePath } from "../disk/files.js";
import { isUpToDate, writeFiles } from "../disk/write.js";
import type { Finding } from "../model/finding.js";
import { passes } from "../model/verdict.js";
import type { Analyser, Analysis } from "../project/analyse.js";
import type { RenderedFile } from "../project/check.js";
import type { GeneratedFile, GenerateOptions, GenerateResult } from "../project/options.js";
import type { Plan } from "../project/plan.js";
import { markedIn } from "../read/options.js";
import { guardOverwrite } from "./guard.js";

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

export interface Run {
  result: GenerateResult;
  analysis: Analysis;
}

type OutputStatus = Pick<GenerateResult, "files" | "findings">;

function writeOutputs({ files, inputs }: Analysis, cwd: string): GeneratedFile[] {
  for (const output of files) if (!isUpToDate(output)) guardOverwrite(output.file, output.kind, cwd);
  const written: string[] = [];
  const names = files.map(({ file }) => file);
  inputs.listings = listingsAfter(() => written.push(...writeFiles(files, cwd)), names, inputs);
  return names.map((file) => ({
    file: relativePath(cwd, file),
    status: written.includes(file) ? "written" : "unchanged",
  }));
}

async function compareOutputs(
  outputs: readonly RenderedFile[],
  cwd: string,
  options: GenerateOptions,
): Promise<OutputStatus> {
  const files: GeneratedFile[] = [];
  const findings: Finding[] = [];
  for (const output of outputs) {
    const status = isUpToDate(output) ? "unchanged" : fs.existsSync(output.file) ? "stale" : "missing";
    files.push({ file: relativePath(cwd, output.file), status });
    if (status === "unchanged") continue;
    const { fixingCommand, staleFinding } = await import("./stale.js");
    findings.push(staleFinding(output, cwd, fixingCommand(options)));
  }
  return { files, findings };
}

/** One run of `gen`, for the command and for `generate` alike. */
export async function runPlan(plan: Plan, options: GenerateOptions, analyser: Analyser): Promise<Run> {
  let outcome: OutputStatus = { files: [], findings: [] };
  const analysis = await analyser.analyse(plan, {
    renderModule: async (read, file) =>
      (await import("./module.js")).renderModule(markedIn(read), {
        file,
        strict: plan.strict,
        importExtension: read.importExtension,
        checksSources: true,
      }),
    beforeCaching: (fresh) => {
      if (!options.check && passes(fresh.findings, plan.maxWarnings)) outcome.files = writeOutputs(fresh, plan.cwd);
    },
  });
  if (options.check) outcome = await compareOutputs(analysis.files, plan.cwd, options);
  const findings = [...analysis.findings, ...outcome.findings];
  const tools = analysis.tools.map((tool) => tool.name);
  return { result: { ok: passes(findings, plan.maxWarnings), findings, tools, files: outcome.files }, analysis };
}
