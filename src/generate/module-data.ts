import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { foldersUpToRoot, relativePath } from "../disk/files.js";
import type { SourceOutline } from "../model/source-text.js";
import type { SourceTool } from "../model/tool.js";
import { type ToolsetData, toToolsetData } from "../runtime/toolset/data.js";
import { compareText } from "../support/json.js";
import { literal } from "./module-literal.js";

const INDENT = "      ";

/** Schemas go in getters, whose bodies V8 compiles only on first use, so a large module starts far sooner. */
function memberLines([key, value]: [string, unknown]): string[] {
  if (key !== "input" && key !== "output")
    return [`${INDENT}${key}: ${literal(value, INDENT, INDENT.length + key.length + 2)},`];
  const returned = `${INDENT}  return `;
  return [`${INDENT}get ${key}() {`, `${returned}${literal(value, `${INDENT}  `, returned.length)};`, `${INDENT}},`];
}

function sourcesOf(tools: readonly SourceTool[], module: string): ToolsetData["sources"] {
  const folders = foldersUpToRoot(path.dirname(module));
  const root = folders.find((folder) => fs.existsSync(path.join(folder, "package.json"))) ?? path.dirname(module);
  const files = new Map<string, SourceOutline>();
  for (const [file, outline] of tools.flatMap(({ sources = {} }) => Object.entries(sources))) {
    const name = relativePath(root, file);
    const heads = [...new Set([...(files.get(name)?.heads ?? []), ...(outline.heads ?? [])])];
    files.set(name, { ...outline, ...(heads.length > 0 && { heads }) });
  }
  return {
    module: relativePath(root, module),
    files: Object.fromEntries([...files].sort(([a], [b]) => compareText(a, b))),
  };
}

/** The hash of a module's data, in whatever layout a formatter has left it. */
export const hashIn = (text: string): string | undefined => /\bhash["']?:\s*["'](\w{16})["']/.exec(text)?.[1];

/** The source text of the data that a module embeds. With the module's path, it says where the sources are. */
export function dataLiteral(tools: readonly SourceTool[], strict: boolean, module: string | undefined): string {
  const data = toToolsetData(tools, strict);
  const entries = data.tools.flatMap((tool) => ["    {", ...Object.entries(tool).flatMap(memberLines), "    },"]);
  const sources = module === undefined ? [] : [`  sources: ${literal(sourcesOf(tools, module), "  ", 11)},`];
  const body = [`  strict: ${strict},`, ...sources, "  tools: [", ...entries, "  ],"].join("\n");
  const hash = createHash("sha256").update(body).digest("hex").slice(0, 16);
  return `{\n  format: ${data.format},\n  hash: "${hash}",\n${body}\n}`;
}
