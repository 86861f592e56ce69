import http2 from "node:http2";
import Anthropic from "@anthropic-ai/sdk";
import { BedrockRuntimeClient } from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { tool as langChainTool } from "@langchain/core/tools";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Agent, OpenAIResponsesModel, Runner } from "@openai/agents";
import { generateText, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { providerToolSearchMiddleware } from "langchain";
import OpenAI from "openai";
import { describe, expect, onTestFinished, test } from "vitest";
import { convert } from "../../src/convert/convert.js";
import { lint } from "../../src/lint/lint.js";
import { createFetchHandler, serveHttp } from "../../src/mcp/index.js";
import { toAiSdk, toLangChain, toOpenAiAgents } from "../../src/runtime/index.js";
import { bin, makeProject, toolgen } from "../support/project.js";
import { serve } from "../support/replies.js";
import { toolsetOf } from "../support/targets.js";
import { closed, integer, string } from "../support/toolset.js";
import * as loops from "./provider-loops.js";

const search = { search: true };
const define = (name, description, fields = {}, more = {}) => ({ name, description, input: closed(fields), ...more });
const readOnly = { annotations: { readOnlyHint: true } };
const confirmed = { binding: { parameters: [{ kind: "spread" }], result: "open", confirm: "Really?" } };
const catalogue = [
  define("fire_kiln", "Heat the kiln.", { cone: integer, "note?": string }),
  define("getKilnTemperature", "How hot it is inside.", {}, readOnly),
  define("mix", "Prepare a batch.", { recipe: { ...string, enum: ["celadon", "tenmoku"] } }),
  define("ship", "Send an order.", { to: closed({ postcode: { ...string, description: "Where the courier goes." } }) }),
  define("smash", "Destroy a pot.", {}, { scopes: ["pots:write"], ...confirmed }),
  define("tenki", "明日の天気を調べる。"),
  define("help", "Explain the kiln.", {}, { _meta: { "anthropic/alwaysLoad": true } }),
  // More than OpenAI takes in one request.
  ...Array.from({ length: 140 }, (_, at) => define(`shelf_${at}`, "Count what stands there.")),
];

function studio(options) {
  const ran = [];
  const handlers = catalogue.map(({ name }) => [name, (args) => ran.push([name, args]) && `${name} ran`]);
  return { ran, tools: toolsetOf(catalogue, Object.fromEntries(handlers), options) };
}

describe("tools.search", () => {
  const { tools } = studio();

  test.each([
    ["firing the kiln", "fire_kiln"],
    ["TEMPERATURES", "getKilnTemperature"],
    ["celadon", "mix"],
    ["postcode", "ship"],
    ["courier", "ship"],
    ["天気はどう", "tenki"],
    [" shelf_7 ", "shelf_7"],
    ["HELP", "help"],
  ])("%j finds %s first", (query, name) => expect(tools.search(query)[0]).toBe(name));

  test("gives at most the limit, and nothing for no match", () => {
    expect([tools.search("shelf").length, tools.search("shelf", { limit: 9 }).length]).toEqual([5, 9]);
    expect([tools.search("zebra"), tools.search(""), tools.search("the")]).toEqual([[], [], []]);
    expect(() => tools.search("shelf", { limit: 0 })).toThrow("limit must be a number above 0");
  });

  test("never finds what a view hides", () => {
    expect(tools.view({ readOnly: true }).search("fire_kiln")).toEqual(["getKilnTemperature"]);
    expect(tools.view({ bind: { recipe: "tenmoku" } }).search("celadon")).toEqual([]);
    expect(tools.view({ describe: { mix: "Stir the slurry." } }).search("slurry")).toEqual(["mix"]);
  });
});

describe("a loop of search, call and answer", () => {
  const query = { query: "heat" };
  const proxied = { name: "fire_kiln", arguments: { cone: 6 } };
  const LISTED = ["search_tools", "call_read_only_tool", "call_tool", "help"];
  const expectFound = (text) =>
    expect(JSON.parse(text)).toEqual([
      { name: "fire_kiln", description: "Heat the kiln.", inputSchema: catalogue[0].input },
    ]);

  async function run(loop, makeClient, replies, options = search, protocol = undefined) {
    const { tools, ran } = studio();
    const { url, requests } = await serve(replies, protocol);
    expect(await loop(makeClient(url), tools, options)).toBe("Done.");
    expect(ran).toEqual([["fire_kiln", { cone: 6 }]]);
    return requests;
  }
  const openai = (baseURL) => new OpenAI({ baseURL, apiKey: "dummy" });

  test("Anthropic", async () => {
    const use = (name, input) => ({ stop_reason: "tool_use", content: [{ type: "tool_use", id: "a", name, input }] });
    const replies = [
      use("search_tools", query),
      use("fire_kiln", { cone: 6 }),
      { content: [{ type: "text", text: "Done." }] },
    ];
    const client = (baseURL) => new Anthropic({ baseURL, apiKey: "dummy" });
    const [first, second] = await run(loops.anthropicLoop, client, replies, { search: true, cache: true });
    const loaded = first.tools.filter((one) => !one.defer_loading);
    expect([loaded.map(({ name }) => name), first.tools.length]).toEqual([
      ["search_tools", "help"],
      catalogue.length + 1,
    ]);
    expect(first.tools.filter((one) => one.cache_control)).toEqual([loaded[1]]);
    expect(second.messages.at(-1).content[0].content).toEqual([{ type: "tool_reference", tool_name: "fire_kiln" }]);
  });

  const response = (item) => ({ id: "r", object: "response", status: "completed", output: [item], usage: {} });
  const firing = (args) =>
    response({ type: "function_call", call_id: "b", name: "fire_kiln", namespace: "fire_kiln", arguments: args });
  const done = response({
    type: "message",
    role: "assistant",
    status: "completed",
    content: [{ type: "output_text", text: "Done." }],
  });

  test("OpenAI's Responses, in strict mode", async () => {
    const searching = response({ type: "tool_search_call", execution: "client", call_id: "a", arguments: query });
    const replies = [searching, firing('{"cone":6,"note":null}'), done];
    const [first, second] = await run(loops.responsesLoop, openai, replies, { search: true, strict: true });
    expect(first.tools[0]).toMatchObject({
      type: "tool_search",
      execution: "client",
      parameters: { required: ["query"] },
    });
    const fire = first.tools.find(({ name }) => name === "fire_kiln");
    expect(fire).toMatchObject({ defer_loading: true, strict: true });
    expect(second.input).toEqual([{ type: "tool_search_output", execution: "client", call_id: "a", tools: [fire] }]);
  });

  test.each([false, true])("OpenAI's chat, with strict %s", async (strict) => {
    const call = (name, args) => ({
      choices: [{ message: { tool_calls: [{ id: "a", function: { name, arguments: JSON.stringify(args) } }] } }],
    });
    const sent = strict ? { ...proxied, arguments: '{"cone":6}' } : proxied;
    const replies = [
      call("search_tools", query),
      call("call_tool", sent),
      { choices: [{ message: { content: "Done." } }] },
    ];
    const [first, second] = await run(loops.chatLoop, openai, replies, { search: true, strict });
    expect(first.tools.map((one) => one.function.name)).toEqual(LISTED);
    expect(first.tools[2].function.strict).toBe(strict);
    expectFound(second.messages.at(-1).content);
  });

  test("Gemini", async () => {
    const reply = (part) => ({ candidates: [{ content: { role: "model", parts: [part] } }] });
    const call = (name, args) => reply({ functionCall: { name, args } });
    const client = (baseUrl) => new GoogleGenAI({ vertexai: false, apiKey: "dummy", httpOptions: { baseUrl } });
    const replies = [call("search_tools", query), call("call_tool", proxied), reply({ text: "Done." })];
    const [first, second, third] = await run(loops.geminiLoop, client, replies);
    expect(first.tools[0].functionDeclarations.map(({ name }) => name)).toEqual(LISTED);
    expectFound(second.contents.at(-1).parts[0].functionResponse.response.output);
    expect(third.contents.at(-1).parts[0].functionResponse).toEqual({
      name: "call_tool",
      response: { output: "fire_kiln ran" },
    });
  });

  test("Bedrock", async () => {
    const reply = (block) => ({ output: { message: { role: "assistant", content: [block] } } });
    const call = (name, input) => reply({ toolUse: { toolUseId: "a", name, input } });
    const credentials = { accessKeyId: "dummy", secretAccessKey: "dummy" };
    const client = (endpoint) =>
      new BedrockRuntimeClient({ endpoint, region: "us-east-1", defaultsMode: "legacy", credentials });
    const replies = [call("search_tools", query), call("call_tool", proxied), reply({ text: "Done." })];
    const [first, second] = await run(loops.bedrockLoop, client, replies, { search: true, cache: true }, http2);
    expect(first.toolConfig.tools.map((one) => one.toolSpec?.name ?? one)).toEqual([
      ...LISTED,
      { cachePoint: { type: "default" } },
    ]);
    expectFound(second.messages.at(-1).content[0].toolResult.content[0].text);
  });

  test("the AI SDK", async () => {
    const { tools, ran } = studio();
    const call = (toolName, input) => ({
      type: "tool-call",
      toolCallId: toolName,
      toolName,
      input: JSON.stringify(input),
    });
    const parts = [
      call("search_tools", { query: "cone" }),
      call("fire_kiln", { cone: 6 }),
      { type: "text", text: "Done." },
    ];
    const usage = { inputTokens: {}, outputTokens: {} };
    const model = new MockLanguageModelV3({
      doGenerate: async () => ({
        content: [parts.shift()],
        finishReason: { unified: "tool-calls" },
        usage,
        warnings: [],
      }),
    });
    await generateText({ model, prompt: "Fire.", tools: toAiSdk(tools, search), stopWhen: stepCountIs(3) });
    const offered = model.doGenerateCalls.map((one) => one.tools.map(({ name }) => name).sort());
    expect(offered.slice(0, 2)).toEqual([
      ["help", "search_tools"],
      ["fire_kiln", "help", "search_tools"],
    ]);
    expect(ran).toEqual([["fire_kiln", { cone: 6 }]]);
  });

  test("the OpenAI Agents SDK", async () => {
    const loop = async (client, tools) => {
      const model = new OpenAIResponsesModel(client, "test-model");
      const agent = new Agent({ name: "potter", model, tools: toOpenAiAgents(tools, search) });
      return (await new Runner({ tracingDisabled: true }).run(agent, "Fire.")).finalOutput;
    };
    const loaded = studio()
      .tools.definitions("openai-responses", search)
      .filter(({ name }) => name === "fire_kiln");
    const first = firing('{"cone":6}');
    first.output.unshift(
      { type: "tool_search_call", id: "s", execution: "server", call_id: null, status: "completed", arguments: {} },
      { type: "tool_search_output", id: "o", execution: "server", call_id: null, status: "completed", tools: loaded },
    );
    const [request] = await run(loop, openai, [first, done]);
    expect(request.tools.filter((one) => !one.defer_loading).map(({ name, type }) => name ?? type)).toEqual([
      "help",
      "tool_search",
    ]);
  });

  test("LangChain's middleware sees the deferred tools", () => {
    const request = {
      model: { getName: () => "ChatOpenAI" },
      tools: toLangChain(studio().tools, langChainTool, search),
    };
    const { tools } = providerToolSearchMiddleware().wrapModelCall(request, (changed) => changed);
    expect(tools.filter((one) => !one.extras?.defer_loading).map(({ name, type }) => name ?? type)).toEqual([
      "help",
      "tool_search",
    ]);
  });
});

describe("over MCP", () => {
  async function connect(transport) {
    const client = new Client({ name: "test", version: "1" }, { capabilities: { elicitation: {} } });
    client.setRequestHandler("elicitation/create", () => ({ action: "decline" }));
    await client.connect(transport);
    onTestFinished(() => client.close());
    const call = async (name, args) => {
      const { content, isError = false } = await client.callTool({ name, arguments: args });
      return [isError, content[0].text];
    };
    return { client, call };
  }

  async function start(options, scopes = ["pots:write"]) {
    const seen = [];
    const { tools, ran } = studio({ middleware: ({ name }, next) => seen.push(name) && next() });
    const resource = "https://pots.example.com/mcp";
    const verifier = () => ({ clientId: "a", scopes, resource, expiresAt: 4e9 });
    const auth = { resource, issuer: "https://id.example.com", verifier };
    const server = await serveHttp(tools, { port: 0, handleSignals: false, search: true, auth, ...options });
    onTestFinished(() => server.close());
    const requestInit = { headers: { authorization: "Bearer dummy" } };
    return { ran, seen, ...(await connect(new StreamableHTTPClientTransport(new URL(server.url), { requestInit }))) };
  }

  test("a proxy runs a tool as a direct call does", async () => {
    const { client, call, ran, seen } = await start();
    const hints = (await client.listTools()).tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint]);
    expect(Object.fromEntries(hints)).toEqual({ search_tools: true, call_read_only_tool: true, call_tool: false });
    const found = JSON.parse((await call("search_tools", { query: "kiln" }))[1]);
    expect(found.map(({ name }) => name).sort()).toEqual(["fire_kiln", "getKilnTemperature"]);
    expect(await call("call_read_only_tool", { name: "getKilnTemperature" })).toEqual([
      false,
      "getKilnTemperature ran",
    ]);
    for (const [proxy, args, cause] of [
      ["call_read_only_tool", { name: "fire_kiln", arguments: { cone: 6 } }, "is not read-only"],
      ["call_tool", { name: "fire_kiln", arguments: { cone: "hot" } }, "Invalid arguments for fire_kiln"],
      ["call_tool", { name: "fire_kiln", cone: 6 }, 'under "arguments"'],
      ["call_tool", { name: "call_tool" }, "there is no tool"],
      ["call_tool", { name: "smash" }, "did not confirm"],
    ])
      expect(await call(proxy, args)).toEqual([true, expect.stringContaining(cause)]);
    expect([ran, seen]).toEqual([[["getKilnTemperature", {}]], ["getKilnTemperature", "fire_kiln", "smash"]]);
  });

  test("a proxy reaches neither what a view hides nor what the token does not grant", async () => {
    const { call, ran } = await start({ view: () => ({ names: ["smash", "mix"] }) }, []);
    expect(await call("search_tools", { query: "fire_kiln" })).toEqual([
      false,
      expect.stringContaining("No tool matches"),
    ]);
    expect(await call("call_tool", { name: "fire_kiln", arguments: { cone: 6 } })).toEqual([
      true,
      expect.stringContaining("there is no tool"),
    ]);
    await expect(call("call_tool", { name: "smash" })).rejects.toThrow(/scope/i);
    expect(ran).toEqual([]);
  });

  test("serve --search, an output with search, and list", async () => {
    const cwd = makeProject({
      "tools.ts": `/** Heat the kiln. @tool */\nexport function fire() { return "hot"; }\n/**\n * Explain the studio.\n * @tool\n * @alwaysLoad\n */\nexport function help() {}`,
      "toolgen.config.json": { outputs: [{ file: "tools.json", search: true }] },
    });
    const { client, call } = await connect(
      new StdioClientTransport({ command: process.execPath, args: [bin, "serve", "--search"], cwd }),
    );
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(["search_tools", "call_read_only_tool", "call_tool", "help"]);
    expect(await call("call_tool", { name: "fire" })).toEqual([false, "hot"]);
    expect((await toolgen(["gen"], { cwd })).code).toBe(0);
    expect((await import(`${cwd}/tools.json`)).default).toEqual(tools);
    expect((await toolgen(["list"], { cwd })).stdout).toMatch(/2 tools in .* ~\d+ tokens.*\nWith search: ~\d+ tokens/);
    expect(await toolgen(["diff", "tools.json"], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("search"),
    });
  });
});

