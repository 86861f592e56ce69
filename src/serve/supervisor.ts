import { SIGNALS } from "../mcp/shutdown.js";
import type { WorkerProject } from "./messages.js";
import { ToolProcess } from "./tool-process.js";

/** Keeps a project running in a worker, which is replaced when it crashes or the project is reloaded. */
export class Supervisor {
  /** Those that have not ended: the current one, one that is loading, and any that still finish calls on old code. */
  readonly workers = new Set<ToolProcess>();
  /** The worker that takes new requests, with what it has loaded. */
  current: { worker: ToolProcess; project: WorkerProject } | undefined;
  /** Called when a worker has become the current one. `isReload` is false if it only replaces one that crashed. */
  onReplace: (worker: ToolProcess, isReload: boolean) => void = () => {};
  /** What SIGINT and SIGTERM do. Without it, they stop the workers and then end this process as usual. */
  onSignal: (() => void) | undefined;
  private restarting: Promise<string | undefined> | undefined;
  private signals: "unhandled" | "handled" | "received" = "unhandled";

  /** A worker that `stop` will end. */
  startWorker(): ToolProcess {
    const worker = new ToolProcess();
    this.workers.add(worker);
    void worker.ended.then(() => this.workers.delete(worker));
    return worker;
  }

  /**
   * Call this before the project's code runs. A worker ignores signals, and one that is stuck in a loop would not
   * notice that this process has ended. A second signal waits for nothing.
   */
  handleSignals(): void {
    if (this.signals !== "unhandled") return;
    this.signals = "handled";
    const listener = async (signal: NodeJS.Signals): Promise<void> => {
      const isFirst = this.signals !== "received";
      this.signals = "received";
      if (isFirst && this.onSignal && signal !== "SIGHUP") return this.onSignal();
      const die = (): void => {
        for (const worker of this.workers) worker.kill();
        process.off(signal, listener).kill(process.pid, signal);
      };
      if (isFirst) await this.stop().then(die);
      else die();
    };
    for (const signal of [...SIGNALS, "SIGHUP"]) process.on(signal, listener);
  }

  /** Serves what `worker` has loaded. Calls in flight finish on the code that they started with. */
  serve(project: WorkerProject, worker: ToolProcess): void {
    const previous = this.current;
    this.current = { project, worker };
    this.onReplace(worker, project !== previous?.project);
    void previous?.worker.stop(Number.POSITIVE_INFINITY);
  }

  /** The current worker, unless it has crashed. */
  get running(): ToolProcess | undefined {
    return this.current?.worker.ending === undefined ? this.current?.worker : undefined;
  }

  /** Replaces a worker that has crashed. It gives the reason if that fails. */
  restart(): Promise<string | undefined> {
    this.restarting ??= this.reloadCurrent().finally(() => {
      this.restarting = undefined;
    });
    return this.restarting;
  }

  /** Waits up to `timeoutMs` for the calls in flight, and ends every worker. */
  async stop(timeoutMs = 0): Promise<void> {
    await Promise.all([...this.workers].map((worker) => worker.stop(timeoutMs)));
  }

  private async reloadCurrent(): Promise<string | undefined> {
    const crashed = this.current;
    if (!crashed) return undefined;
    const worker = this.startWorker();
    const { failure } = await worker.load(crashed.project);
    // A reload may have brought newer code in the meantime.
    if (failure === undefined && this.current === crashed) this.serve(crashed.project, worker);
    else void worker.stop();
    return this.running ? undefined : `The tools could not be started again: ${failure}`;
  }
}
