import type { Caller } from "./caller.js";
import type { McpClient } from "./client.js";

/** A whole number. Any `number` can be assigned to it. The brand lets toolgen see it through generics and inference. */
export type Int = number & { readonly __int?: never };

/** A parameter of this type is hidden from the model and filled in on each call. */
export interface ToolContext<Data = unknown> {
  /** Aborts when the caller cancels or the call times out. */
  readonly signal: AbortSignal;
  /** Tells the caller how far the work is. A value that is not above the last one is dropped. */
  readonly progress: (progress: number, total?: number, message?: string) => void;
  /** What the caller passed as `data`, such as the signed-in user. */
  readonly data: Data;
  /** The provider's id of the call, under `respond` and the adapters. */
  readonly callId?: string | undefined;
  /** Who is calling, if the call came through an MCP server. */
  readonly caller?: Caller | undefined;
  /** The client, if the call came through an MCP server. */
  readonly client?: McpClient | undefined;
  /** After the handler returned the MCP SDK's `inputRequired(...)`: the client's responses, which are not checked. */
  readonly inputResponses?: Record<string, unknown> | undefined;
  /** The `requestState` that it returned with that. The server has signed it, and checked the signature. */
  readonly requestState?: string | undefined;
}
