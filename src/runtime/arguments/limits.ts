import { type Issue, type Path, pathText } from "../../validate/issue.js";

export interface Limits {
  maxBytes: number;
  maxDepth: number;
}

export const DEFAULT_LIMITS: Limits = { maxBytes: 4 * 1024 * 1024, maxDepth: 128 };
export const NO_LIMITS: Limits = { maxBytes: Infinity, maxDepth: Infinity };

/** Thrown to stop reading a value at a fault that makes the rest irrelevant, such as a cycle or too much depth. */
export class UnreadableValue extends Error {
  readonly issue: Issue;

  constructor(path: Path, message: string) {
    super(message);
    this.issue = { path: pathText(path), message };
  }
}

export const notJson = (path: Path, what: string): Error =>
  new UnreadableValue(path, `got ${what}, which JSON cannot carry`);

export const circular = (path: Path): Error => new UnreadableValue(path, "contains itself, which JSON cannot carry");

export const tooLarge = ({ maxBytes }: Limits): Error =>
  new UnreadableValue(undefined, `larger than the limit of ${maxBytes} bytes; send less at once`);

export const tooDeep = ({ maxDepth }: Limits): Error =>
  new UnreadableValue(undefined, `nested deeper than the limit of ${maxDepth} levels; send a flatter value`);

/** The length of text in UTF-8. */
export function byteLength(text: string): number {
  return /[\u0080-\uffff]/.test(text) ? new TextEncoder().encode(text).length : text.length;
}
