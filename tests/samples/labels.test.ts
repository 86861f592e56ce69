import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { connect, textOf } from "../support/mcp.js";
import { bin, makeProject, repository } from "../support/project.js";

const sample = path.join(repository, "samples/labels");
const source = fs.readFileSync(path.join(sample, "labels.ts"), "utf8");
const LIMIT_MESSAGE = "max_length must be between 1 and 80";

// The same function without its range tags, and saying when it runs.
const untagged = makeProject({
  "labels.ts": source
    .replace(" @minimum 1 @maximum 80", "")
    .replace("): { label: string } {", '$& console.log("ran");'),
});

const serve = (kind, cwd) => connect(kind, { args: [bin, "serve", "--cwd", cwd] });

test.each(["v1", "v2 2025"])("limits checked in the body stay out of the schema (%s client)", async (kind) => {
  const { list, call, client, seen } = await serve(kind, untagged);
  const [{ inputSchema }] = await list();
  expect(inputSchema.required).toEqual(["text"]);
  expect(inputSchema.properties.max_length).toEqual({
    type: "integer",
    default: 80,
    description: "Longest label allowed, in characters.",
  });

  const answer = async (args) => {
    const result = await call("normalize_label", args);
    return result.isError ? textOf(result) : result.structuredContent;
  };
  expect(await answer({ text: "x".repeat(80) })).toEqual({ label: "x".repeat(80) });
  expect(await answer({ text: "  Draft  ", max_length: 5 })).toEqual({ label: "Draft" });
  expect(await answer({ text: "D", max_length: 1 })).toEqual({ label: "D" });
  expect(await answer({ text: " " })).toBe("The label is empty once its outer spaces are removed");
  expect(await answer({ text: "Draft!", max_length: 5 })).toBe("The label has 6 characters; the limit is 5");
  expect(await answer({ text: "Dr", max_length: 1 })).toBe("The label has 2 characters; the limit is 1");
  expect(await answer({ text: "Draft", max_length: 0 })).toBe(LIMIT_MESSAGE);
  expect(await answer({})).toMatch(/\btext: /);

  await client.close();
  expect(seen.stderr.match(/^ran$/gm)).toHaveLength(7);
  expect(seen.errors).toEqual([]);
});

test("with the tags, the range is published and 0 never reaches the function", async () => {
  const { list, call } = await serve("v2 2026", sample);
  const tools = await list();
  expect(tools).toEqual(JSON.parse(fs.readFileSync(path.join(sample, "tools.json"), "utf8")));
  expect(tools[0].inputSchema.properties.max_length).toMatchObject({ minimum: 1, maximum: 80, default: 80 });
  const result = await call("normalize_label", { text: "Draft", max_length: 0 });
  expect(result.isError).toBe(true);
  expect(textOf(result)).toContain("max_length: got 0");
  expect(textOf(result)).not.toContain(LIMIT_MESSAGE);
});
