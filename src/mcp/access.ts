import {
  type AuthInfo,
  localhostAllowedHostnames,
  validateHostHeader,
  validateOriginHeader,
} from "@modelcontextprotocol/server";
import { Cors } from "./cors.js";
import { errorResponse } from "./error-response.js";
import { ResourceServer } from "./oauth.js";
import type { AccessOptions } from "./options.js";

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
