import { attempt } from "../disk/files.js";
import type { CallOutcome } from "../mcp/source.js";
import { presentError } from "../runtime/present.js";
import type { Progress } from "../runtime/types.js";
import type { ToolProcess } from "./tool-process.js";

const CALL_ID = 1;

/** Calls one tool of a worker's server, as a client would. */
export function callOnce(
  worker: ToolProcess,
  name: string,
  args: unknown,
  onProgress: (progress: Progress) => void,
): Promise<Exclude<CallOutcome, { unknownTool: string }>> {
  return new Promise((resolve) => {
    void worker.ended.then((ending) => resolve(presentError(`The tool's process ${ending} during the call.`)));
    worker.lines.on("data", (line: Buffer) => {
      // The last line of a worker that was killed may be cut short.
      const { id, method, params, result, error } = attempt(() => JSON.parse(line.toString())) ?? {};
      if (method === "notifications/progress") onProgress(params);
      else if (method === undefined && id === CALL_ID) resolve(result ?? presentError(error.message));
    });
    const params = { name, arguments: args, _meta: { progressToken: CALL_ID } };
    worker.channel.write(`${JSON.stringify({ jsonrpc: "2.0", id: CALL_ID, method: "tools/call", params })}\n`);
  });
}
