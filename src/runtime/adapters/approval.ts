import { getOwn } from "../../support/json.js";
import { listText, valueText } from "../../validate/issue.js";
import type { NamedInput } from "../inputs.js";
import type { Toolset } from "../toolset-types.js";
import type { PreparedCall } from "../types.js";
import type { ShownTool } from "./shown.js";

/** Whether a person must approve a call. `context` is the framework's own. */
export type ApprovalRule<Input = Record<string, unknown>> =
  boolean | ((args: Input, context: unknown) => boolean | Promise<boolean>);

/** By tool name. A tool without a rule needs no approval. */
export type ApprovalRules<Results = Record<string, unknown>, Inputs = unknown> = {
  readonly [Name in keyof Results]?: ApprovalRule<NamedInput<Inputs, Name>> | undefined;
};

/** The tools that have a rule. A misspelt name is refused, since its tool would run unasked. */
export function rulesByTool(
  toolset: Toolset,
  tools: readonly ShownTool[],
  rules: object,
): Map<ShownTool, ApprovalRule> {
  const names = tools.map(({ name }) => name);
  // One set of rules must serve every caller's view.
  const stray = Object.keys(rules).find((name) => !toolset.internal.whole.has(name));
  if (stray !== undefined)
    throw new TypeError(`An approval rule names the unknown tool ${valueText(stray)}; use ${listText(names)}.`);
  const entries = tools.map((tool) => [tool, getOwn(rules as ApprovalRules, tool.name) ?? false] as const);
  return new Map(entries.filter(([, rule]) => rule !== false));
}

/** Nobody is asked about an invalid call. Run that same call, since a second check by a `@schema` might let it through. */
export async function needsPerson(rule: ApprovalRule, call: PreparedCall, context: unknown): Promise<boolean> {
  return call.ok && Boolean(typeof rule === "function" ? await rule(call.arguments, context) : rule);
}
