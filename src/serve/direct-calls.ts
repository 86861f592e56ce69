// A worker's side of `call` and `ui`, which have the server's handlers answer them with no protocol between.
import { PROMPT_METHODS, RESOURCE_METHODS } from "../mcp/offer-methods.js";
import type { Peer } from "../mcp/peer.js";
import type { Served } from "../mcp/served.js";
import { type Method, TOOL_METHODS } from "../mcp/tool-methods.js";
import type { Elicitation, FromWorker, ToWorker } from "./messages.js";

const METHODS = { ...TOOL_METHODS, ...RESOURCE_METHODS, ...PROMPT_METHODS };

function errorText({ message, data }: Error & { data?: { elicitations?: Elicitation[] } }): string {
  return data?.elicitations?.map((page) => `${page.message}\n${page.url}`).join("\n") ?? message;
}

/** Gives the function that takes the supervisor's messages. */
export function answerDirectly(served: Served, tell: (message: FromWorker) => void): (message: ToWorker) => void {
  const running = new Map<number, { controller: AbortController; onAnswer?: (response: object) => void }>();
  return (message) => {
    if (message.kind === "answer") {
      const { id, content } = message;
      running.get(id)?.onAnswer?.(content ? { action: "accept", content } : { action: "decline" });
    } else if (message.kind === "cancel") {
      running.get(message.id)?.controller.abort();
      tell({ kind: "result", id: message.id, answer: { failure: "The call was cancelled." } });
    }
    if (message.kind !== "request") return;
    const { id, method, params } = message;
    const controller = new AbortController();
    running.set(id, { controller });
    const peer: Peer = {
      caller: { request: undefined, authInfo: undefined, meta: undefined },
      signal: controller.signal,
      capabilities: { elicitation: { form: {}, url: {} } },
      onProgress: (progress) => tell({ kind: "progress", id, progress }),
      send: (request, { signal }) =>
        new Promise((onAnswer, reject) => {
          if (request.method !== "elicitation/create") throw new Error(`only an MCP client answers ${request.method}`);
          signal.addEventListener("abort", () => reject(signal.reason));
          running.set(id, { controller, onAnswer });
          tell({ kind: "question", id, question: request.params as Elicitation });
        }),
    };
    void (METHODS[method] as Method)(served, params as never, peer)
      .then(
        (result) => tell({ kind: "result", id, answer: { result: JSON.parse(JSON.stringify(result)) } }),
        (error) => tell({ kind: "result", id, answer: { failure: errorText(error) } }),
      )
      .finally(() => running.delete(id));
  };
}
