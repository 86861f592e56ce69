import { isObject } from "../../support/json.js";
import { joinText, type Piece } from "../../targets/exchange.js";
import { piecesOf } from "../respond.js";
import type { CallResult, Toolset } from "../types.js";
import { type AdapterOptions, shownTools } from "./shown.js";

/** The `tool` function of "@langchain/core/tools" or "langchain". */
export type LangChainToolFactory<Tool> = (run: never, fields: never) => Tool;

/** LangChain's `tool` may also return a string-input tool with a zod schema. Ours are never of that kind. */
type WithJsonSchema<Tool> = Exclude<Tool, { schema: { parse: unknown } }>;

interface Structured {
  call(...args: unknown[]): Promise<unknown>;
}

function toLangChainBlock(piece: Piece): object {
  if (piece.type === "text") return piece;
  const { mimeType, data } = piece;
  return { type: /^(image|audio)\//.exec(mimeType)?.[1] ?? "file", mimeType, data };
}

function messageContent(result: CallResult): string | object[] {
  if (!result.ok) return `Error: ${result.error.message}`;
  const pieces = piecesOf(result);
  return pieces.every(({ type }) => type === "text") ? joinText(pieces) : pieces.map(toLangChainBlock);
}

/**
 * LangChain checks arguments against `schema` before the tool sees them: it would refuse what can be repaired, and
 * throw a message that tells a model nothing. Its providers read the same property, so only `call` sees an empty one.
 */
function leaveCheckToToolset(tool: Structured): void {
  const { call } = tool;
  async function uncheckedCall(this: Structured, ...args: unknown[]): Promise<unknown> {
    const message = await call.apply(Object.create(this, { schema: { value: {} } }), args);
    if (isObject(message) && isObject(message.artifact) && message.artifact.ok === false) message.status = "error";
    return message;
  }
  Object.defineProperty(tool, "call", { value: uncheckedCall, writable: true, configurable: true });
}

/** Tools for LangChain's `bindTools`, agents and `ToolNode`. Pass LangChain's own `tool` function. */
export function toLangChain<Results, Data, Tool extends object>(
  tools: Toolset<Results, Data>,
  tool: LangChainToolFactory<Tool>,
  options: AdapterOptions<Data> = {},
): WithJsonSchema<Tool>[] {
  if (typeof tool !== "function") {
    throw new TypeError('toLangChain needs LangChain\'s tool function: import { tool } from "@langchain/core/tools".');
  }
  const create = tool as (run: unknown, fields: unknown) => WithJsonSchema<Tool> & Structured;
  return shownTools(tools, options).map(({ name, description, schema, call }) => {
    const run = async (args: unknown, config?: { signal?: AbortSignal }): Promise<[unknown, CallResult]> => {
      const result = await call(args, config?.signal);
      return [messageContent(result), result];
    };
    const made = create(run, { name, description, schema, responseFormat: "content_and_artifact" });
    leaveCheckToToolset(made);
    return made;
  });
}
