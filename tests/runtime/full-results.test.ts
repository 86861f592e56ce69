import path from "node:path";
import { pathToFileURL } from "node:url";
import { tool as langChainTool } from "@langchain/core/tools";
import { beforeAll, describe, expect, test } from "vitest";
import { toolResult } from "../../src/index.js";
import { serveHttp } from "../../src/mcp/index.js";
import { toAiSdk, toLangChain, toOpenAiAgents } from "../../src/runtime/index.js";
import { clientKinds, connect } from "../support/mcp.js";
import { bin, makeProject, toolgen, tsc } from "../support/project.js";
import { read } from "../support/read.js";

const source = `
import type { CallToolResult as OldResult } from "@modelcontextprotocol/sdk/types.js";
import type { CallToolResult, TextContent } from "@modelcontextprotocol/server";
import { type ContentBlock, imageContent, type ToolContent, type ToolResult, toolResult } from "toolgen";

/** Free seats. @integer */
type Count = number;
interface Hall { free: Count; since: Date }
const row = { free: 12, since: new Date(0), secret: "s" };
const picture = imageContent("YWJj", "image/png");

/** Counts the seats. @tool
 * @meta {"ui": {"resourceUri": "ui://hall"}}
 * @icon https://example.com/hall.png */
export async function hall(floor?: number): Promise<ToolResult<Hall>> {
  return toolResult(row, { content: ["12 seats are free.", picture], meta: { at: new Date(0) } });
}
/** Lists the rows. @tool */
export const rows = () => toolResult(["A", "B"], { content: "Two rows." });
/** Gives only a note for the host. @tool */
export const noted = (): ToolResult<string> => toolResult("A", { meta: { cached: true } });
/** Says it, or not. @tool */
export const maybe = (says: boolean): ToolResult<Hall> | Hall => (says ? toolResult(row, { content: "Free." }) : row);
/** Has no value. @tool */
export const done = (): ToolResult<void> => toolResult(undefined, { content: "Booked." });
/** Is wrong. @tool */
export const unfit = (): ToolResult<Hall> => toolResult({ ...row, free: 0.5 }, { content: "Half a seat." });

/** Passes a result on. @tool */
export const raw = (json: string): CallToolResult => JSON.parse(json);
/** Passes on a result of the older SDK, whose type is inferred. @tool */
export const oldRaw = async (json: string) => JSON.parse(json) as OldResult;
/** Passes on a result or a row. @tool */
export const rawOrRow = (json: string): CallToolResult | { id: number } => JSON.parse(json);
/** Gives any data. @tool @toolgen-ignore untyped-value */
export const untyped = (json: string): unknown => JSON.parse(json);
/** Passes on a result whose type is written by hand. @tool */
export const shaped = (json: string): { isError?: boolean; content: { type: "text"; text: string }[]; structuredContent?: { a: number } } => JSON.parse(json);
/** Is written as for the SDK, with no type and no \`as const\`. @tool */
export async function inferred(fails: boolean) {
  if (fails) return { isError: true, content: [{ type: "text", text: "No." }] };
  return { content: [{ type: "text", text: "Yes." }, { type: "image", data: "YWJj", mimeType: "image/png" }], structuredContent: { a: 1 } };
}
/** Always has data. @tool */
export const structured = (json: string): { content: ContentBlock[]; structuredContent: { a: number } } => JSON.parse(json);
/** Gives a message, which has content too. @tool */
export const message = (json: string): { role: string; content: { type: "text"; text: string }[] } => JSON.parse(json);
/** Gives data with a block of the SDK's. @tool */
export function annotated() {
  const note: TextContent = { type: "text", text: "Two rows.", annotations: { priority: 1 } };
  return toolResult({ rows: 2 }, { content: [note, "More."] });
}
/** Gives content or any row. @tool */
export const contentOrRow = (json: string): ToolContent | { kind: string } => JSON.parse(json);

/** Gives blocks. @tool */
export const blocks = (json: string): ContentBlock[] => JSON.parse(json);
/** Gives a block of the SDK's. @tool */
export const block = (): TextContent => ({ type: "text", text: "Hello.", annotations: { priority: 1 } });
/** Gives content written by hand. @tool */
export const literal = (): ToolContent => ({ kind: "toolgen/content", blocks: picture.blocks });
/** Gives data with pictures in it. @tool */
export const plans = (): { floors: { name: string; plan: ToolContent | null }[] } => ({
  floors: [{ name: "A", plan: picture }, { name: "B", plan: null }, { name: "C", plan: literal() }],
});
`;

