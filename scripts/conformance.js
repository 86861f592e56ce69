// Runs the official MCP conformance suite against `toolgen serve`. The suite needs Node 22 and is installed in a cache
// folder, apart from the project's dependencies; the server runs on the Node that runs this script.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const SUITE = "@modelcontextprotocol/conformance";
const SUITE_NODE = 22;
const SCENARIOS = [
  "tools-list",
  "tools-call-simple-text",
  "tools-call-image",
  "tools-call-audio",
  "tools-call-embedded-resource",
  "tools-call-mixed-content",
  "tools-call-error",
  "tools-call-with-progress",
  "dns-rebinding-protection",
];
// Only the prerelease knows the 2026 revision.
const RUNS = [
  { version: "0.1.16", revision: "2025-11-25", flags: [], scenarios: ["server-initialize", "ping", ...SCENARIOS] },
  { version: "0.2.0-alpha.12", revision: "2026-07-28", flags: ["--spec-version", "2026-07-28"], scenarios: SCENARIOS },
];

const root = fileURLToPath(new URL("..", import.meta.url));
const cache = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache"), "toolgen-conformance");

function majorOf(node) {
  const { stdout } = spawnSync(node, ["--version"], { encoding: "utf8" });
  return Number(/^v(\d+)/.exec(stdout ?? "")?.[1] ?? 0);
}

function nodeForSuite() {
  if (majorOf(process.execPath) >= SUITE_NODE) return process.execPath;
  const named = process.env.CONFORMANCE_NODE;
  if (named) {
    if (majorOf(named) >= SUITE_NODE) return named;
    throw new Error(`CONFORMANCE_NODE is ${named}, which is not Node ${SUITE_NODE} or later`);
  }
  const prefix = path.join(cache, "node");
  const node = path.join(prefix, process.platform === "win32" ? "node.exe" : "bin/node");
  if (majorOf(node) >= SUITE_NODE) return node;
  console.log(`Installing Node ${SUITE_NODE} in ${prefix}`);
  const flags = ["--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
  spawnSync("micromamba", ["create", ...flags, `nodejs=${SUITE_NODE}`], { stdio: "inherit" });
  if (majorOf(node) >= SUITE_NODE) return node;
  throw new Error(`the suite needs Node ${SUITE_NODE}: set CONFORMANCE_NODE to one, or install micromamba`);
}

/** Gives the path of the suite's program. */
function installSuite(version) {
  const folder = path.join(cache, version);
  const installed = path.join(folder, "node_modules", SUITE);
  // npm writes the lockfile last, so an install that was cut short is made again.
  if (!fs.existsSync(path.join(folder, "package-lock.json"))) {
    console.log(`Installing ${SUITE} ${version} in ${folder}`);
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, "package.json"), JSON.stringify({ dependencies: { [SUITE]: version } }));
    const flags = ["--prefix", ".", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    execFileSync("npm", ["install", ...flags], { cwd: folder, stdio: "inherit", shell: process.platform === "win32" });
  }
  const { bin } = JSON.parse(fs.readFileSync(path.join(installed, "package.json"), "utf8"));
  return path.join(installed, bin.conformance);
}

function startServer() {
  const args = [path.join(root, "dist/cli/bin.js"), "serve", "--http", "0", "--cwd", "scripts/conformance"];
  const env = { ...process.env, TOOLGEN_TOKEN: "" };
  const server = spawn(process.execPath, args, { cwd: root, env, stdio: ["ignore", "inherit", "pipe"] });
  return new Promise((resolve, reject) => {
    let log = "";
    server.on("exit", () => reject(new Error(`the server did not start:\n${log}`)));
    server.stderr.on("data", (text) => {
      log += text;
      const url = / at (http:\S+)\n/.exec(log)?.[1];
      if (url) resolve({ server, url });
    });
  });
}

function passes(node, program, args) {
  const { status, stdout, stderr } = spawnSync(node, [program, "server", ...args], { cwd: cache, encoding: "utf8" });
  // A scenario that was skipped also exits with 0, so its count of checks is read too.
  const passed = status === 0 && /Passed: ([1-9]\d*)\/\1, 0 failed/.test(stdout);
  if (!passed) console.log(stdout, stderr);
  return passed;
}

async function main() {
  const node = nodeForSuite();
  const programs = RUNS.map((run) => installSuite(run.version));
  execFileSync(process.execPath, ["scripts/build.js"], { cwd: root, stdio: "inherit" });
  const { server, url } = await startServer();
  const exited = once(server, "exit");
  const results = [];
  try {
    for (const [index, { revision, flags, scenarios }] of RUNS.entries()) {
      for (const scenario of scenarios) {
        const passed = passes(node, programs[index], ["--url", url, "--scenario", scenario, ...flags]);
        console.log(`${passed ? "pass" : "FAIL"}  ${revision}  ${scenario}`);
        results.push(passed);
      }
    }
  } finally {
    server.kill();
    await exited;
  }
  console.log(`${results.filter(Boolean).length} of ${results.length} scenarios passed`);
  if (results.includes(false)) process.exitCode = 1;
}

await main().catch((error) => {
  console.error(`conformance: ${error.message}`);
  process.exitCode = 2;
});
