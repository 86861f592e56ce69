import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { generate } from "../../src/generate/generate.js";
import { makeProject, repository, toolgen } from "../support/project.js";
import { blocksOf, pages } from "./pages.js";

test("the README's first screen is what gen does", async () => {
  const readme = pages["README.md"];
  const cwd = makeProject({ "src/tools.ts": blocksOf(readme, "ts")[0] });
  const { code, stdout } = await toolgen(["gen"], { cwd });
  expect(code).toBe(0);
  expect(stdout).toContain(blocksOf(readme, "text")[0]);
  expect(JSON.parse(fs.readFileSync(path.join(cwd, "tools.json"), "utf8"))).toEqual(
    JSON.parse(blocksOf(readme, "json")[0]),
  );
});

test("the guides' tools give no warning", async () => {
  const sources = blocksOf(pages["docs/writing-tools.md"], "ts");
  const cwd = makeProject(Object.fromEntries(sources.map((source, index) => [`example${index}.ts`, source])));
  const { ok, tools, findings } = await generate({ cwd, cache: false, maxWarnings: 0 });
  expect(findings.filter(({ severity }) => severity !== "info")).toEqual([]);
  expect({ ok, tools }).toEqual({ ok: true, tools: ["add_to_basket", "find_orders", "probe"] });
});

test("existing code goes in as its page says", async () => {
  const sources = blocksOf(pages["docs/existing-code.md"], "ts").filter((code) => /editAlbum|payBack/.test(code));
  const cwd = makeProject(Object.fromEntries(sources.map((source, index) => [`example${index}.ts`, source])));
  expect(await generate({ cwd, cache: false, maxWarnings: 0 })).toMatchObject({ ok: true });
  const [edit, refund] = JSON.parse(fs.readFileSync(path.join(cwd, "tools.json"), "utf8"));
  const { album, changes } = edit.inputSchema.properties;
  expect([album.format, changes.properties.title.maxLength]).toEqual(["uuid", 80]);
  expect(changes.properties.audience).not.toHaveProperty("default");
  expect(refund.inputSchema.properties.cents.maximum).toBe(5000);
});

test("schemas and decorators go in as their page says", async () => {
  const sources = blocksOf(pages["docs/existing-code.md"], "ts").filter((code) => /refundOrder|addMember/.test(code));
  const files = Object.fromEntries(sources.map((source, index) => [`example${index}.ts`, source]));
  const cwd = makeProject(files, { packages: ["zod", "class-validator", "class-transformer"] });
  expect(await generate({ cwd, cache: false, maxWarnings: 0 })).toMatchObject({ ok: true });
  const text = fs.readFileSync(path.join(cwd, "tools.json"), "utf8");
  const [member, refund] = JSON.parse(text).map(({ inputSchema }) => inputSchema.properties);
  expect(member).toMatchObject({ seats: { type: "integer", default: 1 }, labels: { items: { maxLength: 20 } } });
  expect(refund).toMatchObject({ euros: { maximum: 500 }, reason: { default: "unwanted" } });
  expect(text).not.toContain("passwordHash");
});

test("the configurations shown are accepted", async () => {
  const configurations = Object.values(pages)
    .flatMap((text) => blocksOf(text, "json"))
    .filter((text) => /^\{[\s\S]*"(outputs|rules)"/.test(text));
  expect(configurations.length).toBeGreaterThanOrEqual(1);
  for (const configuration of configurations) {
    const files = {
      "toolgen.config.json": configuration,
      "src/tools/issues.ts": blocksOf(pages["docs/calling-tools.md"], "ts").find((code) => code.includes("@group")),
      "src/tools/orders.ts": blocksOf(pages["docs/writing-tools.md"], "ts")[0],
    };
    expect(await generate({ cwd: makeProject(files), cache: false }), configuration).toMatchObject({ ok: true });
  }
});

test("every link leads to a file and a heading that exist, and the README lists every page", () => {
  const anchorsOf = (text) =>
    [...text.matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const others = ["CHANGELOG.md", "CONTRIBUTING.md"].map((name) => [
    name,
    fs.readFileSync(path.join(repository, name), "utf8"),
  ]);
  const texts = { ...pages, ...Object.fromEntries(others) };
  const broken = Object.entries(texts).flatMap(([page, text]) =>
    [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file === "" ? page : path.posix.join(path.posix.dirname(page), file);
      const exists =
        fs.existsSync(path.join(repository, target)) && (!anchor || anchorsOf(texts[target]).includes(anchor));
      return exists ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
  expect(
    Object.keys(pages).filter((page) => page !== "README.md" && !pages["README.md"].includes(`(${page})`)),
  ).toEqual([]);
});

test("the manual can be read in an hour", () => {
  expect(Object.values(pages).join(" ").match(/\S+/g).length).toBeLessThanOrEqual(17_000);
});
