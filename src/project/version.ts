import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const codeFolder = fileURLToPath(new URL("..", import.meta.url));

export const packageFolder: string = path.dirname(codeFolder);

export function version(): string {
  const manifest: { version: string } = JSON.parse(fs.readFileSync(path.join(packageFolder, "package.json"), "utf8"));
  return manifest.version;
}

function stampOf(file: string): string {
  const stats = fs.statSync(path.join(codeFolder, file), { throwIfNoEntry: false });
  return `${file} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
}

let identity: string | undefined;

/** Differs between any two builds of toolgen. Two installs from git can share a version. */
export function buildIdentity(): string {
  const code = (): string[] =>
    fs.readdirSync(codeFolder, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".js"));
  // Node's Unicode tables and regular expressions decide some findings.
  identity ??= [version(), process.version, ...code().map(stampOf)].join("\n");
  return identity;
}
