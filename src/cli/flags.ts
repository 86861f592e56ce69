import { targetNames } from "../model/target-names.js";
import type { Format } from "../report/findings.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { isObject, parseOrUndefined } from "../support/json.js";
import { suggestChoice } from "../support/wording.js";

/** Checks a flag's value, and throws CouldNotRun if it is wrong. `flag` is its name, such as `--out`. */
type ValueParser<Value> = (value: string, flag: string, earlier?: unknown) => Value;

export interface Flag<Value = unknown> {
  /** In commander's notation: `--check`, or `--out <FILE>`. */
  usage: string;
  help: string;
  /** Absent for a switch. */
  parse?: ValueParser<Value>;
  required?: boolean;
}

function switchFlag(usage: string, help: string): Flag<boolean> {
  return { usage, help };
}

function valueFlag<Value>(usage: string, help: string, parse: ValueParser<Value>): Flag<Value> {
  return { usage, help, parse };
}

function outputFile(value: string, flag: string): string {
  if (value === "-") throw new CouldNotRun(`${flag} needs a file's name, not "-".`);
  return value;
}

function jsonValue(value: string, flag: string): unknown {
  try {
    return JSON.parse(value);
  } catch (error) {
    throw new CouldNotRun(`${flag} needs JSON, such as '{"user": "ada"}': ${(error as Error).message}.`);
  }
}

function repeated(value: string, _flag: string, earlier: unknown = []): string[] {
  return [...(earlier as string[]), value];
}

