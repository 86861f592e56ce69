import { setMaxListeners } from "node:events";
import { causeOf } from "../disk/files.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { parseOrUndefined } from "../support/json.js";
import { mapLimited } from "../support/map-limited.js";
import { quote } from "../support/quote.js";
import type { Endpoint } from "./endpoint.js";
import { type Answered, LONGEST_WAIT_MS, post } from "./post.js";
import { failedReply, holdsError, isBrokenCall, type ModelReply, providerMessage, readReply } from "./reply.js";
import type { ModelRequest, ReplyCache } from "./reply-cache.js";
import type { EvaluateOptions } from "./types.js";

const MOST_FAILURES_IN_A_ROW = 10;
const REJECTIONS = [400, 413, 422];
/** Gemini answers a wrong key with 400, and Bedrock and some compatible servers a wrong model. */
const WRONG_KEY_OR_MODEL =
  /api[ -]key|API_KEY_INVALID|model (?:id|name)|(?:invalid|unknown|unsupported) model|model\b.{0,200}(?:not found|not exist|n[o']t support)/i;

/** Whether every other request would fail alike. A 400 may also be about one case, such as a prompt that is too long. */
function isFatal({ status, text, waitMs = 0 }: Answered): boolean {
  if (REJECTIONS.includes(status)) return WRONG_KEY_OR_MODEL.test(providerMessage(text));
  if (status === 429 && text.includes("insufficient_quota")) return true;
  return status < 408 || waitMs > LONGEST_WAIT_MS;
}

function describeFailure({ status, text, waitMs = 0 }: Answered): string {
  if (status < 400)
    return `answered ${status}, a redirect, which is not followed. Give the final address as --base-url`;
  const wait = waitMs > LONGEST_WAIT_MS ? ` and asks to wait ${Math.ceil(waitMs / 60_000)} minutes` : "";
  return `answered ${status}${wait}: ${providerMessage(text)}`;
}

/** Sends the requests, and caches each good reply as it comes. Throws CouldNotRun as soon as going on is pointless. */
export async function askAll(
  requests: readonly ModelRequest[],
  { url, query, credentials: findCredentials }: Endpoint,
  cache: ReplyCache,
  { target, concurrency = 4, timeout = 120 }: EvaluateOptions,
  hasCachedReplies: boolean,
  onReply: () => void,
): Promise<ModelReply[]> {
  if (requests.length === 0) return [];
  const credentials = findCredentials();
  const controller = new AbortController();
  const { signal } = controller;
  // Each request that waits for a retry listens to it.
  setMaxListeners(0, signal);
  const timeoutMs = Math.ceil(timeout * 1000);
  let wasReached = false;
  let failuresInARow = 0;
  // If all of these are rejected, the fault is in the definitions or the account. Otherwise it is in single cases.
  const opening = new Set(hasCachedReplies ? [] : requests.slice(0, MOST_FAILURES_IN_A_ROW));

  const stop = (message: string): never => {
    controller.abort(new CouldNotRun(credentials.redact(message)));
    throw signal.reason;
  };
  const fail = ({ name }: ModelRequest, cause: string): ModelReply => {
    if (++failuresInARow < MOST_FAILURES_IN_A_ROW) return failedReply(`the server ${cause}`);
    return stop(`${failuresInARow} requests in a row failed. For ${quote(name)}, ${url} ${cause}`);
  };
  const ask = async (request: ModelRequest): Promise<ModelReply> => {
    let answered: Answered;
    try {
      answered = await post({ url: url + query, body: request.body, credentials, timeoutMs, signal });
    } catch (error) {
      signal.throwIfAborted();
      const { name, cause = error } = error as Error;
      if (name === "TimeoutError") return fail(request, `gave no reply within ${timeout} s`);
      // A host name with several addresses fails with one error for each.
      const why = credentials.redact(causeOf(cause instanceof AggregateError ? cause.errors[0] : cause));
      return wasReached ? fail(request, `was not reached: ${why}`) : stop(`cannot reach ${url}: ${why}`);
    }
    wasReached = true;
    // It is kept in the form that a gateway gives it, which the cache can read.
    if (answered.status >= 400 && isBrokenCall(answered.text, answered.status)) {
      const error = { code: "tool_use_failed", message: providerMessage(answered.text) };
      answered = { ...answered, status: 200, text: JSON.stringify({ error }) };
    }
    if (answered.status >= 300) {
      const cause = describeFailure(answered);
      if (isFatal(answered)) stop(`${url} ${cause}`);
      if (!REJECTIONS.includes(answered.status)) return fail(request, cause);
      if (opening.delete(request) && opening.size === 0)
        stop(`no request was accepted. ${url} ${cause}\nTo change a field of the request, use --set KEY=JSON.`);
      return failedReply(`the server ${cause}`);
    }
    const message = holdsError(parseOrUndefined(answered.text)) && providerMessage(answered.text);
    if (message && !isBrokenCall(answered.text) && WRONG_KEY_OR_MODEL.test(message))
      stop(`${url} answered: ${message}`);
    failuresInARow = 0;
    const reply = readReply(target, answered.text);
    if (reply.isFinal) cache.save(request, answered.text);
    return { ...reply, wasRetried: answered.followsFailure };
  };
  return mapLimited(requests, concurrency, async (request) => {
    signal.throwIfAborted();
    const reply = await ask(request);
    onReply();
    return reply;
  });
}
