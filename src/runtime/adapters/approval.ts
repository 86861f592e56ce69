import { getOwn } from "../../support/json.js";
import { listText, valueText } from "../../validate/issue.js";
import type { Failure } from "../failure.js";
import type { NamedInput } from "../inputs.js";
import { hasOrHides } from "../stored-tool.js";
import type { ShownTool } from "./shown.js";

/** Whether a person must approve a call. `context` is the framework's own. */
export type ApprovalRule<Input = Record<string, unknown>> =
  boolean | ((args: Input, context: unknown) => boolean | Promise<boolean>);

/** By tool name. A tool without a rule needs no approval. */
export type ApprovalRules<Results = Record<string, unknown>, Inputs = unknown> = {
  readonly [Name in keyof Results]?: ApprovalRule<NamedInput<Inputs, Name>> | undefined;
};

/** The tools that have a rule. A misspelt name is refused, since its tool would run unasked. */
export function rulesByTool(toolset: object, tools: readonly ShownTool[], rules: object): Map<ShownTool, ApprovalRule> {
  const names = tools.map(({ name }) => name);
  // One set of rules must serve every caller's view.
  const stray = Object.keys(rules).find((name) => !names.includes(name) && !hasOrHides(toolset, name));
  if (stray !== undefined)
    throw new TypeError(`An approval rule names the unknown tool ${valueText(stray)}; use ${listText(names)}.`);
  const entries = tools.map((tool) => [tool, getOwn(rules as ApprovalRules, tool.name) ?? false] as const);
  return new Map(entries.filter(([, rule]) => rule !== false));
}

/**
 * Applies a rule to the arguments that the handler would get. Nobody is asked about an invalid call: answer it with the
 * failure given here, because a second check by an asynchronous schema might let it through.
 */
export async function judgeApproval(
  tool: ShownTool,
  rule: ApprovalRule,
  sent: unknown,
  context: unknown,
): Promise<boolean | Failure> {
  const checked = await tool.check(sent);
  if (!checked.ok) return checked;
  return Boolean(typeof rule === "function" ? await rule(checked.value, context) : rule);
}
