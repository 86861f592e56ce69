import {
  type AuthInfo,
  bearerAuthChallengeResponse,
  isJSONRPCRequest,
  type JSONRPCRequest,
  OAuthError,
  OAuthErrorCode,
} from "@modelcontextprotocol/server";
import { sourceFor } from "./caller-view.js";
import { offerNamedBy } from "./offer-handlers.js";
import type { FetchHandlerOptions } from "./options.js";
import type { ToolSource } from "./source.js";

/** The `@scope` tags of what a request names. */
function scopesNeededBy({ method, params }: JSONRPCRequest, source: ToolSource): readonly string[] {
  return (
    (method === "tools/call"
      ? source.tools.internal.find(String(params?.name))
      : offerNamedBy(source.offers, method, params)
    )?.scopes ?? []
  );
}

/**
 * The 403 that tells a client which scopes to ask for, if its token lacks one. The handler would refuse the call too,
 * but by then the status has been sent. The SDK's own challenge covers only what was registered with it.
 */
export async function scopeChallenge(
  request: Request,
  { authInfo, parsedBody }: { authInfo?: AuthInfo; parsedBody: unknown },
  source: ToolSource,
  options: FetchHandlerOptions,
): Promise<Response | undefined> {
  if (!authInfo) return undefined;
  const isGranted = (scope: string): boolean => authInfo.scopes.includes(scope);
  for (const message of [parsedBody].flat().filter(isJSONRPCRequest)) {
    if (scopesNeededBy(message, source).every(isGranted)) continue;
    // What the caller's view hides must look unknown. If the view fails, the request's handler reports that.
    const offered = await sourceFor(source, { request, authInfo, meta: message.params?._meta }, options).catch(
      () => {},
    );
    const needed = offered ? scopesNeededBy(message, offered) : [];
    if (needed.every(isGranted)) continue;
    const { resourceMetadataUrl } = authInfo;
    return bearerAuthChallengeResponse(new OAuthError(OAuthErrorCode.InsufficientScope, "Insufficient scope"), {
      requiredScopes: [...new Set([...(options.auth?.requiredScopes ?? []), ...needed])],
      ...(resourceMetadataUrl && { resourceMetadataUrl }),
    });
  }
  return undefined;
}
