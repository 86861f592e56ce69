import { fileURLToPath } from "node:url";
import { isInstalled, relativePath } from "../disk/files.js";

/** In a bundle this holds the bundle itself, in whose one long line no place would help. */
const OWN_CODE = fileURLToPath(new URL("..", import.meta.url));
const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+):(\d+):(\d+)\)?$/gm;

/** The innermost place in the project's own code that an error passed through. */
export function throwSite(stack: string): string | undefined {
  for (const [, name = "", line, column] of stack.matchAll(FRAME)) {
    const file = name.startsWith("file:") ? fileURLToPath(name) : name;
    if (/^(node:|data:|<)/.test(file) || isInstalled(file) || file.startsWith(OWN_CODE)) continue;
    return `${relativePath(process.cwd(), file)}:${line}:${column}`;
  }
  return undefined;
}
