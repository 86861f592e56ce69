// Builds src/ into dist/. Only changed files are replaced, so a build never disturbs a running test or server.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { bundle } from "./bundle.js";
import { page } from "./page.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = path.join(root, "dist");
const manifest = JSON.parse(fs.readFileSync(path.join(root, "package.json"), "utf8"));
const entries = Object.values(manifest.exports).filter((entry) => entry.require);

function filesBelow(folder) {
  if (!fs.existsSync(folder)) return [];
  return fs.readdirSync(folder, { recursive: true }).filter((file) => /\.(js|ts|json|md|css|html|txt)$/.test(file));
}

/** The declarations that the package's entries lead to. */
function declarations() {
  const staging = fs.mkdtempSync(path.join(os.tmpdir(), "toolgen-build-"));
  try {
    const tsc = path.join(root, "node_modules/typescript/bin/tsc");
    const flags = ["--noCheck", "--emitDeclarationOnly", "--outDir", staging];
    execFileSync(process.execPath, [tsc, ...flags], { cwd: root, stdio: ["ignore", 2, 2] });
    const files = new Map(entries.map((entry) => [path.relative("dist/types", entry.import.types), ""]));
    for (const file of files.keys()) {
      const text = fs.readFileSync(path.join(staging, file), "utf8");
      files.set(file, text);
      for (const [, stem] of text.matchAll(/"(\.\.?\/[^"]+)\.js"/g)) {
        const next = path.join(path.dirname(file), `${stem}.d.ts`);
        if (!files.has(next)) files.set(next, "");
      }
    }
    return files;
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
}

const files = new Map([...(await bundle(root)), ...(await page(root))]);
// TypeScript lets a CommonJS project import only declarations that lie in a CommonJS folder.
for (const [file, text] of declarations())
  for (const folder of ["types", "cjs"]) files.set(path.join(folder, file), text);
files.set(path.join("cjs", "package.json"), '{ "type": "commonjs" }\n');

for (const [file, text] of files) {
  const target = path.join(dist, file);
  if (fs.existsSync(target) && fs.readFileSync(target, "utf8") === text) continue;
  fs.mkdirSync(path.dirname(target), { recursive: true });
  const temporary = `${target}.${process.pid}`;
  fs.writeFileSync(temporary, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  fs.renameSync(temporary, target);
}
for (const file of filesBelow(dist)) if (!files.has(file)) fs.rmSync(path.join(dist, file), { force: true });
