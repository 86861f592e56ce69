import type { Complain } from "../model/finding.js";
import type { Tool } from "../model/tool.js";
import type { Schema } from "../schema/schema.js";
import { schemaNodes, type Visit } from "../schema/walk.js";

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
  /** Whether the definition's target has no place for a keyword of `node`. Never so for a type, which has no target yet. */
  moves(node: Schema, keyword: string): boolean;
  report: Complain;
}

export function sideOf(root: Schema, pointer: string): Side {
  return { root, nodes: schemaNodes(root, pointer) };
}

/** A description that says something, trimmed. */
export function textOf(description: unknown): string | undefined {
  return typeof description === "string" && /[^\s\p{Cf}]/u.test(description) ? description.trim() : undefined;
}
