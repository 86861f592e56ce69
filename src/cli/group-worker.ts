// Runs a server's command in a process group of its own, and ends the whole group when toolgen closes its input or
// ends. Killing the command alone would leave the server behind a wrapper such as `npm start`.
import { spawn } from "node:child_process";

const GRACE_MS = 500;

const [command = "", ...args] = process.argv.slice(2);
const child = spawn(command, args, { detached: true, stdio: ["pipe", "inherit", "inherit"] });

function signalGroup(signal: NodeJS.Signals): void {
  try {
    if (child.pid) process.kill(-child.pid, signal);
  } catch {
    // The group has ended.
  }
}

function end(): never {
  signalGroup("SIGKILL");
  process.exit();
}

child.on("error", (error: NodeJS.ErrnoException) => {
  console.error(error.code === "ENOENT" ? `${command}: no such program` : error.message);
  end();
});
child.on("exit", end);
process.stdin.pipe(child.stdin).on("error", () => {});
process.stdin.on("end", () => {
  setTimeout(signalGroup, GRACE_MS, "SIGTERM");
  setTimeout(end, 2 * GRACE_MS);
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => signalGroup("SIGKILL"));
