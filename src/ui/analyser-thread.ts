import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Analyser } from "../project/analyse.js";
import { CouldNotRun } from "../support/could-not-run.js";

/** Reads in another thread, so that the page's server answers meanwhile. It takes one plan at a time. */
export function analyserInThread(): Analyser["analyse"] {
  let worker: Worker | undefined;
  return async (plan) => {
    worker ??= new Worker(new URL("../ui/analyser-worker.js", import.meta.url)).on("error", () => {
      worker = undefined;
    });
    worker.postMessage(plan);
    const [{ analysis, failure }] = await once(worker, "message");
    if (failure !== undefined) throw new CouldNotRun(failure);
    return analysis;
  };
}
