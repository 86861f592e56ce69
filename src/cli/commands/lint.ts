import { encodeFile } from "../../disk/encoding.js";
import { inputName } from "../../disk/files.js";
import { writeFiles } from "../../disk/write.js";
import { review } from "../../lint/review.js";
import { passes } from "../../model/verdict.js";
import { loadConfig } from "../../project/config.js";
import { escapeLine, escapeLines } from "../../report/escape.js";
import { printFindings } from "../../report/findings.js";
import { countOf } from "../../support/wording.js";
import { readInput } from "../input.js";
import type { ExitCode, Invocation } from "../invocation.js";
import { write } from "../output.js";

export async function run({ positionals: [argument = "-"], flags, cwd }: Invocation): Promise<ExitCode> {
  const config = loadConfig({ cwd, config: flags.config });
  const { file, bytes } = await readInput(argument, cwd);
  const { target, strict, fix, format = "text", verbose, maxWarnings = config.maxWarnings } = flags;
  const { findings, toolCount, text, encoding, isChanged } = review(bytes, {
    file,
    cwd,
    target,
    strict,
    fix,
    rules: config.rules,
  });

  const shownName = inputName(cwd, file);
  const printsText = argument === "-" && fix === true;
  if (printsText) write("stdout", process.stdout.isTTY ? escapeLines(text) : encodeFile(text, encoding));
  else if (isChanged) writeFiles([{ file, content: encodeFile(text, encoding) }], cwd);

  const stream = printsText ? "stderr" : "stdout";
  printFindings(findings, { cwd, format, verbose, maxWarnings, stream, sources: { [shownName]: text } });
  if (format === "text") {
    write(
      stream,
      `${isChanged ? "Repaired and checked" : "Checked"} ${countOf(toolCount, "tool")} in ${escapeLine(shownName)}\n`,
    );
  }
  return passes(findings, maxWarnings) ? 0 : 1;
}
