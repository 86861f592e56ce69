import {
  type AuthInfo,
  bearerAuthChallengeResponse,
  createMcpHandler,
  isJSONRPCRequest,
  isJsonContentType,
  isLegacyRequest,
  OAuthError,
  OAuthErrorCode,
  PARSE_ERROR,
  readRequestBody,
} from "@modelcontextprotocol/server";
import { isObject } from "../support/json.js";
import { Guard } from "./access.js";
import { errorResponse } from "./error-response.js";
import { forwardEvents } from "./event-stream.js";
import { audibleTo, namedBy } from "./offer-methods.js";
import { DEFAULT_MAX_MESSAGE_BYTES, type FetchHandler, type Notify } from "./options.js";
import { missingScope, notifierFor, type Served, toolsFor } from "./served.js";
import { ToolServer } from "./server.js";
import { Sessions } from "./sessions.js";
import { stopWaiting } from "./waiting.js";

/**
 * The 403 that tells a client which scopes to ask for, if its token lacks one. The handler would refuse the call too,
 * but by then the status has been sent. The SDK's own challenge covers only what was registered with it.
 */
async function scopeChallenge(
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

/** Streamable HTTP for both protocol eras. */
export class Endpoint implements FetchHandler {
  readonly guard: Guard;
  readonly notify: Notify;
  readonly maxBytes: number;
  private readonly sessions = new Sessions(() => this.createServer().announcingChanges("legacy"));
  /** Closing the SDK's handler ends the calls of 2026 clients only, so its servers for 2025 clients are kept here. */
  private readonly legacyServers = new Set<ToolServer>();
  private readonly handler: ReturnType<typeof createMcpHandler>;
  private isClosed = false;

  constructor(private readonly served: Served) {
    this.guard = new Guard(served.options);
    this.notify = notifierFor(served.events);
    this.maxBytes = served.options.maxMessageBytes ?? DEFAULT_MAX_MESSAGE_BYTES;
    const forRequest = ({ era }: { era: string }): ToolServer => {
      const server = this.createServer();
      if (era === "legacy") this.legacyServers.add(server);
      server.onclose = () => this.legacyServers.delete(server);
      return server;
    };
    this.handler = createMcpHandler(forRequest, { maxRequestBodySize: this.maxBytes, bus: served.events });
  }

  readonly fetch: FetchHandler["fetch"] = async (request, extra) => {
    const { method, headers } = request;
    const { host, pathname: path } = new URL(request.url);
    const verdict = await this.guard.admit({ method, path, host: headers.get("host") ?? host, headers });
    const response =
      verdict instanceof Response
        ? verdict
        : await this.answer(request, verdict ? { ...extra, authInfo: verdict } : extra);
    for (const [name, value] of this.guard.cors.headersFor(headers.get("origin"))) response.headers.set(name, value);
    return response;
  };

  readonly close = async (): Promise<void> => {
    this.isClosed = true;
    stopWaiting(this.served);
    await Promise.all([this.handler, this.sessions, ...this.legacyServers].map((open) => open.close()));
  };

  /** The JSON of a POST, or the refusal of one that cannot be read. The SDK refuses other methods and media types. */
  async readBody(request: Request): Promise<unknown> {
    if (request.method !== "POST" || !isJsonContentType(request.headers.get("content-type"))) return undefined;
    try {
      const body = await readRequestBody(request, this.maxBytes);
      return body.tooLarge ? errorResponse(413, `The message is over ${this.maxBytes} bytes`) : JSON.parse(body.text);
    } catch {
      return errorResponse(400, "Parse error: the request body is not valid JSON", { code: PARSE_ERROR });
    }
  }

  /** For a request that the guard has admitted. */
  async answer(request: Request, extra?: Parameters<FetchHandler["fetch"]>[1]): Promise<Response> {
    const parsedBody = extra?.parsedBody ?? (await this.readBody(request));
    if (parsedBody instanceof Response) return parsedBody;
    const admitted = { ...extra, parsedBody };
    const challenge = await scopeChallenge(this.served, request, admitted);
    if (challenge) return challenge;
    if (isObject(parsedBody) && parsedBody.method === "subscriptions/listen")
      await this.narrowSubscription(parsedBody.params, request, extra?.authInfo);
    const answer = (await this.maySessionAnswer(request, parsedBody))
      ? this.sessions.answer(request, admitted)
      : undefined;
    return answer ?? forwardEvents(await this.handler.fetch(request, admitted), request);
  }

  private createServer(): ToolServer {
    if (this.isClosed) throw new Error("The handler was closed while the request was being read");
    return new ToolServer(this.served);
  }

  /** The SDK would tell a caller of changes to a resource that it may not read. */
  private async narrowSubscription(params: unknown, request: Request, authInfo: AuthInfo | undefined): Promise<void> {
    const { notifications: filter, _meta } = isObject(params) ? params : {};
    if (!isObject(filter) || !Array.isArray(filter.resourceSubscriptions)) return;
    const caller = { request, authInfo, meta: isObject(_meta) ? _meta : undefined };
    filter.resourceSubscriptions = await audibleTo(caller, this.served, filter.resourceSubscriptions).catch(() => []);
  }

  private async maySessionAnswer(request: Request, body: unknown): Promise<boolean> {
    // A stream that would never carry anything is refused, since an open connection costs money on some hosts.
    if (request.method !== "POST") return request.method !== "GET" || this.served.options.notifications !== false;
    // The calls of a batch share one stream, which a session would close if one of them were cancelled.
    if (body === undefined || (Array.isArray(body) && body.some(isJSONRPCRequest))) return false;
    return isLegacyRequest(request, body);
  }
}
