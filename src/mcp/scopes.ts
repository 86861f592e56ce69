import {
  type AuthInfo,
  bearerAuthChallengeResponse,
  isJSONRPCRequest,
  OAuthError,
  OAuthErrorCode,
} from "@modelcontextprotocol/server";
import { namedBy } from "./offer-methods.js";
import { missingScope, type Served, toolsFor } from "./served.js";

/**
 * The 403 that tells a client which scopes to ask for, if its token lacks one. The handler would refuse the call too,
 * but by then the status has been sent. The SDK's own challenge covers only what was registered with it.
 */
export async function scopeChallenge(
  served: Served,
  request: Request,
  { authInfo, parsedBody }: { authInfo?: AuthInfo; parsedBody: unknown },
): Promise<Response | undefined> {
  if (!authInfo) return undefined;
  const { search } = served.options;
  for (const message of [parsedBody].flat().filter(isJSONRPCRequest)) {
    const caller = { request, authInfo, meta: message.params?._meta };
    if (!missingScope(caller, namedBy(served.tools, message, search)?.scopes)) continue;
    // What the caller's view hides must look unknown. If the view fails, the request's handler reports that.
    const offered = await toolsFor(served, caller).catch(() => {});
    const needed = (offered && namedBy(offered, message, search)?.scopes) || [];
    if (!missingScope(caller, needed)) continue;
    const { resourceMetadataUrl, scopes: granted } = authInfo;
    return bearerAuthChallengeResponse(new OAuthError(OAuthErrorCode.InsufficientScope, "Insufficient scope"), {
      // A 2025 client asks for exactly these, and would lose those that it has.
      requiredScopes: [...new Set([...granted, ...needed])],
      ...(resourceMetadataUrl && { resourceMetadataUrl }),
    });
  }
  return undefined;
}
