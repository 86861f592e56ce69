import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { beforeAll, expect, test } from "vitest";
import { eventually } from "../support/mcp.js";
import { makeProject, toolgen } from "../support/project.js";
import { startUi } from "./start.js";

const cwd = makeProject({
  "touch.ts": `import fs from "node:fs";
    /** Leave a mark on the disk. @tool */
    export function touch(): string { fs.appendFileSync(new URL("marks", import.meta.url), "x"); return "Done."; }`,
});
const marks = path.join(cwd, "marks");
const CALL = { key: "touch", json: "{}" };

let url: URL;
beforeAll(async () => {
  url = new URL((await startUi(cwd)).url);
});

/** With node:http, since fetch will not send another Host. */
function send(route, { body, headers = {}, base = url.pathname } = {}) {
  return new Promise((resolve, reject) => {
    const options = { host: "127.0.0.1", port: url.port, path: base + route, method: body ? "POST" : "GET", headers };
    http
      .request(options, async (response) =>
        resolve({ status: response.statusCode, headers: response.headers, text: await text(response) }),
      )
      .on("error", reject)
      .end(typeof body === "string" ? body : JSON.stringify(body));
  });
}
const ask = async (route, body) => JSON.parse((await send(route, { body })).text);

test("only a request with the secret, a loopback Host and no foreign Origin is answered", async () => {
  expect(url.href).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]{24}\/$/);
  const strangers = [
    { base: "/" },
    { base: `${url.pathname.slice(0, -2)}/` },
    { headers: { host: `example.com:${url.port}` } },
    { headers: { host: `localhost.example.com:${url.port}` } },
    { headers: { origin: "https://example.com" } },
    { headers: { origin: "http://127.0.0.1:1" } },
    { headers: { origin: "null" } },
  ];
  for (const stranger of strangers)
    for (const [route, body] of [[""], ["page.js"], ["state"], ["check", { text: "[]" }], ["run", CALL]])
      expect((await send(route, { ...stranger, body })).status, JSON.stringify([route, stranger])).toBe(403);
  expect(fs.existsSync(marks)).toBe(false);

  const own = await send("run", { body: CALL, headers: { origin: url.origin } });
  expect(JSON.parse(own.text).outcome).toMatchObject({ isError: false, parts: [{ text: "Done." }] });
  expect(fs.readFileSync(marks, "utf8")).toBe("x");
});

test("the page comes with a policy that admits only its own files, and no other file is served", async () => {
  const { status, headers } = await send("");
  expect(status).toBe(200);
  expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
  expect((await send("licenses.txt")).text).toContain("preact");
  for (const route of ["../index.js", "..%2findex.js", "constructor"]) expect((await send(route)).status).toBe(404);
  expect((await send("check", { body: "{" })).status).toBe(400);
});

test("Check says what lint, lint --fix and convert say", async () => {
  const pasted = "name: weigh\nstrict: true\nparameters:\n  type: object\n  properties:\n    grams: { type: int }\n";
  const request = { text: pasted, strict: false };
  const linted = await toolgen(["lint", "-", "--format", "json"], { cwd, input: pasted });
  const { findings } = await ask("check", request);
  expect(findings.map(({ rule }) => rule)).toContain("strict-optional-property");
  expect(findings).toEqual(JSON.parse(linted.stdout));

  const fixed = (await ask("fix", request)).text;
  expect(fixed).toContain("integer");
  expect(fixed).toBe((await toolgen(["lint", "-", "--fix"], { cwd, input: pasted })).stdout);

  const input = `description: Weigh a parcel.\n${fixed}`;
  const { definition } = await ask("convert", { text: input, target: "gemini", strict: false });
  const converted = await toolgen(["convert", "-", "--target", "gemini"], { cwd, input });
  expect(JSON.parse(definition.json)).toEqual(JSON.parse(converted.stdout));
});

test.each([
  ["requests that repeat a tool", '{"tools": [{"name": "weigh", "input_schema": {"type": "object"}}]}\n'.repeat(3)],
  ["an object keyed by name", '{"weigh_a_parcel": {"description": "Weigh it.", "parameters": {"type": "object"}}}'],
])("Check counts tools and tokens as list does, in %s", async (_kind, input) => {
  const { tools, tokens } = await ask("check", { text: input, strict: false });
  expect((await toolgen(["list", "-"], { cwd, input })).stdout).toContain(
    `${tools} tool in <stdin>, ~${tokens} tokens`,
  );
});

test("a port that is taken is an error", async () => {
  const { code, stderr } = await toolgen(["ui", "--no-open", "--port", url.port], { cwd });
  expect(code).toBe(2);
  expect(stderr).toContain(url.port);
});

test("it opens the browser at a new secret, writes no file, and ends on Ctrl+C", async () => {
  const home = makeProject({ browser: '#!/bin/sh\nprintf %s "$1" > "$(dirname "$0")/opened"\n' });
  fs.chmodSync(path.join(home, "browser"), 0o755);
  const empty = makeProject();
  const env = {
    BROWSER: path.join(home, "browser"),
    XDG_CURRENT_DESKTOP: "X-Generic",
    DISPLAY: "",
    WAYLAND_DISPLAY: "",
  };
  const ui = await startUi(empty, ["--port", "0"], { env });
  expect(new URL(ui.url).pathname).not.toBe(url.pathname);
  await eventually(() => expect(fs.readFileSync(path.join(home, "opened"), "utf8")).toBe(ui.url));
  ui.child.kill("SIGINT");
  expect(await ui.exited).toBe(0);
  expect(fs.readdirSync(empty)).toEqual(["node_modules", "package.json"]);
});
