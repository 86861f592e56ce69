import {
  type AuthInfo,
  localhostAllowedHostnames,
  validateHostHeader,
  validateOriginHeader,
} from "@modelcontextprotocol/server";
import { errorResponse } from "./error-response.js";
import { ResourceServer } from "./oauth.js";
import type { AccessOptions } from "./options.js";

const PREFLIGHT_CACHE_SECONDS = 7200;

/** The pages that may call a server from a browser. */
class Cors {
  constructor(private readonly origins: readonly string[] = []) {
    if (!Array.isArray(origins)) throw new TypeError('cors must be a list, such as ["https://app.example.com"]');
    // A browser sends exactly this form, so any other would never match.
    const wrong = origins.find((origin) => !/^[a-z][a-z\d+.-]*:\/\/[^\sA-Z/?#*@]+$/.test(origin));
    if (wrong === undefined) return;
    throw new TypeError(`cors lists origins such as "https://app.example.com", with no path or *, but has "${wrong}"`);
  }

  allows(origin: string | null): origin is string {
    return origin !== null && this.origins.includes(origin);
  }

  /** For every response, refusals included: a page must read a 401 to learn where to sign in. */
  headersFor(origin: string | null): [name: string, value: string][] {
    if (!this.allows(origin)) return this.origins.length > 0 ? [["vary", "Origin"]] : [];
    return [
      ["access-control-allow-origin", origin],
      ["access-control-expose-headers", "WWW-Authenticate, Mcp-Session-Id"],
      ["vary", "Origin"],
    ];
  }

  /** Undefined unless the request is the preflight of a page that is allowed. */
  preflight(method: string, headers: Headers): Response | undefined {
    if (method !== "OPTIONS" || !this.allows(headers.get("origin"))) return undefined;
    return new Response(null, {
      status: 204,
      headers: {
        "access-control-allow-methods": "GET, POST, DELETE",
        // No fixed list can name every Mcp-Param-* header, or those that a `data` function reads.
        "access-control-allow-headers": headers.get("access-control-request-headers") ?? "",
        "access-control-max-age": String(PREFLIGHT_CACHE_SECONDS),
      },
    });
  }
}

/** A request whose body has not been read. */
interface RequestHead {
  method: string;
  path: string;
  host: string | undefined;
  headers: Headers;
}

/** Takes a time that depends only on the length of `given`, so it tells nothing about `secret`. */
function isSecret(given: string, secret: string): boolean {
  let difference = given.length ^ secret.length;
  for (let at = 0; at < given.length; at++) difference |= given.charCodeAt(at) ^ secret.charCodeAt(at % secret.length);
  return difference === 0;
}

/** The check that every HTTP request passes before its body is read. */
export class Guard {
  readonly cors: Cors;
  private readonly token: string | undefined;
  private readonly oauth: ResourceServer | undefined;
  private readonly hosts: string[];
  private readonly takesAnyHost: boolean;

  constructor({ token, allowedHosts, auth, cors }: AccessOptions) {
    if (token !== undefined && !/^[!-~]+$/.test(token)) {
      throw new TypeError("The bearer token must be one or more printable ASCII characters with no spaces");
    }
    this.token = token;
    this.cors = new Cors(cors);
    this.oauth = auth === undefined ? undefined : new ResourceServer(auth);
    this.hosts = [...localhostAllowedHostnames(), ...(allowedHosts ?? [])];
    if (this.oauth) this.hosts.push(this.oauth.resource.hostname);
    // The Host check stops DNS rebinding. A token stops it too, since the attacking page does not have it.
    this.takesAnyHost = (token !== undefined || auth !== undefined) && allowedHosts === undefined;
  }

  /** Gives a response if the request goes no further. Otherwise it gives what its OAuth token says, if it has one. */
  async admit({ method, path, host, headers }: RequestHead): Promise<Response | AuthInfo | undefined> {
    const { token, oauth, cors, hosts } = this;
    if (!this.takesAnyHost && !validateHostHeader(host, hosts).ok) {
      return errorResponse(
        403,
        "This server does not answer under that Host; use localhost, or add it to allowedHosts",
      );
    }
    // The metadata is public, and a preflight carries no token.
    const open =
      path === oauth?.metadataPath ? oauth.metadataResponse(method, headers) : cors.preflight(method, headers);
    if (open) return open;
    const origin = headers.get("origin");
    if (!validateOriginHeader(origin, hosts).ok && !cors.allows(origin)) {
      return errorResponse(403, "This server does not answer pages from that Origin; add it to cors");
    }
    const authorization = headers.get("authorization");
    if (token !== undefined && isSecret(/^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1] ?? "", token))
      return undefined;
    if (oauth || token === undefined) return oauth?.verify(authorization);
    return errorResponse(401, "Send the server's token as Authorization: Bearer <token>", {
      headers: { "www-authenticate": "Bearer" },
    });
  }
}
