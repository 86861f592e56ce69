import {
  type AuthInfo,
  type AuthMetadataOptions,
  bearerAuthChallengeResponse,
  buildOAuthProtectedResourceMetadata,
  getOAuthProtectedResourceMetadataUrl,
  OAuthError,
  OAuthErrorCode,
  oauthMetadataResponse,
  verifyBearerToken,
} from "@modelcontextprotocol/server";
import { isObject } from "../support/json.js";
import type { AuthOptions } from "./options.js";

function urlOption(name: string, value: unknown, example: string): URL {
  if (/^https?:\/\/[^#]+$/.test(String(value)) && URL.canParse(String(value))) return new URL(String(value));
  throw new TypeError(`auth.${name} must be a URL such as ${example}, but it is ${String(value)}`);
}

/** How Node, fetch, jose, jwks-rsa and axios say that a server could not be reached, or gave no usable reply. */
const UNREACHABLE =
  /\bE(?:CONN[A-Z]+|AI_AGAIN|NOTFOUND|TIMEDOUT|HOSTUNREACH|NETUNREACH|PIPE)\b|UND_ERR|fetch failed|(?:Timeout|Abort|Jwks|JwksRateLimit)Error|ERR_JWKS_(?:TIMEOUT|INVALID)|Key Set HTTP response|ERR_BAD_RESPONSE|status(?: code)?:? 5\d\d/;

/** A library that refuses a token throws too, so only a known sign of an outage counts as one. */
function isOutage(error: unknown, depth = 0): boolean {
  if (!isObject(error) || depth > 5) return false;
  const { name, code, message, status, cause } = error;
  return UNREACHABLE.test(`${name} ${code} ${message} status ${status}`) || isOutage(cause, depth + 1);
}

/** A 401 has the client throw its token away and sign in again, which helps only if the token is at fault. */
async function runVerifier(verifier: AuthOptions["verifier"], token: string, resource: URL): Promise<AuthInfo> {
  try {
    const info = await (typeof verifier === "function" ? verifier(token) : verifier.verifyAccessToken(token));
    // A `scope` claim passed on as one string would let "rooms:read" match a part of it.
    if (info && !Array.isArray(info.scopes)) throw new TypeError("scopes must be an array of strings");
    // An audience that is no URL is not this server, and the SDK then says so.
    const audiences = [info?.resource].flat().flatMap((one) => (URL.canParse(`${one}`) ? new URL(`${one}`) : []));
    const bare = ({ href }: URL): string => href.replace(/\/$/, "");
    const ours = audiences.find((audience) => bare(audience) === bare(resource)) ?? audiences[0];
    if (info) return { ...info, token, resource: ours } as AuthInfo;
  } catch (error) {
    if (error instanceof OAuthError) throw error;
    const isDown = isOutage(error);
    console.error(
      `toolgen: a token ${isDown ? "could not be checked" : "was refused"}, because the verifier threw:`,
      String(error),
    );
    if (isDown) throw new OAuthError(OAuthErrorCode.ServerError, "The token could not be checked; try again later");
  }
  throw new OAuthError(OAuthErrorCode.InvalidToken, "The token is not valid");
}

/** The OAuth side of a server: it publishes its metadata (RFC 9728) and checks the tokens that others issued. */
export class ResourceServer {
  readonly resource: URL;
  readonly metadataPath: string;
  private readonly metadata: AuthMetadataOptions;
  private readonly challenge: { requiredScopes: string[]; resourceMetadataUrl: string };

  constructor(private readonly options: AuthOptions) {
    const { issuer, verifier, requiredScopes = [], scopesSupported = options.requiredScopes } = options;
    this.resource = urlOption("resource", options.resource, "https://tools.example.com/mcp");
    urlOption("issuer", issuer, "https://login.example.com");
    if (typeof verifier !== "function" && typeof verifier?.verifyAccessToken !== "function") {
      throw new TypeError("auth.verifier must be a function that checks an access token");
    }
    const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(this.resource);
    this.metadataPath = new URL(resourceMetadataUrl).pathname;
    this.challenge = { requiredScopes: [...requiredScopes], resourceMetadataUrl };
    this.metadata = {
      resourceServerUrl: this.resource,
      // Only the issuer is read for this document. The authorization server publishes the rest itself.
      oauthMetadata: { issuer } as AuthMetadataOptions["oauthMetadata"],
      ...(scopesSupported && { scopesSupported: [...scopesSupported] }),
    };
    // Refuses an insecure issuer now, rather than on the first request.
    buildOAuthProtectedResourceMetadata(this.metadata);
  }

  metadataResponse(method: string, headers: Headers): Response | undefined {
    return oauthMetadataResponse(new Request(this.challenge.resourceMetadataUrl, { method, headers }), this.metadata);
  }

  /** What the token says, or else the refusal. */
  verify(authorization: string | null): Promise<AuthInfo | Response> {
    const { verifier, scopesSupported = [] } = this.options;
    let granted: readonly string[] = [];
    const verifyAccessToken = async (token: string): Promise<AuthInfo> => {
      const info = await runVerifier(verifier, token, this.resource);
      granted = info.scopes;
      return info;
    };
    const options = { ...this.challenge, expectedResource: this.resource, verifier: { verifyAccessToken } };
    return verifyBearerToken(authorization, options).catch((error) => {
      // A client asks for exactly the scopes that a challenge names.
      const besides = error.code === OAuthErrorCode.InsufficientScope ? granted : scopesSupported;
      const requiredScopes = [...new Set([...options.requiredScopes, ...besides])];
      return bearerAuthChallengeResponse(error, { ...this.challenge, requiredScopes });
    });
  }
}