/** The value is never shown, even if it is wrong. */
function repeatedHeader(text: string, flag: string, earlier: unknown = []): [string, string][] {
  const [, name, value] = /^([\w!#$%&'*+.^`|~-]+):[ \t]*([!-~][\t -~]*?)\s*$/.exec(text) ?? [];
  if (name && value) return [...(earlier as [string, string][]), [name, value]];
  throw new CouldNotRun(`${flag} needs a name, a colon and a value in plain ASCII, in quotes: ${flag} "Name: value".`);
}

function repeatedField(text: string, flag: string, earlier: unknown = {}): Record<string, unknown> {
  const [, key, json = ""] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  const value = parseOrUndefined(json);
  if (key && value !== undefined) return { ...(earlier as object), [key]: value };
  throw new CouldNotRun(
    `${flag} needs a key and JSON, as in ${flag} temperature=0 or ${flag} 'reasoning_effort="none"'.`,
  );
}

function repeatedObject(value: string, flag: string, earlier: unknown = []): object[] {
  const parsed = jsonValue(value, flag);
  if (isObject(parsed)) return [...(earlier as object[]), parsed];
  throw new CouldNotRun(`${flag} needs a JSON object of the form's fields, such as '{"floor": 2}'.`);
}

function wholeNumberUpTo(largest: number): ValueParser<number> {
  return (value, flag) => {
    if (/^\d+$/.test(value) && Number(value) <= largest) return Number(value);
    const range = largest === Number.MAX_SAFE_INTEGER ? "0 or more" : `from 0 to ${largest}`;
    throw new CouldNotRun(`${flag} needs a whole number, ${range}, not "${value}".`);
  };
}

function countUpTo(largest: number): ValueParser<number> {
  return (value, flag) => {
    if (/^0*[1-9]\d*$/.test(value) && Number(value) <= largest) return Number(value);
    throw new CouldNotRun(`${flag} needs a whole number, from 1 to ${largest}, not "${value}".`);
  };
}

function rate(value: string, flag: string): number {
  if (/^\d*\.?\d+$/.test(value) && Number(value) <= 1) return Number(value);
  throw new CouldNotRun(`${flag} needs a rate from 0 to 1, such as 0.9, not "${value}".`);
}

function choiceOf<Choice extends string>(choices: readonly Choice[]): ValueParser<Choice> {
  return (value, flag) => {
    const choice = choices.find((candidate) => candidate === value);
    if (choice !== undefined) return choice;
    throw new CouldNotRun(`unknown ${flag.slice(2)} "${value}". ${suggestChoice(value, choices)}`);
  };
}

export function formatFlag(formats: readonly Format[]): Flag<Format> {
  return valueFlag("--format <F>", `How to print the result: ${formats.join(", ")} (default: text)`, choiceOf(formats));
}

const PROVIDERS = targetNames.filter((name) => name !== "mcp");

/** `--target`, where a model is asked. */
export const PROVIDER_FLAG: Flag = valueFlag("--target <T>", `One of ${PROVIDERS.join(", ")}`, choiceOf(PROVIDERS));

/** Every flag, under the name that commander gives its value: `--max-warnings` is `maxWarnings`, `--no-cache` is `cache`. */
export const FLAGS = {
  cwd: valueFlag("--cwd <DIR>", "Run as if started in this folder", String),
  config: valueFlag("--config <FILE>", "Use this configuration, not the nearest toolgen.config.json", String),
  verbose: switchFlag("--verbose", "Show info findings and more detail"),
  project: valueFlag("--project <FILE>", "Use this tsconfig, not the nearest one", String),
  target: valueFlag("--target <T>", `One of ${targetNames.join(", ")}`, choiceOf(targetNames)),
  strict: switchFlag("--strict", "Write the definitions in the target's strict mode"),
  out: valueFlag("--out <FILE>", "Write the definitions here (default: tools.json)", outputFile),
  module: valueFlag("--module <FILE>", "Also write a typed module that calls the tools", outputFile),
  check: switchFlag("--check", "Write nothing, and fail if an output is stale or missing"),
  watch: switchFlag("--watch", "Run again whenever a source changes"),
  cache: switchFlag("--no-cache", "Neither read nor write the cache"),
  full: switchFlag("--full", "Load the whole program, not only what signatures depend on"),
  fix: switchFlag("--fix", "Make the mechanical repairs in place"),
  maxWarnings: valueFlag(
    "--max-warnings <N>",
    "Fail on more than N warnings",
    wholeNumberUpTo(Number.MAX_SAFE_INTEGER),
  ),
  format: formatFlag(["text", "json", "github"]),
  http: valueFlag("--http <PORT>", "Serve over HTTP, not standard input and output", wholeNumberUpTo(65535)),
  port: valueFlag("--port <N>", "Listen on this port (default: 0, which takes a free one)", wholeNumberUpTo(65535)),
  open: switchFlag("--no-open", "Print the address, but do not open a browser"),
  group: valueFlag("--group <NAME>", "Serve only the tools in this group; it may be repeated", repeated),
  external: valueFlag("--external <NAME>", "Leave out this file, folder or package; it may be repeated", repeated),
  readOnly: switchFlag("--read-only", "Serve only the tools marked @readOnly"),
  search: switchFlag("--search", "List a search and two proxies in place of the tools"),
  yes: switchFlag("--yes", "Confirm the call, if the tool asks"),
  answer: valueFlag("--answer <JSON>", "Fill in the tool's next form with this; it may be repeated", repeatedObject),
  data: valueFlag("--data <JSON>", "Give the handler this as ToolContext.data", jsonValue),
  model: valueFlag("--model <NAME>", "The model to ask, by the provider's name for it", String),
  baseUrl: valueFlag(
    "--base-url <URL>",
    "Ask a compatible server, at the address that the provider's SDK takes",
    String,
  ),
  header: valueFlag("--header <HEADER>", 'Send "Name: value" to the server; it may be repeated', repeatedHeader),
  modelHeader: valueFlag(
    "--model-header <HEADER>",
    "As --header, but for the model where --tools is an address",
    repeatedHeader,
  ),
  set: valueFlag("--set <KEY=JSON>", "Set a field of each request; it may be repeated", repeatedField),
  tools: valueFlag("--tools <SOURCE>", "Send the definitions of this file or MCP server, not the project's", String),
  runs: valueFlag("--runs <N>", "Ask each case N times (default: 1)", countUpTo(1000)),
  concurrency: valueFlag("--concurrency <N>", "Send at most N requests at a time (default: 4)", countUpTo(1000)),
  timeout: valueFlag("--timeout <SECONDS>", "Wait this long for each reply (default: 120)", countUpTo(300)),
  minPass: valueFlag("--min-pass <RATE>", "Fail below this pass rate, from 0 to 1 (default: 1)", rate),
  against: valueFlag("--against <REF>", "Also run the definitions committed at this git ref, and compare", String),
  dryRun: switchFlag("--dry-run", "Check the cases and count the requests, but send none"),
  host: valueFlag("--host <HOST>", "The address to listen on with --http (default: loopback)", String),
};

/** The values of the flags that were given. Paths are as typed: resolve them against `cwd`. */
export type Flags = { [Name in keyof typeof FLAGS]?: (typeof FLAGS)[Name] extends Flag<infer Value> ? Value : never };
