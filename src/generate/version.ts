import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const codeFolder = fileURLToPath(new URL("..", import.meta.url));

export const packageFolder: string = path.dirname(codeFolder);

export function version(): string {
  const manifest: { version: string } = JSON.parse(fs.readFileSync(path.join(packageFolder, "package.json"), "utf8"));
  return manifest.version;
}

function stampOf(file: string): string | undefined {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  return stats && `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

function stampsBelow(folder: string): string[] {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = `${folder}${path.sep}${entry.name}`;
    // These two hold the declarations, which never run.
    if (entry.isDirectory()) return entry.name === "types" || entry.name === "cjs" ? [] : stampsBelow(file);
    return [`${entry.name} ${stampOf(file)}`];
  });
}

/** Looks where Node would, which takes a fraction of the time that starting its resolver does. */
function compilerStamp(folder: string): string | undefined {
  const stamp = stampOf(path.join(folder, "node_modules/ts-morph/package.json"));
  return stamp ?? (path.dirname(folder) === folder ? undefined : compilerStamp(path.dirname(folder)));
}

let identity: string | undefined;

/** Differs between any two builds of toolgen or its compiler. Two installs from git can share a version. */
export function buildIdentity(): string {
  // Node's Unicode tables and regular expressions decide some findings.
  identity ??= [version(), process.version, compilerStamp(codeFolder), ...stampsBelow(codeFolder)].join("\n");
  return identity;
}
