import type { StreamName } from "../cli/output.js";

const CODES = {
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
} as const;

export type Style = keyof typeof CODES;
export type Paint = (style: Style, text: string) => string;

export const plain: Paint = (_style: Style, text: string): string => text;

const coloured: Paint = (style: Style, text: string): string =>
  `\x1b[${CODES[style][0]}m${text}\x1b[${CODES[style][1]}m`;

export function isTerminal(name: StreamName): boolean {
  return process[name].isTTY === true && process.env.TERM !== "dumb";
}

/** Colours only on a terminal, and never under NO_COLOR. */
export function painterFor(name: StreamName): Paint {
  return isTerminal(name) && !process.env.NO_COLOR ? coloured : plain;
}
