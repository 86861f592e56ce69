import type { ContentBlock, ToolContent } from "./content.js";

const RESULT_BRAND = Symbol.for("toolgen.result");

/** Data for programs, with other words for the model. `Value` gives the tool's output schema. */
export interface ToolResult<Value> {
  readonly kind: "toolgen/result";
  readonly value: Value;
  readonly content?: readonly ContentBlock[];
  readonly meta?: Readonly<Record<string, unknown>>;
}

/** The MCP SDK's blocks have further members, such as `annotations`. */
type ContentPart = string | ToolContent | ContentBlock | { type: ContentBlock["type"]; [member: string]: unknown };

export interface ToolResultOptions {
  /** What the model reads. The default is `value` as JSON. */
  content?: ContentPart | readonly ContentPart[] | undefined;
  /** The `_meta` of the MCP result, which is for the host. */
  meta?: Readonly<Record<string, unknown>> | undefined;
}

function blocksOf(content: ContentPart | readonly ContentPart[]): readonly ContentBlock[] {
  return [content].flat().flatMap((part): readonly ContentBlock[] => {
    if (typeof part === "string") return [{ type: "text", text: part }];
    const { blocks, type } = (part ?? {}) as Partial<ToolContent & ContentBlock>;
    if (typeof type === "string") return [part as ContentBlock];
    if (Array.isArray(blocks)) return blocks;
    throw new TypeError(
      "The content of a toolResult must be a string, a ToolContent such as imageContent(...), a block of MCP's, or a list of them.",
    );
  });
}

export function toolResult<Value>(value: Value, { content, meta }: ToolResultOptions = {}): ToolResult<Value> {
  const result = { kind: "toolgen/result", value, [RESULT_BRAND]: true } as const;
  return { ...result, ...(content !== undefined && { content: blocksOf(content) }), ...(meta && { meta }) };
}

/** True for what `toolResult` made, in any copy of the package, and false for data that only has the same fields. */
export function isToolResult(value: unknown): value is ToolResult<unknown> {
  return typeof value === "object" && value !== null && RESULT_BRAND in value;
}
