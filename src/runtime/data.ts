import type { Binding, Definition, SourceTool } from "../model/tool.js";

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
  /**
   * Their form belongs to the format, and is not for other code to read. `[]` makes the compiler take the list as a
   * tuple, instead of comparing every tool with every other to find their common type.
   */
  tools: readonly object[] | [];
}

export interface CurrentData extends ToolsetData {
  tools: readonly StoredTool[];
}

/** A module may keep a tool's schemas in getters, which build them anew each time. This reads each once. */
export function opened(tool: StoredTool): StoredTool {
  return { ...tool };
}

export function checkFormat(data: ToolsetData): asserts data is CurrentData {
  if (data.format === FORMAT_VERSION) return;
  const versions = `The generated module has format ${data.format}, but this runtime reads format ${FORMAT_VERSION}`;
  throw new Error(`${versions}; run toolgen gen with the toolgen that is installed.`);
}

/** Leaves out everything that names a place on this machine. */
export function toToolsetData(tools: readonly SourceTool[], strict: boolean): ToolsetData {
  const stored = tools.map(({ name, title, description, annotations, strictOff, input, output, examples, binding }) => {
    const fields = Object.entries({ name, title, description, annotations, strictOff, input, output, examples });
    return { ...Object.fromEntries(fields.filter(([, value]) => value !== undefined)), binding } as StoredTool;
  });
  return { format: FORMAT_VERSION, strict, tools: stored };
}