const usage = `
import { toAiSdk } from "toolgen/runtime";
import { createTools, type ToolResults } from "./tools.gen.js";

export const hall: ToolResults["hall"] = { free: 1, since: "1970" };
export const rows: ToolResults["rows"] = ["A"];
export const plans: ToolResults["plans"] = { floors: [{ name: "A", plan: "[content 1]" }] };
export async function outputs(): Promise<unknown> {
  const tools = toAiSdk(createTools());
  // @ts-expect-error The output may be content.
  const listed: string[] = await tools.rows.execute({});
  return [listed, (await tools.message.execute({})).role];
}
`;

const text = (value) => ({ type: "text", text: value });
const image = { type: "image", data: "YWJj", mimeType: "image/png" };
const hall = { free: 12, since: "1970-01-01T00:00:00.000Z" };
const refusal = {
  isError: true,
  content: [text("No booking."), image],
  structuredContent: { code: 7 },
  _meta: { a: 1 },
};
const passed = { content: [{ ...text("Hi."), annotations: { audience: ["user"] } }], structuredContent: { a: 1 } };
const project = {};

beforeAll(async () => {
  const compilerOptions = { target: "es2022", module: "nodenext", strict: true, skipLibCheck: true, types: [] };
  const tsconfig = { compilerOptions: { ...compilerOptions, rootDir: "src", outDir: "out" } };
  const packages = ["@modelcontextprotocol/server", "@modelcontextprotocol/sdk"];
  const cwd = makeProject({ "src/tools.ts": source, "src/usage.ts": usage, "tsconfig.json": tsconfig }, { packages });
  const generated = await toolgen(["gen", "--module", "src/tools.gen.ts", "--format", "json"], { cwd });
  expect(JSON.parse(generated.stdout).filter(({ rule }) => /type|value|tag/.test(rule))).toEqual([]);
  expect(await tsc(7, [], { cwd })).toMatchObject({ stdout: "", code: 0 });
  const { createTools } = await import(pathToFileURL(path.join(cwd, "out/tools.gen.js")).href);
  Object.assign(project, { cwd, createTools, tools: createTools() });
});

const shown = async (name, args = {}, tools = project.tools) => tools.present(name, await tools.call(name, args));
const given = (value) => ({ json: JSON.stringify(value) });

