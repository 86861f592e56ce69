import fs from "node:fs";
import path from "node:path";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { describe, expect, test } from "vitest";
import { ToolError } from "../../src/index.js";
import { addTools, createFetchHandler } from "../../src/mcp/index.js";
import { accept, loadHotel } from "../support/hotel.js";
import { clientKinds, connect } from "../support/mcp.js";
import { tsc } from "../support/project.js";

const hotel = await loadHotel();

async function join(kind, handler = createFetchHandler(hotel.create())) {
  const fetch = (address, init) => handler.fetch(new Request(address, init));
  const { client } = await connect(kind, {
    url: "http://127.0.0.1/mcp",
    fetch,
    onElicit: () => accept({ topic: "noise" }),
  });
  return {
    client,
    read: async (uri) => (await client.readResource({ uri })).contents,
    prompt: (name, args) => client.getPrompt({ name, arguments: args }),
    complete: async (ref, name, value) => (await client.complete({ ref, argument: { name, value } })).completion.values,
    listed: async () => [
      ...(await client.listResources()).resources.map(({ uri }) => uri),
      ...(await client.listResourceTemplates()).resourceTemplates.map(({ name }) => name),
      ...(await client.listPrompts()).prompts.map(({ name }) => name),
    ],
  };
}

const refusal = (code, text) => ({ code, message: expect.stringMatching(text) });
const FILES = { type: "ref/resource", uri: "files://{wing}/{+path}{?floors,since,draft}" };
const WELCOME = { type: "ref/prompt", name: "welcome" };

test("tools.json and the toolset hold tools alone, and the module compiles", async () => {
  const names = ["book", "both", "cancel", "careful", "note", "pay", "ran", "raw", "rules", "stubborn"];
  const written = JSON.parse(fs.readFileSync(path.join(hotel.cwd, "tools.json"), "utf8"));
  expect([written.map(({ name }) => name), hotel.create().names]).toEqual([names, names]);
  expect((await hotel.create().call("prompt rules")).error.kind).toBe("unknown-tool");
  expect(await tsc(7, [], { cwd: hotel.cwd })).toMatchObject({ stdout: "", code: 0 });
});

