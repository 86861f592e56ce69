import { targetNames } from "../model/target-names.js";
import type { CommandModule, Flags, Format } from "./invocation.js";

export type FlagName = keyof Flags;

interface Flag {
  /** What the value is called in help. A flag without one is a switch. */
  value?: string;
  /** The value is a whole number up to this. */
  largest?: number;
  help: string;
}

export interface Command {
  summary: string;
  /** As in help. `[NAME]` is optional, and `[names...]` takes any number. */
  positionals: readonly string[];
  flags: readonly FlagName[];
  requiredFlags?: readonly FlagName[];
  /** Help for the flags that mean something of their own here. */
  flagHelp?: Partial<Record<FlagName, string>>;
  formats?: readonly Format[];
  notes?: string;
  examples: readonly string[];
  load(): Promise<CommandModule>;
}

export const flags: Readonly<Record<FlagName, Flag>> = {
  cwd: { value: "DIR", help: "Run as if started in this folder" },
  config: { value: "FILE", help: "Use this configuration, not the nearest toolgen.config.json" },
  verbose: { help: "Show info findings and more detail" },
  project: { value: "FILE", help: "Use this tsconfig, not the nearest one" },
  target: { value: "T", help: `One of ${targetNames.join(", ")}` },
  strict: { help: "Write the definitions in the target's strict mode" },
  out: { value: "FILE", help: "Write the definitions here (default: tools.json)" },
  module: { value: "FILE", help: "Also write a typed module that calls the tools" },
  check: { help: "Write nothing, and fail if an output is stale or missing" },
  watch: { help: "Run again whenever a source changes" },
  noCache: { help: "Neither read nor write the cache" },
  full: { help: "Load the whole program, not only what signatures depend on" },
  fix: { help: "Make the mechanical repairs in place" },
  maxWarnings: { value: "N", largest: Number.MAX_SAFE_INTEGER, help: "Fail on more than N warnings" },
  format: { value: "F", help: "How to print the result" },
  http: { value: "PORT", largest: 65535, help: "Serve over HTTP, not standard input and output" },
  host: { value: "HOST", help: "The address to listen on with --http (default: loopback)" },
};

export const sharedFlags: readonly FlagName[] = ["cwd", "config", "verbose"];

const findingFormats: readonly Format[] = ["text", "json", "github"];

const table = {
  gen: {
    summary: "Write the definitions of the functions marked @tool",
    positionals: ["[paths...]"],
    flags: [
      "project",
      "target",
      "strict",
      "out",
      "module",
      "check",
      "watch",
      "noCache",
      "full",
      "maxWarnings",
      "format",
    ],
    formats: findingFormats,
    notes: "paths are files, folders or globs to look in, instead of the files of the tsconfig.",
    examples: ["gen", "gen src/tools --target openai-responses --strict", "gen --check --format github"],
    load: () => import("./commands/gen.js"),
  },
  lint: {
    summary: "Check definitions written in JSON",
    positionals: ["FILE|-"],
    flags: ["target", "strict", "fix", "maxWarnings", "format"],
    flagHelp: { strict: "Hold every definition to the rules of strict mode" },
    formats: findingFormats,
    notes: "- reads standard input.",
    examples: ["lint tools.json", "lint tools.json --target openai-chat --strict --fix"],
    load: () => import("./commands/lint.js"),
  },
  convert: {
    summary: "Rewrite definitions for another target",
    positionals: ["FILE|-"],
    flags: ["target", "strict", "out"],
    requiredFlags: ["target"],
    flagHelp: { out: "Write the definitions here (default: standard output)" },
    notes: "- reads standard input.",
    examples: ["convert tools.json --target anthropic --out anthropic.json"],
    load: () => import("./commands/convert.js"),
  },
  diff: {
    summary: "Compare two sets of definitions, and fail on a breaking change",
    positionals: ["OLD", "[NEW]"],
    flags: ["format"],
    formats: [...findingFormats, "markdown"],
    notes: "OLD is a file or a git ref. NEW is the project's definitions unless you name a file.",
    examples: ["diff origin/main --format markdown", "diff old.json new.json"],
    load: () => import("./commands/diff.js"),
  },
  list: {
    summary: "Show the tools, their parameters and their token cost",
    positionals: ["[FILE]"],
    flags: [],
    notes: "Without FILE, it lists the first output, or else the marked functions. - reads standard input.",
    examples: ["list", "list tools.json"],
    load: () => import("./commands/list.js"),
  },
  call: {
    summary: "Call one tool, as a model would",
    positionals: ["NAME", "[JSON|-]"],
    flags: [],
    notes: "JSON is the object of arguments; - reads it from standard input.",
    examples: [`call normalize_label '{"text": " Draft "}'`],
    load: () => import("./commands/call.js"),
  },
  serve: {
    summary: "Serve the tools over MCP",
    positionals: [],
    flags: ["http", "host", "watch"],
    flagHelp: { watch: "Reload the tools whenever a source changes" },
    notes: "A --host other than loopback needs a bearer token in TOOLGEN_TOKEN.",
    examples: ["serve", "serve --http 3000 --watch"],
    load: () => import("./commands/serve.js"),
  },
  init: {
    summary: "Set up a project: the gen script, a configuration and a first tool",
    positionals: [],
    flags: [],
    flagHelp: { config: "Write the configuration here (default: toolgen.config.json)" },
    notes: "It overwrites nothing and is safe to run twice.",
    examples: ["init"],
    load: () => import("./commands/init.js"),
  },
} satisfies Record<string, Command>;

export type CommandName = keyof typeof table;

export const commands: Readonly<Record<CommandName, Command>> = table;

export function isCommandName(name: string): name is CommandName {
  return Object.hasOwn(commands, name);
}

/** `maxWarnings` is typed as `--max-warnings`. */
export function flagSpelling(name: FlagName): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
