// The tools that the official suite calls by name.
import { setTimeout as delay } from "node:timers/promises";
import {
  audioContent,
  imageContent,
  mixedContent,
  resourceContent,
  type ToolContent,
  type ToolContext,
  ToolError,
} from "toolgen";

export const ONE_PIXEL_PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC";
const SILENT_WAV = "UklGRigAAABXQVZFZm10IBAAAAABAAEAQB8AAIA+AAACABAAZGF0YQQAAAAAAAAA";

/**
 * Answer with a fixed sentence.
 * @tool test_simple_text
 */
export function simpleText(): string {
  return "A plain text answer.";
}

/**
 * Draw one red pixel.
 * @tool test_image_content
 */
export function image(): ToolContent {
  return imageContent(ONE_PIXEL_PNG, "image/png");
}

/**
 * Play a moment of silence.
 * @tool test_audio_content
 */
export function audio(): ToolContent {
  return audioContent(SILENT_WAV, "audio/wav");
}

/**
 * Embed a short document.
 * @tool test_embedded_resource
 */
export function embeddedResource(): ToolContent {
  return resourceContent("test://embedded-resource", "The document's text.", "text/plain");
}

/**
 * Combine words, a picture and a document in one result.
 * @tool test_multiple_content_types
 */
export function mixed(): ToolContent {
  return mixedContent("Three kinds of content:", image(), embeddedResource());
}

/**
 * Fail every time.
 * @tool test_error_handling
 */
export function fail(): void {
  throw new ToolError("This tool always fails.");
}

/**
 * Work in three steps, reporting each.
 * @tool test_tool_with_progress
 */
export async function withProgress({ progress, signal }: ToolContext): Promise<string> {
  for (const done of [0, 50, 100]) {
    progress(done, 100);
    await delay(50, undefined, { signal });
  }
  return "Finished.";
}
