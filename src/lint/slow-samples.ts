import type { Problem } from "../model/finding.js";
import type { Tool } from "../model/tool.js";
import type { Schema } from "../schema/schema.js";
import { mapChildren } from "../schema/walk.js";
import { findSlowSample } from "./rules/samples.js";
import { sideOf } from "./subject.js";

function withoutSamples({ default: _default, examples: _examples, ...schema }: Schema): Schema {
  return mapChildren(schema, withoutSamples);
}

/**
 * Makes tools safe to export. An export checks defaults and examples with no deadline, as it also runs outside Node,
 * so a tool that has one on which a pattern does not finish loses them all, and gets a problem.
 */
export function withoutSlowSamples(tools: readonly Tool[]): { tools: Tool[]; problems: Problem[] } {
  const problems: Problem[] = [];
  const safe = tools.map((tool, index): Tool => {
    const input = sideOf(tool.input, "/input");
    const slow = findSlowSample({ tool, input, sides: [input] });
    if (!slow) return tool;
    problems.push({ ...slow, index });
    return { ...tool, input: withoutSamples(tool.input), examples: undefined };
  });
  return { tools: safe, problems };
}
