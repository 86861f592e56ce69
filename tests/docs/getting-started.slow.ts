// Follows the page from top to bottom, with the packed tarball and a stand-in for the model.
import fs from "node:fs";
import path from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { eventually, start } from "../support/mcp.js";
import { makeProject, repository, run, writeFiles } from "../support/project.js";
import { serve } from "../support/replies.js";
import { blocksOf, pages } from "./pages.js";

test("Getting started works as it is written", async () => {
  const [sh, ts, text, [session]] = ["sh", "ts", "text", "console"].map((kind) =>
    blocksOf(pages["docs/getting-started.md"], kind),
  );
  const [setUp, gen, chat, serving, check] = sh;
  const cwd = makeProject();
  for (const name of fs.readdirSync(cwd)) fs.rmSync(path.join(cwd, name), { recursive: true });
  await run("npm", ["pack", "--ignore-scripts", "--pack-destination", cwd], { cwd: repository });
  const shell = (script, env) =>
    run("sh", ["-ec", script], { cwd, env: { npm_config_prefer_offline: "true", ...env } });
  const save = (code) => writeFiles(cwd, { [/^\/\/ (\S+)/.exec(code)[1]]: code });

  expect(await shell(setUp)).toMatchObject({ code: 0 });
  save(ts[0]);
  expect(await shell(gen)).toMatchObject({ code: 0, stdout: expect.stringContaining(text[0]) });
  save(ts[0].replace(" * @returns", `${text[1]} * @returns`));
  expect((await shell(check)).code).toBe(1);
  expect(await shell(gen)).toMatchObject({ code: 0, stdout: expect.not.stringContaining("warning") });

  for (const [, command, printed] of session.matchAll(/^\$ (.*)\n([^$]*)/gm)) {
    const { stdout, stderr } = await shell(command);
    expect(stdout + stderr).toBe(printed);
  }

  const { url, requests } = await serve([
    { stop_reason: "tool_use", content: [{ type: "tool_use", id: "a", name: "postage", input: { grams: 1200 } }] },
    { stop_reason: "end_turn", content: [{ type: "text", text: "Five euros." }] },
  ]);
  save(ts[1]);
  const answered = await shell(chat, { ANTHROPIC_API_KEY: "dummy", ANTHROPIC_AUTH_TOKEN: "", ANTHROPIC_BASE_URL: url });
  expect(answered).toMatchObject({ code: 0, stdout: expect.stringContaining("Five euros.") });
  expect(requests[1].messages.at(-1).content[0].content).toBe('{"cents":500}');

  const flags = serving.trim().replace("3000", "0").split(" ").slice(3);
  const { output } = start([path.join(cwd, "node_modules/toolgen/dist/cli/bin.js"), ...flags, "--cwd", cwd]);
  const address = await eventually(() => new URL(/http:\S+mcp/.exec(output.stderr + output.stdout)));
  const client = new Client({ name: "reader", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(address));
  onTestFinished(() => client.close());
  expect((await client.callTool({ name: "postage", arguments: { grams: 1 } })).structuredContent).toEqual({
    cents: 450,
  });

  expect((await shell(check)).code).toBe(0);
});
