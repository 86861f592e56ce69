import type { RuleName } from "../model/rules.js";
import type { Tool } from "../model/tool.js";
import type { Schema } from "../schema/schema.js";
import { schemaNodes, type Visit } from "../schema/walk.js";
import { isObject } from "../support/json.js";

/** A tool's input or output schema, walked once for all rules. */
export interface Side {
  root: Schema;
  nodes: Visit[];
}

/** One tool under check. */
export interface Subject {
  tool: Tool;
  /** Read from TypeScript, so hints speak of types and JSDoc rather than JSON. */
  generated: boolean;
  input: Side;
  /** The input, then the output if there is one. */
  sides: Side[];
  report(rule: RuleName, pointer: string, message: string, hint: string): void;
}

export function sideOf(root: unknown, pointer: string): Side {
  return isObject(root) ? { root, nodes: schemaNodes(root, pointer) } : { root: {}, nodes: [] };
}

/** A description that says something, trimmed. */
export function textOf(description: unknown): string | undefined {
  return typeof description === "string" && /[^\s\p{Cf}]/u.test(description) ? description.trim() : undefined;
}
