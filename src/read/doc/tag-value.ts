import type { Json } from "../../support/json.js";

/** Undefined for text that is not JSON. */
export function parseTagJson(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

/** The text of an example without its caption and its Markdown fence, and the language that the fence names. */
export function unfenced(example: string): { text: string; language: string } {
  const text = example.replace(/^<caption>.*?<\/caption>/s, "").trim();
  const [, language = "", inside] = /(?:^|\n)\s*```(\w*)[^\n]*\n(.*?)\n\s*```/s.exec(text) ?? [];
  return { text: (inside ?? text).trim(), language };
}

/** A tag's text may be given exactly, as `= "JSON string"`. Undefined if it is not. */
export function exactText(text: string): string | undefined {
  const value = text.startsWith('= "') ? parseTagJson(text.slice(2)) : undefined;
  return typeof value === "string" ? value : undefined;
}
