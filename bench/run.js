// npm run bench -- [case...] [--rounds N]. CONTRIBUTING.md describes the method.
import { execFileSync, execSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { repository } from "./projects.js";

const UNITS = { ms: "ms", mib: "MiB", rate: "calls/s", us: "µs", percent: "%" };

function prepare() {
  const bench = path.join(repository, "bench");
  const stamp = path.join(bench, "node_modules/.installed-lock");
  const lock = fs.readFileSync(path.join(bench, "package-lock.json"), "utf8");
  if (!fs.existsSync(stamp) || fs.readFileSync(stamp, "utf8") !== lock) {
    execSync("npm ci --ignore-scripts --no-audit --no-fund", { cwd: bench, stdio: ["ignore", 2, 2] });
    fs.writeFileSync(stamp, lock);
  }
  execFileSync(process.execPath, ["scripts/build.js"], { cwd: repository, stdio: "inherit" });
}

function refuse(message) {
  console.error(`${message}\nUsage: npm run bench -- [case...] [--rounds N]`);
  process.exit(2);
}

function readArguments() {
  try {
    const { values, positionals } = parseArgs({ options: { rounds: { type: "string" } }, allowPositionals: true });
    const rounds = Number(values.rounds ?? 5);
    if (!Number.isInteger(rounds) || rounds < 1) throw new Error("--rounds needs a whole number, 1 or more.");
    return { rounds, names: positionals };
  } catch (error) {
    return refuse(error.message);
  }
}

function formatRow({ label, against, key, ours, theirs, ratio, range, atMost, atLeast }) {
  const amount = (value) => `${Math.round(value).toLocaleString("en")} ${UNITS[key]}`;
  const holds = atMost === undefined ? ratio >= atLeast : ratio <= atMost;
  const target = atMost === undefined ? `at least ${atLeast}` : `at most ${atMost}`;
  const spread = range.map((value) => value.toFixed(2)).join(" to ");
  const cells = [label, amount(ours), against, amount(theirs), `${ratio.toFixed(2)} (${spread})`];
  const verdict = (atMost ?? atLeast) === undefined ? ["none", ""] : [target, holds ? "holds" : "MISSED"];
  return `| ${[...cells, ...verdict].join(" | ")} |`;
}

const { rounds, names } = readArguments();
prepare();
// Either can add a fixed cost to every process, which would pull all ratios towards 1.
for (const name of ["NODE_OPTIONS", "NODE_EXTRA_CA_CERTS"]) delete process.env[name];
// These need the packages that have only just been installed.
const cases = {
  ...(await import("./real-cases.js")).realCases,
  ...(await import("./gen-cases.js")).genCases,
  ...(await import("./mcp-cases.js")).mcpCases,
  ...(await import("./search-cases.js")).searchCases,
};
const unknown = names.find((name) => !Object.hasOwn(cases, name));
if (unknown) refuse(`There is no case "${unknown}". Use any of: ${Object.keys(cases).join(", ")}.`);

const machine = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, load ${os.loadavg()[0].toFixed(1)}`;
console.log(`Node ${process.version} on ${process.platform}, ${machine}. Rounds: ${rounds}.\n`);
console.log(
  "| Case | toolgen | Against | Its figure | Ratio (range) | Target | Result |\n|---|---|---|---|---|---|---|",
);
for (const name of names.length > 0 ? names : Object.keys(cases)) {
  for (const row of await cases[name](rounds)) console.log(formatRow(row));
}
