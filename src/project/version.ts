import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const codeFolder = fileURLToPath(new URL("..", import.meta.url));

/** Left out of the build's identity, to save time: they change only when the rest of the build does. */
const DECLARATION_FOLDERS = ["types", "cjs", "lib"];

export const packageFolder: string = path.dirname(codeFolder);

export function version(): string {
  const manifest: { version: string } = JSON.parse(fs.readFileSync(path.join(packageFolder, "package.json"), "utf8"));
  return manifest.version;
}

function stampsBelow(folder: string): string[] {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = `${folder}${path.sep}${entry.name}`;
    if (entry.isDirectory()) return DECLARATION_FOLDERS.includes(entry.name) ? [] : stampsBelow(file);
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return [`${entry.name} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`];
  });
}

let identity: string | undefined;

/** Differs between any two builds of toolgen. Two installs from git can share a version. */
export function buildIdentity(): string {
  // Node's Unicode tables and regular expressions decide some findings.
  identity ??= [version(), process.version, ...stampsBelow(codeFolder)].join("\n");
  return identity;
}
