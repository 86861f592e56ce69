import type { ToolContent } from "./content.js";

/** One turn of a prompt. Plain text or content needs no such wrapper, and counts as the user's. */
export interface PromptMessage {
  role: "user" | "assistant";
  content: string | ToolContent;
}
