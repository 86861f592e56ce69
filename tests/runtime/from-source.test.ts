import path from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { makeProject, toolgen, tsc } from "../support/project.js";

const source = `
import { imageContent, type Int, type ToolContent, type ToolContext, ToolError } from "toolgen";

export const received: unknown[] = [];

type Filter = { op: "and" | "or"; filters: Filter[] } | { op: "after"; when: Date; /** @default 7 */ days?: Int };
interface User { name: string; joined: Date; roles: Set<string> }

/** Trims a label. @tool normalize_label */
export function normalizeLabel(text: string, max_length: Int = 80): { label: string } {
  if (text.trim().length > max_length) throw new ToolError("Too long.");
  return { label: text.trim() };
}

/** Searches the issues. @tool */
export function search({ filter, page = 1, owner }: { filter: Filter; page?: Int; owner?: string | null }): void {
  received.push({ filter, page, owner });
}

/** Stores a file. @tool */
export function store(data: Uint8Array, sizes: Map<string, bigint>, place: [URL, number], ...notes: string[]): void {
  received.push([data, sizes, place, notes]);
}

/** Lists the people. @tool */
export async function users(context: ToolContext<{ team: string }>): Promise<User[]> {
  const row = { name: context.data.team, joined: new Date(0), roles: new Set(["admin"]), hash: "secret" };
  return [row];
}

interface Account { id: number; /** @ignore */ hash?: string }
const account = { id: 1, hash: "secret", password: "secret" };

/** Gives data or a picture. @tool */
export const either = (): Account | ToolContent => account;

/** Gives a part that has no schema. @tool */
export const partly = (): { account: Account | RegExp; ranks: Map<number, string> } => ({ account, ranks: new Map() });

/** Gives an open row. @tool */
export const row = (): Account & Record<string, unknown> => ({ id: 1, hash: "secret", note: "kept" });

/** Gives namesakes. @tool */
export const namesakes = (): Set<{ id: number }> => new Set([account, { ...account }]);

/** Draws a chart. @tool */
export const chart = (): ToolContent => imageContent(new Uint8Array([1]), "image/png");
`;

const project = {};

beforeAll(async () => {
  const compilerOptions = {
    target: "es2022",
    module: "nodenext",
    strict: true,
    types: [],
    rootDir: "src",
    outDir: "out",
  };
  const cwd = makeProject({ "src/tools.ts": source, "tsconfig.json": { compilerOptions } });
  expect(await toolgen(["gen", "--module", "src/tools.gen.ts"], { cwd })).toMatchObject({ code: 0 });
  expect(await tsc(7, [], { cwd })).toMatchObject({ stdout: "", code: 0 });
  const load = (file) => import(pathToFileURL(path.join(cwd, file)).href);
  project.tools = (await load("out/tools.gen.js")).createTools();
  project.received = (await load("out/tools.js")).received;
  project.published = (await load("tools.json")).default;
});

test("the module's definitions are those in tools.json", () => {
  expect(project.tools.definitions()).toEqual(project.published);
});

test("a call is repaired, defaulted and answered", async () => {
  const { tools } = project;
  expect(await tools.call("normalize_label", { text: " Draft " })).toEqual({
    ok: true,
    value: { label: "Draft" },
    repairs: [],
  });
  expect((await tools.call("normalize_label", '{"text": "Draft", "max_length": "1"}')).error.message).toBe("Too long.");
  expect((await tools.call("normalize_label", { txt: "Draft" })).error.message).toBe(
    "Invalid arguments for normalize_label:\n- txt: unknown; did you mean text?\n- text: missing; use a string",
  );
});

test("the loose and the strict spelling reach the handler as the same value", async () => {
  const after = { op: "after", when: "2025-01-31T00:00:00Z" };
  await project.tools.call("search", { filter: { op: "or", filters: [after] }, owner: null });
  const spelt = { filter: { op: "or", filters: [{ ...after, days: null }] }, page: null, owner: { value: null } };
  await project.tools.call("search", spelt, { target: "openai-chat", strict: true, repair: false });
  const expected = {
    filter: { op: "or", filters: [{ op: "after", when: new Date(after.when), days: 7 }] },
    page: 1,
    owner: null,
  };
  expect(project.received.splice(0)).toEqual([expected, expected]);
});

test("native values and a rest parameter arrive as declared", async () => {
  await project.tools.call("store", { data: "AQ==", sizes: { a: "1" }, place: ["a:b", 2], notes: ["x", "y"] });
  expect(project.received.splice(0)).toEqual([
    [new Uint8Array([1]), new Map([["a", 1n]]), [new URL("a:b"), 2], ["x", "y"]],
  ]);
});

test("results are cut down to their type, or are content", async () => {
  const { tools } = project;
  const result = await tools.call("users", {}, { data: { team: "core" } });
  expect(result.value).toEqual([{ name: "core", joined: "1970-01-01T00:00:00.000Z", roles: ["admin"] }]);
  expect(tools.present("users", result).structuredContent).toEqual({ result: result.value });
  expect(tools.present("chart", await tools.call("chart", {}))).toEqual({
    content: [{ type: "image", data: "AQ==", mimeType: "image/png" }],
  });
});

test.each([
  ["either", { id: 1 }],
  ["partly", { account: { id: 1 }, ranks: {} }],
  ["row", { id: 1, note: "kept" }],
  ["namesakes", [{ id: 1 }, { id: 1 }]],
])("the result of %s is cut down to what its type declares", async (name, value) => {
  expect(await project.tools.call(name, {})).toEqual({ ok: true, value, repairs: [] });
});