describe.each(clientKinds)("%s", (kind) => {
  test("lists", async () => {
    const { client } = await join(kind);
    expect((await client.listResources()).resources).toContainEqual({
      uri: "hotel://rules",
      name: "rules",
      description: "The house rules.",
      mimeType: "text/markdown",
    });
    expect((await client.listResourceTemplates()).resourceTemplates).toMatchObject([
      { uriTemplate: FILES.uri, mimeType: "text/plain" },
      { uriTemplate: "notes://{name}" },
      { uriTemplate: "rooms://{number}", name: "room", title: "Room", description: "One room of the hotel." },
    ]);
    expect((await client.listPrompts()).prompts.at(-1)).toEqual({
      name: "welcome",
      description: "Welcome a guest.",
      arguments: [
        { name: "guest", description: "Their name.", required: true },
        { name: "nights", description: "How long they stay.", required: true },
        { name: "tone", description: "How to sound.", required: false },
      ],
    });
  });

  test("reads text, bytes, and data cut down to its declared fields", async () => {
    const { read } = await join(kind);
    expect(await read("hotel://rules")).toEqual([{ uri: "hotel://rules", mimeType: "text/markdown", text: "# Rules" }]);
    expect(await read("rooms://plan")).toEqual([{ uri: "rooms://plan", mimeType: "image/png", blob: "AQID" }]);
    expect(await read("rooms://12")).toEqual([
      { uri: "rooms://12", mimeType: "application/json", text: '{"number":12,"view":"sea"}' },
    ]);
  });

  test("converts and decodes an address's variables, and takes a query in any order", async () => {
    const { read } = await join(kind);
    const args = async (uri) => JSON.parse((await read(uri))[0].text);
    expect(await args("files://east/a%20b/007")).toEqual(["east", "a b/007", null, null, false]);
    expect(await args("files://west/12?draft=true&since=2030-01-02T03%3A04%3A05Z&floors=1,2")).toEqual([
      "west",
      "12",
      [1, 2],
      2030,
      true,
    ]);
    expect((await args("files://west/x?floors=3"))[2]).toEqual([3]);
  });

  test("an address that names nothing, or whose values do not fit, is not found", async () => {
    const { read } = await join(kind);
    for (const uri of ["other://1", "rooms://100", "rooms://%zz", "rooms://1?x=1"])
      await expect(read(uri), uri).rejects.toMatchObject({ ...refusal(-32602, /not found/), data: { uri } });
    for (const uri of ["rooms://0", "rooms://1.5", "rooms://one", "files://north/a"])
      await expect(read(uri), uri).rejects.toMatchObject(refusal(-32602, /Invalid arguments.*\n- (number|wing)/));
  });

  test("no encoding takes a slash or .. to a handler, and {+path} cannot climb", async () => {
    const { read } = await join(kind);
    for (const name of ["..%2Fa", "%2e%2E", "..", "a%2Fb", "a%5Cb", "..%252Fa", "%252e%252e"])
      await expect(read(`notes://${name}`), name).rejects.toMatchObject(refusal(-32602, /name must not hold/));
    for (const path of ["../a", "a/%2e%2e/b", "a%2F..%2Fb", "..%5Ca"])
      await expect(read(`files://east/${path}`), path).rejects.toMatchObject(
        refusal(-32602, /path must not hold "\.\."/),
      );
    expect((await read("notes://v1..v2%20%25"))[0].text).toBe("v1..v2 %");
  });

  test("gives prompts, with converted and checked arguments", async () => {
    const { prompt } = await join(kind);
    expect((await prompt("welcome", { guest: "12", nights: "2", tone: "" })).messages).toEqual([
      { role: "user", content: { type: "text", text: '["12",2,"warm"]' } },
      { role: "assistant", content: { type: "image", data: "AQ==", mimeType: "image/png" } },
    ]);
    expect((await prompt("rules")).messages).toEqual([{ role: "user", content: { type: "text", text: "# Rules" } }]);
    expect(await prompt("complain")).toMatchObject({
      description: "A complaint.",
      messages: [{ content: { text: "About noise" } }],
    });
    await expect(prompt("welcome", { guest: "Ann", nights: "0" })).rejects.toMatchObject(refusal(-32602, /nights/));
    await expect(prompt("welcome", { guest: "nobody", nights: "1" })).rejects.toMatchObject(
      refusal(-32603, /No such guest/),
    );
    await expect(prompt("welcom")).rejects.toMatchObject(refusal(-32602, /Did you mean "welcome"/));
  });

  test("completes literals", async () => {
    const { complete } = await join(kind);
    expect(await complete(FILES, "wing", "ea")).toEqual(["east", "Eaves"]);
    expect(await complete(FILES, "draft", "")).toEqual(["true", "false"]);
    expect(await complete(WELCOME, "tone", "f")).toEqual(["formal"]);
    expect(await complete(WELCOME, "guest", "")).toEqual([]);
  });
});

test("data, middleware, masking and time-outs apply as they do to tools, whatever strict and repair say", async () => {
  const seen = [];
  const middleware = (call, next) => seen.push([call.name, call.arguments, call.annotations.readOnlyHint]) && next();
  const tools = hotel.create({ middleware, maskErrors: true, repair: false });
  const options = { strict: true, data: () => ({ user: "Ann" }), view: () => ({ scopes: ["money"] }) };
  const { read } = await join("v2 2026", createFetchHandler(tools, options));
  await read("rooms://7");
  expect(seen).toEqual([["resource rooms://{number}", { number: 7 }, true]]);
  expect(await read("hotel://takings")).toEqual([{ uri: "hotel://takings#1", text: "for Ann" }]);
  await expect(read("hotel://broken")).rejects.toMatchObject(refusal(-32603, /^(?!.*password).*failed/));
  const hurried = await join("v2 2026", createFetchHandler(hotel.create({ timeout: 5 })));
  await expect(hurried.read("hotel://slow")).rejects.toMatchObject(refusal(-32603, /timed out/));
});

test("@scope is enforced, with a challenge that names it", async () => {
  const handler = createFetchHandler(hotel.create());
  const challenges = [];
  const holding = (...scopes) =>
    join("v2 2026", {
      fetch: async (request) => {
        const response = await handler.fetch(request, { authInfo: { token: "t", clientId: "app", scopes } });
        if (response.status === 403) challenges.push(response.headers.get("www-authenticate"));
        return response;
      },
    });
  await expect((await holding("other")).read("hotel://takings")).rejects.toThrow();
  expect(challenges).toEqual([expect.stringContaining('scope="other money"')]);
  expect(await (await holding("money")).read("hotel://takings")).toHaveLength(1);
});

