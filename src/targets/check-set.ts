import type { Problem } from "../model/finding.js";
import type { TargetName } from "../model/target-names.js";
import type { Definition } from "../model/tool.js";
import type { Schema } from "../schema/schema.js";
import { checkProviderRules, checkToolCount } from "./provider-rules.js";
import { targets } from "./registry.js";
import { checkStrictAsWritten } from "./strict/as-written.js";
import { checkBudgets, checkLimits, type Spender, spendingOf } from "./strict/limits.js";
import type { Objection, Target } from "./target.js";

export interface ToolVerdict {
  objections: Objection[];
  /** The input schema, if the tool is sent as a strict one. */
  strictInput?: Schema;
}

const TOO_DEEP: Objection = {
  rule: "unsupported-schema",
  pointer: "/input",
  message: "the schema nests, or chains its references, too deeply to be checked",
  hint: "flatten it",
};

/** Judges each tool, and adds the rules that hold for the set as a whole. */
export function checkSet(
  tools: readonly Definition[],
  target: Target,
  asksStrict: (index: number) => boolean,
  judge: (tool: Definition, index: number) => ToolVerdict,
): Problem[] {
  const problems = checkToolCount(tools.length, target);
  const budgets = target.strict?.budgets;
  const spenders: Spender[] = [];
  for (const [index, tool] of tools.entries()) {
    try {
      const { objections, strictInput } = judge(tool, index);
      for (const objection of objections) problems.push({ ...objection, index });
      if (budgets && strictInput) spenders.push({ index, name: tool.name, spending: spendingOf(strictInput) });
    } catch (error) {
      // Readers bound how deeply JSON nests, but a chain of references can still outrun the stack.
      if (!(error instanceof RangeError)) throw error;
      problems.push({ ...TOO_DEEP, index });
    }
  }
  if (budgets) problems.push(...checkBudgets(spenders, budgets, target.label));

  const asking = target.strict === undefined ? tools.findIndex((_tool, index) => asksStrict(index)) : -1;
  if (asking >= 0) {
    const message = `${target.label} has no strict mode, so its definitions are not strict`;
    problems.push({
      rule: "strict-unavailable",
      index: asking,
      pointer: "",
      message,
      hint: "turn strict mode off for this target",
    });
  }
  return problems;
}

/** The provider's rules and its strict rules, on schemas as they stand. */
export function checkAsWritten(
  tools: readonly Definition[],
  name: TargetName,
  isStrict: (index: number) => boolean,
): Problem[] {
  const target = targets[name];
  return checkSet(tools, target, isStrict, ({ name: toolName, input }, index) => {
    const dialect = isStrict(index) ? target.strict : undefined;
    const objections = checkProviderRules(toolName, input, target, dialect !== undefined);
    if (dialect === undefined) return { objections };
    const strict = [...checkStrictAsWritten(input, dialect), ...checkLimits(input, dialect)];
    return { objections: [...objections, ...strict], strictInput: input };
  });
}
