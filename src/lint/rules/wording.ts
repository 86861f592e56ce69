import type { SourceTool } from "../../model/tool.js";
import { propertiesOf } from "../../schema/members.js";
import { appendPointer } from "../../schema/pointer.js";
import type { Schema } from "../../schema/schema.js";
import { quote } from "../../support/quote.js";
import { hasOneValue, namedProperties } from "../shapes.js";
import { type Subject, textOf } from "../subject.js";
import { FILLER, isEnglish, mayBeEnglish, stem, wordSet, wordsOf } from "../words.js";
import { summaryOf } from "./missing-descriptions.js";

const MOST_PARAMETERS = 15;
const VAGUE_NAMES = wordSet("id data value input info item object obj payload param params arg args thing");
/** A tool's name of this many words is a whole sentence already. */
const SENTENCE_NAME = 5;
/** A name such as `repo_slug` needs no more said. `id` is not here, since a model must be told where to get one. */
const PLAIN_HANDLES = wordSet("name number slug uuid");
/** Leaves out verbs such as "add" and "post", which as often name arithmetic or a noun. */
const WRITING_VERBS = wordSet(`
  create delete remove update write insert upsert drop destroy purge erase edit modify rename
  upload send publish deploy cancel revoke terminate kill save set
`);
const READING_VERBS = wordSet(`
  get list search find read fetch query check view show describe preview validate count lookup
  can is has plan estimate simulate dry status history
`);
const SAYS_WHEN =
  /\b(?:use|used|useful|using this|call (?:this|it)|when|whenever|if|before|after|instead|prefer|only|first|ideal|best for|helps?)\b/i;
const SAYS_RESULT =
  /\b(?:return|result|respon[ds]|output|yield|give|report|provide|get|list|retriev|fetch|read|show|display|search|find|calculat|comput)/i;

function restates(name: string, description: string): boolean {
  // Signs such as "%" or "a + b" say something that the words alone do not.
  if (description.length > 200 || /[^\p{L}\p{N}\s.,:'’"`_()-]/u.test(description)) return false;
  const named = new Set(wordsOf(name).map(stem));
  return wordsOf(description).every((word) => FILLER.has(word) || named.has(stem(word))) && mayBeEnglish(description);
}

/** Where name and schema leave no doubt about what to send, a longer description would add nothing. */
function explainsItself(schema: Schema, name: readonly string[], toolName: readonly string[]): boolean {
  if (schema.enum !== undefined || hasOneValue(schema) || name.length > 2) return true;
  const [thing = "", handle] = name;
  if (handle === undefined) return false;
  return schema.type === "boolean" || PLAIN_HANDLES.has(handle) || (handle === "id" && toolName.includes(stem(thing)));
}

export function checkRestatedNames(subject: Subject): void {
  const { tool, input, report } = subject;
  const summary = textOf(tool.description);
  const toolName = wordsOf(tool.name).map(stem);
  if (summary !== undefined && toolName.length < SENTENCE_NAME && restates(tool.name, summary)) {
    const hint = "say when to use the tool and what it returns";
    report("description-restates-name", "/description", `${quote(summary)} says no more than the name`, hint);
  }
  for (const { schema, pointer, key } of namedProperties(input)) {
    const text = textOf(schema.description);
    if (text === undefined || !restates(String(key), text)) continue;
    if (explainsItself(schema, wordsOf(String(key)), toolName)) continue;
    report(
      "description-restates-name",
      appendPointer(pointer, "description"),
      `${quote(text)} says no more than the name ${quote(key)}`,
      "say what the name cannot: the format or unit, where the value comes from, or an example",
    );
  }
}

export function checkReadOnlyHint({ tool, generated, report }: Subject): void {
  if (tool.annotations?.readOnlyHint !== true) return;
  const words = wordsOf(tool.name);
  // A last word is as often a noun: "result_set", "last_update".
  const verb = words.find((word, at) => WRITING_VERBS.has(word) && (at === 0 || !/^(?:set|update|edit)$/.test(word)));
  if (verb === undefined || words.some((word) => READING_VERBS.has(word))) return;
  report(
    "misleading-read-only",
    "/annotations/readOnlyHint",
    `the tool is marked read-only but its name says "${verb}", and hosts may run read-only tools without asking`,
    `${generated ? "remove @readOnly" : 'set "readOnlyHint" to false'}, or rename the tool if it changes nothing`,
  );
}

export function checkGuidance(subject: Subject): void {
  const { tool, generated, report } = subject;
  const summary = summaryOf(subject);
  if (summary === undefined || !isEnglish(summary)) return;
  if (!SAYS_WHEN.test(summary)) {
    const hint = 'add a sentence such as "Use it when ..."';
    report("missing-usage-guidance", "/description", "the description does not say when to use the tool", hint);
  }
  const returnsNothing = (tool as Partial<SourceTool>).binding?.result === "none";
  if (tool.output === undefined && !returnsNothing && !SAYS_RESULT.test(tool.description ?? "")) {
    const hint = generated ? "add @returns" : 'add a sentence such as "Returns ...", or an output schema';
    report("missing-return-description", "/description", "nothing says what the tool returns", hint);
  }
}

export function checkParameterList({ input, report }: Subject): void {
  const names = Object.keys(propertiesOf(input.root));
  for (const name of names.filter((candidate) => VAGUE_NAMES.has(candidate.toLowerCase()))) {
    const hint = `name what it holds, as in "${name.toLowerCase() === "id" ? "order_id" : "order"}"`;
    report("vague-name", appendPointer("/input/properties", name), `${quote(name)} does not say of what`, hint);
  }
  if (names.length > MOST_PARAMETERS) {
    const message = `the tool has ${names.length} parameters; past ${MOST_PARAMETERS}, each is easier to get wrong`;
    report("too-many-parameters", "/input", message, "split the tool, or drop the parameters that are rarely needed");
  }
}
