import fs from "node:fs";
import path from "node:path";
import { diff } from "../../diff/diff.js";
import { readAtRef } from "../../diff/git.js";
import { attempt, inputName, relativePath } from "../../disk/files.js";
import { planForWriting } from "../../project/plan.js";
import { formatChanges } from "../../report/changes.js";
import { painterFor } from "../../report/colour.js";
import { escapeLine } from "../../report/escape.js";
import { CouldNotRun } from "../../support/could-not-run.js";
import { type Input, readInput } from "../input.js";
import type { ExitCode, Invocation } from "../invocation.js";
import { printError, write } from "../output.js";

interface Named {
  name: string;
  bytes: Uint8Array | string;
}

function projectFile({ cwd, flags }: Invocation): string {
  const [output] = planForWriting({ cwd, config: flags.config }).outputs;
  if (!output) throw new CouldNotRun('"outputs" is empty, so name the new definitions: toolgen diff OLD NEW');
  return output.file;
}

function named({ file, bytes }: Input, cwd: string): Named {
  return { name: inputName(cwd, file), bytes };
}

async function readNew(argument: string | undefined, invocation: Invocation): Promise<Named> {
  const { cwd } = invocation;
  if (argument !== undefined) return named(await readInput(argument, cwd), cwd);
  const file = relativePath(cwd, projectFile(invocation));
  if (fs.existsSync(path.resolve(cwd, file))) return named(await readInput(file, cwd), cwd);
  throw new CouldNotRun(`${file} does not exist. Run toolgen gen first, or name the file: toolgen diff OLD NEW`);
}

async function readOld(argument: string, newArgument: string | undefined, invocation: Invocation): Promise<Named> {
  const { cwd } = invocation;
  // A branch may share its name with a folder, such as docs.
  const isFile = attempt(() => !fs.statSync(path.resolve(cwd, argument)).isDirectory());
  if (isFile || argument === "-") return named(await readInput(argument, cwd), cwd);
  const file =
    newArgument === undefined || newArgument === "-" ? projectFile(invocation) : path.resolve(cwd, newArgument);
  const shown = relativePath(cwd, file);
  const bytes = readAtRef(argument, file, cwd);
  if (!bytes) printError(escapeLine(`toolgen: ${argument} has no ${shown}, so every tool is new`));
  return { name: argument.includes(":") ? argument : `${argument}:${shown}`, bytes: bytes ?? "[]" };
}

export async function run(invocation: Invocation): Promise<ExitCode> {
  const { positionals, flags, cwd } = invocation;
  const [oldArgument = "", newArgument] = positionals;
  if (oldArgument === "-" && newArgument === "-")
    throw new CouldNotRun("only one of OLD and NEW can be standard input");
  const after = await readNew(newArgument, invocation);
  const before = await readOld(oldArgument, newArgument, invocation);
  const { ok, changes } = diff(before.bytes, after.bytes, { beforeName: before.name, afterName: after.name });
  write(
    "stdout",
    formatChanges(changes, { format: flags.format ?? "text", cwd, file: after.name, paint: painterFor("stdout") }),
  );
  return ok ? 0 : 1;
}
