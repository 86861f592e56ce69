import type { SourceOutline } from "../../model/source-text.js";
import type { Binding, Definition, SourceTool } from "../../model/tool.js";

/** Goes up whenever a runtime could misread what another version's generator stored. */
export const FORMAT_VERSION = 3;

export interface StoredTool extends Definition {
  binding: Binding;
  offer?: SourceTool["offer"];
  parameterNames?: SourceTool["parameterNames"];
}

/** All that a toolset needs besides its handlers. A generated module embeds it. */
export interface ToolsetData {
  format: number;
  /** The project's setting. */
  strict: boolean;
  /** Changes whenever the rest does. */
  hash?: string;
  /** The module and its sources, by their paths from the folder of their package. */
  sources?: { module: string; files: Record<string, SourceOutline> };
  /**
   * Internal: do not read these. With `| []`, TypeScript types the list as a tuple, which saves it from comparing
   * every tool with every other to find their common type.
   */
  tools: readonly object[] | [];
}

export interface CurrentData extends ToolsetData {
  tools: readonly StoredTool[];
}

export function checkFormat(data: ToolsetData): asserts data is CurrentData {
  // Each format so far only adds to the one before.
  if (Number.isInteger(data.format) && data.format >= 1 && data.format <= FORMAT_VERSION) return;
  const versions = `The generated module has format ${data.format}, but this runtime reads formats 1 to ${FORMAT_VERSION}`;
  throw new Error(`${versions}; run toolgen gen with the toolgen that is installed.`);
}

const STORED_KEYS: readonly (keyof StoredTool & keyof SourceTool)[] = [
  ...(["name", "title", "description", "annotations", "icons", "_meta", "groups", "scopes", "strictOff"] as const),
  ...(["input", "output", "examples", "binding", "parameterNames", "offer"] as const),
];

/** Leaves out source locations and file paths, which differ between machines. */
export function toToolsetData(tools: readonly SourceTool[], strict: boolean): ToolsetData {
  const stored = tools.map((tool) =>
    Object.fromEntries(STORED_KEYS.filter((key) => tool[key] !== undefined).map((key) => [key, tool[key]])),
  );
  return { format: FORMAT_VERSION, strict, tools: stored };
}
