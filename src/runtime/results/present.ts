import { type ContentBlock, isToolContent } from "../../api/content.js";
import type { ResultBinding } from "../../model/tool.js";
import type { JsonObject } from "../../support/json.js";
import { clientIssues } from "../../targets/providers/mcp-output.js";
import { issueLines } from "../call/failure.js";
import type { StoredTool } from "../toolset/data.js";
import type { CallResult, Presentation } from "../types.js";

/** A `CallToolResult` with `isError`, as the `cause` of the call's failure. Its message is its text. */
export class ErrorResult extends Error {
  constructor(readonly result: Presentation) {
    super(result.content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n"));
  }
}

/** For `undefined` from a tool that may also return a value, such as a lookup that found nothing. */
export const NO_RESULT = "No result: the tool gave no output.";

const textBlock = (text: string): ContentBlock => ({ type: "text", text: text.toWellFormed() });

export const presentError = (text: string): Presentation => ({ content: [textBlock(text)], isError: true });

function presentValue(value: unknown, binding: ResultBinding | undefined): Presentation {
  if (isToolContent(value)) return { content: [...value.blocks] };
  if (binding === "object" || binding === "wrapped") {
    const structuredContent = (
      binding === "object" ? value : value === undefined ? {} : { result: value }
    ) as JsonObject;
    return { content: [textBlock(JSON.stringify(structuredContent) ?? NO_RESULT)], structuredContent };
  }
  if (value === undefined) return { content: binding !== "none" ? [textBlock(NO_RESULT)] : [] };
  return { content: [textBlock(typeof value === "string" ? value : JSON.stringify(value))] };
}

export function present(result: CallResult, binding: ResultBinding | undefined): Presentation {
  if (!result.ok) {
    const { cause, message } = result.error;
    // Middleware may have reworded the failure.
    return cause instanceof ErrorResult && message === (cause.message || message)
      ? cause.result
      : presentError(message);
  }
  const { value, content, mcp, notice } = result;
  if (!content && !mcp && !notice) return presentValue(value, binding);
  const usual = content && binding === "open" ? { content } : presentValue(value, binding);
  return { ...usual, ...mcp, content: [...(content ?? usual.content), ...(notice ? [textBlock(notice)] : [])] };
}

/** An MCP client refuses a result that does not fit the published schema, and the model would then never see it. */
export function heldToSchema(shown: Presentation, result: CallResult, tool: StoredTool | undefined): Presentation {
  const issues = result.ok && tool?.output ? clientIssues(shown.structuredContent, tool.output, !result.warnings) : [];
  if (issues.length === 0) return shown;
  const lead = `The tool ${tool?.name} ran and its work is done, so do not repeat the call. Its result follows, but does not fit the published schema:`;
  const json = JSON.stringify(shown.structuredContent) ?? NO_RESULT;
  // After `toolResult`, the content may not have the data.
  const data = shown.content.some((block) => block.type === "text" && block.text === json) ? [] : [textBlock(json)];
  return { content: [textBlock(lead + issueLines(issues)), ...shown.content, ...data], isError: true };
}
