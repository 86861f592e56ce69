import { attempt } from "../disk/files.js";
import { getOwn, isNumber, isText, parseOrUndefined } from "../support/json.js";
import { quote, quoteWithin } from "../support/quote.js";
import type { RequestedCall } from "../targets/exchange.js";
import { readPath, targets } from "../targets/index.js";
import { shorten } from "../validate/issue.js";
import { apis, type Provider } from "./apis/index.js";
import type { TokenCount } from "./types.js";

const LONGEST_MESSAGE = 600;
const CALLING_STOPS = ["tool_calls", "function_call", "tool_use"];
/** The stop reasons with which a server says that it failed, and not the model. */
const SERVER_STOPS = ["error", "failed", "cancelled", "queued", "in_progress"];
const MESSAGE_PATHS = [["error", "message"], ["message"], ["Message"], ["error"], ["detail"]];

/** How Ollama, llama.cpp, Groq and Bedrock say that they could not read what the model wrote. */
const BROKEN_CALL =
  /(?:error parsing|(?:failed|unable) to parse(?: an?| the)?) (?:tool|function)[ _]calls?\b|failed to call a function|tool_use_failed|output_parse_failed|tool call validation failed|model produced (?:output|invalid)/i;
/** A request that does not parse gets a 400, so with a 500 the text that did not parse is the model's. */
const PARSE_FAILURE = /\bpars(?:e|ing)\b|invalid character|unexpected (?:end|EOF|token)|syntax error|unmarshal/i;

/** For the body of an error. */
export const isBrokenCall = (body: string, status?: number): boolean =>
  BROKEN_CALL.test(body) || (status === 500 && PARSE_FAILURE.test(providerMessage(body)));

export interface ModelReply {
  calls: RequestedCall[];
  text: string;
  tokens: TokenCount;
  /** Why the reply cannot be judged by its calls. If it `isFinal`, that is the model's failure, and else the server's. */
  error?: string | undefined;
  isRefusal?: boolean;
  /** It came only after a 500, which may have been a broken call in words that are not known here. */
  wasRetried?: boolean;
  /**
   * Whether it is the model's own outcome, and so is cached. Asking again after each refusal or cut-off would raise the
   * pass rate with every repeat.
   */
  isFinal: boolean;
}

export function failedReply(error: string): ModelReply {
  return { calls: [], text: "", tokens: { input: 0, output: 0 }, error, isFinal: false };
}

/** The provider's own words in the body of an error, or else the body, on one line. */
export function providerMessage(body: string): string {
  const [value] = [parseOrUndefined(body)].flat();
  const message = MESSAGE_PATHS.map((path) => readPath(value, path)).find(isText) ?? body;
  return shorten(message.replace(/\s+/g, " ").trim(), LONGEST_MESSAGE) || "(an empty body)";
}

/** A gateway may report a failure with status 200. */
export const holdsError = (reply: unknown): boolean => Boolean(readPath(reply, ["error"]));

const total = (counts: unknown[]): number => counts.filter(isNumber).reduce((sum, count) => sum + count, 0);

function interpret(target: Provider, body: string): ModelReply | undefined {
  const reply = JSON.parse(body) as never;
  if (holdsError(reply) && isBrokenCall(body))
    return { ...failedReply(`the server could not read the model's call: ${providerMessage(body)}`), isFinal: true };
  if (holdsError(reply)) return failedReply(`the reply holds an error: ${providerMessage(body)}`);
  const calls = targets[target].exchange.calls(reply);
  if (!calls) return undefined;
  const { stopReason, isWellFormed, texts, refusal, inputTokens, outputTokens } = apis[target].read(reply);
  const text = texts.filter(isText).join("");
  // Some compatible servers give no stop reason.
  const state = stopReason === undefined ? "whole" : getOwn(apis[target].stopReasons, String(stopReason));
  const fault = (): string | undefined => {
    if (refusal) return `the model refused: ${quoteWithin(LONGEST_MESSAGE, refusal)}`;
    if (state !== "whole") return `the reply ${state ? "was cut off" : "did not end normally"}: ${quote(stopReason)}`;
    if (calls.some((call) => call.state !== "whole" || !isText(call.name) || call.name === ""))
      return "the reply holds a call that is not complete";
    if (!isWellFormed) return `the reply is malformed: ${providerMessage(body)}`;
    if (calls.length > 0) return undefined;
    if (CALLING_STOPS.includes(stopReason ?? "")) return "the reply stopped for a call, but holds none";
    return stopReason === undefined && text === "" ? "the reply is empty" : undefined;
  };
  const error = fault();
  const wasStopped = state !== "whole" && !SERVER_STOPS.includes(stopReason || "error");
  const triedToCall = state === "whole" && (calls.length > 0 || CALLING_STOPS.includes(stopReason ?? ""));
  const isFinal = error === undefined || Boolean(refusal) || wasStopped || triedToCall;
  const tokens = { input: total(inputTokens), output: total(outputTokens) };
  return { calls, text, tokens, error, isFinal, isRefusal: Boolean(refusal) };
}

/** Reads the body of a successful response. It never throws, whatever the body holds. */
export function readReply(target: Provider, body: string): ModelReply {
  return (
    attempt(() => interpret(target, body)) ??
    failedReply(`the reply is not ${targets[target].exchange.expects}: ${providerMessage(body)}`)
  );
}
