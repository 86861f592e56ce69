import fs from "node:fs";
import path from "node:path";
import { causeOf, decodeText, relativePath } from "../../disk/files.js";
import { importDefinitions } from "../../import/import.js";
import { loadConfig } from "../../project/config.js";
import { escapeLine } from "../../report/escape.js";
import { CouldNotRun } from "../../support/could-not-run.js";
import { countOf } from "../../support/wording.js";
import type { CommandLine, ExitCode } from "../command-line.js";
import { readSource } from "../input.js";
import { printError, write } from "../output.js";
import { printFindings } from "../print-findings.js";

export async function importCommand(commandLine: CommandLine): Promise<ExitCode> {
  const { positionals, flags, cwd } = commandLine;
  const { unknownKeys } = loadConfig({ cwd, config: flags.config });
  const out = flags.out === undefined || flags.out === "-" ? undefined : path.resolve(cwd, flags.out);
  const shown = out && relativePath(cwd, out);
  if (out && fs.existsSync(out))
    throw new CouldNotRun(`${shown} exists, and import overwrites nothing. Name a new file.`);
  const { file, name, bytes } = await readSource(positionals[0] ?? "-", commandLine);
  const { source, count, needsStrip, findings } = await importDefinitions(bytes, file, unknownKeys === "strip");

  printFindings(findings, { cwd, verbose: flags.verbose, sources: { [name]: decodeText(bytes) }, stream: "stderr" });
  if (source === undefined) {
    printError(`Nothing was imported${findings.length === 0 ? `: ${escapeLine(name)} has no tools` : ""}.`);
    return 1;
  }
  if (!out) write("stdout", source);
  else {
    try {
      fs.mkdirSync(path.dirname(out), { recursive: true });
      fs.writeFileSync(out, source, { flag: "wx" });
    } catch (error) {
      throw new CouldNotRun(`cannot write ${shown}: ${causeOf(error)}`);
    }
    printError(
      `Wrote ${countOf(count, "function")} to ${escapeLine(`${shown}`)}. Each throws until you write its body.`,
    );
  }
  if (needsStrip && unknownKeys !== "strip")
    printError(
      'The originals take keys that they do not list. To accept such calls, set "unknownKeys": "strip" in toolgen.config.json.\n' +
        "That drops those keys. Where a handler needs them, add `[key: string]: unknown` to the object's type.",
    );
  return 0;
}
