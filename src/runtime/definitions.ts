import type { Problem } from "../model/finding.js";
import { rules } from "../model/rules.js";
import { getOrInsert } from "../support/groups.js";
import type { JsonObject } from "../support/json.js";
import { exportTools, isTargetName, type TargetName, targetNames, targets } from "../targets/index.js";
import { listText, valueText } from "../validate/issue.js";
import type { CurrentData } from "./data.js";

const MOST_PROBLEMS_SHOWN = 20;

export function unknownTargetMessage(target: unknown): string {
  return `Unknown target ${valueText(target)}; use ${listText(targetNames)}.`;
}

function exportError(target: TargetName, errors: Problem[], { tools }: CurrentData): Error {
  const lines = errors.slice(0, MOST_PROBLEMS_SHOWN).map(({ index, rule, message, hint }) => {
    return `\n- ${tools[index]?.name}: ${message} (${rule})${hint ? `; ${hint}` : ""}`;
  });
  if (errors.length > MOST_PROBLEMS_SHOWN) lines.push(`\n- and ${errors.length - MOST_PROBLEMS_SHOWN} more`);
  return new Error(`The target ${target} cannot take these tools:${lines.join("")}`);
}

/** Gives a toolset's definitions for a target: worked out once, and copied for each caller, since SDKs edit them. */
export function definitionSource(data: CurrentData): (target: TargetName, strict: boolean | undefined) => JsonObject[] {
  const texts = new Map<string, string>();
  return (target, asked) => {
    if (!isTargetName(target)) throw new TypeError(unknownTargetMessage(target));
    const hasStrictMode = targets[target].strict !== undefined;
    if (asked && !hasStrictMode)
      throw new Error(`The target ${target} has no strict mode; leave out { strict: true }.`);
    const strict = hasStrictMode && (asked ?? data.strict);
    const text = getOrInsert(texts, `${target} ${strict}`, () => {
      // The copy reads each schema once, where a module keeps it in a getter.
      const tools = data.tools.map((tool) => ({ ...tool }));
      const { definitions, problems } = exportTools(tools, target, { strict });
      const errors = problems.filter(({ rule }) => rules[rule].severity === "error");
      if (errors.length > 0) throw exportError(target, errors, data);
      return JSON.stringify(definitions);
    });
    return JSON.parse(text);
  };
}
