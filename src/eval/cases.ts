import fs from "node:fs";
import path from "node:path";
import { readTextFile } from "../disk/encoding.js";
import { relativePath } from "../disk/files.js";
import type { Location } from "../model/tool.js";
import { findMistakes } from "../project/config-check.js";
import { propertiesOf } from "../schema/members.js";
import type { Schema } from "../schema/schema.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { isText, type Json, type JsonObject, keysOf } from "../support/json.js";
import { quote } from "../support/quote.js";
import { suggestChoice } from "../support/wording.js";
import { anchorOf, type JsonNode, nodeAt } from "../syntax/jsonc.js";
import { locator } from "../syntax/locator.js";
import { parseJsonOrYaml, parseYaml } from "../syntax/yaml.js";
import { type Expectation, ExpectationReader, type ReportMistake } from "./expectation.js";
import type { SentTool } from "./sent-tools.js";
import type { EvalCall } from "./types.js";

const FILE_NAMES = ["tools.eval.yaml", "tools.eval.yml", "tools.eval.json"];
const EXAMPLE = "- prompt: Where is parcel 7?\n  calls:\n    - tool: trackParcel\n      arguments: { parcel: 7 }";

const TEXT: Schema = { type: "string", minLength: 1 };
const closed = (properties: Record<string, Schema>, required: string[]): Schema => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});
const CALL = { tool: TEXT, arguments: { type: "object" } } satisfies Record<string, Schema>;
const MESSAGE: Schema = closed(
  {
    role: { enum: ["user", "assistant"] },
    content: TEXT,
    calls: { type: "array", minItems: 1, items: closed({ ...CALL, result: {} }, ["tool", "result"]) },
  },
  ["role"],
);
const CASE: Schema = closed(
  {
    name: TEXT,
    system: TEXT,
    messages: { type: "array", items: MESSAGE },
    prompt: TEXT,
    calls: { type: "array", items: closed(CALL, ["tool"]) },
  },
  ["prompt", "calls"],
);

export interface ExpectedCall extends EvalCall {
  differs: Expectation;
  /** Whether another version of the tool has the listed arguments and takes their values. */
  isPossibleWith(other: SentTool | undefined): boolean;
}

export interface Case {
  name: string;
  place: Location;
  system?: string;
  messages?: {
    role: "user" | "assistant";
    content?: string;
    calls?: { tool: string; arguments?: JsonObject; result: Json }[];
  }[];
  prompt: string;
  calls: ExpectedCall[];
}

export function findCasesFile(cwd: string, root: string): string {
  const found = [cwd, root].flatMap((folder) => FILE_NAMES.map((name) => path.join(folder, name))).find(fs.existsSync);
  if (found) return found;
  throw new CouldNotRun(`there is no ${FILE_NAMES[0]}. Name a file of cases, or write one like this:\n${EXAMPLE}`);
}

const listAt = (node: JsonNode, key: string): JsonNode[] => nodeAt(node, [key])?.children ?? [];

function toolOf(call: JsonNode, tools: Map<string, SentTool>, report: ReportMistake): SentTool | undefined {
  const node = nodeAt(call, ["tool"]) as JsonNode;
  const name = node.value as string;
  if (!tools.has(name))
    report(node.start, `unknown tool ${quote(name)}. ${suggestChoice(name, [...tools.keys()])}`.trim());
  return tools.get(name);
}

const argumentsOf = (call: JsonNode): JsonNode =>
  nodeAt(call, ["arguments"]) ?? { value: {}, members: new Map(), start: call.start, end: call.end };

function checkMessage(message: JsonNode, tools: Map<string, SentTool>, report: ReportMistake): void {
  const { role, content, calls } = message.value as JsonObject;
  if (calls && role === "user") report(message.start, "only a message of the assistant has calls");
  if (!calls && !content) report(message.start, "this message has no content");
  for (const call of listAt(message, "calls")) {
    const tool = toolOf(call, tools, report);
    for (const mistake of tool ? findMistakes(argumentsOf(call), tool.input) : [])
      report(mistake.offset, mistake.message);
  }
}

function readCall(call: JsonNode, tools: Map<string, SentTool>, report: ReportMistake): ExpectedCall | [] {
  const tool = toolOf(call, tools, report);
  if (!tool) return [];
  const listed = argumentsOf(call);
  const reader = new ExpectationReader(tool.input, (offset, message) => report(offset, `${tool.name}: ${message}`));
  const isPossibleWith = (other: SentTool | undefined): boolean => {
    if (!other) return false;
    // A case's plain values need not fit a strict encoding, so only the names tell.
    const isIn = ({ input }: SentTool, key: string): boolean => Object.hasOwn(propertiesOf(input), key);
    if (other.original) return keysOf(listed.value).every((key) => isIn(other, key) || !isIn(tool, key));
    const mistakes: number[] = [];
    new ExpectationReader(other.input, (offset) => mistakes.push(offset)).read(listed, [other.input], undefined);
    return mistakes.length === 0;
  };
  const differs = reader.read(listed, [tool.input], undefined);
  return { tool: tool.name, arguments: listed.value, differs, isPossibleWith };
}

/** In `prompt: Close order #12` or `channel: #general`, YAML drops all from the `#` on. */
function checkComments({ value, start, end, children }: JsonNode, text: string, report: ReportMistake): void {
  for (const child of children ?? []) checkComments(child, text, report);
  const isBare = value === null ? start === end : isText(value) && !/["'|>*]/.test(text.charAt(start));
  if (isBare && /^[ \t]*#\S/.test(text.slice(end)))
    report(end, "YAML reads this # as the start of a comment; put the text in quotes, or a space after the #");
}

/** Reads a file of cases and checks it against the tools. Throws CouldNotRun with every mistake in it. */
export function readCases(file: string, cwd: string, tools: Map<string, SentTool>): Case[] {
  const shown = relativePath(cwd, file);
  const { text } = readTextFile(file, shown);
  const { documents, repeatedKeys } = (/\.ya?ml$/i.test(file) ? parseYaml : parseJsonOrYaml)(text, shown);
  const locate = locator(text, shown);
  const mistakes: [offset: number, message: string][] = [];
  const report: ReportMistake = (...mistake) => void mistakes.push(mistake);
  for (const { again } of repeatedKeys)
    report(anchorOf(again), `the key ${quote(again.key)} is repeated; keep one, or start a new item of the list`);
  for (const document of documents) checkComments(document, text, report);

  // JSON Lines and YAML with `---` hold one case in each document.
  const nodes = documents.flatMap((document) => (Array.isArray(document.value) ? (document.children ?? []) : document));
  if (nodes.length === 0) throw new CouldNotRun(`${shown} has no cases. Write them like this:\n${EXAMPLE}`);
  const cases = nodes.flatMap((node): Case | [] => {
    const misshapen = findMistakes(node, CASE);
    for (const { offset, message } of misshapen) report(offset, message);
    if (misshapen.length > 0) return [];
    for (const message of listAt(node, "messages")) checkMessage(message, tools, report);
    const written = node.value as unknown as Case;
    const calls = listAt(node, "calls").flatMap((call) => readCall(call, tools, report));
    return { ...written, name: written.name ?? written.prompt, place: locate(node.start), calls };
  });
  if (mistakes.length === 0) return cases;
  const lines = mistakes
    .sort(([a], [b]) => a - b)
    .map(([offset, message]) => {
      const { line, column } = locate(offset);
      return `${shown}:${line}:${column}: ${message}`;
    });
  throw new CouldNotRun([...new Set(lines)].join("\n"));
}
