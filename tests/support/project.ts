import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { vi } from "vitest";
import { cleanUps } from "./clean-ups.js";

export const repository = fileURLToPath(new URL("../..", import.meta.url));
export const bin = path.join(repository, "dist/cli/bin.js");

/** Writes files below a folder. A value that is neither text nor bytes is written as JSON. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    fs.writeFileSync(file, isRaw ? content : JSON.stringify(content, null, 2));
  }
}

/** A temporary ES module project with this checkout installed as "toolgen", and `packages` linked from it. */
export function makeProject(files = {}, { packages = [] } = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "toolgen-test-")));
  cleanUps.push(() => fs.rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, { "package.json": { type: "module" }, ...files });
  for (const name of ["toolgen", ...packages]) {
    const link = path.join(folder, "node_modules", name);
    fs.mkdirSync(path.dirname(link), { recursive: true });
    fs.symlinkSync(name === "toolgen" ? repository : path.join(repository, "node_modules", name), link, "junction");
  }
  return folder;
}

/** Runs a program to its end and gives `{ code, stdout, stderr }`. */
export function run(command, args, { cwd = repository, input = "", env = {} } = {}) {
  return new Promise((resolve, reject) => {
    const child = spawn(command, args, { cwd, env: { ...process.env, NO_COLOR: "1", ...env } });
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        output[stream] += text;
      });
    }
    child.on("error", reject).on("close", (code) => resolve({ code, ...output }));
    // A program may end without reading its input.
    child.stdin.on("error", () => {}).end(input);
  });
}

/** Runs the built `toolgen` command in a process of its own. */
export function spawnToolgen(args, options = {}) {
  return run(process.execPath, [bin, ...args], options);
}

async function runHere(args, { cwd = repository, input = "", env = {} }) {
  const { main } = await import("../../src/cli/main.js");
  const before = { cwd: process.cwd(), env: process.env };
  const chunks = { stdout: [], stderr: [] };
  const spies = ["stdout", "stderr"].map((stream) =>
    vi.spyOn(process[stream], "write").mockImplementation((data) => chunks[stream].push(Buffer.from(data)) > 0),
  );
  spies.push(vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from([Buffer.from(input)])));
  try {
    process.chdir(cwd);
    process.env = { ...before.env, NO_COLOR: "1", ...env };
    const code = await main(args);
    return { code, stdout: `${Buffer.concat(chunks.stdout)}`, stderr: `${Buffer.concat(chunks.stderr)}` };
  } finally {
    for (const spy of spies) spy.mockRestore();
    process.env = before.env;
    process.chdir(before.cwd);
  }
}

let lastRun = Promise.resolve();

/** Runs a command in this process, one at a time, which saves loading the compiler. One that starts others is spawned. */
export function toolgen(args, options = {}) {
  const startsOthers = args.some((arg) => /^(?:call|serve|ui|bundle|--watch|--)$/.test(arg));
  if (startsOthers || options.env?.NODE_OPTIONS) return spawnToolgen(args, options);
  const result = lastRun.then(() => runHere(args, options));
  lastRun = result.catch(() => {});
  return result;
}

/** Runs the real compiler of one major version: 5, 6 or 7. */
export function tsc(major, args, options = {}) {
  const name = major === 7 ? "typescript" : `typescript-${major}`;
  return run(process.execPath, [path.join(repository, "node_modules", name, "bin/tsc"), ...args], options);
}

/** For a program that cannot pick a free port itself. */
export async function freePort() {
  const server = net.createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
