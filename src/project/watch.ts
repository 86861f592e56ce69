import fs from "node:fs";
import path from "node:path";
import { Disk, type Inputs, inputsUnchanged } from "../disk/disk.js";
import { attempt, foldersUpToRoot } from "../disk/files.js";
import { isStagingName } from "../disk/staging.js";
import { type ConfigLocation, configCandidates } from "./config.js";

/** The wait after a file event, since an editor saves in several steps and a checkout changes many files. */
const SETTLE_MS = 10;
const SHORTEST_POLL_MS = 1000;
/** Polling takes at most about a hundredth of one core. */
const POLL_REST_FACTOR = 100;
const RETRY_REST_FACTOR = 5;

interface WatchOptions extends ConfigLocation {
  /** Does the work, and returns the files and folders that it read. Runs never overlap. */
  rebuild(): Promise<readonly Inputs[]>;
  /** Told when `rebuild` throws. Watching goes on. */
  onError(error: unknown): void;
  /** After a throw, run again at every poll, even with no change: the cause may be a full disk, say. */
  retry?: boolean;
}

/** Records the present contents of files, so that a watcher notices when they change. */
export function recordFiles(files: Iterable<string>): Inputs {
  const disk = new Disk();
  for (const file of files) disk.read(file);
  return disk.inputs;
}

/** Records the same files and folders as they are now. */
function recordAgain(all: readonly Inputs[]): Inputs {
  const disk = new Disk();
  for (const { contents, kinds, listings, realPaths } of all) {
    for (const file of Object.keys(contents)) disk.read(file);
    for (const file of Object.keys(kinds)) disk.kind(file);
    for (const folder of Object.keys(listings)) disk.list(folder);
    for (const file of Object.keys(realPaths)) disk.realPath(file);
  }
  return disk.inputs;
}

/** The configuration and the tsconfigs. They are always watched, since a run that throws cannot list its inputs. */
function recordSettings(location: ConfigLocation): Inputs {
  const tsconfigs = foldersUpToRoot(location.cwd).flatMap((folder) =>
    (attempt(() => fs.readdirSync(folder)) ?? [])
      .filter((name) => /^[jt]sconfig.*\.json$/.test(name))
      .concat("tsconfig.json")
      .map((name) => path.join(folder, name)),
  );
  return recordFiles([...configCandidates(location), ...tsconfigs]);
}

/** Folders are watched, not files, since editors save by replacing a file. node_modules is large, and is only polled. */
function foldersToWatch(all: readonly Inputs[]): Set<string> {
  const folders = all.flatMap(({ contents, kinds, listings }) => [
    ...Object.keys(listings),
    ...[...Object.keys(contents), ...Object.keys(kinds)].map((file) => path.dirname(file)),
  ]);
  return new Set(folders.filter((folder) => !folder.split(/[\\/]/).includes("node_modules")));
}

/**
 * Runs `rebuild` whenever one of its inputs or the configuration really changes. A file event only prompts a
 * comparison of contents. So does a slow poll, for the mounts and containers that deliver no events.
 */
export class Watcher {
  private inputs: readonly Inputs[] = [];
  private watchers: fs.FSWatcher[] = [];
  private timer: NodeJS.Timeout | undefined;
  private state: "polling" | "settling" | "running" | "closed" = "running";
  /** While retrying: the last error, so that it is reported only once, and how long that run took. */
  private failure: { text: string; duration: number } | undefined;

  constructor(private readonly options: WatchOptions) {}

  /** Makes the first run, and then keeps the process alive until `close`. */
  async start(): Promise<void> {
    await this.run();
  }

  close(): void {
    this.state = "closed";
    clearTimeout(this.timer);
    for (const watcher of this.watchers.splice(0)) watcher.close();
  }

  private async run(): Promise<void> {
    this.state = "running";
    const settings = recordSettings(this.options);
    const started = performance.now();
    let inputs: readonly Inputs[];
    try {
      inputs = await this.options.rebuild();
      this.failure = undefined;
    } catch (error) {
      if (String(error) !== this.failure?.text) this.options.onError(error);
      if (this.options.retry) this.failure = { text: String(error), duration: performance.now() - started };
      inputs = [recordAgain(this.inputs)];
    }
    this.watch([settings, ...inputs]);
  }

  private watch(inputs: readonly Inputs[]): void {
    if (this.state === "closed") return;
    this.inputs = inputs;
    // A folder that was deleted and made again needs a new watch, so all are renewed.
    for (const watcher of this.watchers.splice(0)) watcher.close();
    for (const folder of foldersToWatch(inputs)) {
      const watcher = attempt(() => fs.watch(folder, (_event, name) => this.onEvent(name)));
      if (watcher) this.watchers.push(watcher.on("error", () => watcher.close()));
    }
    if (this.failure) this.lookAfter(Math.max(SHORTEST_POLL_MS, this.failure.duration * RETRY_REST_FACTOR), "polling");
    // Something may have changed during the run.
    else this.lookAfter(0, "settling");
  }

  private onEvent(name: string | null): void {
    // A failing write stages and removes a file, which must not trigger the next attempt.
    if (this.state === "polling" && !isStagingName(name ?? "")) this.lookAfter(SETTLE_MS, "settling");
  }

  private lookAfter(delay: number, state: "polling" | "settling"): void {
    this.state = state;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.look(), delay);
  }

  private look(): void {
    const started = performance.now();
    if (this.failure || !this.inputs.every((inputs) => inputsUnchanged(inputs))) void this.run();
    else this.lookAfter(Math.max(SHORTEST_POLL_MS, (performance.now() - started) * POLL_REST_FACTOR), "polling");
  }
}
