import ky from "ky";
import { parseOrUndefined } from "../runtime/json-text.js";
import type { Credentials } from "./endpoint.js";

const RETRIES = 3;
/** A provider that says how long to wait expects to answer then, so it is given more chances. */
const RETRIES_WHEN_ASKED = 8;
const FIRST_BACKOFF_MS = 500;
export const LONGEST_WAIT_MS = 300_000;

export interface Answered {
  status: number;
  /** The body, without keys. */
  text: string;
  /** How long the provider asks us to wait. */
  waitMs: number | undefined;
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

function isTransient({ status, headers }: Response): boolean {
  const advice = headers.get("x-should-retry");
  return status >= 400 && (advice ? advice === "true" : [408, 409, 429].includes(status) || status >= 500);
}

/** Gives the last response, whatever its status. Rejects if none came: with a `TimeoutError`, or with fetch's error. */
export async function post({ url, body, credentials, timeoutMs, signal }: Posting): Promise<Answered> {
  let last!: Answered;
  // ky's own timeout ends with the headers, so the body is read here, where a stall or a reset is retried too.
  const attempt = async (): Promise<Response> => {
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
      const { status, headers } = response;
      const raw = await response.text();
      // Written anew, JSON has no escapes that could hide a key.
      const text = credentials.redact(JSON.stringify(parseOrUndefined(raw)) ?? raw);
      last = { status, text, waitMs: askedWait(headers, text) };
      return new Response(null, { status, headers });
    } catch (error) {
      throw deadline.aborted ? deadline.reason : error;
    }
  };
  await ky.post(url, {
    fetch: attempt,
    signal,
    timeout: false,
    throwHttpErrors: false,
    retry: {
      limit: RETRIES_WHEN_ASKED,
      methods: ["post"],
      shouldRetry: ({ retryCount }) => retryCount <= RETRIES,
      delay: (count) => FIRST_BACKOFF_MS * 2 ** (count - 1),
      jitter: (delay) => delay * (1 - Math.random() / 4),
    },
    hooks: {
      afterResponse: [
        (_request, _options, response, { retryCount }) => {
          const { waitMs } = last;
          const mayRetry =
            waitMs === undefined ? retryCount < RETRIES : retryCount < RETRIES_WHEN_ASKED && waitMs <= LONGEST_WAIT_MS;
          return mayRetry && isTransient(response) ? ky.retry({ delay: waitMs }) : undefined;
        },
      ],
    },
  });
  return last;
}
