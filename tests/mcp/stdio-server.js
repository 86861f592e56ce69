import { serveStdio } from "../../dist/mcp/index.js";
import { probeTools } from "./probe.js";

const tools = probeTools({ log: console.error });
const server = serveStdio(tools, { name: "probe", version: "1.2.3", ...JSON.parse(process.argv[2] ?? "{}") });

// Lets a test open a gate after the server has stopped taking calls.
process.on("SIGUSR2", () => tools.call("release", { gate: "signal" }));

if (process.env.PROBE_HOLDS_A_TIMER) setInterval(() => {}, 1000);
if (process.env.PROBE_CLEANS_UP) {
  process.once("SIGTERM", async () => {
    await server.closed;
    setTimeout(() => process.exit(7), 20);
  });
}
