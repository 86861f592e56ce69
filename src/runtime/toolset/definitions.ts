import type { Problem } from "../../model/finding.js";
import { rules } from "../../model/rules.js";
import type { Definition } from "../../model/tool.js";
import type { Schema } from "../../schema/schema.js";
import { getOrInsert, getOrInsertBounded } from "../../support/groups.js";
import type { JsonObject } from "../../support/json.js";
import { type ExportedTool, exportTool } from "../../targets/export.js";
import { exportList } from "../../targets/export-list.js";
import { isTargetName, type TargetName, targetNames, targets } from "../../targets/index.js";
import { listText, valueText } from "../../validate/issue.js";
import type { DefinitionOptions, ListingOptions } from "../types.js";

const MOST_PROBLEMS_SHOWN = 20;

export function unknownTargetMessage(target: unknown): string {
  return `Unknown target ${valueText(target)}; use ${listText(targetNames)}.`;
}

function exportError(target: TargetName, errors: Problem[], tools: readonly Definition[]): Error {
  const lines = errors.slice(0, MOST_PROBLEMS_SHOWN).map(({ index, rule, message, hint }) => {
    return `\n- ${tools[index]?.name}: ${message} (${rule})${hint ? `; ${hint}` : ""}`;
  });
  if (errors.length > MOST_PROBLEMS_SHOWN) lines.push(`\n- and ${errors.length - MOST_PROBLEMS_SHOWN} more`);
  return new Error(`The target ${target} cannot take these tools:${lines.join("")}`);
}

/** Exports each tool once for a toolset and all its views, which change only a tool's input or its description. */
export function sharedExports(): typeof exportTool {
  const exported = new WeakMap<Schema, Map<string, ExportedTool>>();
  return (tool, target, strict) =>
    getOrInsertBounded(
      getOrInsert(exported, tool.input, () => new Map()),
      `${target} ${strict} ${tool.name} ${tool.description}`,
      () => exportTool(tool, target, strict),
    );
}

/** Gives a toolset's definitions for a target: worked out once, and copied for each caller, since SDKs edit them. */
export function definitionSource(
  list: () => Definition[],
  isStrict: boolean,
  exportOne: typeof exportTool,
): (target: TargetName, options: DefinitionOptions & ListingOptions & { deferred?: number }) => JsonObject[] {
  const texts = new Map<string, string>();
  return (target, { strict: asked, search, cache, deferred }) => {
    if (!isTargetName(target)) throw new TypeError(unknownTargetMessage(target));
    const hasStrictMode = targets[target].strict !== undefined;
    if (asked && !hasStrictMode)
      throw new Error(`The target ${target} has no strict mode; leave out { strict: true }.`);
    const strict = hasStrictMode && (asked ?? isStrict);
    const text = getOrInsert(texts, `${target} ${strict} ${search} ${cache} ${deferred}`, () => {
      const tools = list();
      const { definitions, problems } = exportList(tools, target, { strict, search, cache, deferred, exportOne });
      const errors = problems.filter(({ rule }) => rules[rule].severity === "error");
      if (errors.length > 0) throw exportError(target, errors, tools);
      return JSON.stringify(definitions);
    });
    return JSON.parse(text);
  };
}
