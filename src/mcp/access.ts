import { localhostAllowedHostnames, validateHostHeader, validateOriginHeader } from "@modelcontextprotocol/server";
import type { AccessOptions } from "./options.js";

const SERVER_ERROR = -32000;

type AccessHeaders = { [Name in "host" | "origin" | "authorization"]?: string | undefined };

/** An HTTP failure whose body is a JSON-RPC error, which is what clients show. */
export function errorResponse(status: number, message: string, headers: Record<string, string> = {}): Response {
  return Response.json({ jsonrpc: "2.0", id: null, error: { code: SERVER_ERROR, message } }, { status, headers });
}

/** Takes a time that depends only on the length of `given`, so it tells nothing about `secret`. */
function isSecret(given: string, secret: string): boolean {
  let difference = given.length ^ secret.length;
  for (let at = 0; at < given.length; at++) difference |= given.charCodeAt(at) ^ secret.charCodeAt(at % secret.length);
  return difference === 0;
}

/** The check that every HTTP request passes before its body is read. It gives the refusal, if there is one. */
export function createGuard({ token, allowedHosts }: AccessOptions): (headers: AccessHeaders) => Response | undefined {
  if (token !== undefined && !/^[!-~]+$/.test(token)) {
    throw new TypeError("The bearer token must be one or more printable ASCII characters with no spaces");
  }
  const hosts = [...localhostAllowedHostnames(), ...(allowedHosts ?? [])];
  // The Host check stops DNS rebinding. A token stops it too, since the attacking page does not have it.
  const takesAnyHost = token !== undefined && allowedHosts === undefined;

  return ({ host, origin, authorization }) => {
    if (!takesAnyHost && !validateHostHeader(host, hosts).ok) {
      return errorResponse(
        403,
        "This server does not answer under that Host; use localhost, or add it to allowedHosts",
      );
    }
    if (!validateOriginHeader(origin, hosts).ok) {
      return errorResponse(
        403,
        "This server does not answer pages from that Origin; add its host name to allowedHosts",
      );
    }
    if (token !== undefined && !isSecret(/^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1] ?? "", token)) {
      return errorResponse(401, "Send the server's token as Authorization: Bearer <token>", {
        "www-authenticate": "Bearer",
      });
    }
    return undefined;
  };
}
