import { readDefinitions } from "../../definitions/read-definitions.js";
import { encodeFile } from "../../disk/encoding.js";
import { writeFiles } from "../../disk/write.js";
import { review } from "../../lint/lint.js";
import { passes } from "../../model/verdict.js";
import { loadConfig } from "../../project/config.js";
import { escapeLine, escapeLines } from "../../report/escape.js";
import { CouldNotRun } from "../../support/could-not-run.js";
import { countOf } from "../../support/wording.js";
import type { CommandLine, ExitCode } from "../command-line.js";
import { isServer, readSource } from "../input.js";
import { write } from "../output.js";
import { printFindings } from "../print-findings.js";

export async function lintCommand(commandLine: CommandLine): Promise<ExitCode> {
  const {
    positionals: [argument = "-"],
    flags,
    cwd,
  } = commandLine;
  if (flags.fix && isServer(argument))
    throw new CouldNotRun(
      "--fix cannot change a server. Save its tools with convert --target mcp --out FILE, and fix that.",
    );
  const config = loadConfig({ cwd, config: flags.config });
  const { file, name, bytes } = await readSource(argument, commandLine);
  const { fix, format = "text", verbose, maxWarnings = config.maxWarnings } = flags;
  const read = readDefinitions(bytes, file);
  const { final, findings } = review(read, { ...flags, rules: config.rules });
  const { text, entries } = final;
  const count = new Set(entries.map(({ identity }) => identity)).size;
  const isChanged = final !== read;

  const printsText = argument === "-" && fix === true;
  if (printsText) write("stdout", process.stdout.isTTY ? escapeLines(text) : encodeFile(text, read.encoding));
  else if (isChanged) writeFiles([{ file, content: encodeFile(text, read.encoding) }], cwd);

  const stream = printsText ? "stderr" : "stdout";
  printFindings(findings, { cwd, format, verbose, maxWarnings, stream, sources: { [name]: text } });
  const done = isChanged ? "Repaired and checked" : "Checked";
  if (format === "text") write(stream, `${done} ${countOf(count, "tool")} in ${escapeLine(name)}\n`);
  return passes(findings, maxWarnings) ? 0 : 1;
}
