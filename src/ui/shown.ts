import type { Finding } from "../model/finding.js";
import { excerptOf, splitLines } from "../report/code-frame.js";
import { getOrInsert } from "../support/groups.js";
import type { JsonObject } from "../support/json.js";
import { estimateTokens } from "../tokens/estimate.js";
import type { ShownDefinition, ShownFinding } from "./api.js";

/** Adds its source line to each finding. `textOf` gives undefined for what is no file, such as a folder. */
export function withExcerpts(
  findings: readonly Finding[],
  textOf: (file: string) => string | undefined,
): ShownFinding[] {
  const files = new Map<string, string[]>();
  return findings.map((finding) => {
    const { file, line, column } = finding;
    const code = getOrInsert(files, file, () => splitLines(textOf(file) ?? "", file))[line - 1];
    return { ...finding, excerpt: code ? excerptOf(code, column) : undefined };
  });
}

/** One entry of a target's list, or the whole list. */
export function showDefinition(definition: JsonObject | JsonObject[]): ShownDefinition {
  const tokens = [definition].flat().reduce((sum, entry) => sum + estimateTokens(entry), 0);
  return { json: JSON.stringify(definition, null, 2), tokens };
}
