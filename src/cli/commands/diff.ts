import fs from "node:fs";
import path from "node:path";
import { diff } from "../../diff/diff.js";
import { readAtRef } from "../../diff/git.js";
import { attempt, relativePath } from "../../disk/files.js";
import { planForWriting } from "../../project/plan.js";
import { formatChanges } from "../../report/changes.js";
import { escapeLine } from "../../report/escape.js";
import { CouldNotRun } from "../../support/could-not-run.js";
import { targets } from "../../targets/index.js";
import type { CommandLine, ExitCode } from "../command-line.js";
import { type FileArgument, isServer, readSource } from "../input.js";
import { painterFor, printError, write } from "../output.js";

type ComparedFile = Pick<FileArgument, "name" | "bytes">;

function projectFile({ cwd, flags }: CommandLine): string {
  const { outputs } = planForWriting({ cwd, config: flags.config });
  // Behind proxies the tools are not in the file, so no change to them would show.
  const output = outputs.find(({ search, target }) => !search || targets[target].searchEntry);
  if (!output && outputs.length > 0)
    throw new CouldNotRun('with "search", no output holds the tools. Add one without it to "outputs", and run gen.');
  if (!output) throw new CouldNotRun('"outputs" is empty, so name the new definitions: toolgen diff OLD NEW');
  return output.file;
}

/** The project's own definitions, as an argument that names them. */
function projectArgument(commandLine: CommandLine): string {
  const file = projectFile(commandLine);
  const name = relativePath(commandLine.cwd, file);
  if (fs.existsSync(file)) return name;
  throw new CouldNotRun(`${name} does not exist. Run toolgen gen first, or name the file: toolgen diff OLD NEW`);
}

async function readOld(argument: string, after: FileArgument, commandLine: CommandLine): Promise<ComparedFile> {
  const { cwd } = commandLine;
  // A branch may share its name with a folder, such as docs.
  const isFile = attempt(() => !fs.statSync(path.resolve(cwd, argument)).isDirectory());
  if (isFile || argument === "-" || isServer(argument)) return readSource(argument, commandLine);
  const file = path.isAbsolute(after.file) ? after.file : projectFile(commandLine);
  const shown = relativePath(cwd, file);
  const bytes = readAtRef(argument, file, cwd);
  if (!bytes) printError(escapeLine(`toolgen: ${argument} has no ${shown}, so every tool is new`));
  return { name: argument.includes(":") ? argument : `${argument}:${shown}`, bytes: bytes ?? Buffer.from("[]") };
}

export async function diffCommand(commandLine: CommandLine): Promise<ExitCode> {
  const { positionals, flags, cwd } = commandLine;
  const [oldArgument = "", newArgument] = positionals;
  if (oldArgument === "-" && newArgument === "-")
    throw new CouldNotRun("only one of OLD and NEW can be standard input");
  const after = await readSource(newArgument ?? projectArgument(commandLine), commandLine);
  const before = await readOld(oldArgument, after, commandLine);
  const { ok, changes } = diff(before.bytes, after.bytes, { beforeName: before.name, afterName: after.name });
  const { format = "text" } = flags;
  write("stdout", formatChanges(changes, { format, cwd, file: after.name, paint: painterFor("stdout") }));
  return ok ? 0 : 1;
}
