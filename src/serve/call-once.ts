import { attempt } from "../disk/files.js";
import type { CallOutcome } from "../mcp/source.js";
import { presentError } from "../runtime/present.js";
import type { Progress } from "../runtime/types.js";
import type { Schema } from "../schema/schema.js";
import type { ToolProcess } from "./tool-process.js";

const HANDSHAKE_ID = 0;
const CALL_ID = 1;

/** As a client of this revision, the server sends each question as a request, and keeps the state between them. */
const HANDSHAKE = {
  protocolVersion: "2025-11-25",
  capabilities: { elicitation: { form: {}, url: {} } },
  clientInfo: { name: "toolgen call", version: "1" },
};

/** A form to fill in, or a page to open. */
export interface Elicitation {
  message: string;
  requestedSchema?: Schema;
  url?: string;
}

interface CallListeners {
  onProgress(progress: Progress): void;
  /** Gives the filled form, or undefined to decline. If it throws, the call fails with its message. */
  onQuestion(question: Elicitation): Promise<object | undefined>;
}

function errorText({ message, data }: { message: string; data?: { elicitations?: Elicitation[] } }): string {
  return data?.elicitations?.map((page) => `${page.message}\n${page.url}`).join("\n") ?? message;
}

/** Calls one tool of a worker's server, as a client would. */
export function callOnce(
  worker: ToolProcess,
  name: string,
  args: unknown,
  { onProgress, onQuestion }: CallListeners,
): Promise<Exclude<CallOutcome, { unknownTool: string }>> {
  const send = (message: object): unknown =>
    worker.channel.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  return new Promise((resolve) => {
    // A handler may send several questions at once, and a terminal takes one at a time.
    let questions: Promise<unknown> = Promise.resolve();
    const answer = (id: unknown, question: Elicitation): Promise<unknown> =>
      onQuestion(question).then(
        (content) => send({ id, result: content ? { action: "accept", content } : { action: "decline" } }),
        (error: Error) => resolve(presentError(error.message)),
      );
    void worker.ended.then((ending) => resolve(presentError(`The tool's process ${ending} during the call.`)));
    worker.lines.on("data", (line: Buffer) => {
      // The last line of a worker that was killed may be cut short.
      const { id, method, params, result, error } = attempt(() => JSON.parse(line.toString())) ?? {};
      if (method === "notifications/progress") onProgress(params);
      else if (method === "elicitation/create") questions = questions.then(() => answer(id, params));
      else if (method === undefined && id === CALL_ID) resolve(result ?? presentError(errorText(error)));
      else if (method === undefined && id === HANDSHAKE_ID)
        send({
          id: CALL_ID,
          method: "tools/call",
          params: { name, arguments: args, _meta: { progressToken: CALL_ID } },
        });
    });
    send({ id: HANDSHAKE_ID, method: "initialize", params: HANDSHAKE });
  });
}
