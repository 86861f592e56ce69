import fs from "node:fs";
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
import { listingsAfter } from "./own-writes.js";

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
    const { mendingCommand, staleFinding } = await import("./stale.js");
    findings.push(staleFinding(output, cwd, mendingCommand(options)));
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
