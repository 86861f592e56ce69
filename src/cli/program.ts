import { Command, CommanderError, Option } from "commander";
import { version } from "../project/version.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { suggestChoice } from "../support/wording.js";
import { type CommandLine, SERVER_COMMAND } from "./command-line.js";
import { FLAGS, type Flag, type Flags } from "./flags.js";
import { COMMANDS, type CommandSpec, SHARED_FLAGS } from "./table.js";

/** A command to run, or the help or version to print. */
type CommandRequest = ({ spec: CommandSpec } & Omit<CommandLine, "cwd">) | { text: string };

const EXIT_CODES =
  "Exit codes: 0 done, 1 errors, stale output, a breaking change, a failed call or case, 2 could not run.";

/** `gen` for `gen [paths...]`, and `--out` for `--out <FILE>`. */
const firstWord = ({ usage }: Flag | CommandSpec): string => usage.replace(/ .*/, "");

const COMMAND_NAMES = COMMANDS.map(firstWord);
const FLAGS_WITH_VALUE = Object.values(FLAGS).flatMap((flag) => (flag.parse ? firstWord(flag) : []));

/** Also finds a choice that the word starts with: `gen` for `generate`, `--out` for `--output`. */
function suggestWord(word: string, choices: readonly string[]): string {
  return suggestChoice(choices.find((choice) => word.startsWith(choice)) ?? word, choices);
}

/** Commander wants a command's flags after its name. Here they may stand anywhere, and --help wins over any mistake. */
function commandFirst(args: readonly string[]): string[] {
  const beforeDashes = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const at = args.findIndex((arg, index) => !arg.startsWith("-") && !FLAGS_WITH_VALUE.includes(args[index - 1] ?? ""));
  const name = args[at];
  if (name === "help") return commandFirst(["--help", ...args.toSpliced(at, 1)]);
  if (name !== undefined && !COMMAND_NAMES.includes(name)) {
    throw new CouldNotRun(`unknown command "${name}". ${suggestWord(name, COMMAND_NAMES)}`);
  }
  if (args.length === 0 || beforeDashes.includes("--help") || beforeDashes.includes("-h")) {
    return name === undefined ? ["--help"] : [name, "--help"];
  }
  if (beforeDashes.includes("--version") || beforeDashes.includes("-v")) return ["--version"];
  if (name === undefined) throw new CouldNotRun(`no command given. Use one of: ${COMMAND_NAMES.join(", ")}.`);
  return [name, ...args.toSpliced(at, 1)];
}

function optionFor(flag: Flag, args: readonly string[]): Option {
  const { usage, help, parse } = flag;
  const option = new Option(usage, help);
  if (!parse) return option;
  return option.argParser((value, earlier) => {
    // Commander would take `--out --check` for a file named "--check".
    const isNextFlag = /^-\D/.test(value) && !args.includes(`${firstWord(flag)}=${value}`);
    if (value === "" || isNextFlag) throw new CouldNotRun(`${firstWord(flag)} needs a value: ${usage}.`);
    return parse(value, firstWord(flag), earlier);
  });
}

function explainUnknownFlag(typed: string, command: CommandSpec): string {
  const allowed = [...command.flags, ...SHARED_FLAGS].map(firstWord);
  if (allowed.includes(typed)) return `${typed} takes no value: give it alone, or leave it out.`;
  const owners = COMMANDS.filter(({ flags }) => flags.map(firstWord).includes(typed)).map(firstWord);
  if (owners.length > 0) return `${firstWord(command)} has no ${typed}; it is a flag of ${owners.join(", ")}.`;
  return `unknown flag ${typed}. ${suggestWord(typed, allowed)}`;
}

function runCommander(args: readonly string[]): CommandRequest {
  const printed = { text: "" };
  let request: CommandRequest = printed;
  const program = new Command("toolgen")
    .description("toolgen turns TypeScript functions marked @tool into tool definitions for language models.")
    .version(version(), "-v, --version", "Show toolgen's version")
    .helpOption("-h, --help", "Show a command's flags and examples")
    .helpCommand(false)
    .addHelpText("after", `\n${EXIT_CODES}`)
    .enablePositionalOptions()
    .configureOutput({ writeOut: (text) => (printed.text += text), outputError: () => {} })
    .exitOverride();
  for (const flag of SHARED_FLAGS) program.addOption(optionFor(flag, args));
  for (const command of COMMANDS) {
    const examples = command.examples.map((example) => `  toolgen ${example}`).join("\n");
    const subcommand = program.command(command.usage).description(command.summary);
    subcommand.addHelpText("after", `\n${command.notes}\n\nExamples:\n${examples}`);
    for (const flag of [...command.flags, ...SHARED_FLAGS]) subcommand.addOption(optionFor(flag, args));
    subcommand.action(() => {
      // Commander's own check comes before that of unknown flags, and so would hide a misspelling of this one.
      const isMissing = ({ usage }: Flag): boolean => !(new Option(usage).attributeName() in subcommand.opts());
      const missing = command.flags.find((flag) => flag.required && isMissing(flag));
      if (missing) throw new CouldNotRun(`${subcommand.name()} needs ${missing.usage}. ${missing.help}.`);
      request = { spec: command, positionals: subcommand.args, flags: subcommand.opts<Flags>() };
    });
  }
  try {
    program.parse(args, { from: "user" });
  } catch (error) {
    // Commander also throws after it has printed help or the version.
    if (!(error instanceof CommanderError && error.exitCode === 0)) throw error;
  }
  return request;
}

/** Turns the arguments after `toolgen` into a checked request, or throws CouldNotRun with what is wrong. */
export function parseCommandLine(args: readonly string[]): CommandRequest {
  let command: CommandSpec | undefined;
  try {
    const ordered = commandFirst(args);
    command = COMMANDS.find((candidate) => firstWord(candidate) === ordered[0]);
    const dashes = command?.flags.includes(FLAGS.header) ? ordered.indexOf("--") : -1;
    if (dashes < 0) return runCommander(ordered);
    if (dashes === ordered.length - 1) throw new CouldNotRun("-- needs a command that starts the server.");
    const flag = command?.serverFlag && ordered[dashes - 1] !== command.serverFlag ? [command.serverFlag] : [];
    return {
      ...runCommander([...ordered.slice(0, dashes), ...flag, SERVER_COMMAND]),
      command: ordered.slice(dashes + 1),
    };
  } catch (error) {
    if (!(error instanceof CommanderError || error instanceof CouldNotRun)) throw error;
    // An unquoted header falls apart into words, which commander would print.
    if (
      error instanceof CommanderError &&
      error.code === "commander.excessArguments" &&
      args.some((arg) => /^--.*header/.test(arg))
    )
      throw new CouldNotRun('too many arguments. Put a header in quotes: --header "Name: value".');
    const unknown = /^error: unknown option '([^=']*)/.exec(error.message)?.[1];
    const message = unknown && command ? explainUnknownFlag(unknown, command) : error.message.replace(/^error: /, "");
    throw new CouldNotRun(`${message.trimEnd()}\nSee "toolgen ${command ? `${firstWord(command)} ` : ""}--help".`);
  }
}
