import fs from "node:fs";
import path from "node:path";
import { relativePath } from "../../disk/files.js";
import { writeFiles } from "../../disk/write.js";
import { countByKind } from "../../model/resource-or-prompt.js";
import { passes } from "../../model/verdict.js";
import { Analyser } from "../../project/analyse.js";
import { markedIn } from "../../read/options.js";
import { escapeLine } from "../../report/escape.js";
import { bundleProject, guardBundle } from "../../serve/bundle.js";
import { planForServing, projectToServe } from "../../serve/project.js";
import type { CommandLine, ExitCode } from "../command-line.js";
import { print, printError } from "../output.js";
import { printFindings } from "../print-findings.js";

export async function bundleCommand({ flags, cwd }: CommandLine): Promise<ExitCode> {
  const { config, verbose = false, out = "server.mjs", external = [] } = flags;
  const file = path.resolve(cwd, out);
  guardBundle(file, cwd);
  const plan = planForServing(cwd, config);
  const { findings, ...read } = await new Analyser().analyse(plan);
  const tools = markedIn(read);
  printFindings(findings, { cwd, verbose, stream: "stderr" });
  if (!passes(findings)) return 1;

  const project = projectToServe(plan, tools, { args: [], verbose });
  const { code, warnings, lacking } = await bundleProject(project, cwd, external);
  for (const message of lacking) printError(escapeLine(message));
  if (lacking.length > 0) return 1;
  for (const warning of warnings) printError(escapeLine(`warning: ${warning}`));
  const isNew = !fs.existsSync(file);
  writeFiles([{ file, content: code }], cwd);
  // Whoever may read it may run it.
  const { mode } = fs.statSync(file);
  if (isNew) fs.chmodSync(file, mode | ((mode & 0o444) >> 2));
  const size = `${(Buffer.byteLength(code) / 1e6).toFixed(1)} MB`;
  print(escapeLine(`Wrote ${relativePath(cwd, file)}: ${countByKind(tools.map(({ name }) => name))}, ${size}`));
  return 0;
}
