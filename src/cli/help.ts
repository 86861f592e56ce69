import { type Command, type CommandName, commands, type FlagName, flagSpelling, flags, sharedFlags } from "./table.js";

const EXIT_CODES = "Exit codes: 0 done, 1 errors, stale output, a breaking change or a failed call, 2 could not run.";

type Row = readonly [term: string, help: string];

function columns(rows: readonly Row[]): string {
  const width = Math.max(...rows.map(([term]) => term.length));
  return rows.map(([term, help]) => `  ${term.padEnd(width)}  ${help}`).join("\n");
}

function flagUsage(name: FlagName): string {
  return `${flagSpelling(name)} ${flags[name].value ?? ""}`.trimEnd();
}

function flagRow(name: FlagName, command?: Command): Row {
  const choices = name === "format" ? `: ${command?.formats?.join(", ")} (default: text)` : "";
  return [flagUsage(name), `${command?.flagHelp?.[name] ?? flags[name].help}${choices}`];
}

function overview(): string[] {
  const rows = Object.entries(commands).map(
    ([name, command]): Row => [[name, ...command.positionals].join(" "), command.summary],
  );
  const general: Row[] = [
    ...sharedFlags.map((name) => flagRow(name)),
    ["--help", "Show a command's flags and examples"],
    ["--version", "Show toolgen's version"],
  ];
  return [
    "toolgen turns TypeScript functions marked @tool into tool definitions for language models.",
    "Usage: toolgen COMMAND [flags]",
    `Commands:\n${columns(rows)}`,
    `Flags of every command:\n${columns(general)}`,
    EXIT_CODES,
  ];
}

function commandHelp(name: CommandName): string[] {
  const command = commands[name];
  const usage = [name, ...command.positionals, ...(command.requiredFlags ?? []).map(flagUsage), "[flags]"];
  return [
    `${command.summary}.`,
    `Usage: toolgen ${usage.join(" ")}`,
    ...(command.notes ? [command.notes] : []),
    `Flags:\n${columns([...command.flags, ...sharedFlags].map((flag) => flagRow(flag, command)))}`,
    `Examples:\n${command.examples.map((example) => `  toolgen ${example}`).join("\n")}`,
  ];
}

export function helpText(command: CommandName | undefined): string {
  return (command === undefined ? overview() : commandHelp(command)).join("\n\n");
}
