import { relativePath } from "../disk/files.js";
import { countByKind } from "../model/resource-or-prompt.js";
import type { Analysis } from "../project/analyse.js";
import type { GenerateResult } from "../project/options.js";
import type { Plan } from "../project/plan.js";
import { markedIn } from "../read/options.js";
import { countOf } from "../support/wording.js";
import { escapeLine } from "./escape.js";

/** The last line of `gen`: what it wrote. */
export function formatGenSummary({ ok, files }: GenerateResult, analysis: Analysis, isCheck: boolean): string {
  if (!ok) return isCheck ? "" : "Nothing was written.\n";
  const named = (status: string): string[] => files.filter((file) => file.status === status).map(({ file }) => file);
  const [written, unchanged] = [named("written"), named("unchanged")];
  const parts = [
    ...(written.length > 0 ? [`wrote ${written.join(", ")}`] : []),
    ...(unchanged.length > 0 ? [`${unchanged.join(", ")} ${unchanged.length === 1 ? "is" : "are"} up to date`] : []),
  ];
  return `${countByKind(markedIn(analysis).map(({ name }) => name))}: ${escapeLine(parts.join("; ")) || "no output is configured"}.\n`;
}

/** A module that only `--module` names is in no later run, so nothing would say that it is stale. */
export function formatModuleNote({ files }: GenerateResult, { module, config, cwd }: Plan): string {
  if (module === undefined || module === config.module) return "";
  const name = relativePath(cwd, module);
  if (!files.some(({ file, status }) => file === name && status === "written")) return "";
  const setting = `"module": ${JSON.stringify(relativePath(config.root, module))}`;
  return `${escapeLine(`Only a gen with --module writes or checks ${name}. With ${setting} in the configuration, every gen does.`)}\n`;
}

/** What `gen --verbose` adds: the configuration, and how the sources were read. */
export function formatGenDetails(analysis: Analysis, plan: Plan, elapsed: string): string {
  const inputs = countOf(Object.values(analysis.inputs.contents).filter(Boolean).length, "file");
  const configuration = plan.config.source ? escapeLine(plan.config.source.file) : "none";
  const loads = analysis.loads.map(({ kind, tsconfig, files, reason }) => {
    const project = tsconfig === undefined ? "" : ` of ${relativePath(plan.read.root, tsconfig)}`;
    return escapeLine(
      `${kind === "narrow" ? "Narrow" : "Whole"} load${project}: ${countOf(files, "file")}, because ${reason}.`,
    );
  });
  return [
    ...loads,
    `Configuration: ${configuration}. ${analysis.cached ? "Cached, from" : "Read"} ${inputs} in ${elapsed}.`,
  ].join("\n");
}
