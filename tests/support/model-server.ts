import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { evaluate } from "../../src/compiler.js";
import { apis } from "../../src/eval/apis/index.js";
import { makeProject } from "./project.js";

export const KEY = "dummy-key/0123456789";

/** Laid over a child's environment, so that it finds no key or address of the machine's own. */
export const NO_CREDENTIALS = Object.fromEntries(
  [
    ...Object.values(apis).flatMap((api) =>
      [...api.keyVariables, ...api.baseUrlVariables, api.headersVariable ?? []].flat(),
    ),
    ...["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"],
  ].map((name) => [name, ""]),
);

/** A server on the loopback interface. What `answer` returns is sent as JSON; given nothing, it answers by itself. */
export async function modelServer(answer) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const raw = await text(request);
    const seen = { url: request.url, method: request.method, headers: request.headers, raw, body: JSON.parse(raw) };
    const reply = await answer(seen, response, requests.push(seen));
    if (reply !== undefined) response.setHeader("content-type", "application/json").end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}

/** A chat completion with these calls, each `[name, arguments]`. */
export function completion(calls, content = calls.length > 0 ? null : "Done.") {
  const tool_calls = calls.map(([name, args], at) => ({
    id: `c${at}`,
    type: "function",
    function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
  }));
  const message = { role: "assistant", content, tool_calls };
  return {
    choices: [{ finish_reason: calls.length > 0 ? "tool_calls" : "stop", message }],
    usage: { prompt_tokens: 30, completion_tokens: 5 },
  };
}

const parcel = { type: "integer", description: "The number on the label." };
const inputSchema = { type: "object", properties: { parcel }, required: ["parcel"], additionalProperties: false };
export const PARCEL_TOOLS = [
  { name: "trackParcel", description: "Say where a parcel is.", inputSchema },
  { name: "cancelParcel", description: "Stop a delivery.", inputSchema },
];

export const trackingCases = (count) =>
  Array.from({ length: count }, (_, at) => ({
    prompt: `Where is parcel ${at + 1}?`,
    calls: [{ tool: "trackParcel", arguments: { parcel: at + 1 } }],
  }));

/** The right answer to one of `trackingCases`. */
export const tracked = ({ body }) =>
  completion([["trackParcel", { parcel: Number(/\d+/.exec(body.messages.at(-1).content)) }]]);

export const parcelProject = (cases = trackingCases(1), tools = PARCEL_TOOLS) =>
  makeProject({ "tools.json": tools, "tools.eval.yaml": cases });

/** Evaluates tools.json as `openai-chat`, against a server of ours. */
export function evaluateAt({ url }, cwd, options = {}) {
  const env = { OPENAI_API_KEY: KEY };
  return evaluate({ cwd, tools: "tools.json", target: "openai-chat", model: "m", baseUrl: url, env, ...options });
}

export const verdictsOf = ({ cases }) => cases.flatMap(({ runs }) => runs.map(({ verdict }) => verdict));
