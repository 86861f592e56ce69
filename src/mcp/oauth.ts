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
import type { AuthOptions } from "./options.js";

function urlOption(name: string, value: unknown, example: string): URL {
  if (/^https?:\/\/[^#]+$/.test(String(value)) && URL.canParse(String(value))) return new URL(String(value));
  throw new TypeError(`auth.${name} must be a URL such as ${example}, but it is ${String(value)}`);
}

/** Whatever a JWT library throws is about the token, where the SDK would take it for a fault of the server's. */
async function runVerifier(verifier: AuthOptions["verifier"], token: string): Promise<AuthInfo> {
  try {
    const info = await (typeof verifier === "function" ? verifier(token) : verifier.verifyAccessToken(token));
    // A `scope` claim passed on as one string would let "rooms:read" match a part of it.
    if (info && !Array.isArray(info.scopes)) throw new TypeError("scopes must be an array of strings");
    // An audience that is no URL is not this server, and the SDK then says so.
    const audience = String(info?.resource);
    if (info) return { ...info, token, resource: URL.canParse(audience) ? new URL(audience) : undefined } as AuthInfo;
  } catch (error) {
    if (error instanceof OAuthError) throw error;
    console.error("toolgen: a token was refused, because the verifier threw:", String(error));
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
    return verifyBearerToken(authorization, {
      ...this.challenge,
      expectedResource: this.resource,
      verifier: { verifyAccessToken: (token) => runVerifier(this.options.verifier, token) },
    }).catch((error) => bearerAuthChallengeResponse(error, this.challenge));
  }
}
