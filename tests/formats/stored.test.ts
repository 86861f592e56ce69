// Each folder here is a project as one format version left it. Never generate one again: add a folder for a new format.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { InMemoryTransport, McpServer } from "@modelcontextprotocol/server";
import { describe, expect, test } from "vitest";
import { diff, generate } from "../../src/compiler.js";
import { addTools } from "../../src/mcp/index.js";
import { makeProject, tsc } from "../support/project.js";

const formats = fs.readdirSync(new URL(".", import.meta.url)).filter((name) => /^\d+$/.test(name));

/** What format 2 added: factories, injected values, schemas, questions, generators, groups, resources and prompts. */
async function checkAdditions(tools, notes) {
  const saved = await tools.call("add_note", { text: "hi" }, { data: { user: "ann" }, onAsk: () => true });
  expect([saved.value, notes]).toEqual([{ count: 1 }, ["ann: HI"]]);
  expect((await tools.call("add_note", { text: "no" }, { data: { user: "ann" }, onAsk: () => false })).ok).toBe(false);
  expect((await tools.call("count_up", {}, { onAsk: () => ({ last: 2 }) })).value).toEqual({ last: 2 });
  expect(tools.view({ groups: ["notes"] }).names).toEqual(["add_note"]);
  expect(tools.view({ scopes: [] }).names).not.toContain("add_note");

  const [server, client] = [McpServer, Client].map((Side) => new Side({ name: "test", version: "1" }));
  addTools(server, tools);
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);
  expect((await client.readResource({ uri: "notes://1" })).contents[0].text).toBe("Note 2");
  const { messages } = await client.getPrompt({ name: "summarise", arguments: { tone: "short" } });
  expect(messages[0].content.text).toBe("Write a short summary.");
  await client.close();
}

/** What format 3 added: users' libraries, lists of yields, MCP's own shape and declared functions. */
async function checkLibraries(tools) {
  expect((await tools.call("join", { mail: " a@example.com " })).value).toEqual({ data: { mail: "a@example.com" } });
  expect((await tools.call("join", { mail: "a" })).error.kind).toBe("invalid-arguments");
  expect((await tools.call("pages", { ticket: 42 })).value).toEqual([{ ticket: "42" }]);
  expect((await tools.call("refuse", { size: 1 })).error.message).toBe("No 1.");
  expect((await tools.call("refuse", { size: 9 })).error.kind).toBe("invalid-arguments");
  expect((await tools.call("pick_colour", {})).error.reason).toBe("no-handler");
}

const packages = ["class-transformer", "class-validator", "zod", "@sinclair/typebox"];

describe.each(formats)("a project of format %s", (format) => {
  const stored = fileURLToPath(new URL(`${format}/`, import.meta.url));
  const files = Object.fromEntries(
    fs.readdirSync(stored).map((name) => [name, fs.readFileSync(path.join(stored, name), "utf8")]),
  );

  test("has a module that still compiles and runs", async () => {
    const cwd = makeProject(files, { packages });
    expect(await tsc(7, [], { cwd })).toMatchObject({ stdout: "", code: 0 });
    const load = (name) => import(pathToFileURL(path.join(cwd, "out", name)).href);
    const notes = [];
    const tools = (await load("tools.gen.js")).createTools({
      instances: [new (await load("tools.js")).Counter()],
      ...(format !== "1" && { services: { createNotes: (await load("more.js")).createNotes(notes) } }),
    });
    const step = { at: "2020-01-01T00:00:00Z", next: { at: "2021-01-01T00:00:00Z" } };
    expect(tools.definitions()).toEqual(JSON.parse(files["tools.json"]));
    expect(await tools.call("echo_plan", { step, sizes: { a: "4" }, notes: ["x"] })).toMatchObject({
      value: "2021,5,2,x",
    });
    expect(await tools.call("add", { by: 1 }, { data: 2 })).toMatchObject({ value: 3 });
    expect((await tools.call("show", { asText: false })).value).toEqual({ count: 1 });
    if (format !== "1") await checkAdditions(tools, notes);
    if (Number(format) >= 3) await checkLibraries(tools);
  });

  test("has a configuration that still applies, and definitions that today's do not break", async () => {
    const cwd = makeProject(files, { packages });
    const tools = JSON.parse(files["tools.json"]).map(({ name }) => name);
    expect(await generate({ cwd, cache: false })).toMatchObject({ ok: true, tools });
    expect(diff(files["tools.json"], fs.readFileSync(path.join(cwd, "tools.json"))).ok).toBe(true);
  });
});
