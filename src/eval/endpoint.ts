import { CouldNotRun } from "../support/could-not-run.js";
import { isSecretName, redactor } from "../support/secrets.js";
import type { ReadVariable } from "./api.js";
import { apis } from "./apis/index.js";
import type { EvaluateOptions } from "./types.js";

export interface Credentials {
  headers(body: string): Promise<Headers>;
  /** Takes the keys out of a text, since servers quote them in errors. */
  redact(text: string, isError?: boolean): string;
}

export interface Endpoint {
  /** Without its query, which may hold a key and so is never shown. */
  url: string;
  query: string;
  /** The address and the user's headers, less the credentials: all but the body that may change a reply. */
  identity: string;
  /** Throws CouldNotRun if a key is needed and there is none. */
  credentials(): Credentials;
}

function checkBaseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // These messages do not quote the URL, which may hold a key.
  if (url?.protocol !== "http:" && url?.protocol !== "https:")
    throw new CouldNotRun("the base URL must start with http:// or https://, as in http://localhost:11434/v1");
  if (url.username || url.password || url.hash)
    throw new CouldNotRun("the base URL cannot hold a user, a password or a fragment");
  return url;
}

/** The SDKs take a variable with one `Name: value` a line. */
function headerLines(text = ""): [string, string][] {
  return [...text.matchAll(/^\s*([\w-]+)\s*:[ \t]*([ -~]*?)\s*$/gm)].map(([, name = "", value = ""]) => [name, value]);
}

/** Where requests go, and what proves who sends them. */
export function endpointOf({
  target,
  model,
  baseUrl,
  headers: given = {},
  set = {},
  env = process.env,
}: EvaluateOptions): Endpoint {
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
  const base = checkBaseUrl(ownBase ?? api.defaultBaseUrl(variable));
  const url = base.origin + base.pathname.replace(/\/+$/, "") + api.path(model);
  const added = [...headerLines(api.headersVariable && env[api.headersVariable]), ...Object.entries(given)];
  // `searchParams` would turn a key's `+` into a space.
  const extras = [...new URLSearchParams(base.search.replaceAll("+", "%2B")), ...added];
  const identity = [url, ...extras.filter(([name]) => !isSecretName(name))].join("\n");

  const credentials = (): Credentials => {
    const key = variable(...api.keyVariables);
    const signer = key ? undefined : api.signer?.(variable);
    // A local server often needs no key.
    if (!key && !signer && ownBase === undefined && !added.some(([name]) => isSecretName(name))) {
      const orSigned = api.signer ? ", or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY" : "";
      throw new CouldNotRun(`${target} needs a key. Set ${api.keyVariables.join(" or ")}${orSigned}.`);
    }
    const headers = new Headers({ "content-type": "application/json" });
    for (const [name, value] of Object.entries(api.headers(key, variable))) if (value) headers.set(name, value);
    for (const [name, value] of added) headers.set(name, value);
    const named = [...extras, ...Object.entries(set)].filter(([name]) => isSecretName(name));
    const secrets = [...(signer?.secrets ?? [key]), ...named.map(([, value]) => String(value))];
    // Any header may hold a key. But its value may also be a word of a good reply, so only an error loses it.
    const inReply = redactor(secrets, "[key]");
    const inError = redactor([...secrets, ...added.map(([, value]) => value)], "[key]");
    return {
      headers: async (body) => signer?.sign(url + base.search, headers, body) ?? headers,
      redact: (text, isError = true) => (isError ? inError : inReply)(text),
    };
  };
  return { url, query: base.search, identity, credentials };
}
