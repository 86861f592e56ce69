import { isToolContent } from "../api/content.js";
import type { ResultBinding } from "../model/tool.js";
import type { JsonObject } from "../support/json.js";
import type { CallResult, Presentation } from "./types.js";

export function presentError(text: string): Presentation {
  return { content: [{ type: "text", text }], isError: true };
}

export function present(result: CallResult, binding: ResultBinding | undefined): Presentation {
  if (!result.ok) return presentError(result.error.message);
  const { value } = result;
  if (isToolContent(value)) return { content: [...value.blocks] };
  if (binding === "object" || binding === "wrapped") {
    const structuredContent = (
      binding === "object" ? value : value === undefined ? {} : { result: value }
    ) as JsonObject;
    return { content: [{ type: "text", text: JSON.stringify(structuredContent) }], structuredContent };
  }
  if (value === undefined) return { content: [] };
  return { content: [{ type: "text", text: typeof value === "string" ? value : JSON.stringify(value) }] };
}
