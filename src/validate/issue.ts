import { isObject } from "../support/json.js";

/** One fault in a value. */
export interface Issue {
  /** As a caller writes it: `filter.labels[2]`. Empty for the whole value. */
  path: string;
  /** What came and what is allowed. */
  message: string;
}

/** A place in a value, linked to its parent so that going deeper costs nothing. The root is undefined. */
export type Path = { readonly parent: Path; readonly key: string | number } | undefined;

const LONGEST_TEXT = 60;
const LONGEST_PATH = 200;
const LONGEST_LIST = 400;
const PLAIN_KEY = /^[\p{L}_$][\p{L}\p{N}_$-]*$/u;

/** Cuts text to a length, never through the middle of a character. */
export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function keyText(key: string): string {
  return key.length <= LONGEST_TEXT && PLAIN_KEY.test(key) ? key : JSON.stringify(shorten(key, LONGEST_TEXT));
}

export function pathText(path: Path): string {
  let text = "";
  for (let at = path; at; at = at.parent) {
    const step = typeof at.key === "number" ? String(at.key) : keyText(at.key);
    text = (step === at.key ? `.${step}` : `[${step}]`) + text;
  }
  text = text.replace(/^\./, "");
  const half = LONGEST_PATH / 2;
  return text.length <= LONGEST_PATH ? text : shorten(text, half) + text.slice(-half).replace(/^[^.[]*/, "");
}

/** A short account of a value of any size. */
export function valueText(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(shorten(value, LONGEST_TEXT));
  if (Array.isArray(value)) return "an array";
  if (isObject(value)) return "an object";
  return value === undefined ? "nothing" : shorten(String(value), LONGEST_TEXT);
}

/** `a, b or c`, ending in a count where the list would run long. */
export function listText(items: readonly string[], conjunction: "or" | "and" = "or"): string {
  const shown: string[] = [];
  let length = 0;
  for (const item of items) {
    length += item.length + 2;
    if (length > LONGEST_LIST && shown.length > 0) break;
    shown.push(item);
  }
  const last = shown.length < items.length ? `${items.length - shown.length} more` : (shown.pop() ?? "");
  return shown.length === 0 ? last : `${shown.join(", ")} ${conjunction} ${last}`;
}

const MOST_ISSUES = 50;
const MOST_OF_A_KIND = 5;

/** Gathers a bounded list, in which a fault repeated down a long array does not crowd out the others. */
export class IssueList {
  private readonly issues: Issue[] = [];
  private readonly counts = new Map<string, number>();
  private omitted = 0;

  /** `message` is called only for an issue that is kept. */
  add(path: Path, kind: string, message: () => string): void {
    if (this.issues.length >= MOST_ISSUES) {
      this.omitted++;
      return;
    }
    const named = typeof path?.key === "number" ? path.parent : path;
    const group = `${kind} ${typeof named?.key === "string" ? named.key : ""}`;
    const count = this.counts.get(group) ?? 0;
    this.counts.set(group, count + 1);
    if (count < MOST_OF_A_KIND) this.issues.push({ path: pathText(path), message: message() });
    else this.omitted++;
  }

  toArray(): Issue[] {
    return this.omitted ? [...this.issues, { path: "", message: `and ${this.omitted} more` }] : this.issues;
  }
}
