import fs from "node:fs";
import path from "node:path";
import type { Readable } from "node:stream";
import { causeOf, inputName, LARGEST_INPUT } from "../disk/files.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { isSecretName, redactor } from "../support/secrets.js";
import { shorten } from "../validate/issue.js";
import { type CommandLine, SERVER_COMMAND } from "./command-line.js";
import type { ServerSource } from "./list-server.js";

const SERVER_SECONDS = 30;
const LONGEST_FAILURE = 3000;

export interface FileArgument {
  /** Absolute path, or a name in angle brackets, such as `<stdin>`. */
  file: string;
  /** As messages show it. */
  name: string;
  bytes: Uint8Array;
}

async function readAll(stream: Readable): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LARGEST_INPUT) throw new Error("it is larger than 64 MiB");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Reads a `FILE|-` argument. A file is streamed, since it may be a pipe that never ends. */
export async function readFileArgument(argument: string, cwd: string): Promise<FileArgument> {
  const isStdin = argument === "-";
  const file = isStdin ? "<stdin>" : path.resolve(cwd, argument);
  try {
    const stream = isStdin ? process.stdin : fs.createReadStream(file, { highWaterMark: 1024 * 1024 });
    return { file, name: inputName(cwd, file), bytes: await readAll(stream) };
  } catch (error) {
    throw new CouldNotRun(`cannot read ${isStdin ? "standard input" : argument}: ${causeOf(error)}`);
  }
}

export const isAddress = (argument: string | undefined): boolean => /^https?:\/\//i.test(argument ?? "");
export const isServer = (argument: string | undefined): boolean => argument === SERVER_COMMAND || isAddress(argument);

/** Reads definitions from a file, from standard input, or from a running MCP server. */
export async function readSource(argument: string, { flags, cwd, command = [] }: CommandLine): Promise<FileArgument> {
  if (!isServer(argument)) return readFileArgument(argument, cwd);
  if (argument !== SERVER_COMMAND && !URL.canParse(argument))
    throw new CouldNotRun("the server's address is not a valid URL");
  const server: ServerSource = isAddress(argument)
    ? { url: new URL(argument), headers: new Headers(flags.header) }
    : { command };
  if ("url" in server && (server.url.username || server.url.password))
    throw new CouldNotRun('an address cannot hold a password; pass it with --header "Authorization: Basic ..."');
  // A query or a command's arguments may hold a key, so neither is in the name.
  const name = `<${"url" in server ? server.url.origin + server.url.pathname : path.basename(command[0] ?? "")}>`;
  const { header: headers = [] } = flags;
  const valuesOf = (some: typeof headers): string[] => some.map(([, value]) => value);
  const { listServer } = await import("./list-server.js");
  const text = await listServer(server, name, flags.timeout ?? SERVER_SECONDS).catch((error: unknown) => {
    if (!(error instanceof CouldNotRun)) throw error;
    throw new CouldNotRun(shorten(redactor(valuesOf(headers), "[header]", 4)(error.message), LONGEST_FAILURE));
  });
  // Another header's value, such as a media type, may well be part of a definition.
  const hidden = redactor(valuesOf(headers.filter(([key]) => isSecretName(key))), "[header]");
  return { file: name, name, bytes: Buffer.from(hidden(text)) };
}
