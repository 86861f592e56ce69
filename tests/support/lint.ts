import { lint } from "../../src/lint/lint.js";

/** An MCP definition that no rule objects to, apart from what the arguments bring. */
export function mcpTool(properties = {}, schema = {}, rest = {}) {
  return {
    name: "book_seat",
    description: "Reserve a place. Use it after payment. Returns the ticket.",
    inputSchema: { type: "object", properties, ...schema },
    ...rest,
  };
}

export function findingsOf(value, options = {}) {
  return lint(JSON.stringify(value, null, 2), options).findings;
}

/** The findings of one rule. */
export function only(rule, value, options = {}) {
  return findingsOf(value, options).filter((finding) => finding.rule === rule);
}