describe("toolResult", () => {
  test("its type argument gives the output schema", () => {
    const schemas = Object.fromEntries(project.tools.definitions().map((tool) => [tool.name, tool.outputSchema]));
    expect(schemas.hall.properties.free).toEqual({ type: "integer", description: "Free seats." });
    expect(schemas.maybe).toEqual(schemas.hall);
    expect(schemas.rows.properties).toEqual({ result: { type: "array", items: { type: "string" } } });
    expect([schemas.done, schemas.raw, schemas.oldRaw, schemas.blocks]).toEqual(Array(4).fill(undefined));
  });

  test("a call's value is the data, cut down to its type", async () => {
    expect(await project.tools.call("hall", {})).toEqual({
      ok: true,
      value: hall,
      content: [text("12 seats are free."), image],
      mcp: { _meta: { at: hall.since } },
      repairs: [],
    });
  });

  test.each([
    ["rows", {}, { content: [text("Two rows.")], structuredContent: { result: ["A", "B"] } }],
    ["noted", {}, { content: [text('{"result":"A"}')], structuredContent: { result: "A" }, _meta: { cached: true } }],
    ["maybe", { says: true }, { content: [text("Free.")], structuredContent: hall }],
    ["maybe", { says: false }, { content: [text(JSON.stringify(hall))], structuredContent: hall }],
    ["done", {}, { content: [text("Booked.")] }],
    [
      "unfit",
      {},
      {
        content: [
          text(expect.stringMatching(/unfit ran.*free: got 0.5/s)),
          text("Half a seat."),
          text(JSON.stringify({ ...hall, free: 0.5 })),
        ],
        isError: true,
      },
    ],
    [
      "annotated",
      {},
      {
        content: [{ ...text("Two rows."), annotations: { priority: 1 } }, text("More.")],
        structuredContent: { rows: 2 },
      },
    ],
  ])("%s %j", async (name, args, expected) => {
    expect(await shown(name, args)).toStrictEqual(expected);
  });

  test("content of another kind is refused", () => {
    expect(() => toolResult(1, { content: [{ words: "a" }] })).toThrow("must be a string, a ToolContent");
  });

  test("a model reads the content, and not the value, through respond and every adapter", async () => {
    const { tools } = project;
    const parts = [{ functionCall: { name: "rows", args: {} } }];
    const answers = [
      await tools.respond("gemini", { candidates: [{ content: { parts }, finishReason: "STOP" }] }),
      await tools.respond("anthropic", {
        content: [{ type: "tool_use", id: "1", name: "rows", input: {} }],
        stop_reason: "tool_use",
      }),
      await toOpenAiAgents(tools)
        .find(({ name }) => name === "rows")
        .invoke({}, "{}"),
      await toLangChain(tools, langChainTool)
        .find(({ name }) => name === "rows")
        .invoke({}),
    ];
    const { rows } = toAiSdk(tools);
    const stored = JSON.parse(JSON.stringify(await rows.execute({})));
    expect(stored.value).toEqual(["A", "B"]);
    for (const answer of [...answers, rows.toModelOutput({ output: stored })]) {
      expect(JSON.stringify(answer)).toContain("Two rows.");
      expect(JSON.stringify(answer)).not.toMatch(/\bB\b/);
    }
  });
});

