import path from "node:path";
import { convert } from "../../convert/convert.js";
import { decodeText, relativePath } from "../../disk/files.js";
import { writeFiles } from "../../disk/write.js";
import { guardOverwrite } from "../../generate/guard.js";
import { loadConfig } from "../../project/config.js";
import { escapeLine, safeJson } from "../../report/escape.js";
import type { TargetName } from "../../targets/index.js";
import type { CommandLine, ExitCode } from "../command-line.js";
import { readSource } from "../input.js";
import { print, printError } from "../output.js";
import { printFindings } from "../print-findings.js";

export async function convertCommand(commandLine: CommandLine): Promise<ExitCode> {
  const {
    positionals: [argument = "-"],
    flags,
    cwd,
  } = commandLine;
  const { rules } = loadConfig({ cwd, config: flags.config });
  const out = flags.out === undefined || flags.out === "-" ? undefined : path.resolve(cwd, flags.out);
  if (out !== undefined) guardOverwrite(out, "definitions", cwd);
  const { file, name, bytes } = await readSource(argument, commandLine);
  const options = { target: flags.target as TargetName, strict: flags.strict, rules };
  const { ok, definitions, findings } = convert(bytes, { ...options, file });

  // Standard output carries the definitions and nothing else.
  const sources = { [name]: decodeText(bytes, { fatal: false }) };
  printFindings(findings, { cwd, verbose: flags.verbose, sources, stream: "stderr" });
  if (!ok) return 1;
  if (out === undefined) print(safeJson(definitions));
  else {
    const [written] = writeFiles([{ file: out, content: `${JSON.stringify(definitions, null, 2)}\n` }], cwd);
    printError(`${escapeLine(relativePath(cwd, out))} ${written ? "written" : "unchanged"}`);
  }
  return 0;
}
