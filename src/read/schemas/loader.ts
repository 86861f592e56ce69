import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import path from "node:path";
import type { Disk } from "../../disk/disk.js";
import { causeOf, errorCode } from "../../disk/files.js";
import { compareText } from "../../support/json.js";
import { withSlashes } from "../typescript.js";
import { ANSWER_DESCRIPTOR, type LoadedSchema, type SchemaAnswer, type SchemaRequest } from "./messages.js";

const TIME_LIMIT_MS = 15_000;
const MAX_ANSWER_BYTES = 256 * 1024 * 1024;

/** Gives one answer for each request at the start of the list, and at least one. */
function runChild(requests: SchemaRequest[], cwd: string, timeLimit: number): SchemaAnswer[] {
  const root = path.dirname(createRequire(import.meta.url).resolve("toolgen/package.json"));
  const { output, error, status, signal } = spawnSync(process.execPath, [`${root}/dist/read/schemas/worker.js`], {
    cwd,
    input: JSON.stringify({ requests, timeLimit }),
    stdio: ["pipe", "ignore", "ignore", "pipe"],
    encoding: "utf8",
    timeout: timeLimit,
    killSignal: "SIGKILL",
    maxBuffer: MAX_ANSWER_BYTES,
  });
  // The last line is empty, or was cut off.
  const lines = (output?.[ANSWER_DESCRIPTOR] ?? "").split("\n").slice(0, -1);
  if (lines.length > 0) return lines.map((line) => JSON.parse(line));
  const cause =
    errorCode(error) === "ETIMEDOUT"
      ? `its module did not finish loading within ${timeLimit / 1000} seconds`
      : error
        ? `no process could be run to load it: ${causeOf(error)}`
        : `its module ended the process, with ${signal ?? `exit code ${status}`}`;
  const modules = requests.map(({ tsconfig, file, specifier }) => JSON.stringify([tsconfig, file, specifier]));
  return modules
    .filter((module) => module === modules[0])
    .map(() => ({ loaded: { kind: "failed", cause }, files: [] }));
}

/**
 * Loads the schemas of tools' parameters. A first reading of the tools asks for them, one child process loads them
 * all, and a second reading finds them here. They are kept between reads while no file that the child loaded changes.
 */
export class SchemaLoader {
  private readonly loaded = new Map<string, LoadedSchema>();
  private readonly wanted = new Map<string, SchemaRequest>();
  /** The content hash of each file that went into `loaded`. */
  readonly digests = new Map<string, string | undefined>();
  private asked = new Set<string>();

  constructor(private readonly timeLimit: number = TIME_LIMIT_MS) {}

  /** A failure may be due to the environment, such as a variable that is not set, so it must not be cached. */
  get hasFailure(): boolean {
    return [...this.loaded.values()].some(({ kind }) => kind === "failed");
  }

  /** Starts a read. Until `load`, no schema is known. */
  reset(): void {
    this.wanted.clear();
    this.asked = new Set();
    if (this.hasFailure) this.loaded.clear();
  }

  /** Undefined in the first reading. */
  get(request: SchemaRequest): LoadedSchema | undefined {
    const { tsconfig, file, specifier, exportPath, isOnDemand } = request;
    const key = JSON.stringify([tsconfig, file, specifier, isOnDemand, exportPath]);
    if (this.asked.has(key)) return this.loaded.get(key);
    this.wanted.set(key, request);
    return undefined;
  }

  /** Loads what was asked for, and records the files behind it as inputs. False if nothing new was. */
  load(disk: Disk, cwd: string): boolean {
    if (this.wanted.size === this.asked.size) return false;
    const digestOf = (file: string): string | undefined => {
      disk.read(file);
      return disk.inputs.contents[file];
    };
    const wanted = [...this.wanted].sort(([a], [b]) => compareText(a, b));
    for (const [key] of wanted) this.asked.add(key);
    const isKnown = wanted.every(([key]) => this.loaded.has(key));
    if (isKnown && [...this.digests].every(([file, digest]) => digestOf(file) === digest)) return true;

    this.loaded.clear();
    this.digests.clear();
    const record = (file: string): unknown => this.digests.set(file, digestOf(file));
    for (const [, { tsconfig }] of wanted) if (tsconfig) record(tsconfig);
    // A module that hangs or ends the process takes the child with it, and a new one goes on from there.
    while (wanted.length > 0) {
      const requests = wanted.map(([, request]) => request);
      for (const { loaded, files } of runChild(requests, cwd, this.timeLimit)) {
        this.loaded.set(wanted.shift()?.[0] ?? "", loaded);
        for (const file of files) record(withSlashes(file));
      }
    }
    return true;
  }
}
