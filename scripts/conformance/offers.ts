// The resources and prompts that the suite asks for by name.
import { type Ask, resourceContent, type ToolContent } from "toolgen";
import { image, ONE_PIXEL_PNG } from "./tools.js";

/**
 * One fixed sentence.
 * @mcpResource test://static-text
 */
export function staticText(): string {
  return "The text of a fixed resource.";
}

/**
 * One red pixel.
 * @mcpResource test://static-binary
 * @mimeType image/png
 */
export function staticBinary(): Uint8Array {
  return Buffer.from(ONE_PIXEL_PNG, "base64");
}

/**
 * The record with a given number.
 * @mcpResource test://template/{id}/data
 * @param id - The record's number.
 */
export function record(id: number): { id: number; data: string } {
  return { id, data: `Record ${id}` };
}

/**
 * The time at which it was read.
 * @mcpResource test://watched-resource
 */
export function watched(): string {
  return new Date().toISOString();
}

/**
 * Open with a fixed greeting.
 * @mcpPrompt test_simple_prompt
 */
export function simplePrompt(): string {
  return "Say hello.";
}

/**
 * Compare two words.
 * @mcpPrompt test_prompt_with_arguments
 * @param arg1 - The word to start from.
 * @param arg2 - The word to set against it.
 */
export function promptWithArguments(arg1: string, arg2: string): string {
  return `Compare ${arg1} with ${arg2}.`;
}

/**
 * Summarise a document.
 * @mcpPrompt test_prompt_with_embedded_resource
 * @param resourceUri - Where the document is.
 */
export function promptWithResource(resourceUri: string): (string | ToolContent)[] {
  return [resourceContent(resourceUri, "The document's text.", "text/plain"), "Summarise it."];
}

/**
 * Describe a picture.
 * @mcpPrompt test_prompt_with_image
 */
export function promptWithImage(): (string | ToolContent)[] {
  return [image(), "Describe it."];
}

/**
 * Start from whatever the user has in mind.
 * @mcpPrompt test_input_required_result_prompt
 */
export async function promptThatAsks(ask: Ask<{ context: string }>): Promise<string> {
  return `Talk about ${(await ask("What shall we talk about?"))?.context ?? "anything"}.`;
}
