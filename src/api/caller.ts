/** What a verified access token says. It is the MCP SDK's `AuthInfo`, repeated so that this entry needs no SDK. */
export interface TokenInfo {
  token: string;
  clientId: string;
  scopes: string[];
  /** In seconds since 1970. */
  expiresAt?: number;
  /** The token's audience. */
  resource?: URL;
  resourceMetadataUrl?: string;
  /** Other claims. `sub` names the user. */
  extra?: Record<string, unknown>;
}

/** What an MCP server knows about the sender of one request. */
export interface Caller {
  /** The HTTP request, for its headers. Absent over stdio. */
  request: Request | undefined;
  /** From the verifier of the `auth` option, or from the application's own authentication. */
  authInfo: TokenInfo | undefined;
  /** The request's `_meta`, as the client sent it. */
  meta: Record<string, unknown> | undefined;
}
