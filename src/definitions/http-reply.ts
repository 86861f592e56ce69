import { CouldNotRun } from "../support/could-not-run.js";
import { messageAt } from "../syntax/locator.js";
import { blank } from "./blank.js";

const STATUS_LINE = /\s*(HTTP\/[\d.]+ (\d{3})).*/y;
const HEADER = /(?:\r\n?|\n)[\w-]+:.*/y;

/** Blanks out the headers that `curl -i` saves. A redirect or a proxy adds a set, and the last belongs to the body. */
export function withoutHeaders(text: string, name: string): string {
  let end = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = end;
    const match = pattern.exec(text);
    if (match) end = pattern.lastIndex;
    return match;
  };
  let last: RegExpExecArray | undefined;
  for (let status = take(STATUS_LINE); status; status = take(STATUS_LINE)) {
    last = status;
    while (take(HEADER));
  }
  if (!last) return text;
  const [, start = "", code = ""] = last;
  const body = text.slice(end);
  if (code.startsWith("2") && body.trim() !== "") return blank(text.slice(0, end)) + body;
  const fault = code.startsWith("2") ? "no body" : `the status ${code}`;
  const cause = `this HTTP reply has ${fault}, so it holds no tools; save a successful reply to tools/list`;
  throw new CouldNotRun(messageAt(text, name, text.indexOf(start, last.index), cause));
}

const EVENT_FIELD = /^[ \t]*(event|data|id|retry|):(.*)/s;
const LINE = /([^\r\n]*)(\r\n?|\n|$)/g;
const STARTS_MESSAGE = /^\s*(?:\{|\[\s*(?:\{|$))/;

/** YAML may start with `id:` or `data:` too, but then goes on with other keys, or has its data on the lines below. */
export function isEventStream(text: string): boolean {
  const seen = new Set<string>();
  for (const [, line = ""] of text.matchAll(LINE)) {
    if (line.trim() === "") continue;
    const [, field, value = ""] = EVENT_FIELD.exec(line) ?? [];
    if (field === undefined) return false;
    if (field === "data" && STARTS_MESSAGE.test(value)) return true;
    seen.add(field);
  }
  return seen.has("data") || seen.has("");
}

/** Blanks out all of an event stream but its JSON messages. Other data, such as `[DONE]`, holds no tools. */
export function keepMessages(text: string): string {
  let inMessage = false;
  return text.replace(LINE, (whole, line: string, lineEnd: string) => {
    if (line === "") inMessage = false;
    const [, field, value = ""] = EVENT_FIELD.exec(line) ?? [];
    // A line without a field is the rest of a message that someone has laid out.
    if (field === undefined) return whole;
    if (field === "data") inMessage ||= STARTS_MESSAGE.test(value);
    return (field === "data" && inMessage ? value : "").padStart(line.length) + lineEnd;
  });
}
