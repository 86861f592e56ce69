import { parseOrUndefined } from "../support/json.js";
import type { Credentials } from "./endpoint.js";
import { isBrokenCall } from "./reply.js";

const RETRIES = 3;
/** Quotas are counted by the minute, which the backoff of this many retries outlasts. */
const RETRIES_WHEN_LIMITED = 8;
const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;
export const LONGEST_WAIT_MS = 300_000;

export interface Answered {
  status: number;
  /** The body, without keys. */
  text: string;
  /** How long the provider asks us to wait. */
  waitMs: number | undefined;
  /** How often a request that is answered so may be sent again. */
  retries: number;
  followsFailure?: boolean;
}

interface Posting {
  url: string;
  body: string;
  credentials: Credentials;
  timeoutMs: number;
  signal: AbortSignal;
}

function askedWait(headers: Headers, text: string): number | undefined {
  const after = headers.get("retry-after") ?? "";
  const waits = [
    Number.parseFloat(headers.get("retry-after-ms") ?? ""),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Math.max(0, Date.parse(after) - Date.now()),
    // Gemini says it in the body.
    Number(/"retryDelay":"([\d.]+)s"/.exec(text)?.[1]) * 1000,
  ];
  return waits.find((wait) => wait >= 0);
}

/** A broken call is the model's answer. To ask again would be to ask until it passes. */
function retriesFor({ status, headers }: Response, text: string, waitMs: number | undefined): number {
  const advice = headers.get("x-should-retry");
  const isTransient = advice ? advice === "true" : [408, 409, 429].includes(status) || status >= 500;
  if (status < 400 || !isTransient || isBrokenCall(text, status) || text.includes("insufficient_quota")) return 0;
  if (waitMs === undefined) return status === 429 ? RETRIES_WHEN_LIMITED : RETRIES;
  return waitMs <= LONGEST_WAIT_MS ? RETRIES_WHEN_LIMITED : 0;
}

async function postOnce({ url, body, credentials, timeoutMs, signal }: Posting): Promise<Answered> {
  const deadline = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(url, {
      method: "POST",
      body,
      headers: await credentials.headers(body),
      // A redirect would carry the key to wherever it points.
      redirect: "manual",
      signal: AbortSignal.any([signal, deadline]),
    });
    const raw = await response.text();
    // Written anew, JSON has no escapes that could hide a key.
    const text = credentials.redact(JSON.stringify(parseOrUndefined(raw)) ?? raw, response.status >= 400);
    const waitMs = askedWait(response.headers, text);
    return { status: response.status, text, waitMs, retries: retriesFor(response, text, waitMs) };
  } catch (error) {
    throw deadline.aborted ? deadline.reason : error;
  }
}

async function waitToRetry(ms: number, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  await new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    signal.addEventListener("abort", () => resolve(clearTimeout(timer)));
  });
}

/** Gives the last response, whatever its status. Rejects if none came: with a `TimeoutError`, or with fetch's error. */
export async function post(posting: Posting): Promise<Answered> {
  let followsFailure = false;
  for (let count = 0; ; count++) {
    const answered = await postOnce(posting).catch((error: unknown) => {
      if (count >= RETRIES) throw error;
    });
    if (answered && count >= answered.retries) return { ...answered, followsFailure };
    followsFailure ||= answered?.status === 500;
    const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** count, LONGEST_BACKOFF_MS) * (1 - Math.random() / 4);
    await waitToRetry(answered?.waitMs ?? backoff, posting.signal);
  }
}
