import { relativePath } from "../disk/files.js";
import { anchorOf, nodeAt, parseSettings } from "../disk/jsonc.js";
import { locator } from "../disk/locator.js";
import type { Report } from "../model/finding.js";
import type { TargetName } from "../model/target-names.js";
import type { Tool } from "../model/tool.js";
import type { Json, JsonObject } from "../support/json.js";
import { estimateTokens } from "../tokens/estimate.js";
import type { Plan } from "./plan.js";

const LARGEST_NAMED = 3;

interface Exported {
  file?: string;
  target: TargetName;
  definitions: JsonObject[];
}

/** Reports each output that costs more than `tokenBudget`. They are not added up, since a request sends only one. */
export function checkBudget(tools: readonly Tool[], outputs: readonly Exported[], plan: Plan): Report[] {
  const { tokenBudget, config, cwd } = plan;
  const { source } = config;
  if (tokenBudget === undefined || source === undefined) return [];
  const setting = nodeAt(parseSettings(source.text, source.file), ["tokenBudget"]);
  const largest = (): string[] =>
    tools
      .map(({ name, description, input }) => ({ name, cost: estimateTokens({ description, input } as Json) }))
      .sort((a, b) => b.cost - a.cost)
      .slice(0, LARGEST_NAMED)
      .map(({ name }) => name);
  return outputs.flatMap(({ file, target, definitions }): Report[] => {
    const cost = definitions.reduce((sum, definition) => sum + estimateTokens(definition), 0);
    if (cost <= tokenBudget) return [];
    const where = file === undefined ? `for ${target}` : `in ${relativePath(cwd, file)}`;
    return [
      {
        rule: "token-budget",
        message: `the definitions ${where} cost an estimated ${cost} tokens, over the budget of ${tokenBudget}`,
        hint: `shorten or remove tools, starting with the largest (${largest().join(", ")}), or raise "tokenBudget"`,
        ...locator(source.text, source.file)(setting ? anchorOf(setting) : 0),
      },
    ];
  });
}
