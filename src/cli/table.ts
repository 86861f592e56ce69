import type { CommandLine, ExitCode } from "./command-line.js";
import { FLAGS, type Flag, formatFlag, PROVIDER_FLAG } from "./flags.js";

export interface CommandSpec {
  /** The name and the arguments, in commander's notation: `diff <OLD> [NEW]`. */
  usage: string;
  summary: string;
  /** Besides SHARED_FLAGS. A changed copy of a flag gives it other help or other values in this command. */
  flags: readonly Flag[];
  notes: string;
  /** The flag that takes the server after `--`, where no positional does. */
  serverFlag?: string;
  examples: readonly string[];
  /** Imports the command's code only when it runs. The process ends once that has settled and its output is written. */
  load(): Promise<(commandLine: CommandLine) => Promise<ExitCode>>;
}

const { cwd, config, verbose, project, target, strict, out, check, watch, cache, full, maxWarnings, format } = FLAGS;

export const SHARED_FLAGS: readonly Flag[] = [cwd, config, verbose];

const SERVER_FLAGS = [FLAGS.header, { ...FLAGS.timeout, help: "Wait this long for a server's tools (default: 30)" }];
const SOURCES = "SOURCE is a file, - for standard input, or an MCP server: its address, or its command after --.";

export const COMMANDS: readonly CommandSpec[] = [
  {
    usage: "gen [paths...]",
    summary: "Write the definitions of the functions marked @tool",
    flags: [project, target, strict, out, FLAGS.module, check, watch, cache, full, maxWarnings, format],
    notes: "paths are files, folders or globs to look in, instead of the files of the tsconfig.",
    examples: ["gen", "gen src/tools --target openai-responses --strict", "gen --check --format github"],
    load: async () => (await import("./commands/gen.js")).genCommand,
  },
  {
    usage: "lint <SOURCE>",
    summary: "Check definitions: JSON, YAML or those of a running server",
    flags: [
      target,
      { ...strict, help: "Hold every definition to strict mode's rules" },
      FLAGS.fix,
      maxWarnings,
      format,
      ...SERVER_FLAGS,
    ],
    notes: SOURCES,
    examples: ["lint tools.json", "lint -- node dist/index.js", "lint tools.json --target openai-chat --strict --fix"],
    load: async () => (await import("./commands/lint.js")).lintCommand,
  },
  {
    usage: "convert <SOURCE>",
    summary: "Rewrite definitions for another target",
    flags: [
      { ...target, required: true },
      strict,
      { ...out, help: "Write the definitions here (default: standard output)", parse: String },
      ...SERVER_FLAGS,
    ],
    notes: `${SOURCES} --target is required.`,
    examples: ["convert tools.json --target anthropic --out anthropic.json"],
    load: async () => (await import("./commands/convert.js")).convertCommand,
  },
  {
    usage: "import <SOURCE>",
    summary: "Write a typed function for each definition",
    flags: [
      { ...out, help: "Write the functions to this new file (default: standard output)", parse: String },
      ...SERVER_FLAGS,
    ],
    notes: SOURCES,
    examples: ["import tools.json --out src/tools.ts", "import --out src/tools.ts -- node dist/index.js"],
    load: async () => (await import("./commands/import.js")).importCommand,
  },
  {
    usage: "diff <OLD> [NEW]",
    summary: "Compare two sets of definitions, and fail on a breaking change",
    flags: [formatFlag(["text", "json", "github", "markdown"]), ...SERVER_FLAGS],
    notes: `OLD is a SOURCE or a git ref. NEW is a SOURCE, by default the project's definitions.\n${SOURCES}`,
    examples: ["diff origin/main --format markdown", "diff old.json new.json"],
    load: async () => (await import("./commands/diff.js")).diffCommand,
  },
  {
    usage: "list [SOURCE]",
    summary: "Show the tools, their parameters and their token cost",
    flags: SERVER_FLAGS,
    notes: `${SOURCES}\nWithout one, it lists the first output, or else the marked functions.`,
    examples: ["list", "list tools.json"],
    load: async () => (await import("./commands/list.js")).listCommand,
  },
  {
    usage: "eval [FILE]",
    summary: "Measure whether a model picks the right tool, with the right arguments",
    flags: [
      { ...PROVIDER_FLAG, required: true },
      FLAGS.model,
      { ...strict, help: "Send the definitions in the target's strict mode" },
      ...[FLAGS.baseUrl, FLAGS.tools, FLAGS.runs, FLAGS.concurrency, FLAGS.timeout, FLAGS.minPass, FLAGS.against],
      ...[
        FLAGS.header,
        FLAGS.modelHeader,
        FLAGS.set,
        FLAGS.dryRun,
        cache,
        formatFlag(["text", "json", "github", "markdown"]),
      ],
    ],
    serverFlag: "--tools",
    notes: "FILE holds the cases (default: tools.eval.yaml). The key comes from the provider's usual variable.",
    examples: [
      "eval --target anthropic --dry-run",
      "eval --target openai-chat --model qwen3 --base-url http://localhost:11434/v1",
      "eval --target openai-responses --model gpt-5.4 --runs 5 --against origin/main --format markdown",
    ],
    load: async () => (await import("./commands/eval.js")).evalCommand,
  },
  {
    usage: "call <NAME> [JSON|-] [args...]",
    summary: "Call one tool, as a model would",
    flags: [FLAGS.data, FLAGS.yes, FLAGS.answer],
    notes: "JSON is the object of arguments; - reads it from standard input. args, after --, go to the setup module.",
    examples: [`call normalize_label '{"text": " Draft "}'`],
    load: async () => (await import("./commands/call.js")).callCommand,
  },
  {
    usage: "serve [args...]",
    summary: "Serve the tools over MCP",
    flags: [
      FLAGS.http,
      FLAGS.host,
      FLAGS.group,
      FLAGS.readOnly,
      FLAGS.search,
      { ...watch, help: "Reload the tools whenever a source changes" },
    ],
    notes: "args, after --, go to the setup module. A --host other than loopback needs TOOLGEN_TOKEN, or auth.",
    examples: ["serve", "serve --http 3000 --watch"],
    load: async () => (await import("./commands/serve.js")).serveCommand,
  },
  {
    usage: "ui [args...]",
    summary: "Build, check and try tools in the browser",
    flags: [FLAGS.port, FLAGS.open],
    notes: "args, after --, go to the setup module. Whoever has the printed address can call your tools.",
    examples: ["ui", "ui --port 4000 --no-open"],
    load: async () => (await import("./commands/ui.js")).uiCommand,
  },
  {
    usage: "bundle",
    summary: "Write the MCP server as one file that runs with plain node",
    flags: [{ ...out, help: "Write the server here (default: server.mjs)" }, FLAGS.external],
    notes:
      "The file serves on standard input and output, or with --http PORT. Its other arguments go to the setup module.",
    examples: ["bundle --out dist/server.mjs"],
    load: async () => (await import("./commands/bundle.js")).bundleCommand,
  },
  {
    usage: "init",
    summary: "Set up a project: the gen script, a configuration and a first tool",
    flags: [],
    notes: "It overwrites nothing and is safe to run twice. --config names the configuration to write.",
    examples: ["init"],
    load: async () => (await import("./commands/init.js")).initCommand,
  },
];
