// A finding's hint speaks of flags, comments and tags. The Check and Build views have controls in their place.
import type { Finding } from "../model/finding.js";
import type { RuleName } from "../model/rules.js";

const BUILD_HINTS: Partial<Record<RuleName, string>> = {
  "missing-tool-description": "under Tool description, say what it does and when to use it",
  "missing-parameter-description": "under Description, say what the value means, with its unit or format",
  "single-value-enum": "add the others under Allowed values, or remove the parameter",
  "undeclared-values": "list them under Allowed values",
};

export function forCheck({ hint, ...finding }: Finding): Finding {
  const own = hint
    ?.replace("convert in strict mode (--strict)", "turn Strict on")
    .replace("convert --target mcp writes it", "Convert writes it for mcp")
    .replace(" (`@strict false`)", "");
  return { ...finding, ...(own && { hint: own }) };
}

export function forBuild(finding: Finding): Finding {
  const { hint = "", ...rest } = forCheck(finding);
  const own = BUILD_HINTS[finding.rule] ?? (/\/\*\*|@[a-z]|--[a-z]|comment/.test(hint) ? "" : hint);
  return { ...rest, ...(own && { hint: own }) };
}
