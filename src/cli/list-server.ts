// Asks a running MCP server for its tools, and nothing else.
import { fileURLToPath } from "node:url";
import {
  Client,
  SdkError,
  SdkErrorCode,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { causeOf, errorCode, LARGEST_INPUT } from "../disk/files.js";
import { version } from "../project/version.js";
import { CouldNotRun } from "../support/could-not-run.js";
import type { Json, JsonObject } from "../support/json.js";
import { countOf } from "../support/wording.js";
import { SentDigits } from "./sent-digits.js";

export type ServerSource = { url: URL; headers: Headers } | { command: readonly string[] };

const MOST_PAGES = 1000;
const PROBE_MS = 5000;
const KEPT_OF_STDERR = 1500;

const AS_SENT = { "~standard": { version: 1, vendor: "toolgen", validate: (value: unknown) => ({ value }) } } as const;

async function readPages(
  client: Client,
  transport: Transport,
  signal: AbortSignal,
  timeout: number,
): Promise<JsonObject> {
  let tools: Json[] = [];
  let page: JsonObject = {};
  // The client would refuse a whole list for one bad definition. So each page is taken here, and the client gets an empty one.
  const { onmessage } = transport;
  transport.onmessage = (message, extra) => {
    if (!("result" in message)) return onmessage?.(message, extra);
    page = message.result as JsonObject;
    const result = { ...message.result, tools: [], nextCursor: undefined };
    onmessage?.({ ...message, result }, extra);
  };
  let size = 0;
  const cursors = new Set<Json | undefined>();
  for (let cursor: string | undefined; ; ) {
    const request = { method: "tools/list", ...(cursor !== undefined && { params: { cursor } }) };
    await client.request(request, AS_SENT, { signal, timeout });
    const { nextCursor } = page;
    if (!Array.isArray(page.tools)) throw new Error('its reply to tools/list has no list under "tools"');
    tools = tools.concat(page.tools);
    size += JSON.stringify(page).length;
    // A cursor that is no string stays, for the rule about it.
    if (typeof nextCursor !== "string") return { tools, ...(nextCursor !== undefined && { nextCursor }) };
    if (cursors.has(nextCursor)) throw new Error("its list of tools has no end: it gave the same cursor again");
    if (cursors.size >= MOST_PAGES || size > LARGEST_INPUT)
      throw new Error(`its list of tools has no end after ${countOf(cursors.size, "page")}`);
    cursors.add(nextCursor);
    cursor = nextCursor;
  }
}

function statusOf(error: unknown): number | undefined {
  const { name, status, code } = error as { name?: string; status?: number; code?: unknown };
  return name === "UnauthorizedError" ? 401 : (status ?? (typeof code === "number" && code > 0 ? code : undefined));
}

function explain(error: unknown, server: ServerSource, seconds: number, isLate: boolean): string {
  const status = statusOf(error);
  const code = error instanceof SdkError ? error.code : errorCode(error);
  if (isLate || code === SdkErrorCode.RequestTimeout)
    return `it gave no list within ${countOf(seconds, "second")}; --timeout waits longer`;
  if (status === 401 || status === 403)
    return `it wants a sign-in (HTTP ${status}); pass a valid token with --header "Authorization: Bearer ..."`;
  if ("command" in server && code === "ENOENT") return "there is no such program";
  if ("command" in server && code === SdkErrorCode.ConnectionClosed) return "it exited before it listed its tools";
  if (status !== undefined) return `it answered with HTTP ${status}`;
  let cause = error;
  while (cause instanceof Error && cause.cause instanceof Error) cause = cause.cause;
  // The parser would quote the start of the reply, which may be part of a header's value.
  return cause instanceof SyntaxError ? "its reply is not JSON" : causeOf(cause);
}

/** Every page, as the text of one reply to tools/list. `name` is what an error calls the server. */
export async function listServer(server: ServerSource, name: string, seconds: number): Promise<string> {
  const timeout = seconds * 1000;
  const signal = AbortSignal.timeout(timeout);
  let stderr = "";
  const digits = new SentDigits();
  const ask = async (transport: Transport, mode: "auto" | "legacy"): Promise<JsonObject> => {
    // On stdio, an older server may leave the probe unanswered.
    const probe = "command" in server ? { timeoutMs: Math.min(PROBE_MS, timeout / 3) } : {};
    const client = new Client(
      { name: "toolgen", version: version() },
      { versionNegotiation: { mode, probe }, logger: {} },
    );
    const late = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    try {
      await Promise.race([client.connect(transport, { signal, timeout }), late]);
      return client.getServerCapabilities()?.tools
        ? await readPages(client, transport, signal, timeout)
        : { tools: [] };
    } finally {
      if (transport instanceof StreamableHTTPClientTransport)
        await Promise.race([transport.terminateSession(), late]).catch(() => {});
      await transport.close();
    }
  };
  const connect = async (): Promise<JsonObject> => {
    if ("command" in server) {
      const inGroup = [process.execPath, fileURLToPath(new URL("../cli/group-worker.js", import.meta.url))];
      const [command = "", ...args] = [...(process.platform === "win32" ? [] : inGroup), ...server.command];
      const env = process.env as Record<string, string>;
      const transport = new StdioClientTransport({ command, args, env, stderr: "pipe", maxBufferSize: LARGEST_INPUT });
      transport.stderr?.on("data", (chunk) => (stderr = `${stderr}${chunk}`.slice(-KEPT_OF_STDERR)));
      digits.listenTo(transport);
      return ask(transport, "auto");
    }
    const options = { requestInit: { headers: Object.fromEntries(server.headers) }, fetch: digits.fetch };
    return ask(new StreamableHTTPClientTransport(server.url, options), "auto").catch((error: unknown) => {
      // A server of 2024 has an event stream at its address, and takes no POST there.
      if (![400, 404, 405].includes(statusOf(error) ?? 0)) throw error;
      return ask(new SSEClientTransport(server.url, options), "legacy").catch(() => Promise.reject(error));
    });
  };
  try {
    return `${digits.stringify({ jsonrpc: "2.0", id: 1, result: await connect() })}\n`;
  } catch (error) {
    const printed = stderr.trim() === "" ? "" : `\nIt printed:\n${stderr.trim().replace(/^/gm, "  | ")}`;
    throw new CouldNotRun(
      `cannot read the tools of ${name}: ${explain(error, server, seconds, signal.aborted)}${printed}`,
    );
  }
}
