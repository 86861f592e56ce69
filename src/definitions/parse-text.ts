import { type Parsed, parseJsonc } from "../disk/jsonc.js";
import type { Syntax } from "../disk/rewrite.js";
import { isYaml, parseYaml } from "../disk/yaml.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { type CodeBlock, codeBlocksOf, keepBlocks } from "./fences.js";
import { isEventStream, keepMessages, withoutHeaders } from "./http-reply.js";
import { startsAsJson } from "./quoted-json.js";
import { refuseSourceCode } from "./source-code.js";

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
