import { parseArgs } from "node:util";
import { targetNames } from "../model/target-names.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { suggestChoice } from "../support/wording.js";
import type { Flags } from "./invocation.js";
import { type CommandName, commands, type FlagName, flagSpelling, flags, isCommandName, sharedFlags } from "./table.js";

export type Request =
  | { kind: "help"; command: CommandName | undefined }
  | { kind: "version" }
  | { kind: "run"; command: CommandName; positionals: string[]; flags: Flags };

interface GivenFlag {
  rawName: string;
  value: string | undefined;
  inlineValue: boolean | undefined;
}

const flagNames = Object.keys(flags) as FlagName[];

function usageError(message: string, command?: CommandName): CouldNotRun {
  return new CouldNotRun(`${message.trimEnd()}\nSee "toolgen ${command ? `${command} ` : ""}--help".`);
}

function split(args: readonly string[]): { words: string[]; given: GivenFlag[] } {
  const withValue = flagNames.filter((name) => flags[name].value !== undefined);
  const options = Object.fromEntries(
    withValue.map((name) => [flagSpelling(name).slice(2), { type: "string" as const }]),
  );
  const { tokens, positionals } = parseArgs({ args: [...args], options, strict: false, tokens: true });
  const given = tokens
    .filter((token) => token.kind === "option")
    .map((token) => {
      // parseArgs reads "-strict" as six short flags; the user meant one word.
      const typed = args[token.index] ?? "";
      return typed.startsWith("--") ? token : { ...token, rawName: typed };
    });
  return { words: positionals, given };
}

function commandNamed(word: string): CommandName {
  if (isCommandName(word)) return word;
  const names = Object.keys(commands);
  const start = names.find((name) => word.startsWith(name) && /^[a-z]+$/.test(word));
  throw usageError(`unknown command "${word}". ${suggestChoice(start ?? word, names)}`);
}

function flagNamed(typed: string, command: CommandName): FlagName {
  const allowed = [...commands[command].flags, ...sharedFlags];
  const name = flagNames.find((candidate) => flagSpelling(candidate) === typed);
  if (name === undefined) {
    const choices = allowed.map(flagSpelling);
    const start = choices.find((choice) => typed.startsWith(choice));
    throw usageError(`unknown flag ${typed}. ${suggestChoice(start ?? typed, choices)}`, command);
  }
  if (allowed.includes(name)) return name;
  const owners = Object.entries(commands).filter(([, other]) => other.flags.includes(name));
  throw usageError(
    `${command} has no ${typed}; it is a flag of ${owners.map(([owner]) => owner).join(", ")}.`,
    command,
  );
}

function flagValue(name: FlagName, given: GivenFlag, command: CommandName): string | number | true {
  const { rawName, value, inlineValue } = given;
  const { value: valueName, largest } = flags[name];
  if (valueName === undefined) {
    if (value !== undefined) throw usageError(`${rawName} takes no value: give it alone, or leave it out.`, command);
    return true;
  }
  if (!value || (!inlineValue && /^-\D/.test(value))) {
    throw usageError(`${rawName} needs a value: ${rawName} ${valueName}.`, command);
  }
  if (value === "-" && command === "gen" && valueName === "FILE") {
    throw usageError(`${rawName} needs a file's name, not "-".`, command);
  }
  if (largest !== undefined) {
    if (/^\d+$/.test(value) && Number(value) <= largest) return Number(value);
    const range = largest === Number.MAX_SAFE_INTEGER ? "0 or more" : `from 0 to ${largest}`;
    throw usageError(`${rawName} needs a whole number, ${range}, not "${value}".`, command);
  }
  const choices: readonly string[] | undefined =
    name === "target" ? targetNames : name === "format" ? commands[command].formats : undefined;
  if (choices === undefined || choices.includes(value)) return value;
  throw usageError(`unknown ${name} "${value}". ${suggestChoice(value, choices)}`, command);
}

function readFlags(given: readonly GivenFlag[], command: CommandName): Flags {
  const values: Partial<Record<FlagName, string | number | true>> = {};
  // The last one wins, so that `npm run gen -- --target T` overrides the script's own.
  for (const flag of given) {
    const name = flagNamed(flag.rawName, command);
    values[name] = flagValue(name, flag, command);
  }
  const missing = commands[command].requiredFlags?.find((name) => values[name] === undefined);
  if (missing) {
    throw usageError(
      `${command} needs ${flagSpelling(missing)} ${flags[missing].value}. ${flags[missing].help}.`,
      command,
    );
  }
  return values as Flags;
}

function checkPositionals(given: readonly string[], command: CommandName): void {
  const expected = commands[command].positionals;
  const missing = expected.slice(given.length).find((name) => !name.startsWith("["));
  if (missing) throw usageError(`${command} needs ${missing.replace("|-", ", or - for standard input")}.`, command);
  if (given.length <= expected.length || expected.at(-1)?.endsWith("...]")) return;
  const takes = expected.length === 0 ? "no arguments" : `only ${expected.join(" ")}`;
  throw usageError(`unexpected argument "${given[expected.length]}": ${command} takes ${takes}.`, command);
}

/** Turns the arguments after `toolgen` into a checked request, or throws what is wrong with them. */
export function parseCommandLine(args: readonly string[]): Request {
  const { words, given } = split(args);
  const has = (...spellings: string[]): boolean => given.some((flag) => spellings.includes(flag.rawName));
  const [first, ...positionals] = words;
  if (first === "help" || has("--help", "-h") || args.length === 0) {
    const topic = first === "help" ? positionals[0] : first;
    return { kind: "help", command: topic === undefined ? undefined : commandNamed(topic) };
  }
  if (has("--version", "-v")) return { kind: "version" };
  if (first === undefined) throw usageError(`no command given. Use one of: ${Object.keys(commands).join(", ")}.`);
  const command = commandNamed(first);
  const values = readFlags(given, command);
  checkPositionals(positionals, command);
  return { kind: "run", command, positionals, flags: values };
}
