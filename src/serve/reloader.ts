import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Disk, type Inputs } from "../disk/disk.js";
import { accessAt } from "../mcp/address.js";
import type { Selection } from "../model/selection.js";
import { passes } from "../model/verdict.js";
import { Analyser, type Analysis } from "../project/analyse.js";
import { recordFiles, Watcher } from "../project/watch.js";
import { markedIn } from "../read/options.js";
import { CouldNotRun } from "../support/could-not-run.js";
import type { LoadReport, WorkerProject } from "./messages.js";
import { planForServing, projectToServe, selectedByFlags, serverIdentity } from "./project.js";
import type { Supervisor } from "./supervisor.js";
import type { ToolProcess } from "./tool-process.js";

/** While watching, a module that never finishes loading must not hold up the edit that fixes it. */
const LOAD_TIMEOUT_MS = 30_000;

interface ReloaderOptions {
  cwd: string;
  config: string | undefined;
  verbose: boolean;
  watch: boolean;
  /** For the setup. */
  args: string[];
  transport: WorkerProject["transport"];
  selection: Selection | undefined;
  plain?: WorkerProject["plain"];
  search?: WorkerProject["search"];
  /** In place of an `Analyser` in this thread. */
  analyse?: Analyser["analyse"];
  /** Called before any of the project's code is loaded. */
  onAnalysis(analysis: Analysis): void;
}

/** Reads and loads the project, and hands each version that works to the supervisor. */
export class Reloader {
  /** All that the last attempt depended on, whether or not it worked. */
  private inputs: readonly Inputs[] = [];
  private readonly analyser = new Analyser();
  private modules: readonly string[] = [];

  constructor(
    private readonly supervisor: Supervisor,
    private readonly options: ReloaderOptions,
  ) {}

  /** Gives the names of what is now served, or undefined if a finding is an error. Throws CouldNotRun. */
  async reload(): Promise<string[] | undefined> {
    const { cwd, config, verbose, watch, args, transport, selection, plain, search, onAnalysis } = this.options;
    this.inputs = [];
    const plan = planForServing(cwd, config);
    // Unless a setup may still protect it, an open address is refused before any of the project's code runs.
    if (typeof transport === "object" && plan.config.setup === undefined) accessAt(transport, {});
    const worker = this.supervisor.startWorker();
    let isServed = false;
    try {
      const analysis = await (this.options.analyse?.(plan) ?? this.analyser.analyse(plan));
      const { findings, inputs } = analysis;
      const tools = markedIn(analysis);
      // Recorded before loading, so that an edit during the load counts as a change.
      this.inputs = [inputs, recordFiles([...this.modules, ...(plan.config.setup ? [plan.config.setup] : [])])];
      onAnalysis(analysis);
      if (!passes(findings)) return undefined;
      const only = selection ? selectedByFlags(tools, selection) : tools;
      const project = { ...projectToServe(plan, tools, { args, verbose, only }), watch, transport, plain, search };
      this.supervisor.handleSignals();
      const { failure } = await (watch ? this.loadAndRecord(worker, project) : worker.load(project));
      if (failure !== undefined) throw new CouldNotRun(failure);
      this.supervisor.serve(project, worker);
      isServed = true;
      return only.map(({ name }) => name);
    } finally {
      if (!isServed) void worker.stop();
    }
  }

  /** Once started, the watcher reloads at every change, and tells of each attempt as `reload` would. */
  watcher(onReload: (names: string[] | undefined) => void, onError: (error: unknown) => void): Watcher {
    const rebuild = async (): Promise<readonly Inputs[]> => {
      await this.reload().then(onReload, (error) => {
        // If the attempt failed before it read anything, throwing makes the watcher keep the earlier inputs.
        if (this.inputs.length === 0) throw error;
        onError(error);
      });
      return this.inputs;
    };
    return new Watcher({ cwd: this.options.cwd, config: this.options.config, rebuild, onError });
  }

  /** Gives clients a server with no tools, until the project's errors are fixed. */
  async serveNothing(): Promise<void> {
    const { cwd, verbose, watch, transport } = this.options;
    const refusal = "No tools are loaded, because the project has errors; see the server's log.";
    const nothing = { tools: [], subclasses: [], strict: false, setup: undefined, refusal };
    const project = { ...nothing, identity: serverIdentity(cwd), verbose, watch, transport };
    const worker = this.supervisor.startWorker();
    this.supervisor.handleSignals();
    const { failure } = await worker.load(project);
    if (failure !== undefined) throw new CouldNotRun(failure);
    if (this.supervisor.current) await worker.stop();
    else this.supervisor.serve(project, worker);
  }

  private async loadAndRecord(worker: ToolProcess, project: WorkerProject): Promise<LoadReport> {
    const timedOut = {
      failure: `the tools' modules were still loading after ${LOAD_TIMEOUT_MS / 1000} seconds`,
      files: [],
    };
    const report = await Promise.race([worker.load(project), delay(LOAD_TIMEOUT_MS, timedOut, { ref: false })]);
    const disk = new Disk();
    for (const file of report.files) {
      disk.read(file);
      // An import that was missing may be fixed by a new file.
      if (report.failure !== undefined) disk.list(path.dirname(file));
    }
    this.inputs = [...this.inputs, disk.inputs];
    this.modules = report.failure === undefined ? report.files : [...new Set([...this.modules, ...report.files])];
    return report;
  }
}
