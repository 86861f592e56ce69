// What a bundle runs. It is built into one file with the project's handlers, and must never import the compiler.
import { InMemoryServerEventBus } from "@modelcontextprotocol/server";
import type { HttpServer, RunningServer, SetupOptions } from "../mcp/options.js";
import { notifierFor, toServed } from "../mcp/served.js";
import { serveOnStdio } from "../mcp/stdio.js";
import { divertStdout } from "../mcp/stdout.js";
import { countByKind } from "../model/resource-or-prompt.js";
import { namesAndKeys } from "../runtime/toolset/toolset.js";
import type { Toolset } from "../runtime/toolset-types.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { type LoadedClass, withInstances } from "./classes.js";
import type { WorkerProject } from "./messages.js";
import { EXIT_GRACE_MS, explainErrors, logFloatingRejections } from "./project-errors.js";
import { runSetup } from "./run-setup.js";

interface Bundled {
  identity: WorkerProject["identity"];
  setup?: { file: string; load(): Promise<{ default?: unknown }> };
  /** The generated module, with the classes whose methods are tools. */
  load(): Promise<{ createTools(options: SetupOptions): Toolset; classes: LoadedClass[] }>;
}

/** Takes `--http` out, and with it `--host`. The rest belongs to the project, so no parser may refuse or reorder it. */
function readArguments(words: readonly string[]): { http?: string; host?: string; args: string[] } {
  const rest = [...words];
  const read: ReturnType<typeof readArguments> = { args: [] };
  const isHttp = words
    .slice(0, words.includes("--") ? words.indexOf("--") : undefined)
    .some((word) => /^--http(?:=|$)/.test(word));
  for (let word = rest.shift(); word !== undefined && word !== "--"; word = rest.shift()) {
    const [, flag, value] = /^--(http|host)(?:=(.*))?$/.exec(word) ?? [];
    if (flag === "http" || (flag === "host" && isHttp)) read[flag] = value ?? rest.shift() ?? "";
    else read.args.push(word);
  }
  read.args.push(...rest);
  return read;
}

async function start({ identity, setup, load }: Bundled): Promise<RunningServer | HttpServer> {
  const { http, host, args } = readArguments(process.argv.slice(2));
  if (http !== undefined && !/^\d+$/.test(http)) throw new CouldNotRun("--http needs a port: --http 3000.");
  if (!setup && args.length > 0) throw new CouldNotRun(`unknown argument ${args[0]}. Use [--http PORT [--host HOST]].`);

  // The project's modules may print as they load, so they load only now.
  const stdout = http === undefined ? divertStdout() : undefined;
  const exported = setup && (await explainErrors(`load ${setup.file}`, true, setup.load));
  const events = new InMemoryServerEventBus();
  const given = setup
    ? await runSetup(exported?.default, setup.file, { args, notify: notifierFor(events) }, false)
    : {};
  const { createTools, classes } = await explainErrors("load the tools", true, load);
  const tools = await explainErrors("create the tools", false, () =>
    createTools(withInstances(given, classes, [], false)),
  );
  const options = { ...identity, ...given };
  const server = await explainErrors<RunningServer | HttpServer>("start the server", false, async () => {
    const served = toServed(tools, options, events);
    if (!stdout) return (await import("../mcp/http.js")).serveOnHttp(served, { ...options, port: Number(http), host });
    stdout.restore();
    return serveOnStdio(served);
  });
  console.error(`Serving ${countByKind(namesAndKeys(tools))} ${"url" in server ? `at ${server.url}` : "on stdio"}`);
  return server;
}

export async function runBundle(bundled: Bundled): Promise<void> {
  logFloatingRejections();
  const server = await start(bundled).catch((error: unknown) => {
    console.error(`${bundled.identity.name}:`, error instanceof CouldNotRun ? error.message : error);
    return process.exit(2);
  });
  await server.closed;
  // A timer or a connection that the project left open must not keep a finished server alive.
  setTimeout(() => process.exit(), EXIT_GRACE_MS).unref();
}
