// Questions, resources and prompts through the command line's own servers.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { accept, makeHotel, user } from "../support/hotel.js";
import { clientKinds, connect, eventually, start, startHttp, textOf } from "../support/mcp.js";
import { bin, makeProject, toolgen, writeFiles } from "../support/project.js";

const cwd = makeHotel();
const bundle = path.join(makeProject(), "server.mjs");
const { stdout: bundled } = await toolgen(["bundle", "--out", bundle], { cwd });
const { url, output } = await startHttp(cwd);
const places = { stdio: { args: [bin, "serve", "--cwd", cwd] }, HTTP: { url }, bundle: { args: [bundle] } };

test("they count what they serve", () => {
  for (const text of [bundled, output.stderr]) expect(text).toContain("10 tools, 8 resources, 3 prompts");
});

describe.each(Object.keys(places))("%s", (place) => {
  test.each(clientKinds)("%s", async (kind) => {
    const person = user(
      { action: "decline" },
      accept(),
      accept({ floor: 2 }),
      accept({ tip: "5" }),
      accept({ topic: "noise" }),
    );
    const { call, client } = await connect(kind, { ...places[place], onElicit: person.reply });
    await call("ran", {});
    expect(await call("cancel", { room: 1 })).toMatchObject({ isError: true });
    expect(textOf(await call("book", {}))).toBe('[2,"quiet",null,5]');
    expect(textOf(await call("ran", {}))).toBe("top");
    expect((await client.getPrompt({ name: "complain" })).messages[0].content.text).toBe("About noise");
    expect((await client.readResource({ uri: "rooms://7" })).contents[0].text).toBe('{"number":7,"view":"sea"}');
    await client.close();
  });
});

test("over HTTP, an open question does not hold up a shutdown", async () => {
  const server = await startHttp(cwd);
  const onElicit = () => server.child.kill() && new Promise(() => {});
  const { call } = await connect("v1", { url: server.url, onElicit });
  expect([textOf(await call("cancel", { room: 1 })), await server.exited]).toEqual([
    expect.stringContaining("shutting down"),
    0,
  ]);
});

test("--group keeps that group's resources and prompts, though it has no tool", async () => {
  const { client, list } = await connect("v1", { args: [bin, "serve", "--cwd", cwd, "--group", "desk"] });
  expect([await list(), (await client.listPrompts()).prompts]).toMatchObject([[], [{ name: "welcome" }]]);
});

test("--watch announces a project's first prompt", async () => {
  const folder = makeProject({
    "a.ts": '/** The rules. @mcpResource a://rules */ export const rules = () => "None.";',
  });
  const { client } = await connect("v2 2025", { args: [bin, "serve", "--cwd", folder, "--watch"] });
  const changed = new Promise((resolve) =>
    client.setNotificationHandler("notifications/prompts/list_changed", resolve),
  );
  expect((await client.listPrompts()).prompts).toEqual([]);
  writeFiles(folder, { "b.ts": '/** Say hello. @mcpPrompt */ export const greet = () => "Hi";' });
  await changed;
  expect((await client.listPrompts()).prompts).toMatchObject([{ name: "greet" }]);
});

describe("toolgen call", () => {
  const call = (...args) => toolgen(["call", ...args], { cwd, input: "y\n" });

  test("without a terminal, it says how to answer", async () => {
    const asked = (pattern) => ({ code: 1, stdout: "", stderr: expect.stringMatching(pattern) });
    expect(await call("cancel", '{"room": 1}')).toEqual(asked(/Cancel the booking of room 1\?\n.*--yes/));
    expect(await call("book", "--yes")).toEqual(asked(/Which floor\?\n.*--answer.*\n- floor \(integer\) Counted/));
    expect(await call("pay", "--yes")).toEqual(asked(/https:\/\/example.com\/in/));
  });

  test("flags answer", async () => {
    const result = await call("book", "--yes", "--answer", '{"floor": 2}', "--answer", '{"tip": 5}');
    expect(result).toMatchObject({ code: 0, stdout: '[2,"quiet",null,5]\n' });
  });

  // `script` gives a program a terminal. Only Linux's takes these flags.
  const hasScript = process.platform === "linux" && spawnSync("script", ["--version"]).status === 0;

  test.runIf(hasScript || process.env.CI).each([
    [
      { "[y/N]": "y\r", "floor (": "3\r", "side (": "\r", "arrival (": "\r", "code (": "\r", "tip (": "10\r" },
      0,
      '[3,"quiet",null,10]',
    ],
    [{ "[y/N]": "\r" }, 1, "did not confirm"],
    [{ "[y/N]": "y\r", "floor (": "\u0004" }, 0, "Declined."],
  ])("at a terminal, it asks: %j", async (typed, code, result) => {
    const command = `"${process.execPath}" "${bin}" call book`;
    const terminal = start(["-qec", command, "/dev/null"], { node: "script", cwd });
    for (const [prompt, keys] of Object.entries(typed)) {
      await eventually(() => expect(terminal.output.stdout).toContain(prompt));
      terminal.child.stdin.write(keys);
    }
    expect([await terminal.exited, terminal.output.stdout]).toEqual([code, expect.stringContaining(result)]);
  });
});
