import { groupsOf } from "../model/selection.js";
import type { SourceTool } from "../model/tool.js";
import { CONTENT_LABEL } from "../schema/schema.js";
import { schemaNodes } from "../schema/walk.js";
import { block, stringLiteral, typeKey } from "./module-literal.js";
import type { Reference } from "./module-reference.js";

function mayHaveContent({ binding: { forms, shape }, output }: SourceTool): boolean {
  if (forms?.some((form) => form !== "content" && form !== "input")) return true;
  return schemaNodes(output ?? shape ?? {}).some(({ schema }) => schema.pattern === CONTENT_LABEL);
}

/** The source text of the module's `ToolTraits`. */
export function traitsType(references: readonly Reference[]): string {
  const union = (words: string[]): string => words.map(stringLiteral).join(" | ") || "never";
  const tools = references.filter(({ tool }) => !tool.offer);
  const namesOf = (has: (tool: SourceTool) => unknown): string =>
    union(tools.flatMap(({ tool }) => (has(tool) ? tool.name : [])));
  const yields = tools.flatMap(({ tool, type }) =>
    tool.binding.yields ? `${typeKey(tool.name)}: YieldOf<${type}>;` : [],
  );
  return block([
    `group: ${union(groupsOf(references.map(({ tool }) => tool)))};`,
    `withContent: ${namesOf(mayHaveContent)};`,
    `declared: ${namesOf(({ binding }) => binding.declared)};`,
    ...(yields.length > 0 ? [`yields: ${block(yields)};`] : []),
  ]);
}
