import type { AuthInfo } from "@modelcontextprotocol/server";

/** What is known about the sender of one call. */
export interface Caller {
  /** The HTTP request, for its headers. Absent over stdio. */
  request: Request | undefined;
  /** What the application's own authentication passed to the handler as `authInfo`. */
  authInfo: AuthInfo | undefined;
  /** The call's `_meta`, as the client sent it. */
  meta: Record<string, unknown> | undefined;
}

export interface ToolsOptions<Data = unknown> {
  /** Gives `ToolContext.data` for one call. If it throws, the call fails and the handler does not run. */
  data?: ((caller: Caller) => Data | Promise<Data>) | undefined;
  /** Publish and accept the strict spelling. The default is the project's `strict`. */
  strict?: boolean | undefined;
}

export interface ServerOptions<Data = unknown> extends ToolsOptions<Data> {
  /** The name that clients show. The default is "toolgen". */
  name?: string | undefined;
  version?: string | undefined;
  /** Advice for the model about the server as a whole. */
  instructions?: string | undefined;
  /** A longer message is refused unread. The default is 16 MiB; the toolset has its own limit on arguments. */
  maxMessageBytes?: number | undefined;
}

export interface ServeOptions<Data = unknown> extends ServerOptions<Data> {
  /** Close on SIGTERM and SIGINT, and then exit unless the application listens for them too. The default is true. */
  handleSignals?: boolean | undefined;
  /** How long closing waits for calls in flight before it aborts them. The default is 30 seconds. */
  shutdownTimeoutMs?: number | undefined;
}

export interface AccessOptions {
  /** Require `Authorization: Bearer <token>` on every request. */
  token?: string | undefined;
  /** Host names, besides loopback, that the Host and Origin headers may carry. */
  allowedHosts?: readonly string[] | undefined;
}

export interface FetchHandlerOptions<Data = unknown> extends ServerOptions<Data>, AccessOptions {}

export interface HttpOptions<Data = unknown> extends ServeOptions<Data>, AccessOptions {
  /** 0 picks a free one. */
  port: number;
  /** The default is 127.0.0.1. An address other than loopback needs `token`, which defaults to TOOLGEN_TOKEN. */
  host?: string | undefined;
}

export interface RunningServer {
  /** Takes no more calls, lets those in flight finish, and resolves with `closed`. */
  close(): Promise<void>;
  /** Resolves once the server has stopped, for whatever reason. */
  readonly closed: Promise<void>;
}

export interface HttpServer extends RunningServer {
  /** The endpoint to give to clients. */
  readonly url: string;
}

export interface FetchHandler {
  /** Answers one request, whatever its path. It needs no `this`. */
  fetch(request: Request, options?: { authInfo?: AuthInfo; parsedBody?: unknown }): Promise<Response>;
  /** Aborts the calls in flight and ends every open stream. */
  close(): Promise<void>;
}

export const DEFAULT_MAX_MESSAGE_BYTES = 16 * 1024 * 1024;
