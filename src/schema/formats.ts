import type { Format } from "ajv";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { getOwn } from "../support/json.js";

const WEB_ADDRESS = /^(?:https?|ftp):\/\/\S+$/i;
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;
const DATE_TIME = /^(.{10}).(\d\d:\d\d:\d\d)(\.\d+)?(?:z|([+-]\d\d):?(\d\d)?)$/is;

/** A value of each format that a model could get wrong, for error messages. */
export const FORMAT_SAMPLES: Readonly<Record<string, string>> = {
  "date-time": "2025-01-31T09:30:00Z",
  date: "2025-01-31",
  time: "09:30:00Z",
  duration: "P1DT2H",
  email: "name@example.com",
  hostname: "example.com",
  ipv4: "192.0.2.1",
  ipv6: "2001:db8::1",
  uri: "https://example.com/page",
  url: "https://example.com/page",
  uuid: "123e4567-e89b-42d3-a456-426614174000",
};

export function isKnownFormat(format: string): boolean {
  return Object.hasOwn(FORMATS, format);
}

export function isBase64(text: string): boolean {
  return BASE64.test(text) && (text.endsWith("=") ? text.length % 4 === 0 : text.length % 4 !== 1);
}

/** The library's patterns for `url` and `byte` take quadratic time or overflow the stack on long text. */
export const FORMATS: Readonly<Record<string, Format>> = {
  ...fullFormats,
  url: (text: string) => WEB_ADDRESS.test(text) && URL.canParse(text),
  byte: isBase64,
};

/** Whether a value has a format. An unknown format, or one for another type, allows everything. */
export function fitsFormat(value: unknown, format: string): boolean {
  const entry = getOwn<unknown>(FORMATS, format);
  const { type = "string", validate = entry } = (entry ?? {}) as { type?: string; validate?: unknown };
  if (typeof value !== type) return true;
  if (validate instanceof RegExp) return validate.test(String(value));
  return typeof validate !== "function" || validate(value);
}

/** Reads a valid date-time alike on every engine. A leap second, which no Date holds, gives an invalid Date. */
export function parseDateTime(text: string): Date {
  const [, day, time, fraction = ".", hours = "+00", minutes = "00"] = DATE_TIME.exec(text) ?? [];
  return new Date(day ? `${day}T${time}${fraction.padEnd(4, "0").slice(0, 4)}${hours}:${minutes}` : Number.NaN);
}
