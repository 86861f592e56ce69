import { spawn } from "node:child_process";
import { once } from "node:events";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HttpV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import {
  ElicitRequestSchema,
  ListRootsRequestSchema,
  ToolListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { vi } from "vitest";
import { cleanUps } from "./clean-ups.js";
import { bin } from "./project.js";

/** The real clients: SDK 1, and SDK 2 speaking each protocol era. */
export const clientKinds = ["v1", "v2 2025", "v2 2026"];

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

export const textOf = (result) => result.content.map((block) => block.text).join("\n");

function transportFor(kind, { url, headers, fetch, args, env, node = process.execPath }) {
  if (url) {
    const Transport = kind === "v1" ? HttpV1 : StreamableHTTPClientTransport;
    return new Transport(new URL(url), { requestInit: { headers }, fetch });
  }
  return new (kind === "v1" ? StdioV1 : StdioClientTransport)({ command: node, args, env, stderr: "pipe" });
}

/**
 * Connects to `{ url, headers?, fetch? }`, or starts Node with `{ args, env?, node? }`, and hides the SDKs' differences.
 * With `onElicit`, the client can be asked, and with `onRoots` it has roots.
 */
export async function connect(kind, place) {
  const info = { name: "test", version: "1.0.0" };
  const options = kind === "v2 2026" ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {};
  const capabilities = {
    ...(place.onElicit && { elicitation: { form: {}, url: {} } }),
    ...(place.onRoots && { roots: {} }),
  };
  const client = kind === "v1" ? new ClientV1(info, { capabilities }) : new Client(info, { ...options, capabilities });
  if (place.onElicit)
    client.setRequestHandler(kind === "v1" ? ElicitRequestSchema : "elicitation/create", ({ params }) =>
      place.onElicit(params),
    );
  if (place.onRoots)
    client.setRequestHandler(kind === "v1" ? ListRootsRequestSchema : "roots/list", async () => ({
      roots: await place.onRoots(),
    }));
  const transport = transportFor(kind, place);
  const seen = { stderr: "", errors: [], listChanges: 0, notifications: [] };
  client.fallbackNotificationHandler = async ({ method, params: { _meta, ...params } = {} }) =>
    void seen.notifications.push({ method, ...params });
  transport.stderr?.on("data", (text) => {
    seen.stderr += text;
  });
  client.onerror = (error) => seen.errors.push(error);
  const changed = kind === "v1" ? ToolListChangedNotificationSchema : "notifications/tools/list_changed";
  client.setNotificationHandler(changed, () => {
    seen.listChanges++;
  });
  cleanUps.push(() => client.close());
  await client.connect(transport);
  return {
    client,
    seen,
    list: async () => (await client.listTools()).tools,
    call: (name, args, callOptions) =>
      kind === "v1"
        ? client.callTool({ name, arguments: args }, undefined, callOptions)
        : client.callTool({ name, arguments: args }, callOptions),
    subscribe: (uri) =>
      kind === "v2 2026" ? client.listen({ resourceSubscriptions: [uri] }) : client.subscribeResource({ uri }),
    /** A client of the 2026 revision hears of changes only once it asks to. */
    listen: async () =>
      kind === "v2 2026" &&
      client.listen({ toolsListChanged: true, resourcesListChanged: true, promptsListChanged: true }),
  };
}

/** Where `connect` finds a fetch handler, with no port. */
export const inProcess = (handler) => ({
  url: "http://127.0.0.1/mcp",
  fetch: (url, init) => handler.fetch(new Request(url, init)),
});

/** Starts Node, with what it prints collected in `output`. It is stopped after the file's tests. */
export function start(args, { env = {}, node = process.execPath, ...options } = {}) {
  const child = spawn(node, args, { ...options, env: { ...process.env, NO_COLOR: "1", ...env } });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  const exited = once(child, "close").then(([code, signal]) => code ?? signal);
  cleanUps.push(() => {
    child.kill();
    return exited;
  });
  const messages = () => output.stdout.split("\n").slice(0, -1).map(JSON.parse);
  return {
    child,
    output,
    exited,
    messages,
    send: (message) => child.stdin.write(`${typeof message === "string" ? message : JSON.stringify(message)}\n`),
    answerTo: (id) =>
      eventually(() => {
        const answer = messages().find((message) => message.id === id);
        if (!answer) throw new Error(`no answer to ${id}; stderr: ${output.stderr}`);
        return answer;
      }),
  };
}

/** Runs `toolgen serve --http` on a free port. */
export async function startHttp(cwd, flags = [], options = {}) {
  const server = start([bin, "serve", "--cwd", cwd, "--http", "0", ...flags], options);
  const url = await eventually(() => {
    const found = / at (http:\S+)\n/.exec(server.output.stderr)?.[1];
    if (!found) throw new Error(`not serving; stderr: ${server.output.stderr}`);
    return found;
  });
  return { ...server, url };
}

export const callMessage = (id, name, args) => ({
  jsonrpc: "2.0",
  id,
  method: "tools/call",
  params: { name, arguments: args },
});
