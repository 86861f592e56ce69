import type { Problem } from "../model/finding.js";
import { rules } from "../model/rules.js";
import type { JsonObject } from "../support/json.js";
import { exportTools, isTargetName, type TargetName, targetNames, targets } from "../targets/index.js";
import { listText, valueText } from "../validate/issue.js";
import { type CurrentData, opened } from "./data.js";

const MOST_LISTED = 20;

export function unknownTargetMessage(target: unknown): string {
  return `Unknown target ${valueText(target)}; use ${listText(targetNames)}.`;
}

function refusal(target: TargetName, errors: Problem[], { tools }: CurrentData): Error {
  const lines = errors.slice(0, MOST_LISTED).map(({ index, rule, message, hint }) => {
    return `\n- ${tools[index]?.name}: ${message} (${rule})${hint ? `; ${hint}` : ""}`;
  });
  if (errors.length > MOST_LISTED) lines.push(`\n- and ${errors.length - MOST_LISTED} more`);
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
    const key = `${target} ${strict}`;
    let text = texts.get(key);
    if (text === undefined) {
      const { definitions, problems } = exportTools(data.tools.map(opened), target, { strict });
      const errors = problems.filter(({ rule }) => rules[rule].severity === "error");
      if (errors.length > 0) throw refusal(target, errors, data);
      text = JSON.stringify(definitions);
      texts.set(key, text);
    }
    return JSON.parse(text);
  };
}
