import fs from "node:fs";
import path from "node:path";
import type { Readable } from "node:stream";
import { causeOf, inputName, LARGEST_INPUT } from "../disk/files.js";
import { CouldNotRun } from "../support/could-not-run.js";

export interface FileArgument {
  /** Absolute path, or `<stdin>`. */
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
