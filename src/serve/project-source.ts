import type { CallOutcome, SourceCallOptions, ToolSource } from "../mcp/source.js";
import { presentError } from "../runtime/present.js";
import { exportTools } from "../targets/index.js";
import type { LoadReport, WorkerProject } from "./messages.js";
import { ToolProcess } from "./tool-process.js";

interface Served {
  project: WorkerProject;
  definitions?: readonly object[];
  worker: ToolProcess;
  loaded: Promise<LoadReport> | undefined;
}

/** A project's tools, running in a worker that is replaced when it crashes or the project is reloaded. */
export class ProjectSource implements ToolSource {
  readonly subscribe?: (onChange: () => void) => () => void;
  private readonly listeners = new Set<() => void>();
  private readonly workers = new Set<ToolProcess>();
  private served: Served | undefined;

  constructor(canChange: boolean) {
    if (!canChange) return;
    this.subscribe = (onChange) => {
      this.listeners.add(onChange);
      return () => this.listeners.delete(onChange);
    };
  }

  /** A worker that `stop` will end. */
  startWorker(): ToolProcess {
    for (const worker of this.workers) if (worker.ending !== undefined) this.workers.delete(worker);
    const worker = new ToolProcess();
    this.workers.add(worker);
    return worker;
  }

  /** Serves what `worker` has loaded. Calls in flight finish on the code that they started with. */
  serve(project: WorkerProject, worker: ToolProcess): void {
    const previous = this.served;
    this.served = { project, worker, loaded: undefined };
    // Calls that are waiting for the old worker to load must reach it before it retires.
    void Promise.resolve(previous?.loaded).then(() => setImmediate(() => void previous?.worker.retire()));
    for (const listener of this.listeners) listener();
  }

  get size(): number {
    return this.served?.project.tools.length ?? 0;
  }

  list(): readonly object[] {
    const { served } = this;
    if (!served) return [];
    const { tools, strict } = served.project;
    served.definitions ??= exportTools(tools, "mcp", { strict }).definitions;
    return served.definitions;
  }

  async call(name: string, args: unknown, options: SourceCallOptions): Promise<CallOutcome> {
    const { served } = this;
    if (!served) return { unknownTool: "No tools are loaded, because the project has errors; see the server's log." };
    if (served.worker.ending !== undefined) {
      served.worker = this.startWorker();
      served.loaded = served.worker.load(served.project);
    }
    const { worker, loaded } = served;
    const problem = loaded && (await loaded).failure;
    if (problem === undefined) return worker.call(name, args, options);
    await worker.stop();
    return presentError(`The tools could not be started again: ${problem}`);
  }

  async stop(): Promise<void> {
    await Promise.all([...this.workers].map((worker) => worker.stop()));
  }
}