describe("MCP's own result", () => {
  test.each(["raw", "oldRaw", "rawOrRow"])("%s is passed through", async (name) => {
    expect(await shown(name, given(passed))).toStrictEqual(passed);
    expect(await shown(name, given(refusal))).toStrictEqual(refusal);
    const { error } = await project.tools.call(name, given(refusal));
    expect(error).toEqual({ kind: "handler-error", message: "No booking.", issues: [] });
  });

  test("data without content is shown as JSON, and a bad block is never sent", async () => {
    expect(await shown("raw", given({ content: [], structuredContent: [1] }))).toEqual({
      content: [text('{"result":[1]}')],
      structuredContent: { result: [1] },
    });
    const bad = { type: "image", data: "YWJj" };
    expect(await project.tools.call("raw", given({ content: [bad] }))).toMatchObject({
      content: [text(JSON.stringify(bad))],
      warnings: [{ path: "content[0].mimeType" }],
    });
    expect((await shown("raw", given({ content: [bad], isError: true }))).isError).toBe(true);
  });

  test("a type of the user's own with that shape is passed through too, cut down to its fields", async () => {
    const sent = { content: [text("a")], structuredContent: { a: 1, secret: 2 }, secret: 3 };
    expect(await shown("shaped", given(sent))).toStrictEqual({ content: [text("a")], structuredContent: { a: 1 } });
    expect(await shown("inferred", { fails: true })).toStrictEqual({ content: [text("No.")], isError: true });
    expect(await shown("inferred", { fails: false })).toStrictEqual({
      content: [text("Yes."), image],
      structuredContent: { a: 1 },
    });
  });

  test("its structured content is the output schema, if every success has it", async () => {
    const schemas = Object.fromEntries(project.tools.definitions().map((tool) => [tool.name, tool.outputSchema]));
    expect([schemas.shaped, schemas.inferred]).toEqual([
      undefined,
      { type: "object", properties: { a: { type: "number" } }, required: ["a"] },
    ]);
    expect((await shown("structured", given({ content: [], structuredContent: {} }))).content[0].text).toMatch(
      /ran.*a: missing/s,
    );
  });

  test("middleware can reword its failure", async () => {
    const middleware = async (_call, next) => {
      const result = await next();
      result.error.message = "Hidden.";
      return result;
    };
    const tools = project.createTools({ middleware });
    expect(await shown("raw", given(refusal), tools)).toEqual({ content: [text("Hidden.")], isError: true });
  });

  test.each([
    ["untyped", refusal, refusal],
    ["untyped", { kind: "toolgen/result", value: 1, content: [] }, { kind: "toolgen/result", value: 1, content: [] }],
    ["message", { role: "user", content: [text("a")] }, { role: "user", content: [text("a")] }],
    ["rawOrRow", { id: 1, ...refusal }, { id: 1 }],
    ["contentOrRow", { kind: "toolgen/content", blocks: [image] }, { kind: "toolgen/content" }],
  ])("data that only looks like one stays data: %s %j", async (name, data, value) => {
    expect(await project.tools.call(name, given(data))).toEqual({ ok: true, value, repairs: [] });
    expect((await shown(name, given(data))).content).toEqual([text(expect.stringMatching(/^\{/))]);
  });
});

test("content is sent as content however its type is declared", async () => {
  expect(await shown("blocks", given([{ ...image, secret: 1 }]))).toStrictEqual({ content: [image] });
  expect(await shown("block")).toStrictEqual({ content: [{ ...text("Hello."), annotations: { priority: 1 } }] });
  expect(await shown("literal")).toStrictEqual({ content: [image] });
  const floors = [
    { name: "A", plan: "[content 1]" },
    { name: "B", plan: null },
    { name: "C", plan: "[content 2]" },
  ];
  expect(await shown("plans")).toStrictEqual({
    content: [text(JSON.stringify({ floors })), text("[content 1]"), image, text("[content 2]"), image],
    structuredContent: { floors },
  });
});

test("the AI SDK does not take stored data for content", async () => {
  const data = { kind: "toolgen/content", blocks: [image] };
  const { untyped } = toAiSdk(project.tools);
  const output = JSON.parse(JSON.stringify(await untyped.execute(given(data))));
  expect(untyped.toModelOutput({ output })).toEqual({ type: "text", value: JSON.stringify(data) });
});

test("toolgen call prints the data, and shows the content beside it", async () => {
  const { stdout, stderr } = await toolgen(["call", "hall"], { cwd: project.cwd });
  expect([JSON.parse(stdout), stderr]).toEqual([hall, "content: 12 seats are free.\ncontent: [image]\n"]);
});

test("a ToolResult inside data is reported", () => {
  const { reports } = read(`import type { ToolResult } from "toolgen";
    /** @tool */ export const f = (): { inner: ToolResult<number> } | undefined => undefined;`);
  expect(reports).toMatchObject([{ rule: "unsupported-return-type", hint: expect.stringContaining("whole result") }]);
});

describe.each(clientKinds)("a %s client", (kind) => {
  async function exercise(place) {
    const { list, call } = await connect(kind, place);
    expect((await list()).find(({ name }) => name === "hall")).toMatchObject({
      icons: [{ src: "https://example.com/hall.png" }],
      _meta: { ui: { resourceUri: "ui://hall" } },
    });
    expect(await call("hall", { floor: "2" })).toMatchObject({
      content: [text("12 seats are free."), image],
      structuredContent: hall,
      _meta: { at: hall.since, "toolgen/repairs": [{ path: "floor" }] },
    });
    expect(await call("raw", given(refusal))).toMatchObject(refusal);
    expect(await call("raw", given(passed))).toMatchObject(passed);
    expect((await call("plans", {})).content.at(-1)).toEqual(image);
  }

  test("gets whole results over HTTP", async () => {
    const server = await serveHttp(project.tools, { port: 0, handleSignals: false, shutdownTimeoutMs: 0 });
    await exercise(server).finally(server.close);
  });

  test("gets whole results from serve on stdio", () => exercise({ args: [bin, "serve", "--cwd", project.cwd] }));
});