test("a tool cannot take the name of the search or of a proxy", () => {
  const tools = toolsetOf([define("call_tool", "Ring a hardware shop.")], { call_tool: () => {} });
  expect(() => tools.definitions("mcp", search)).toThrow("rename the tool");
  expect(() => createFetchHandler(tools, search)).toThrow("rename the tool");
});

describe("lint and convert", () => {
  const errorsOf = (list) => lint(JSON.stringify(list)).findings.filter(({ severity }) => severity === "error");

  test.each(["anthropic", "openai-responses", "openai-chat", "gemini", "bedrock", "mcp"])(
    "pass our list for %s",
    (target) => {
      expect(errorsOf(studio().tools.definitions(target, { search: true, cache: true }))).toEqual([]);
    },
  );

  test.each(["anthropic", "openai-responses", "bedrock"])("convert keeps the fields of %s", (target) => {
    const list = studio().tools.definitions(target, { search: true, cache: true });
    expect(convert(JSON.stringify(list), { target })).toEqual({ ok: true, definitions: list, findings: [] });
  });

  test("what may not be combined is an error", () => {
    const [own, , deferred] = studio().tools.definitions("anthropic", search);
    const [, loaded, later] = studio().tools.definitions("openai-responses", search);
    for (const [list, cause] of [
      [[deferred], "no search can load them"],
      [[own, { ...deferred, cache_control: { type: "ephemeral" } }], "cannot have cache_control"],
      [[loaded, later], "no search can load them"],
      [[loaded, { type: "tool_search" }], "no tool is deferred"],
    ])
      expect(errorsOf(list)).toMatchObject([{ rule: "invalid-deferral", message: expect.stringContaining(cause) }]);
  });
});
