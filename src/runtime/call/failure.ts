import { isToolError } from "../../api/tool-error.js";
import { isObject } from "../../support/json.js";
import { closest } from "../../support/suggest.js";
import { issueForGivingUp, TooMuchWork } from "../../validate/check-value.js";
import { type Issue, keyText, listText, shorten, valueText } from "../../validate/issue.js";
import { UnreadableValue } from "../arguments/limits.js";
import type { CallError, ErrorKind, Question } from "../types.js";

export type Failure = { ok: false; error: CallError };

const LONGEST_MESSAGE = 4000;

export function failure(kind: ErrorKind, message: string, issues: Issue[] = [], cause?: unknown): Failure {
  const error: CallError = { kind, message: message.toWellFormed(), issues };
  if (cause !== undefined) Object.defineProperty(error, "cause", { value: cause });
  return { ok: false, error };
}

/** For a call that has no result yet, through no fault of its own. */
export function stoppedFor(reason: NonNullable<CallError["reason"]>, message: string, cause?: unknown): Failure {
  const stopped = failure(reason === "no-handler" ? "handler-error" : "cancelled", message, [], cause);
  stopped.error.reason = reason;
  return stopped;
}

export function issueLines(issues: readonly Issue[]): string {
  let text = "";
  for (const { path, message } of issues) {
    if (text.length > LONGEST_MESSAGE) return `${text}\n- and more`;
    text += `\n- ${path === "" ? message : `${path}: ${message}`}`;
  }
  return text;
}

/** The issue for an error thrown while a value was being read. A user's getter or `toJSON` can throw anything. */
export function issueOf(thrown: unknown): Issue {
  if (thrown instanceof UnreadableValue) return thrown.issue;
  if (isGivingUp(thrown)) return issueForGivingUp(thrown);
  return { path: "", message: `could not be read: ${messageOf(thrown)}` };
}

export const isGivingUp = (thrown: unknown): boolean =>
  thrown instanceof TooMuchWork || (thrown instanceof RangeError && /call stack/.test(thrown.message));

const STACK_FRAME = /\r?\n[ \t]+at .*(?:[^\d\s]\d*:\d+:\d+\)?|<anonymous>\)?|\(index \d+\))$/gm;

export function messageOf(thrown: unknown): string {
  try {
    const message = isObject(thrown) ? thrown.message : thrown;
    if (typeof message !== "string" && typeof message !== "number") return "";
    // Some libraries put another error's stack into their message.
    return shorten(String(message), LONGEST_MESSAGE).replace(STACK_FRAME, "");
  } catch {
    return "";
  }
}

export function unknownTool(name: unknown, names: readonly string[]): Failure {
  const near = typeof name === "string" ? closest(name, names) : undefined;
  const choices = names.length > 0 ? `use ${listText(names.map(keyText))}.` : "no tool is offered.";
  const advice = near === undefined ? choices : `did you mean ${near}?`;
  return failure("unknown-tool", `Unknown tool ${valueText(name)}; ${advice}`);
}

/** For a call that ends at a question. `why` says why there is no answer. */
export function unansweredFailure({ tool, kind }: Question, why: string, cause?: unknown): Failure {
  const outcome = kind === "confirm" ? "did not run" : "was stopped";
  return stoppedFor("unanswered", `The tool ${tool} ${outcome}: ${why}.`, cause);
}

export function invalidArguments(name: string, issues: Issue[]): Failure {
  return failure("invalid-arguments", `Invalid arguments for ${name}:${issueLines(issues)}`, issues);
}

/** If errors are masked, it is given what the model will not see, and gives the words that the model sees instead. */
export type Mask = ((hidden: unknown) => string) | false;

/** Issues quote the result, so masking hides them too. */
export function invalidResult(name: string, issues: Issue[], mask: Mask): Failure {
  const lead = `The tool ${name} ran, but gave no result that can be sent`;
  const text = `${lead}:${issueLines(issues)}`;
  if (!mask) return failure("invalid-result", text, issues);
  const hidden = new Error(text);
  return failure("invalid-result", `${lead}.${mask(hidden)}`, [], hidden);
}

export function handlerError(name: string, thrown: unknown, mask: Mask): Failure {
  const failed = `The tool ${name} failed.`;
  return failure(
    "handler-error",
    mask && !isToolError(thrown) ? failed + mask(thrown) : messageOf(thrown) || failed,
    [],
    thrown,
  );
}
