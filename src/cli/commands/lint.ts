import { encodeFile } from "../../disk/encoding.js";
import { writeFiles } from "../../disk/write.js";
import { review } from "../../lint/review.js";
import { passes } from "../../model/verdict.js";
import { loadConfig } from "../../project/config.js";
import { escapeLine, escapeLines } from "../../report/escape.js";
import { countOf } from "../../support/wording.js";
import type { CommandLine, ExitCode } from "../command-line.js";
import { readFileArgument } from "../input.js";
import { write } from "../output.js";
import { printFindings } from "../print-findings.js";

export async function lintCommand({ positionals: [argument = "-"], flags, cwd }: CommandLine): Promise<ExitCode> {
  const config = loadConfig({ cwd, config: flags.config });
  const { file, name, bytes } = await readFileArgument(argument, cwd);
  const { target, strict, fix, format = "text", verbose, maxWarnings = config.maxWarnings } = flags;
  const { findings, toolCount, text, encoding, isChanged } = review(bytes, {
    file,
    cwd,
    target,
    strict,
    fix,
    rules: config.rules,
  });

  const printsText = argument === "-" && fix === true;
  if (printsText) write("stdout", process.stdout.isTTY ? escapeLines(text) : encodeFile(text, encoding));
  else if (isChanged) writeFiles([{ file, content: encodeFile(text, encoding) }], cwd);

  const stream = printsText ? "stderr" : "stdout";
  printFindings(findings, { cwd, format, verbose, maxWarnings, stream, sources: { [name]: text } });
  if (format === "text") {
    write(
      stream,
      `${isChanged ? "Repaired and checked" : "Checked"} ${countOf(toolCount, "tool")} in ${escapeLine(name)}\n`,
    );
  }
  return passes(findings, maxWarnings) ? 0 : 1;
}
