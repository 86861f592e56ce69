import { CouldNotRun } from "../support/could-not-run.js";
import { type Parsed, parseJsonc } from "../syntax/jsonc.js";
import type { Syntax } from "../syntax/rewrite.js";
import { endsInLongText, isYaml, parseYaml } from "../syntax/yaml.js";
import { blank } from "./blank.js";
import { isEventStream, keepMessages, withoutHeaders } from "./http-reply.js";
import { startsAsJson } from "./quoted-json.js";
import { refuseSourceCode } from "./source-code.js";

const FENCE = /^[ \t]*(?:`{3,20}|~{3,20})[ \t]{0,4}(\w{0,20})(?![^\r\n]*`)[^\r\n]*$/gm;

interface CodeBlock {
  /** In lower case. */
  language: string;
  /** The offset of the opening fence's line. */
  fence: number;
  start: number;
  code: string;
}

/** The code blocks of Markdown. JSON and YAML have none, even if a comment or a description holds a fence. */
function codeBlocksOf(text: string): CodeBlock[] {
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
function keepBlocks(text: string, blocks: readonly CodeBlock[], marker: "" | "---"): string {
  let kept = "";
  for (const { fence, start, code } of blocks) {
    kept += blank(text.slice(kept.length, fence)) + marker.padEnd(start - fence) + code;
  }
  return kept;
}

export interface ParsedText extends Parsed {
  syntax: Syntax;
}

const holdsJson = ({ language, code }: CodeBlock): boolean =>
  /^(?:json[c5l]?|ndjson)$/.test(language) || (/^(?:|js|javascript|text)$/.test(language) && startsAsJson(code));

const holdsYaml = ({ language, code }: CodeBlock): boolean =>
  /^ya?ml$/.test(language) || (language === "" && isYaml(code) && !isEventStream(code));

/** The data of a text, with whatever surrounds it blanked out. So each offset in the data is that in the file. */
function unwrap(text: string, name: string): [data: string, syntax: Syntax] {
  const body = withoutHeaders(text, name);
  if (isEventStream(body)) {
    const messages = keepMessages(body);
    if (messages.trim() !== "") return [messages, "json"];
    throw new CouldNotRun(`${name}: this event stream holds no JSON message; save it after the reply to tools/list`);
  }
  const blocks = codeBlocksOf(body);
  if (blocks.some(holdsJson)) return [keepBlocks(body, blocks.filter(holdsJson), ""), "json"];
  if (blocks.some(holdsYaml)) return [keepBlocks(body, blocks.filter(holdsYaml), "---"), "yaml"];
  if (blocks.length > 0) return unwrap(keepBlocks(body, blocks, ""), name);
  return [body, isYaml(body) ? "yaml" : "json"];
}

/** Parses a file in the form that its text shows. Pasted text has no name to go by; `name` is only for errors. */
export function parseText(text: string, name: string): ParsedText {
  const [data, syntax] = unwrap(text, name);
  refuseSourceCode(data, name);
  const parsed = syntax === "yaml" ? parseYaml(data, name) : parseJsonc(data, name);
  if (parsed.documents.length > 0) return { ...parsed, syntax };
  throw new CouldNotRun(`${name}: the input is empty; expected tool definitions as JSON or YAML`);
}
