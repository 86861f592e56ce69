// A wrapper hides a function's parameters, and a comment leaves no trace in compiled code. Where the sources are at
// hand, the module compares them with what `gen` read.
import { guardsIn, wordsIn } from "../../model/source-text.js";
import type { ToolsetData } from "./data.js";
import { REGENERATE } from "./stale-module.js";

const checked = new WeakSet<ToolsetData>();

/** Undefined for a missing file, and on a platform without files. */
function readSource(file: string): string | undefined {
  try {
    return globalThis.process.getBuiltinModule("node:fs").readFileSync(file, "utf8");
  } catch {
    return undefined;
  }
}

/** The folders that may be the package's: those above the code that is running, then those above the working folder. */
function candidateRoots(): Set<string> {
  const { fileURLToPath } = process.getBuiltinModule("node:url");
  const { dirname } = process.getBuiltinModule("node:path");
  const frames = String(new Error().stack).match(/(?<=at |\()(?:file:\/\/|\/|[A-Z]:[\\/]).*(?=:\d+:\d+)/g) ?? [];
  const folders = new Set<string>();
  for (const start of [...frames.map((file) => (file.startsWith("file:") ? fileURLToPath(file) : file)), process.cwd()])
    for (let folder = start; !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  return folders;
}

export function refuseChangedSources(data: ToolsetData): void {
  const { sources, hash = "" } = data;
  if (!sources || checked.has(data) || !globalThis.process?.getBuiltinModule) return;
  // Beside a module with another hash, this code is an older build, whose handlers are as old as it is.
  const root = [...candidateRoots()].find((folder) => readSource(`${folder}/${sources.module}`)?.includes(hash));
  for (const [file, { guards = [], heads = [] }] of root ? Object.entries(sources.files) : []) {
    const text = readSource(`${root}/${file}`);
    // UTF-16, read as UTF-8, has zeros.
    if (text === undefined || text.includes("\0")) continue;
    const words = heads.length > 0 ? ` ${wordsIn(text)}` : "";
    const head = heads.find((expected) => !words.includes(` ${expected} `));
    if (head) throw new Error(`A tool's parameters have changed: ${file} no longer has "${head}"; ${REGENERATE}.`);
    if (String(guardsIn(text).sort()) !== String(guards))
      throw new Error(`A @confirm or a @scope has changed in ${file}; ${REGENERATE}.`);
  }
  checked.add(data);
}
