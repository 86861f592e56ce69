import { survivesReading } from "../../support/decimal.js";
import { isContainer, parseOrUndefined } from "../../support/json.js";
import type { Path } from "../../validate/issue.js";
import { shorten } from "../../validate/issue.js";
import { byteLength, type Limits, tooDeep, tooLarge, UnreadableValue } from "./limits.js";

const JSON_NUMBER = /-?\d+(?:\.\d+)?(?:e[+-]?\d+)?/iy;
/** A double holds every number that is written in fewer characters and without an exponent. */
const ALWAYS_EXACT = 16;

interface Scan {
  /** A string, an array or an object was still open at the end. */
  cutOff: boolean;
  /** The first number that reading would change, with a whole number preferred. */
  inexact: string | undefined;
}

export const isWholeNumberText = (text: string): boolean => /^-?\d+$/.test(text);

/** The position of the quote that ends the string opened at `start`, or the text's length. */
function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at;
}

/** Finds numbers that `JSON.parse` would round, and refuses text that is too deep before it is parsed. */
function scan(text: string, limits: Limits): Scan {
  let depth = 0;
  let inexact: string | undefined;
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '"') {
      at = endOfString(text, at);
      if (at >= text.length) return { cutOff: true, inexact };
    } else if (character === "{" || character === "[") {
      if (++depth > limits.maxDepth) throw tooDeep(limits);
    } else if (character === "}" || character === "]") {
      depth--;
    } else if (character === "-" || (character >= "0" && character <= "9")) {
      JSON_NUMBER.lastIndex = at;
      const number = JSON_NUMBER.exec(text)?.[0] ?? character;
      at += number.length - 1;
      const isSuspect = number.length >= ALWAYS_EXACT || /e/i.test(number);
      if (isSuspect && (inexact === undefined || (isWholeNumberText(number) && !isWholeNumberText(inexact)))) {
        inexact = survivesReading(number) ? inexact : number;
      }
    }
  }
  return { cutOff: depth > 0, inexact };
}

/** Reads a call's arguments. A long fraction is rounded, as every JSON reader does; a whole number never is. */
export function parseArguments(text: string, limits: Limits): unknown {
  if (text.length > limits.maxBytes || byteLength(text) > limits.maxBytes) throw tooLarge(limits);
  const { cutOff, inexact } = scan(text, limits);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const reason = cutOff ? "it is cut off" : shorten((error as Error).message, 200);
    throw new UnreadableValue(undefined, `not valid JSON (${reason}); send one complete JSON object`);
  }
  if (inexact === undefined || !isWholeNumberText(inexact)) return value;
  const advice = "where a string is allowed, send it as one";
  const message = `the integer ${shorten(inexact, 60)} is too large to hold exactly; ${advice}`;
  throw new UnreadableValue(pathOf(Number(inexact), value, undefined), message);
}

function pathOf(wanted: number, value: unknown, path: Path): Path {
  if (!isContainer(value)) return value === wanted ? path : undefined;
  for (const [key, member] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const found = pathOf(wanted, member, { parent: path, key });
    if (found) return found;
  }
  return undefined;
}

/** The value that a string holds as JSON, if it is whole and reading it loses nothing. */
export function parseLosslessly(text: string, limits: Limits): unknown {
  if (!/^\s*[-\d[{tfn]/.test(text)) return undefined;
  const { cutOff, inexact } = scan(text, limits);
  return cutOff || inexact !== undefined ? undefined : parseOrUndefined(text);
}
