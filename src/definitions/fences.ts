const FENCE = /^[ \t]*(?:`{3,20}|~{3,20})[ \t]{0,4}(\w{0,20})[^\r\n`]*$/gm;
const JSON_LANGUAGE = /^(?:json[c5l]?|ndjson)$/i;

const blank = (text: string): string => text.replace(/[^\r\n]+/g, (run) => " ".repeat(run.length));

/**
 * Markdown with all but its JSON code blocks blanked out, so that every offset stays what it was.
 * Text without such a block is returned as it is.
 */
export function keepFencedJson(text: string): string {
  // Text that starts as JSON is not Markdown, even if one of its comments holds a fence.
  if (/^\s*(?:\{|\[\s*[{\]/]|\/[/*])/.test(text)) return text;
  const fences = [...text.matchAll(FENCE)];
  let kept = "";
  for (const [at, { index, 0: opening, 1: language = "" }] of fences.entries()) {
    if (at % 2 === 1) continue;
    const start = index + opening.length;
    const code = text.slice(start, fences[at + 1]?.index);
    const isJson =
      JSON_LANGUAGE.test(language) || (/^(?:|js|javascript|text)$/.test(language) && /^\s*[[{]/.test(code));
    if (isJson) kept += blank(text.slice(kept.length, start)) + code;
  }
  return kept === "" ? text : kept;
}
