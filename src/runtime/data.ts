import type { Binding, Definition, SourceTool } from "../schema/tool.js";

/** Raised when a runtime could misread what an older or newer generator stored. */
export const FORMAT_VERSION = 1;

export interface StoredTool extends Definition {
  binding: Binding;
}

/** All that a toolset needs besides its handlers. A generated module embeds it. */
export interface ToolsetData {
  format: number;
  /** The project's setting. */
  strict: boolean;
  tools: readonly StoredTool[];
}

/** Leaves out everything that names a place on this machine. */
export function toToolsetData(tools: readonly SourceTool[], strict: boolean): ToolsetData {
  const stored = tools.map(({ name, title, description, annotations, strictOff, input, output, examples, binding }) => {
    const fields = Object.entries({ name, title, description, annotations, strictOff, input, output, examples });
    return { ...Object.fromEntries(fields.filter(([, value]) => value !== undefined)), binding } as StoredTool;
  });
  return { format: FORMAT_VERSION, strict, tools: stored };
}
