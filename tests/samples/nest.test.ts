import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { repository } from "../support/project.js";

test("the request to the MCP endpoint reaches the guards, for each of several callers", async () => {
  const cwd = path.join(repository, "samples/nest");
  const server = spawn(process.execPath, ["--import", "tsx", "main.ts"], { cwd, env: { ...process.env, PORT: "0" } });
  onTestFinished(() => server.kill());
  server.stderr.pipe(process.stderr);
  const url = new URL(String(await once(server.stdout, "data")).trim());
  const notesOf = async (user) => {
    const client = new Client({ name: "test", version: "1" });
    await client.connect(
      new StreamableHTTPClientTransport(url, { requestInit: { headers: user ? { "x-user": user } : {} } }),
    );
    await client.callTool({ name: "add_note", arguments: { text: `By ${user}.` } });
    const result = await client.callTool({ name: "list_notes", arguments: {} });
    await client.close();
    return result.isError ? result.content[0].text : result.structuredContent.result;
  };
  expect(await Promise.all(["kim", "sam", undefined].map(notesOf))).toEqual([
    ["By kim."],
    ["By sam."],
    "Sign in first.",
  ]);
  expect(await (await fetch(new URL("/notes", url), { headers: { "x-user": "kim" } })).json()).toEqual(["By kim."]);
});
