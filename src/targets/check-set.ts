import { type Complain, collectInto, type Problem } from "../model/finding.js";
import type { TargetName } from "../model/target-names.js";
import type { Definition } from "../model/tool.js";
import { COMBINATORS } from "../schema/keywords.js";
import { appendPointer } from "../schema/pointer.js";
import type { Schema } from "../schema/schema.js";
import { keysOf } from "../support/json.js";
import { targets } from "./registry.js";
import { checkStrictAsWritten } from "./strict/as-written.js";
import { checkBudgets, checkLimits, type Spender, spendingOf } from "./strict/limits.js";
import type { Target } from "./target.js";

/** Whether the arguments' schema is one plain object. If not, it reports why. */
function checkRoot(input: Schema, target: Target, strict: boolean, report: Complain): boolean {
  const refused = target.refusedAtRoot ?? (strict ? COMBINATORS : []);
  const keyword = refused.find((candidate) => input[candidate] !== undefined);
  if (keyword !== undefined) {
    const message = `${strict ? "strict mode" : target.label} refuses \`${keyword}\` at the top of the arguments' schema`;
    const hint = "list every argument under `properties`, or move the choice into one argument";
    report("invalid-root-schema", `/input/${keyword}`, message, hint);
  } else if (input.type !== "object") {
    const found = input.type === undefined ? "has no type" : `has the type ${JSON.stringify(input.type)}`;
    const message = `the arguments' schema ${found}, and ${target.label} takes only an object`;
    const hint = 'write "type": "object" and list the arguments under `properties`';
    report("invalid-root-schema", input.type === undefined ? "/input" : "/input/type", message, hint);
  }
  return keyword === undefined && input.type === "object";
}

/** The rules that hold for one tool whether or not it is strict. It returns whether the root of `input` is sound. */
export function checkProviderRules(
  { name, input }: Definition,
  target: Target,
  strict: boolean,
  report: Complain,
): boolean {
  const { label, toolName, propertyKey } = target;
  if (!toolName.pattern.test(name)) {
    const message = `${label} refuses the tool name ${JSON.stringify(name)}`;
    report("invalid-tool-name", "/name", message, `use ${toolName.allowed}`);
  }
  for (const key of keysOf(input.properties)) {
    if (propertyKey === undefined || propertyKey.pattern.test(key)) continue;
    const message = `${label} refuses the argument name ${JSON.stringify(key)}`;
    report("invalid-property-key", appendPointer("/input/properties", key), message, `use ${propertyKey.allowed}`);
  }
  for (const { rule, pointer, message, hint } of target.check?.(input, strict) ?? [])
    report(rule, pointer, message, hint);
  return checkRoot(input, target, strict, report);
}

/** Adds the rules that hold for a whole set. `judge` checks one tool, and returns its input if that is sent as strict. */
export function checkSet(
  tools: readonly Definition[],
  { label, maxTools = Infinity, strict }: Target,
  deferred: number,
  asksStrict: (index: number) => boolean,
  judge: (tool: Definition, index: number, report: Complain) => Schema | undefined,
): Problem[] {
  const problems: Problem[] = [];
  if (tools.length - deferred > maxTools) {
    const message = `there are ${tools.length} tools, and ${label} takes at most ${maxTools} in one request`;
    const hint = "turn `search` on, or split the tools into several sets";
    problems.push({ rule: "provider-tool-limit", index: maxTools, pointer: "", message, hint });
  }
  const spenders: Spender[] = [];
  for (const [index, tool] of tools.entries()) {
    const report = collectInto(problems, index);
    try {
      const strictInput = judge(tool, index, report);
      if (strict?.budgets && strictInput) spenders.push({ index, name: tool.name, spending: spendingOf(strictInput) });
    } catch (error) {
      // Readers bound how deeply JSON nests, but a chain of references can still outrun the stack.
      if (!(error instanceof RangeError)) throw error;
      const message = "the schema nests, or chains its references, too deeply to be checked";
      report("unsupported-schema", "/input", message, "flatten it");
    }
  }
  if (strict?.budgets) problems.push(...checkBudgets(spenders, strict.budgets, label));

  const asking = strict === undefined ? tools.findIndex((_tool, index) => asksStrict(index)) : -1;
  if (asking >= 0) {
    const message = `${label} has no strict mode, so its definitions are not strict`;
    collectInto(problems, asking)("strict-unavailable", "", message, "turn strict mode off for this target");
  }
  return problems;
}

/** The provider's rules and its strict rules, on schemas as they stand. */
export function checkAsWritten(
  tools: readonly Definition[],
  name: TargetName,
  isStrict: (index: number) => boolean,
  deferred = 0,
): Problem[] {
  const target = targets[name];
  return checkSet(tools, target, deferred, isStrict, (tool, index, report) => {
    const dialect = isStrict(index) ? target.strict : undefined;
    checkProviderRules(tool, target, dialect !== undefined, report);
    if (dialect === undefined) return undefined;
    checkStrictAsWritten(tool.input, dialect, report);
    checkLimits(tool.input, dialect, report);
    return tool.input;
  });
}
