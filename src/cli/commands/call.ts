import { decodeFile } from "../../disk/encoding.js";
import { type CallOutcome, REPAIRS_KEY } from "../../mcp/source.js";
import { passes } from "../../model/verdict.js";
import { Analyser } from "../../project/analyse.js";
import { escapeLine, escapeLines, safeJson } from "../../report/escape.js";
import type { Progress } from "../../runtime/types.js";
import { possibleHeirs } from "../../serve/classes.js";
import { planForServing } from "../../serve/project.js";
import { ToolProcess } from "../../serve/tool-process.js";
import { CouldNotRun } from "../../support/could-not-run.js";
import { suggestChoice } from "../../support/wording.js";
import type { CommandLine, ExitCode } from "../command-line.js";
import { readFileArgument } from "../input.js";
import { print, printError } from "../output.js";
import { printFindings } from "../print-findings.js";

function printProgress({ progress, total, message }: Progress): void {
  printError(
    `progress: ${progress}${total === undefined ? "" : `/${total}`}${message ? ` ${escapeLine(message)}` : ""}`,
  );
}

function printOutcome(outcome: CallOutcome): ExitCode {
  if ("unknownTool" in outcome) throw new Error(outcome.unknownTool);
  const { content, structuredContent, isError, _meta } = outcome;
  const texts = content.flatMap((block) => (block.type === "text" ? [block.text] : []));
  if (isError) {
    printError(escapeLines(texts.join("\n")));
    return 1;
  }
  for (const { path, message } of _meta?.[REPAIRS_KEY] ?? []) {
    printError(escapeLine(`repaired ${path || "the arguments"}: ${message}`));
  }
  if (structuredContent) print(safeJson(structuredContent));
  else if (texts.length < content.length) print(safeJson(content));
  // A pipe gets the text exactly; a terminal gets its control characters escaped.
  else for (const text of texts) print(process.stdout.isTTY ? escapeLines(text) : text);
  return 0;
}

export async function callCommand({ positionals: [name = "", json], flags, cwd }: CommandLine): Promise<ExitCode> {
  const args = json === "-" ? decodeFile((await readFileArgument(json, cwd)).bytes, "<stdin>").text : (json ?? {});
  const verbose = flags.verbose ?? false;
  const plan = planForServing(cwd, flags.config);
  const worker = new ToolProcess();
  try {
    const { tools, findings } = await new Analyser().analyse(plan);
    if (verbose || !passes(findings)) printFindings(findings, { cwd, verbose, stream: "stderr" });
    if (!passes(findings)) return 1;

    const tool = tools.find((candidate) => candidate.name === name);
    if (!tool) {
      const names = tools.map((candidate) => candidate.name);
      const advice = suggestChoice(name, names) || "Run `toolgen list` to see the tools.";
      printError(escapeLine(`There is no tool named ${JSON.stringify(name)}. ${advice}`));
      return 1;
    }
    const heirs = possibleHeirs([tool], tools, cwd);
    const { failure } = await worker.load({ tools: [tool], heirs, strict: plan.strict, verbose });
    if (failure !== undefined) throw new CouldNotRun(failure);
    return printOutcome(await worker.call(name, args, { onProgress: printProgress }));
  } finally {
    await worker.stop();
  }
}
