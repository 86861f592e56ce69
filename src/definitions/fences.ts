import { endsInLongText, isYaml } from "../disk/yaml.js";
import { blank } from "./blank.js";

const FENCE = /^[ \t]*(?:`{3,20}|~{3,20})[ \t]{0,4}(\w{0,20})(?![^\r\n]*`)[^\r\n]*$/gm;

export interface CodeBlock {
  /** In lower case. */
  language: string;
  /** The offset of the opening fence's line. */
  fence: number;
  start: number;
  code: string;
}

/** The code blocks of Markdown. JSON and YAML have none, even if a comment or a description holds a fence. */
export function codeBlocksOf(text: string): CodeBlock[] {
  if (/^\s*(?:\{|\[\s*[{\]/]|\/[/*])/.test(text)) return [];
  const fences = [...text.matchAll(FENCE)];
  const allIndented = fences.every(([line]) => /^[ \t]/.test(line));
  const [first] = fences;
  if (first && allIndented && isYaml(text) && endsInLongText(text.slice(0, first.index + first[0].length))) return [];
  return fences.flatMap(({ index, 0: opening, 1: language = "" }, at) => {
    if (at % 2 === 1) return [];
    const start = index + opening.length;
    return { language: language.toLowerCase(), fence: index, start, code: text.slice(start, fences[at + 1]?.index) };
  });
}

/** The text with all but these blocks blanked out. `marker` takes the place of each opening fence. */
export function keepBlocks(text: string, blocks: readonly CodeBlock[], marker: "" | "---"): string {
  let kept = "";
  for (const { fence, start, code } of blocks) {
    kept += blank(text.slice(kept.length, fence)) + marker.padEnd(start - fence) + code;
  }
  return kept;
}
