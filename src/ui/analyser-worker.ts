import { parentPort } from "node:worker_threads";
import { Analyser } from "../project/analyse.js";
import type { Plan } from "../project/plan.js";

const analyser = new Analyser();

parentPort?.on("message", (plan: Plan) =>
  analyser.analyse(plan).then(
    (analysis) => parentPort?.postMessage({ analysis }),
    (error: Error) => parentPort?.postMessage({ failure: error.message }),
  ),
);
