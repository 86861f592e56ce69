import type { AuthInfo } from "@modelcontextprotocol/server";
import type { Caller } from "../api/caller.js";
import type { Toolset, ViewOptions } from "../runtime/toolset-types.js";
import type { InstanceOptions, ToolsetOptions } from "../runtime/types.js";

/** Remembers which answers were used, for all the processes that share a `stateKey`. */
export interface AnswerStore {
  /** Keeps `id` for `ttlMs`, and says whether it was new. It must be atomic, as Redis's `SET NX` is. */
  claim(id: string, ttlMs: number): boolean | Promise<boolean>;
}

/** Tells the clients of this process that something has changed. */
export interface Notify {
  toolsChanged(): void;
  resourcesChanged(): void;
  promptsChanged(): void;
  /** Reaches the clients that subscribed to this address. */
  resourceUpdated(uri: string | URL): void;
}

export interface ToolsOptions<Data = unknown> {
  /** Gives `ToolContext.data` for one call. If it throws, the call fails and the handler does not run. */
  data?: ((caller: Caller) => Data | Promise<Data>) | undefined;
  /** Gives the `request` option of one call, for the guards of NestJS. */
  request?: ((caller: Caller) => object | undefined | Promise<object | undefined>) | undefined;
  /** Gives the tools that one caller may list and call: a view, or the options for one. If it throws, there are none. */
  view?: ((caller: Caller) => Toolset | ViewOptions | Promise<Toolset | ViewOptions>) | undefined;
  /** Publish and accept strict mode's schemas. The default is the project's `strict`. */
  strict?: boolean | undefined;
  /** Lists a search and two proxies in place of all tools but those marked `@alwaysLoad`. */
  search?: boolean | undefined;
  /** Log what is thrown, and show the caller only a `ToolError`. The default is the toolset's, or else true over HTTP. */
  maskErrors?: boolean | undefined;
  /** How long a question may go unanswered. The default is 10 minutes. */
  answerTimeoutMs?: number | undefined;
  /** How many calls of the process may wait for an answer. The default is 1,000. */
  maxWaitingCalls?: number | undefined;
  /** For several processes: a shared secret of 32 bytes or more. A handler then starts again for each answer. */
  stateKey?: string | Uint8Array | undefined;
  /** With `stateKey`, makes an answer count once in all the processes, and not once in each. */
  answerStore?: AnswerStore | undefined;
}

export interface ServerOptions<Data = unknown> extends ToolsOptions<Data> {
  /** The name that clients show. The default is "toolgen". */
  name?: string | undefined;
  version?: string | undefined;
  /** Advice for the model about the server as a whole. */
  instructions?: string | undefined;
  /** A longer message is refused unread. The default is 16 MiB; the toolset has its own limit on arguments. */
  maxMessageBytes?: number | undefined;
  /** `false` keeps clients from holding a stream open for `notify`. */
  notifications?: boolean | undefined;
}

export interface ServeOptions<Data = unknown> extends ServerOptions<Data> {
  /** Close on SIGTERM and SIGINT, and then exit unless the application listens for them too. The default is true. */
  handleSignals?: boolean | undefined;
  /** How long closing waits for calls in flight before it aborts them. The default is 30 seconds. */
  shutdownTimeoutMs?: number | undefined;
}

/** What a verifier says of a token whose signature it has checked. The server checks the rest. */
export interface VerifiedToken extends Omit<AuthInfo, "token" | "expiresAt" | "resource"> {
  /** In seconds since 1970. A token without it is refused. */
  expiresAt?: number | undefined;
  /** The token's audience, or a list of them. A token that is not for `auth.resource` is refused. */
  resource?: URL | string | readonly (URL | string)[] | undefined;
}

export interface AuthOptions {
  /** The endpoint's public URL, which must be the audience of every token. */
  resource: string | URL;
  /** The authorization server that issues the tokens, exactly as its own metadata names it. */
  issuer: string;
  /** Checks that a token is genuine. To refuse one, it throws or gives undefined. The SDK's verifiers fit too. */
  verifier:
    | ((token: string) => VerifiedToken | undefined | Promise<VerifiedToken | undefined>)
    | { verifyAccessToken(token: string): Promise<AuthInfo> };
  /** What every request needs, besides the `@scope` of a tool. */
  requiredScopes?: readonly string[] | undefined;
  /** What the metadata tells clients to ask for. The default is `requiredScopes`. */
  scopesSupported?: readonly string[] | undefined;
}

export interface AccessOptions {
  /** Makes the server an OAuth resource server. */
  auth?: AuthOptions | undefined;
  /** The origins, such as "https://app.example.com", whose pages may call from a browser. */
  cors?: readonly string[] | undefined;
  /** Require `Authorization: Bearer <token>` on every request. */
  token?: string | undefined;
  /** Host names, besides loopback, that the Host and Origin headers may carry. */
  allowedHosts?: readonly string[] | undefined;
}

export interface FetchHandlerOptions<Data = unknown> extends ServerOptions<Data>, AccessOptions {}

export interface HttpOptions<Data = unknown> extends ServeOptions<Data>, AccessOptions {
  /** 0 picks a free one. */
  port: number;
  /** The default is 127.0.0.1. An address other than loopback needs `auth`, or `token`, which defaults to TOOLGEN_TOKEN. */
  host?: string | undefined;
}

export interface RunningServer {
  /** Takes no more calls, lets those in flight finish, and resolves with `closed`. */
  close(): Promise<void>;
  /** Resolves once the server has stopped, for whatever reason. */
  readonly closed: Promise<void>;
  readonly notify: Notify;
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
  readonly notify: Notify;
}

/** The options of `createTools` and of the server. Where to listen is for the command line to say. */
export interface SetupOptions<Data = unknown>
  extends ToolsetOptions<Data>,
    InstanceOptions,
    Omit<ServeOptions<Data>, "handleSignals">,
    AccessOptions {}

export interface SetupContext {
  /** The words after `--` for `serve` and `call`. For a bundle, all its arguments but `--http`, and the `--host` for that. */
  args: string[];
  notify: Notify;
}

/** The default export of the module that the configuration's `setup` names. */
export type Setup<Data = unknown> = (context: SetupContext) => SetupOptions<Data> | Promise<SetupOptions<Data>>;

export const DEFAULT_MAX_MESSAGE_BYTES = 16 * 1024 * 1024;
