import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { clientKinds, connect, eventually, startHttp, textOf } from "../support/mcp.js";
import { bin, makeProject, writeFiles } from "../support/project.js";
import { toolModule } from "./fixtures.js";

const word = (text) => `export const word = "${text}";`;

// The helper is outside `include`, so only loading the handlers reveals it.
const project = (type = "module", files = {}) =>
  makeProject({
    "package.json": { type },
    "toolgen.config.json": { include: ["tools"] },
    "lib/word.ts": word("one"),
    "tools/say.ts": toolModule("say", "return word;", { imports: 'import { word } from "../lib/word.js";' }),
    ...files,
  });

const watchOnStdio = (kind, cwd) => connect(kind, { args: [bin, "serve", "--watch", "--cwd", cwd] });
const names = async (session) => (await session.list()).map((tool) => tool.name);
const says = (session, text) => eventually(async () => expect(textOf(await session.call("say"))).toBe(text));
const logs = (session, text) => eventually(() => expect(session.seen.stderr).toContain(text));

async function expectAnnouncement(sessions, cwd) {
  for (const session of sessions) {
    expect(session.client.getServerCapabilities().tools.listChanged).toBe(true);
    await session.listen();
    expect(await names(session)).toEqual(["say"]);
  }
  writeFiles(cwd, { "tools/added.ts": toolModule("added", 'return "new";') });
  for (const session of sessions) {
    await eventually(() => expect(session.seen.listChanges).toBeGreaterThan(0));
    expect(await names(session)).toEqual(["added", "say"]);
    expect(textOf(await session.call("added"))).toBe("new");
  }
}

test.each(clientKinds)("a %s client on stdio hears of a new tool", async (kind) => {
  const cwd = project();
  await expectAnnouncement([await watchOnStdio(kind, cwd)], cwd);
});

test("every client on HTTP hears of a new tool, and their streams do not hold up a shutdown", async () => {
  const cwd = project();
  const server = await startHttp(cwd, ["--watch"]);
  await expectAnnouncement(await Promise.all(clientKinds.map((kind) => connect(kind, { url: server.url }))), cwd);
  server.child.kill();
  expect(await server.exited).toBe(0);
});

test.each(["module", "commonjs"])("a %s project reloads what handlers import, and survives errors", async (type) => {
  const cwd = project(type);
  const session = await watchOnStdio("v1", cwd);
  writeFiles(cwd, { "lib/word.ts": word("two") });
  await says(session, "two");

  // The fault is in a file that has never loaded.
  writeFiles(cwd, { "lib/inner.ts": "export const word = ;", "lib/word.ts": 'export { word } from "./inner.js";' });
  await logs(session, "cannot load tools/say.ts");
  await says(session, "two");
  writeFiles(cwd, { "lib/inner.ts": word("three") });
  await says(session, "three");

  writeFiles(cwd, { "lib/inner.ts": 'export { word } from "./missing.js";' });
  await logs(session, "missing.js");
  writeFiles(cwd, { "lib/missing.ts": word("four") });
  await says(session, "four");

  writeFiles(cwd, { "tools/bad.ts": "/** @tool */\nexport function bad(): void {}" });
  await logs(session, "missing-tool-description");
  writeFiles(cwd, { "toolgen.config.json": "{" });
  await logs(session, "toolgen.config.json");
  expect(await names(session)).toEqual(["say"]);

  fs.rmSync(path.join(cwd, "tools/bad.ts"));
  writeFiles(cwd, { "toolgen.config.json": { include: ["tools"] }, "lib/missing.ts": word("five") });
  await says(session, "five");
  expect(session.seen.errors).toEqual([]);
});

test("a project that starts with errors is served once they are fixed", async () => {
  const cwd = project("module", { "lib/word.ts": `${word("")} throw new Error("not yet");` });
  const session = await watchOnStdio("v1", cwd);
  expect(await names(session)).toEqual([]);
  await expect(session.call("say")).rejects.toThrow("the project has errors");
  writeFiles(cwd, { "lib/word.ts": word("fixed") });
  await says(session, "fixed");
});

