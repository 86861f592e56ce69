// Compiles src/ into dist/. Only changed files are replaced, so a build never disturbs a running test or server.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = path.join(root, "dist");
const manifest = JSON.parse(fs.readFileSync(path.join(root, "package.json"), "utf8"));

function filesBelow(folder) {
  if (!fs.existsSync(folder)) return [];
  return fs.readdirSync(folder, { recursive: true }).filter((file) => /\.(js|ts|json)$/.test(file));
}

function compile() {
  const staging = fs.mkdtempSync(path.join(os.tmpdir(), "toolgen-build-"));
  try {
    const tsc = path.join(root, "node_modules/typescript/bin/tsc");
    const flags = ["--noCheck", "--outDir", staging];
    execFileSync(process.execPath, [tsc, ...flags], { cwd: root, stdio: ["ignore", 2, 2] });
    return new Map(filesBelow(staging).map((file) => [file, fs.readFileSync(path.join(staging, file), "utf8")]));
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
}

// require() loads the same ES modules, but TypeScript lets a CommonJS project import only CommonJS declarations.
function addCommonJsEntries(files) {
  for (const [file, text] of [...files]) if (file.endsWith(".d.ts")) files.set(path.join("cjs", file), text);
  files.set(path.join("cjs", "package.json"), '{ "type": "commonjs" }\n');
  for (const entry of Object.values(manifest.exports)) {
    if (!entry.require) continue;
    const target = path.posix.relative(path.posix.dirname(entry.require), entry.import);
    files.set(path.relative("dist", entry.require), `module.exports = require(${JSON.stringify(target)});\n`);
  }
}

const files = compile();
addCommonJsEntries(files);
for (const [file, text] of files) {
  const target = path.join(dist, file);
  if (fs.existsSync(target) && fs.readFileSync(target, "utf8") === text) continue;
  fs.mkdirSync(path.dirname(target), { recursive: true });
  const temporary = `${target}.${process.pid}`;
  fs.writeFileSync(temporary, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  fs.renameSync(temporary, target);
}
for (const file of filesBelow(dist)) if (!files.has(file)) fs.rmSync(path.join(dist, file), { force: true });
