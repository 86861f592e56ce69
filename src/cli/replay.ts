// Loading the commands costs more than starting Node does, so an unchanged `gen` is answered before they load.
// Keep this file's imports few.
import path from "node:path";
import { type Inputs, inputsUnchanged } from "../disk/disk.js";
import { loadStored, store } from "../project/cache-store.js";
import { write } from "./output.js";

/** What a successful `gen` with nothing to write prints, and all that this depends on. */
interface Recording {
  inputs: Inputs[];
  stdout: string;
  stderr: string;
}

/** With nothing to write, `--check` makes no difference. It is dropped only where it cannot be part of anything else. */
function withoutCheck(args: readonly string[]): readonly string[] {
  if (args.includes("--")) return args;
  return args.filter((arg, at) => arg !== "--check" || (at !== 1 && at !== args.length - 1));
}

/** The last result of one exact command line. Make it before the process changes its folder. */
export class Replay {
  private readonly folder: string;
  private readonly key: unknown;

  constructor(args: readonly string[]) {
    const { NO_COLOR, TERM, GITHUB_WORKSPACE } = process.env;
    this.key = [process.cwd(), withoutCheck(args), process.stdout.isTTY, NO_COLOR, TERM, GITHUB_WORKSPACE];
    // This only chooses where the recording is kept, so it need not be a full parse.
    const typed = args.map((arg, at) => (args[at - 1] === "--cwd" ? arg : /^--cwd=(.*)/.exec(arg)?.[1]));
    this.folder = path.resolve(typed.findLast(Boolean) ?? ".");
  }

  /** Prints the recording if it still holds, and says whether it did. */
  play(): boolean {
    const recording = loadStored<Recording>(this.folder, this.key);
    if (!recording?.inputs.every(inputsUnchanged)) return false;
    for (const stream of ["stdout", "stderr"] as const) if (recording[stream]) write(stream, recording[stream]);
    return true;
  }

  record(recording: Recording): void {
    store(this.folder, this.key, recording);
  }
}
