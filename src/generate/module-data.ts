import type { SourceTool } from "../model/tool.js";
import { toToolsetData } from "../runtime/data.js";
import { literal } from "./module-literal.js";

const INDENT = "      ";

/** Schemas go in getters, whose bodies V8 compiles only on first use, so a large module starts far sooner. */
function memberLines([key, value]: [string, unknown]): string[] {
  if (key !== "input" && key !== "output")
    return [`${INDENT}${key}: ${literal(value, INDENT, INDENT.length + key.length + 2)},`];
  const returned = `${INDENT}  return `;
  return [`${INDENT}get ${key}() {`, `${returned}${literal(value, `${INDENT}  `, returned.length)};`, `${INDENT}},`];
}

/** The source text of the data that a module embeds. */
export function dataLiteral(tools: readonly SourceTool[], strict: boolean): string {
  const data = toToolsetData(tools, strict);
  const entries = data.tools.flatMap((tool) => ["    {", ...Object.entries(tool).flatMap(memberLines), "    },"]);
  return ["{", `  format: ${data.format},`, `  strict: ${strict},`, "  tools: [", ...entries, "  ],", "}"].join("\n");
}
