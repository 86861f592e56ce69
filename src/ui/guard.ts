// The page can run handlers, so every request must show that it comes from whoever was given the address.
import { hash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

/** Any port, since a tunnel may forward another. A name that an attacker resolves to loopback does not match. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;

const digest = (text: string): Buffer => hash("sha256", text, "buffer");

/** Why the request is refused, if it is. */
export function whyForbidden(
  { headers: { host = "", origin } }: IncomingMessage,
  given: string,
  secret: string,
): string | undefined {
  if (!LOOPBACK_HOST.test(host)) return "This server answers only to 127.0.0.1 and localhost.";
  if (origin !== undefined && origin !== `http://${host}`) return "This server answers only to its own page.";
  if (timingSafeEqual(digest(given), digest(secret))) return undefined;
  return "Open the whole address that `toolgen ui` printed. It holds a secret, which is new at every start.";
}

/** `nonce` admits the editor's style sheet. */
export function securityHeaders(nonce: string): Record<string, string> {
  const policy = [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "connect-src 'self'",
    "img-src data:",
    "media-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ];
  return {
    "content-security-policy": policy.join("; "),
    // The secret is in the address. Under "no-referrer" some browsers would send the page's own Origin as "null".
    "referrer-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
  };
}
