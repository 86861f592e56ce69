// Each folder here is a project as one format version left it. Never generate one again: add a folder for a new format.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { diff, generate } from "../../src/compiler.js";
import { makeProject, tsc } from "../support/project.js";

const formats = fs.readdirSync(new URL(".", import.meta.url)).filter((name) => /^\d+$/.test(name));

describe.each(formats)("a project of format %s", (format) => {
  const stored = fileURLToPath(new URL(`${format}/`, import.meta.url));
  const files = Object.fromEntries(
    fs.readdirSync(stored).map((name) => [name, fs.readFileSync(path.join(stored, name), "utf8")]),
  );

  test("has a module that still compiles and runs", async () => {
    const cwd = makeProject(files);
    expect(await tsc(7, [], { cwd })).toMatchObject({ stdout: "", code: 0 });
    const load = (name) => import(pathToFileURL(path.join(cwd, "out", name)).href);
    const tools = (await load("tools.gen.js")).createTools({ instances: [new (await load("tools.js")).Counter()] });
    const step = { at: "2020-01-01T00:00:00Z", next: { at: "2021-01-01T00:00:00Z" } };
    expect(tools.definitions()).toEqual(JSON.parse(files["tools.json"]));
    expect(await tools.call("echo_plan", { step, sizes: { a: "4" }, notes: ["x"] })).toMatchObject({
      value: "2021,5,2,x",
    });
    expect(await tools.call("add", { by: 1 }, { data: 2 })).toMatchObject({ value: 3 });
    expect((await tools.call("show", { asText: false })).value).toEqual({ count: 1 });
  });

  test("has a configuration that still applies, and definitions that today's do not break", async () => {
    const cwd = makeProject(files);
    expect(await generate({ cwd, cache: false })).toMatchObject({ ok: true, tools: ["add", "echo_plan", "show"] });
    expect(diff(files["tools.json"], fs.readFileSync(path.join(cwd, "tools.json"))).ok).toBe(true);
  });
});
