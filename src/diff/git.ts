import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { causeOf, errorCode, LARGEST_INPUT } from "../disk/files.js";
import { CouldNotRun } from "../support/could-not-run.js";

/**
 * The bytes of `file` at a git ref, or undefined if that commit does not have it. `REF:PATH` names another file.
 * `ref` is known not to be a file, and messages say so.
 */
export function readAtRef(ref: string, file: string, cwd: string): Uint8Array | undefined {
  const refuse = (reason: string): CouldNotRun => new CouldNotRun(`"${ref}" is not a file, and ${reason}`);
  if (ref.startsWith("-")) throw refuse('a git ref cannot start with "-"');
  const real = fs.existsSync(file) ? fs.realpathSync(file) : file;
  // The file's own folder finds its repository, also from outside it or above a submodule.
  const folder = ref.includes(":") || !fs.existsSync(path.dirname(real)) ? cwd : path.dirname(real);
  const git = (args: string[], failure: (said: string) => Error): Buffer => {
    const env = { ...process.env, LC_ALL: "C" };
    const { error, status, stdout, stderr } = spawnSync("git", args, { cwd: folder, env, maxBuffer: LARGEST_INPUT });
    if (errorCode(error) === "ENOENT") throw refuse("git is not installed");
    if (errorCode(error) === "ENOBUFS")
      throw new CouldNotRun(`cannot read the file at ${ref}: it is larger than 64 MiB`);
    if (error) throw refuse(`git did not run: ${causeOf(error)}`);
    const said = stderr.toString().trim();
    if (status !== 0) throw failure(said.replace(/^fatal: /, ""));
    return stdout;
  };
  const passOn = (said: string): Error => new CouldNotRun(`git cannot read ${ref}: ${said}`);
  const text = (args: string[], failure = passOn): string => git(args, failure).toString().trim();

  const id = text(["rev-parse", "--verify", "--quiet", "--end-of-options", ref], (said) => {
    if (said.startsWith("not a git repository")) return refuse(`${folder} is not in a git repository`);
    return said ? passOn(said) : refuse("git knows no such ref. In a shallow clone, fetch it first");
  });
  // From here on git is given only object ids, never the text of the ref.
  if (!/^[0-9a-f]+$/.test(id)) throw refuse("it does not name one commit");
  const type = text(["cat-file", "-t", id]);
  if (type === "blob") return git(["cat-file", "blob", id], passOn);
  if (type === "tree") throw refuse("in git it is a folder, not a commit");
  const listing = text(["--literal-pathspecs", "ls-tree", id, "--", path.relative(folder, real)]);
  const [, blob] = /^\d+ blob ([0-9a-f]+)\t/.exec(listing) ?? [];
  return blob === undefined ? undefined : git(["cat-file", "blob", blob], passOn);
}