test("a call in flight finishes on the code that it started with", async () => {
  const body = `return new Promise((resolve) => setInterval(() => fs.existsSync("go") && resolve(word), 10));`;
  const imports = 'import fs from "node:fs"; import { word } from "../lib/word.js";';
  const cwd = project("module", { "tools/slow.ts": toolModule("slow", body, { imports, returns: "Promise<string>" }) });
  const session = await watchOnStdio("v1", cwd);
  const answer = session.call("slow");
  await says(session, "one");
  writeFiles(cwd, { "lib/word.ts": word("two") });
  await says(session, "two");
  writeFiles(cwd, { go: "" });
  expect(textOf(await answer)).toBe("one");
});

test("on HTTP, an edit to the setup reloads it, and clients hear of each reload", async () => {
  const setup = (user) => `export default ({ args }) => ({
    auth: {
      resource: "https://tools.example/mcp",
      issuer: "https://login.example",
      verifier: (token) => token === args[0] && { clientId: "app", scopes: [], expiresAt: 2 ** 40, resource: "https://tools.example/mcp" },
    },
    data: ({ authInfo }) => "${user} of " + authInfo.clientId,
  });`;
  const cwd = project("module", {
    "toolgen.config.json": { include: ["tools"], setup: "setup.ts" },
    "setup.ts": setup("ada"),
    "tools/say.ts": toolModule("say", "return context.data;", {
      imports: 'import type { ToolContext } from "toolgen";',
    }).replace("say()", "say(context: ToolContext<string>)"),
  });
  const { url } = await startHttp(cwd, ["--watch", "--", "dummy"]);
  await expect(connect("v1", { url, headers: { authorization: "Bearer other" } })).rejects.toThrow();
  const headers = { authorization: "Bearer dummy" };
  const sessions = await Promise.all(clientKinds.map((kind) => connect(kind, { url, headers })));
  for (const session of sessions) await Promise.all([session.listen(), says(session, "ada of app")]);
  for (const [count, user] of ["bob", "cy"].entries()) {
    writeFiles(cwd, { "setup.ts": setup(user) });
    for (const session of sessions) {
      await eventually(() => expect(session.seen.listChanges).toBeGreaterThan(count));
      await says(session, `${user} of app`);
    }
  }
  expect(sessions.flatMap(({ seen }) => seen.errors)).toEqual([]);
});

test("on HTTP, reloads under load drop no request, and a 2025 client's answer reaches the old code", async () => {
  const confirmed = toolModule("confirmed", "return word;", { imports: 'import { word } from "../lib/word.js";' });
  const cwd = project("module", { "tools/confirmed.ts": confirmed.replace("@tool", "@tool @confirm") });
  const { url } = await startHttp(cwd, ["--watch"]);
  let answer: ((reply: object) => void) | undefined;
  const onElicit = () =>
    new Promise((resolve) => {
      answer = resolve;
    });
  const waiting = (await connect("v1", { url, onElicit })).call("confirmed");
  await eventually(() => expect(answer).toBeDefined());
  const sessions = await Promise.all(clientKinds.map((kind) => connect(kind, { url })));
  const heard = new Set();
  const load = [...sessions, ...sessions].map(async (session) => {
    while (!heard.has("four")) heard.add(textOf(await session.call("say")));
  });
  for (const text of ["two", "three", "four"]) {
    writeFiles(cwd, { "lib/word.ts": word(text) });
    await Promise.race([Promise.all(load), eventually(() => expect(heard).toContain(text))]);
  }
  await Promise.all(load);
  answer({ action: "accept", content: {} });
  expect([textOf(await waiting), [...heard]]).toEqual(["one", ["one", "two", "three", "four"]]);
  // The connection of that call has gone to the new code too.
  const later = await Promise.all(Array.from({ length: 16 }, () => sessions[0].call("say")));
  expect(new Set(later.map(textOf))).toEqual(new Set(["four"]));
});
