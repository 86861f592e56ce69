// JSDoc that `gen` reads back as the same text and values.
import { prose } from "../read/doc/prose.js";
import { type Json, unicodeEscapes } from "../support/json.js";
import { tidied } from "../support/wording.js";

/** JSON with nothing in it that would end a comment or start a tag. */
export function tagJson(value: Json): string {
  return JSON.stringify(value)
    .replaceAll("*/", "*\\/")
    .replace(/(?<=[\s{])@|[`\u2028\u2029]/g, unicodeEscapes);
}

/** Escapes what would end a comment or start a tag. */
export function escaped(text: string): string {
  return text.replaceAll("*/", "*\\/").replace(/(?<!\S)@/g, "\\@");
}

/** Text that prose cannot hold, such as a `{@link}` or a code fence that would hide the tags below it, is quoted. */
function descriptionLines(description: string): string[] {
  const text = tidied(description);
  const plain = escaped(text);
  const isOpen = (text.match(/^\s*(?:```|~~~)(?!.*```)/gm)?.length ?? 0) % 2 === 1;
  const isExact =
    prose([plain], () => undefined) === text && !isOpen && !/[^\P{Cc}\n\t]|\p{Cs}|@inheritDoc/iu.test(text);
  return text === "" ? [] : isExact ? plain.split("\n") : [`@description = ${tagJson(text)}`];
}

export function comment(description: string | undefined, tags: readonly string[], indent = ""): string {
  const lines = [...descriptionLines(description ?? ""), ...tags];
  if (lines.length <= 1) return lines.map((line) => `${indent}/** ${line} */\n`).join("");
  return ["/**", ...lines.map((line) => ` * ${line}`.trimEnd()), " */"].map((line) => `${indent}${line}\n`).join("");
}
