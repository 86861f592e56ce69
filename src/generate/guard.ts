import fs from "node:fs";
import path from "node:path";
import { attempt, causeOf, decodeText, relativePath } from "../disk/files.js";
import type { OutputKind } from "../project/check.js";
import { MODULE_HEADER } from "../read/options.js";
import { CouldNotRun } from "../support/could-not-run.js";

const CONFLICT_MARKER = /^(?:<{7}|={7}|>{7}|\|{7}).*$/gm;
const KEY = /"([^"\\\n]*)"\s*:/g;
const DEFINITION_KEYS = new Set([
  "inputSchema",
  "input_schema",
  "parametersJsonSchema",
  "toolSpec",
  "functionDeclarations",
]);
const ENVELOPE_KEYS = new Set(["name", "title", "description", "type", "function", "strict", "parameters"]);

/** Whether the text looks like an array of definitions. It is not parsed, since a damaged output may be replaced too. */
function holdsDefinitions(text: string, file: string): boolean {
  if (/^\[\s*(?:\]|\{\s*(?:"\w*"?\s*)?)?$/.test(text)) return true;
  if (!/^\[\s*(?:[{\]]|\/[/*])/.test(text)) return false;
  const keys = Array.from(text.matchAll(KEY), ([, key = ""]) => key);
  if (keys.some((key) => DEFINITION_KEYS.has(key))) return true;
  if (/"type"\s*:\s*"function"/.test(text) && keys.includes("parameters")) return true;
  if (/"parameters"\s*:\s*\{/.test(text) && keys.includes("name") && keys.includes("properties")) return true;
  if (keys.length === 0 || !keys.every((key) => ENVELOPE_KEYS.has(key))) return false;
  // Bare names could be any list, unless the file was cut off before its first schema or is named for tools.
  return !/[}"]\s*,?\s*\]/.test(text) || /tool/i.test(path.basename(file));
}

function mayReplace(file: string, kind: OutputKind): boolean {
  // A crash can cut a file in the middle of a character, or leave its end filled with zeros.
  const text = decodeText(fs.readFileSync(file), { fatal: false })
    .replace(CONFLICT_MARKER, "")
    .replaceAll("\0", "")
    .trim();
  return text === "" || (kind === "module" ? text.startsWith(MODULE_HEADER) : holdsDefinitions(text, file));
}

/** Why an output must not replace the file, if it must not. */
export function refusalFor(file: string, kind: OutputKind): string | undefined {
  const stats = attempt(() => fs.statSync(file));
  if (stats === undefined) return undefined;
  if (!stats.isFile()) return stats.isDirectory() ? "it is a folder" : "it is not a regular file";
  try {
    if (mayReplace(file, kind)) return undefined;
  } catch (error) {
    return `it cannot be read, as ${causeOf(error)}`;
  }
  return kind === "module" ? "it does not start with toolgen's header" : "it is not an array of tool definitions";
}

/** Throws unless the file is missing, empty, or an earlier output of this kind, however damaged. */
export function guardOverwrite(file: string, kind: OutputKind, cwd: string): void {
  const refusal = refusalFor(file, kind);
  if (refusal === undefined) return;
  const flag = kind === "module" ? "--module" : "--out";
  throw new CouldNotRun(
    `will not overwrite ${relativePath(cwd, file)}: ${refusal}. Name another file with ${flag}, or move this one away.`,
  );
}
