import { groupsOf } from "../model/selection.js";
import type { SourceTool } from "../model/tool.js";
import { CONTENT_LABEL } from "../schema/schema.js";
import { schemaNodes } from "../schema/walk.js";
import { stringLiteral } from "./module-literal.js";

function mayHaveContent({ binding: { forms, shape }, output }: SourceTool): boolean {
  if (forms?.some((form) => form !== "content" && form !== "input")) return true;
  return schemaNodes(output ?? shape ?? {}).some(({ schema }) => schema.pattern === CONTENT_LABEL);
}

/** The source text of the module's `ToolTraits`. */
export function traitsType(tools: readonly SourceTool[]): string {
  const union = (words: string[]): string => words.map(stringLiteral).join(" | ") || "never";
  const withContent = tools.filter((tool) => !tool.offer && mayHaveContent(tool)).map(({ name }) => name);
  return `{ group: ${union(groupsOf(tools))}; withContent: ${union(withContent)} }`;
}
