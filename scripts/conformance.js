// Runs the scored sets of the official MCP conformance suite, or else the scenarios that the arguments name. The suite
// needs Node 22 and is installed in a cache folder; the servers run on the Node that runs this script.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const SUITE = "@modelcontextprotocol/conformance";
// Only the prerelease knows the 2026 revision, and has the scored sets.
const SUITE_VERSION = "0.2.0-alpha.12";
const SUITE_NODE = 22;
/** How many scenarios each revision scores. */
const SCORED = { "2025-11-25": 30, "2026-07-28": 37 };

const SERVERS = [
  { name: "addTools", args: ["--import", "tsx", "scripts/conformance/server.ts"] },
  { name: "toolgen serve", args: ["dist/cli/bin.js", "serve", "--http", "0", "--cwd", "scripts/conformance"] },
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

function startServer(args) {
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

/** The names under `server:` in the suite's own list for a revision. */
function scoredScenarios(program, revision) {
  const text = fs.readFileSync(path.join(program, "../../requirements", `${revision}.yaml`), "utf8");
  const names = /^server:\n((?: +- .*\n)+)/m.exec(text)?.[1].match(/(?<=- ).+/g) ?? [];
  if (names.length === SCORED[revision]) return names;
  throw new Error(`the suite scores ${names.length} scenarios for ${revision}, not ${SCORED[revision]}`);
}

/** Runs the suite, and gives each scenario's checks. */
function runSuite(node, program, args) {
  const output = fs.mkdtempSync(path.join(os.tmpdir(), "toolgen-conformance-"));
  try {
    spawnSync(node, [program, "server", ...args, "--output-dir", output], {
      cwd: cache,
      stdio: ["ignore", "ignore", "inherit"],
    });
    return fs
      .readdirSync(output)
      .map((folder) => [
        folder.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, ""),
        JSON.parse(fs.readFileSync(path.join(output, folder, "checks.json"), "utf8")),
      ]);
  } finally {
    fs.rmSync(output, { recursive: true });
  }
}

/** Stricter than the suite, which lets a warning pass, and a scenario that checked nothing. */
function faultsOf(checks = []) {
  const faults = checks.filter(({ status }) => status === "FAILURE" || status === "WARNING");
  if (faults.length > 0) return faults.map(({ id, errorMessage }) => `${id}: ${errorMessage}`);
  return checks.some(({ status }) => status === "SUCCESS") ? [] : ["no check was made"];
}

function testRevision(node, program, revision, { name, url }) {
  const chosen = process.argv.slice(2);
  const scored = scoredScenarios(program, revision);
  const scenarios = chosen.length > 0 ? scored.filter((scenario) => chosen.includes(scenario)) : scored;
  const runs =
    chosen.length > 0
      ? scenarios.map((scenario) => ["--scenario", scenario, "--spec-version", revision])
      : [["--requirements", revision]];
  const checks = new Map(runs.flatMap((flags) => runSuite(node, program, ["--url", url, ...flags])));
  const failed = scenarios.filter((scenario) => faultsOf(checks.get(scenario)).length > 0);
  for (const scenario of failed) console.log([`FAIL ${scenario}`, ...faultsOf(checks.get(scenario))].join("\n  "));
  console.log(`${name}, ${revision}: ${scenarios.length - failed.length} of ${scenarios.length} scenarios passed`);
  if (failed.length > 0) process.exitCode = 1;
}

async function main() {
  const node = nodeForSuite();
  const program = installSuite(SUITE_VERSION);
  const scored = Object.keys(SCORED).flatMap((revision) => scoredScenarios(program, revision));
  const unknown = process.argv.slice(2).find((scenario) => !scored.includes(scenario));
  if (unknown) throw new Error(`${unknown} is not a scored scenario`);
  for (const args of [["scripts/build.js"], ["dist/cli/bin.js", "gen", "--cwd", "scripts/conformance"]])
    execFileSync(process.execPath, args, { cwd: root, stdio: "inherit" });
  for (const { args, ...details } of SERVERS) {
    const { server, url } = await startServer(args);
    const exited = once(server, "exit");
    try {
      for (const revision of Object.keys(SCORED)) testRevision(node, program, revision, { ...details, url });
    } finally {
      server.kill();
      await exited;
    }
  }
}

await main().catch((error) => {
  console.error(`conformance: ${error.message}`);
  process.exitCode = 2;
});
