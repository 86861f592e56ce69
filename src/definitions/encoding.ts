import { isUtf8 } from "node:buffer";
import { LARGEST_INPUT } from "../disk/files.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { locator } from "./locator.js";

/** How a file was saved, so that it can be saved the same way again. */
export interface Encoding {
  charset: "utf-8" | "utf-16le" | "utf-16be";
  bom: boolean;
}

function charsetOf([first, second]: Uint8Array): Encoding["charset"] {
  // JSON starts with an ASCII character, so without a BOM the zero byte beside it tells the order.
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return "utf-16be";
  return "utf-8";
}

function notUtf8(bytes: Buffer, name: string): CouldNotRun {
  const text = bytes.toString("utf8");
  const again = Buffer.from(text);
  const firstBad = bytes.findIndex((byte, at) => byte !== again[at]);
  const before = bytes.toString("utf8", 0, firstBad < 0 ? bytes.length : firstBad);
  const { line, column } = locator(before, name)(before.length);
  return new CouldNotRun(`${name}:${line}:${column}: the text is neither UTF-8 nor UTF-16; save the file as UTF-8`);
}

function decodeBytes(bytes: Buffer, charset: Encoding["charset"], name: string): string {
  if (bytes.length >= 4 && (bytes.readUInt16LE(0) === 0 || bytes.readUInt16LE(2) === 0)) {
    throw new CouldNotRun(`${name}: the file is UTF-32 or binary; save it as UTF-8`);
  }
  if (charset === "utf-8") {
    if (!isUtf8(bytes)) throw notUtf8(bytes, name);
    return bytes.toString("utf8");
  }
  if (bytes.length % 2 !== 0) throw new CouldNotRun(`${name}: the UTF-16 text ends in the middle of a character`);
  return (charset === "utf-16be" ? Buffer.from(bytes).swap16() : bytes).toString("utf16le");
}

/** The text without its BOM. `name` is what errors call the file. */
export function decode(source: Uint8Array | string, name: string): { text: string; encoding: Encoding } {
  if (Buffer.byteLength(source) > LARGEST_INPUT) {
    throw new CouldNotRun(`${name}: the input is larger than 64 MiB; split it into several files`);
  }
  const charset = typeof source === "string" ? "utf-8" : charsetOf(source);
  const text =
    typeof source === "string"
      ? source
      : decodeBytes(Buffer.from(source.buffer, source.byteOffset, source.byteLength), charset, name);
  const bom = text.startsWith("\uFEFF");
  return { text: bom ? text.slice(1) : text, encoding: { charset, bom } };
}

export function encode(text: string, { charset, bom }: Encoding): Uint8Array {
  const bytes = Buffer.from(bom ? `\uFEFF${text}` : text, charset === "utf-8" ? "utf8" : "utf16le");
  return charset === "utf-16be" ? bytes.swap16() : bytes;
}
