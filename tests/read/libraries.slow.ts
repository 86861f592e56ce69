import { beforeAll, expect, test } from "vitest";
import { sweepProjects } from "../support/every-way.js";
import { read, validator } from "../support/read.js";

let result: ReturnType<typeof read>;
const reportsOf = (name) => result.reports.filter(({ tool }) => tool === name);
const errorsOf = (name) => reportsOf(name).filter(({ rule }) => rule !== "untyped-value");

beforeAll(() => {
  result = read(
    {
      "tsconfig.json": { compilerOptions: { strict: true, module: "nodenext", lib: ["es2023"], types: ["node"] } },
      "tools.ts": `
import type { ListObjectsV2CommandInput, ListObjectsV2CommandOutput, PutObjectCommandInput } from "@aws-sdk/client-s3";
import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import type { RestEndpointMethodTypes } from "@octokit/rest";
import type OpenAI from "openai";
import { z } from "zod";

const Order = z.object({
  /** Who pays. */
  customer: z.string().brand<"Customer">(),
  size: z.enum(["small", "medium", "large"]),
  lines: z.array(z.object({ sku: z.string(), count: z.number().optional() })),
  pay: z.discriminatedUnion("by", [z.object({ by: z.literal("card"), last4: z.string() }), z.object({ by: z.literal("cash") })]),
  due: z.date().nullable(),
  get parent() { return Order.optional(); },
});
type Issues = RestEndpointMethodTypes["issues"];

/** @tool */ export function zod(order: z.infer<typeof Order>) {}
/** @tool */ export function chat(request: OpenAI.ChatCompletionCreateParamsNonStreaming): OpenAI.ChatCompletion { throw 0 }
/** @tool */ export function responses(request: OpenAI.Responses.ResponseCreateParamsNonStreaming) {}
/** @tool */ export function list(request: ListObjectsV2CommandInput): Promise<ListObjectsV2CommandOutput> { throw 0 }
/** @tool */ export function put(request: PutObjectCommandInput) {}
/** @tool */ export function putBytes(request: Omit<PutObjectCommandInput, "Body"> & { Body: Buffer; from: URL }) {}
/** @tool */ export function issue(request: Pick<Issues["create"]["parameters"], "owner" | "repo" | "title" | "labels">): Issues["create"]["response"]["data"] { throw 0 }
/** @tool */ export function rawIssue(request: Issues["create"]["parameters"]) {}
/** @tool */ export function mcp(tool: Tool, result: CallToolResult) {}`,
    },
    {
      packages: ["zod", "openai", "@aws-sdk/client-s3", "@octokit/rest", "@modelcontextprotocol/server", "@types/node"],
    },
  );
});

test("none needs the whole program", () => {
  expect(result.loaded).toBe("narrow");
});

test("zod's inferred types", () => {
  const { input } = result.tool.zod;
  const order = { customer: "c", size: "small", lines: [{ sku: "a" }], pay: { by: "cash" }, due: null };
  expect(reportsOf("zod")).toMatchObject([{ rule: "untagged-schema" }]);
  expect(Object.keys(input.properties)).toEqual(["customer", "size", "lines", "pay", "due", "parent"]);
  expect(input.properties.customer).toEqual({ type: "string", description: "Who pays." });
  expect(input.properties.size.enum).toEqual(["small", "medium", "large"]);
  expect(validator(input)({ ...order, parent: order })).toBe(true);
  expect(validator(input)({ ...order, parent: { ...order, pay: { by: "card" } } })).toBe(false);
});

test("openai's requests and replies", () => {
  const validate = validator(result.tool.chat.input);
  expect([...errorsOf("chat"), ...errorsOf("responses")]).toEqual([]);
  expect(validate({ model: "any", messages: [{ role: "user", content: [{ type: "text", text: "Hi" }] }] })).toBe(true);
  expect(validate({ model: "any", messages: [{ role: "tool", content: "no call id" }] })).toBe(false);
  expect(result.tool.chat.output.required).toContain("choices");
  expect(validator(result.tool.responses.input)({ model: "any", input: "Hi" })).toBe(true);
});

test("S3's requests, whose body takes text or bytes, and no stream", () => {
  expect([...reportsOf("list"), ...reportsOf("putBytes")]).toEqual([]);
  expect(result.tool.list.input.required).toBeUndefined();
  expect(result.tool.list.output.properties.Contents.items.properties.LastModified.format).toBe("date-time");
  expect(result.tool.putBytes.input.properties.Body["x-toolgen-native"]).toBe("Buffer");
  expect(reportsOf("put")).toEqual([]);
  // The SDK's type joins its unions for Node and for browsers, and both have text and bytes.
  const kinds = result.tool.put.input.properties.Body.anyOf.map((member) => member["x-toolgen-native"] ?? member.type);
  expect(new Set(kinds)).toEqual(new Set(["Buffer", "Uint8Array", "string"]));
});

test("Octokit's requests and replies", () => {
  expect(errorsOf("issue")).toEqual([]);
  expect(validator(result.tool.issue.input)({ owner: "o", repo: "r", title: 1, labels: ["a", { id: 2 }] })).toBe(true);
  expect(validator(result.tool.issue.input)({ owner: "o", repo: "r" })).toBe(false);
  expect(result.tool.issue.output.properties.number.type).toBe("number");
  expect(errorsOf("rawIssue").map(({ path }) => path)).toContain("request.request.signal");
});

test("the MCP SDK's own types", () => {
  const validate = validator(result.tool.mcp.input);
  const tool = { name: "a", inputSchema: { type: "object" } };
  expect(errorsOf("mcp")).toMatchObject([{ rule: "untagged-schema" }, { rule: "untagged-schema" }]);
  expect(validate({ tool, result: { content: [{ type: "text", text: "a" }] } })).toBe(true);
  expect(validate({ tool, result: { content: [{ type: "text" }] } })).toBe(false);
});

test("those projects are the same narrow, whole, cached and rebuilt", sweepProjects);
