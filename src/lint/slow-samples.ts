import type { Problem } from "../model/finding.js";
import type { Tool } from "../model/tool.js";
import type { Schema } from "../schema/schema.js";
import { mapChildren } from "../schema/walk.js";
import { findIssues } from "../validate/check-value.js";
import { checkInTime, hasPatterns } from "./rules/samples.js";
import { sideOf } from "./subject.js";

function withoutSamples({ default: _default, examples: _examples, ...schema }: Schema): Schema {
  return mapChildren(schema, withoutSamples);
}

/**
 * Makes tools safe to export. An export checks defaults and examples with no deadline, as it also runs outside Node,
 * so if a pattern does not finish on one of them, the tool loses them all and a problem says why.
 */
export function withoutSlowSamples(tools: readonly Tool[]): { tools: Tool[]; problems: Problem[] } {
  const problems: Problem[] = [];
  const safe = tools.map((tool, index): Tool => {
    const input = sideOf(tool.input, "/input");
    const subject = { tool, input, sides: [input] };
    const slow =
      hasPatterns(subject) && checkInTime(subject, ({ value, schema, root }) => findIssues(value, schema, root));
    if (!slow) return tool;
    problems.push({ ...slow, index });
    return { ...tool, input: withoutSamples(tool.input), examples: undefined };
  });
  return { tools: safe, problems };
}
