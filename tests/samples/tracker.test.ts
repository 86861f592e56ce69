import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { IssueStore } from "../../samples/tracker/store.js";
import { connect, textOf } from "../support/mcp.js";
import { bin } from "../support/project.js";
import { checkUnderLoad, newDataFile, sample } from "./tracker.js";

test("over stdio, issues are filed, changed and found", async () => {
  const env = { TRACKER_FILE: newDataFile() };
  const { list, call } = await connect("v1", { args: [bin, "serve", "--cwd", sample], env });
  expect(await list()).toEqual(JSON.parse(fs.readFileSync(path.join(sample, "tools.json"), "utf8")));
  const value = async (name, args) => (await call(name, args)).structuredContent;

  const first = await value("create_issue", { title: "Crash", category: "bug", due: "2030-01-01T01:00:00+01:00" });
  expect(first).toMatchObject({ number: 1, priority: 3, status: "open", due: "2030-01-01T00:00:00.000Z" });
  const drafts = [
    { title: "Dark mode", category: "feature", priority: 1 },
    { title: "Upgrade", category: "chore", due: "2031-01-01T00:00:00Z" },
  ];
  expect(await value("import_issues", { drafts })).toEqual({ numbers: [2, 3] });
  await call("update_issue", { number: 2, action: { kind: "assign", assignee: "dev" } });
  await call("update_issue", { number: 3, action: { kind: "close" } });

  const found = async (args) => (await value("search_issues", args)).issues.map((issue) => issue.number);
  expect(await found({})).toEqual([3, 2, 1]);
  expect(await found({ order: "due", limit: 2 })).toEqual([1, 3]);
  const soonOrTaken = [
    { match: "due", before: "2032-01-01T00:00:00Z" },
    { match: "not", filter: { match: "assignee", assignee: null } },
  ];
  const filters = [
    { match: "status", status: "open" },
    { match: "any", filters: soonOrTaken },
  ];
  expect(await found({ filter: { match: "all", filters }, order: "priority" })).toEqual([2, 1]);

  const misspelt = await call("update_issue", { number: 1, action: { kind: "closed" } });
  expect(textOf(misspelt)).toContain('action.kind: got "closed"; use "close", "assign" or "comment"');
});

test("over HTTP, calls made 100 at a time each get their own answer", () => checkUnderLoad(200));

test("two stores on one file lose no write", async () => {
  const file = newDataFile();
  const stores = [new IssueStore(file), new IssueStore(file)];
  const add = (issues) => issues.push({ number: issues.length + 1, created: new Date(), comments: [] });
  await Promise.all(Array.from({ length: 100 }, (_, n) => stores[n % 2].write(add)));
  expect(await stores[0].read()).toHaveLength(100);
  expect(fs.readdirSync(path.dirname(file)).filter((name) => name.startsWith("issues"))).toEqual(["issues.json"]);
});

test("a damaged file is reported and left as it is", async () => {
  const file = newDataFile();
  fs.writeFileSync(file, "[{");
  await expect(new IssueStore(file).write(() => {})).rejects.toThrow("cannot be read as a list of issues");
  expect(fs.readFileSync(file, "utf8")).toBe("[{");
  expect(fs.existsSync(`${file}.lock`)).toBe(false);
});
