import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { clientKinds, connect } from "../support/mcp.js";
import { bin, makeProject, toolgen } from "../support/project.js";
import { checkUnderLoad, newDataFile, sample } from "./tracker.js";

test("10,000 mixed calls over HTTP each get their own answer, and no write is lost", () => checkUnderLoad(10_000));

/** The Node arguments that start the server, by how it is run. */
const starts = { "from the sources": [bin, "serve", "--cwd", sample, "--"] };

beforeAll(async () => {
  const folder = makeProject();
  for (const name of ["node_modules", "package.json"]) fs.rmSync(path.join(folder, name), { recursive: true });
  const file = path.join(folder, "server.mjs");
  expect(await toolgen(["bundle", "--cwd", sample, "--out", file])).toMatchObject({ code: 0 });
  expect(fs.statSync(file).size).toBeLessThan(2_000_000);
  starts["as a bundle in an empty folder"] = [file];
});

describe.each(["from the sources", "as a bundle in an empty folder"])("%s", (how) => {
  test.each(clientKinds)("a %s client gets the setup, the resource, the prompt and the question", async (kind) => {
    const file = newDataFile();
    const questions = [];
    const onElicit = ({ message }) => ({ action: questions.push(message) === 1 ? "decline" : "accept", content: {} });
    const { client, call } = await connect(kind, { args: [...starts[how], "--file", file], onElicit });
    await call("create_issue", { title: "Crash", category: "bug" });
    await call("update_issue", { number: 1, action: { kind: "comment", text: "The key is 1234." } });
    expect(JSON.parse(fs.readFileSync(file, "utf8"))).toMatchObject([{ title: "Crash" }]);
    const page = async () => (await client.readResource({ uri: "issues://1" })).contents[0];

    expect((await call("erase_comments", { number: 1 })).isError).toBe(true);
    expect(await page()).toMatchObject({ mimeType: "text/markdown", text: "# Crash\n\n- The key is 1234." });
    expect((await call("erase_comments", { number: 1 })).structuredContent).toEqual({ erased: 1 });
    expect((await page()).text).toBe("# Crash");
    expect(questions).toEqual(Array(2).fill("Erase all comments on issue 1?"));

    const { messages } = await client.getPrompt({ name: "plan_work", arguments: { category: "bug" } });
    expect(messages[0].content.text).toContain("\n1. Crash");
  });
});

test.each(clientKinds)("with --group, a %s client sees that group alone", async (kind) => {
  const args = [bin, "serve", "--cwd", sample, "--group", "filing", "--", "--file", newDataFile()];
  const { client, list, call } = await connect(kind, { args });
  expect((await list()).map(({ name }) => name)).toEqual(["create_issue", "import_issues", "search_issues"]);
  await expect(call("erase_comments", { number: 1 })).rejects.toMatchObject({ code: -32602 });
  await call("create_issue", { title: "Crash", category: "bug" });
  await expect(client.readResource({ uri: "issues://1" })).rejects.toThrow();
});
