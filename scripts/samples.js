// Runs `toolgen gen` in every sample, with this script's arguments: `npm run gen -- --check`.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const bin = path.join(root, "dist/cli/bin.js");
const samples = fs
  .readdirSync(path.join(root, "samples"), { withFileTypes: true })
  .filter((entry) => entry.isDirectory());

let worst = 0;
for (const name of samples.map((entry) => entry.name).sort()) {
  const folder = `samples/${name}`;
  console.error(folder);
  const args = [bin, "gen", "--cwd", folder, ...process.argv.slice(2)];
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: "inherit" });
  worst = Math.max(worst, status ?? 2);
}
process.exitCode = worst;
