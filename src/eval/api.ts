import type { Json, JsonObject } from "../support/json.js";
import type { Answer, RequestedCall, StopReasons } from "../targets/exchange.js";

/** Reads the first of these environment variables that is set. */
export type ReadVariable = (...names: string[]) => string | undefined;

/** A call that was made earlier in a conversation, with what came of it. */
export interface EarlierCall extends Answer {
  call: RequestedCall & { arguments: Json };
}

/** One message, before any provider's format. */
export interface Turn {
  role: "user" | "assistant";
  /** Empty only beside calls. */
  text: string;
  calls: EarlierCall[];
}

export interface Conversation {
  model: string;
  system: string | undefined;
  turns: Turn[];
  tools: JsonObject[];
}

/** What a reply holds besides its calls. A server may put anything there, so nothing is taken on trust. */
interface ReplyParts {
  stopReason: string | null | undefined;
  /** False if it has a part that is neither text nor a call, and so may be a broken call. */
  isWellFormed: boolean;
  texts: unknown[];
  refusal?: unknown;
  /** Counts to add up. */
  inputTokens: unknown[];
  outputTokens: unknown[];
}

/** How one provider's API is asked, as its official SDK does it. */
export interface Api<Reply = never> {
  /** The environment variables that may hold the key, in the SDK's order. */
  keyVariables: string[];
  baseUrlVariables: string[];
  headersVariable?: string;
  defaultBaseUrl(variable: ReadVariable): string;
  path(model: string): string;
  /** Each header that is undefined is left out. */
  headers(key: string | undefined, variable: ReadVariable): Record<string, string | undefined>;
  /** For requests without a key. Undefined if there is nothing to sign with. */
  signer?(variable: ReadVariable): Signer | undefined;
  body(conversation: Conversation): object;
  stopReasons: StopReasons;
  read(reply: Reply): ReplyParts;
}

export interface Signer {
  secrets: (string | undefined)[];
  sign(url: string, headers: Headers, body: string): Promise<Headers>;
}

export const bearer = (key: string | undefined): string | undefined => key && `Bearer ${key}`;

/** A turn's calls are followed by their results, which each target knows how to write. */
export function withResults(
  turns: readonly Turn[],
  write: (turn: Turn) => object | object[],
  results: (answers: readonly Answer[]) => object[],
): object[] {
  return turns.flatMap((turn) => [write(turn), turn.calls.length > 0 ? results(turn.calls) : []].flat());
}
