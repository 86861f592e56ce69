import { CouldNotRun } from "../support/could-not-run.js";
import type { ReadVariable } from "./api.js";
import { apis } from "./apis/index.js";
import type { EvaluateOptions } from "./types.js";

/** A shorter key is a stand-in such as "ollama", which may be a word of the reply too. */
const SHORTEST_SECRET = 8;

export interface Credentials {
  headers(body: string): Promise<Headers>;
  /** Takes the keys out of a text, since servers quote them in errors. */
  redact(text: string): string;
}

export interface Endpoint {
  url: string;
  /** Throws CouldNotRun if a key is needed and there is none. */
  credentials(): Credentials;
}

/** Matches a key also where a URL or JSON, even JSON inside JSON, has escaped its punctuation. */
function keyPattern(key: string): RegExp {
  const spellings = (mark: string): string => {
    const hex = mark.charCodeAt(0).toString(16);
    return String.raw`(?:\\{0,7}\x${hex}|\\{1,4}u00${hex}|%${hex})`;
  };
  return new RegExp(key.replace(/[^a-z\d]/gi, spellings), "gi");
}

function checkBaseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // These messages do not quote the URL, which may hold a key.
  if (url?.protocol !== "http:" && url?.protocol !== "https:")
    throw new CouldNotRun("the base URL must start with http:// or https://, as in http://localhost:11434/v1");
  if (url.username || url.password || url.search || url.hash)
    throw new CouldNotRun("the base URL cannot hold a user, a password, a query or a fragment");
  return `${url.origin}${url.pathname.replace(/\/+$/, "")}`;
}

/** Where requests go, and what proves who sends them. */
export function endpointOf({ target, model, baseUrl, env = process.env }: EvaluateOptions): Endpoint {
  const api = apis[target];
  const variable: ReadVariable = (...names) => {
    const name = names.find((candidate) => env[candidate]?.trim());
    const value = name && env[name]?.trim();
    // The error that fetch gives for such a header would quote it.
    if (/[^ -~]/.test(value ?? ""))
      throw new CouldNotRun(`${name} holds a line break or another character that cannot be sent. Set it again.`);
    return value;
  };
  const ownBase = baseUrl ?? variable(...api.baseUrlVariables);
  const url = checkBaseUrl(ownBase ?? api.defaultBaseUrl(variable)) + api.path(model);

  const credentials = (): Credentials => {
    const key = variable(...api.keyVariables);
    const signer = key ? undefined : api.signer?.(variable);
    // A local server often needs no key.
    if (!key && !signer && ownBase === undefined) {
      const orSigned = api.signer ? ", or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY" : "";
      throw new CouldNotRun(`${target} needs a key. Set ${api.keyVariables.join(" or ")}${orSigned}.`);
    }
    const headers = new Headers({ "content-type": "application/json" });
    for (const [name, value] of Object.entries(api.headers(key, variable))) if (value) headers.set(name, value);
    const secrets = (signer?.secrets ?? [key]).flatMap((secret = "") =>
      secret.length < SHORTEST_SECRET ? [] : keyPattern(secret),
    );
    return {
      headers: async (body) => signer?.sign(url, headers, body) ?? headers,
      redact: (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, "[key]"), text),
    };
  };
  return { url, credentials };
}
