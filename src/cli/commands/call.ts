import { decodeFile } from "../../disk/encoding.js";
import { REPAIRS_KEY, type ToolOutcome } from "../../mcp/tool-methods.js";
import type { SourceTool } from "../../model/tool.js";
import { passes } from "../../model/verdict.js";
import { Analyser } from "../../project/analyse.js";
import { escapeLine, escapeLines, safeJson } from "../../report/escape.js";
import { presentError } from "../../runtime/results/present.js";
import type { Presentation, Progress } from "../../runtime/types.js";
import { planForServing, projectToServe } from "../../serve/project.js";
import { Supervisor } from "../../serve/supervisor.js";
import { CouldNotRun } from "../../support/could-not-run.js";
import { suggestChoice } from "../../support/wording.js";
import type { CommandLine, ExitCode } from "../command-line.js";
import { readFileArgument } from "../input.js";
import { print, printError } from "../output.js";
import { printFindings } from "../print-findings.js";
import { createAnswerer } from "../questions.js";

function printProgress({ progress, total, message }: Progress): void {
  printError(
    `progress: ${progress}${total === undefined ? "" : `/${total}`}${message ? ` ${escapeLine(message)}` : ""}`,
  );
}

function printOutcome(outcome: ToolOutcome): ExitCode {
  const { content, structuredContent, isError, _meta } = outcome;
  const texts = content.flatMap((block) => (block.type === "text" ? [block.text] : []));
  if (isError) {
    printError(escapeLines(texts.join("\n")));
    return 1;
  }
  for (const { path, message } of _meta?.[REPAIRS_KEY] ?? []) {
    printError(escapeLine(`repaired ${path || "the arguments"}: ${message}`));
  }
  const isRepeated = content.length === 1 && texts[0] === JSON.stringify(structuredContent);
  if (structuredContent && !isRepeated) {
    for (const block of content)
      printError(`content: ${block.type === "text" ? escapeLines(block.text) : `[${block.type}]`}`);
  }
  if (structuredContent) print(safeJson(structuredContent));
  else if (texts.length < content.length) print(safeJson(content));
  // A pipe gets the text exactly; a terminal gets its control characters escaped.
  else for (const text of texts) print(process.stdout.isTTY ? escapeLines(text) : text);
  return 0;
}

/** The JSON, and the words for the setup. Without a setup, `--` only ends the flags. */
function splitWords(words: string[], hasSetup: boolean): [json: string | undefined, args: string[]] {
  const dashes = process.argv.indexOf("--");
  const isAllForSetup = hasSetup && dashes !== -1 && process.argv.length - dashes - 1 === words.length;
  return isAllForSetup ? [undefined, words] : [words[0], words.slice(1)];
}

/** A handler that reads a member of the data that it was not given fails with a bare TypeError. */
function seemsToLackData({ binding }: SourceTool, outcome: Presentation): boolean {
  const takesContext = binding.parameters.some(({ kind }) => kind === "context");
  return takesContext && outcome.isError === true && JSON.stringify(outcome.content).includes("undefined");
}

export async function callCommand({ positionals: [name = "", ...words], flags, cwd }: CommandLine): Promise<ExitCode> {
  const { config, verbose = false, data } = flags;
  const plan = planForServing(cwd, config);
  const [json, args] = splitWords(words, plan.config.setup !== undefined);
  const input = json === "-" ? decodeFile((await readFileArgument(json, cwd)).bytes, "<stdin>").text : (json ?? {});
  const supervisor = new Supervisor();
  const worker = supervisor.startWorker();
  try {
    const { tools, offers, findings } = await new Analyser().analyse(plan);
    if (verbose || !passes(findings)) printFindings(findings, { cwd, verbose, stream: "stderr" });
    if (!passes(findings)) return 1;

    const tool = tools.find((candidate) => candidate.name === name);
    if (!tool) {
      const names = tools.map((candidate) => candidate.name);
      const advice = suggestChoice(name, names) || "Run `toolgen list` to see the tools.";
      printError(escapeLine(`There is no tool named ${JSON.stringify(name)}. ${advice}`));
      return 1;
    }
    const project = { ...projectToServe(plan, [...tools, ...offers], { args, verbose, only: [tool] }), data };
    supervisor.handleSignals();
    const { failure, server } = await worker.load(project);
    if (failure !== undefined) throw new CouldNotRun(failure);
    const listeners = { onProgress: printProgress, onQuestion: createAnswerer(flags) };
    const answer = await worker.request<ToolOutcome>("tools/call", { name, arguments: input }, listeners);
    const outcome = "result" in answer ? answer.result : presentError(answer.failure);
    const code = printOutcome(outcome);
    if (!server?.hasData && seemsToLackData(tool, outcome)) {
      printError('This call had no ToolContext.data. Pass --data JSON, or return "data" from a setup module.');
    }
    return code;
  } finally {
    await supervisor.stop();
  }
}
