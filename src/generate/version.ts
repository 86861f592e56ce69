import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";

const codeFolder = fileURLToPath(new URL("..", import.meta.url));

export function version(): string {
  const manifest: { version: string } = JSON.parse(fs.readFileSync(path.join(codeFolder, "../package.json"), "utf8"));
  return manifest.version;
}

function stampOf(file: string): string {
  const { size, mtimeMs, ctimeMs } = fs.statSync(file);
  return `${size} ${mtimeMs} ${ctimeMs}`;
}

function stampsBelow(folder: string): string[] {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = `${folder}${path.sep}${entry.name}`;
    if (entry.isDirectory()) return entry.name === "cjs" ? [] : stampsBelow(file);
    return entry.name.endsWith(".d.ts") ? [] : [`${entry.name} ${stampOf(file)}`];
  });
}

let identity: string | undefined;

/** Differs between any two builds of toolgen or its compiler. Two installs from git can share a version. */
export function buildIdentity(): string {
  const compiler = (): string => createRequire(import.meta.url).resolve("ts-morph/package.json");
  // Node's Unicode tables and regular expressions decide some findings.
  identity ??= [version(), process.version, stampOf(compiler()), ...stampsBelow(codeFolder)].join("\n");
  return identity;
}
