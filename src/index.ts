export type { Ask } from "./api/ask.js";
export type { LogLevel, McpClient, Root } from "./api/client.js";
export {
  audioContent,
  type ContentBlock,
  imageContent,
  mixedContent,
  resourceContent,
  resourceLink,
  type ToolContent,
  textContent,
} from "./api/content.js";
export type { Int, ToolContext } from "./api/context.js";
export { type ToolDecorator, type ToolOptions, tool } from "./api/decorator.js";
export type { PromptMessage } from "./api/prompt.js";
export { ToolError } from "./api/tool-error.js";
export { type ToolResult, type ToolResultOptions, toolResult } from "./api/tool-result.js";
