import { appendPointer } from "../../schema/pointer.js";
import { codePoint } from "../../support/quote.js";
import type { Subject } from "../subject.js";

const INVISIBLE = /(?![\t\n\r])[\p{Cc}\p{Default_Ignorable_Code_Point}\uFFF9-\uFFFB]/gu;

const JOINING_SCRIPT = String.raw`(?![\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{Default_Ignorable_Code_Point}])[\p{L}\p{M}]`;
const UNSPACED_SCRIPT = String.raw`[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;

/** Uses that spelling needs: flags, emoji, joiners within a word, and word breaks where there are no spaces. */
const LEGITIMATE_USES = new RegExp(
  [
    String.raw`\u{1F3F4}[\u{E0061}-\u{E007A}]{4,6}\u{E007F}`,
    String.raw`(?<=\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?)\u200D(?=\p{Extended_Pictographic})`,
    String.raw`(?<=\p{Extended_Pictographic})[\uFE0E\uFE0F]|\uFE0F(?=\u20E3)`,
    String.raw`(?<=\p{sc=Han})\p{Variation_Selector}`,
    String.raw`(?<=${JOINING_SCRIPT})[\u200C\u200D\u180B-\u180E]`,
    String.raw`(?<=${UNSPACED_SCRIPT})\u200B`,
  ].join("|"),
  "gu",
);
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;
const DIRECTION_MARKS = /[\u200E\u200F\u061C\u2066-\u2069]/g;

function invisibleIn(text: string): string[] {
  if (text.search(INVISIBLE) < 0) return [];
  const rest = text.replace(LEGITIMATE_USES, "");
  return (RIGHT_TO_LEFT.test(text) ? rest.replace(DIRECTION_MARKS, "") : rest).match(INVISIBLE) ?? [];
}

export function checkInvisibleCharacters({ tool, sides, report }: Subject): void {
  const check = (text: unknown, what: string, ...path: [string, ...(string | number)[]]): void => {
    const found = typeof text === "string" ? invisibleIn(text) : [];
    if (found.length === 0) return;
    const kinds = [...new Set(found)];
    const listed = kinds.slice(0, 3).map(codePoint).join(", ") + (kinds.length > 3 ? ", …" : "");
    const count = found.length === 1 ? "an invisible character" : `${found.length} invisible characters`;
    const message = `the ${what} holds ${count} (${listed}), which a model reads and a reviewer cannot see`;
    report("invisible-characters", appendPointer(...path), message, "retype the text without them");
  };
  for (const field of ["name", "title", "description"] as const) check(tool[field], field, "", field);
  check(tool.annotations?.title, "title", "/annotations/title");
  for (const { schema, pointer, keyword, key } of sides.flatMap((side) => side.nodes)) {
    if (keyword === "properties") check(key, "key", pointer);
    for (const field of ["title", "description", "default"]) check(schema[field], field, pointer, field);
    check(schema.const, "value", pointer, "const");
    if (Array.isArray(schema.enum))
      for (const [at, value] of schema.enum.entries()) check(value, "value", pointer, "enum", at);
  }
}
