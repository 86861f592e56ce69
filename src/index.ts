export {
  audioContent,
  type ContentBlock,
  imageContent,
  mixedContent,
  resourceContent,
  resourceLink,
  type ToolContent,
  textContent,
} from "./content.js";
export type { Int, ToolContext } from "./context.js";
export { type ToolDecorator, type ToolOptions, tool } from "./decorator.js";
export { ToolError } from "./tool-error.js";
