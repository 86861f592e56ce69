// Test files may share their modules, so a hook in a helper would run for the first file alone. This runs for each.
import { afterAll, vi } from "vitest";
import { cleanUps } from "./clean-ups.js";

afterAll(async () => {
  vi.restoreAllMocks().unstubAllEnvs().useRealTimers();
  try {
    if (process.env.SWEEP) await (await import("./every-way.js")).sweepProjects();
  } finally {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  }
}, 900_000);