describe("a view", () => {
  const viewing = (view, tools = hotel.create()) => join("v2 2026", createFetchHandler(tools, { view }));

  test("hides by group: nothing else is listed, read, completed or suggested", async () => {
    const { listed, read, prompt, complete } = await viewing(() => ({ groups: ["rooms"] }));
    expect(await listed()).toEqual(["rooms://plan", "room"]);
    await expect(read("hotel://rules")).rejects.toMatchObject(refusal(-32602, /not found/));
    await expect(prompt("welcome")).rejects.toMatchObject(refusal(-32602, /Unknown prompt "welcome"\.$/));
    await expect(complete(WELCOME, "tone", "")).rejects.toMatchObject({ code: -32602 });
  });

  test("hides by scope, and keeps what only reads", async () => {
    expect(await (await viewing(() => ({ scopes: [] }))).listed()).not.toContain("hotel://takings");
    expect(await (await viewing(() => ({ scopes: ["money"], readOnly: true }))).listed()).toContain("hotel://takings");
  });

  test("cannot bring back what the served toolset lacks", async () => {
    const whole = hotel.create();
    expect(await (await viewing(() => whole, whole.view({ groups: ["desk"] }))).client.listPrompts()).toMatchObject({
      prompts: [{ name: "welcome" }],
    });
  });

  test("fixes an argument, which an address may only repeat", async () => {
    const { read, prompt } = await viewing(() => ({ bind: { number: 7, guest: "Ann" } }));
    expect((await read("rooms://7"))[0].text).toContain('"number":7');
    await expect(read("rooms://8")).rejects.toMatchObject(refusal(-32602, /not found/));
    expect((await prompt("welcome", { nights: "1" })).messages[0].content.text).toBe('["Ann",1,"warm"]');
    await expect(prompt("welcome", { nights: "1", guest: "Bo" })).rejects.toMatchObject({ code: -32602 });
  });
});

test.each(["v1", "v2 2026"])("addTools serves them beside the server's own, to %s", async (kind) => {
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: "own", version: "1.0.0" });
    server.registerResource("own", "own://one", {}, ({ href }) => ({ contents: [{ uri: href, text: "own" }] }));
    addTools(server, hotel.create().view({ groups: ["rooms", "desk"] }));
    server.registerPrompt("later", {}, () => ({ messages: [] }));
    return server;
  });
  const { listed, read, prompt, complete } = await join(kind, handler);
  expect(await listed()).toEqual(["own://one", "rooms://plan", "room", "later", "welcome"]);
  expect([(await read("own://one"))[0].text, (await read("rooms://plan"))[0].blob]).toEqual(["own", "AQID"]);
  expect((await prompt("later")).messages).toEqual([]);
  expect((await prompt("welcome", { guest: "Ann", nights: "1" })).messages).toHaveLength(2);
  expect(await complete(WELCOME, "tone", "w")).toEqual(["warm"]);
});

describe.each(["v1", "v2 2026"])("addTools, beside handlers of the server's own, to %s", (kind) => {
  function joinBeside(options, authInfo) {
    const handler = createMcpHandler(() => {
      const server = new McpServer({ name: "own", version: "1.0.0" });
      server.registerTool("own", {}, () => ({ content: [] }));
      server.registerPrompt("own", {}, () => ({ messages: [] }));
      server.registerResource("own", "own://one", {}, () => ({ contents: [] }));
      addTools(server, hotel.create(), options);
      return server;
    });
    return join(kind, { fetch: (request) => handler.fetch(request, { authInfo }) });
  }

  test("completes only for a token that has the scope", async () => {
    const completeWith = async (scopes) => {
      const { complete } = await joinBeside({}, { token: "dummy", clientId: "app", scopes });
      return complete({ type: "ref/resource", uri: "hotel://takings" }, "day", "");
    };
    await expect(completeWith(["rooms"])).rejects.toThrow("the scope money");
    expect(await completeWith(["money"])).toEqual([]);
  });

  test.each([
    ["hides", () => ({ names: ["ran"] }), /not found/],
    ["refuses", () => Promise.reject(new ToolError("Sign in first.")), /Sign in first/],
  ])("what a view %s is answered like an unknown name", async (_, view, expected) => {
    const { client, read, prompt, complete } = await joinBeside({ view });
    const answer = async (ask, name) => {
      const { code, message } = await ask(name).catch((error) => error);
      return [code, message.replace(name, "NAME")];
    };
    const callTool = (name) => client.callTool({ name, arguments: {} });
    for (const [ask, hidden] of [
      [callTool, "pay"],
      [prompt, "welcome"],
      [(name) => read(`rooms://${name}`), "plan"],
      [(name) => complete({ type: "ref/prompt", name }, "tone", ""), "welcome"],
    ])
      expect(await answer(ask, hidden)).toEqual(await answer(ask, "no/such"));
    await expect(callTool("pay")).rejects.toThrow(expected);
    expect((await callTool("own")).content).toEqual([]);
  });
});
