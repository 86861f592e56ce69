import fs from "node:fs";
import { CouldNotRun } from "../support/could-not-run.js";
import { type Charset, causeOf, charsetOf, decodeText, LARGEST_INPUT } from "./files.js";

/** How a file was saved, so that it can be saved the same way again. */
export interface Encoding {
  charset: Charset;
  bom: boolean;
}

export interface TextFile {
  /** Without a BOM. */
  text: string;
  encoding: Encoding;
}

function whileReading<T>(name: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw new CouldNotRun(`cannot read ${name}: ${causeOf(error)}`);
  }
}

/** `name` is what errors call the file. */
export function decodeFile(source: Uint8Array | string, name: string): TextFile {
  if (Buffer.byteLength(source) > LARGEST_INPUT) {
    throw new CouldNotRun(`${name}: the input is larger than 64 MiB; split it into several files`);
  }
  const isText = typeof source === "string";
  const text = isText ? source : whileReading(name, () => decodeText(source, { ignoreBOM: true }));
  const bom = text.startsWith("\uFEFF");
  return { text: bom ? text.slice(1) : text, encoding: { charset: isText ? "utf-8" : charsetOf(source), bom } };
}

export function readTextFile(file: string, name: string): TextFile {
  const bytes = whileReading(name, () => fs.readFileSync(file));
  return decodeFile(bytes, name);
}

export function encodeFile(text: string, { charset, bom }: Encoding): Uint8Array {
  const bytes = Buffer.from(bom ? `\uFEFF${text}` : text, charset === "utf-8" ? "utf8" : "utf16le");
  return charset === "utf-16be" ? bytes.swap16() : bytes;
}
