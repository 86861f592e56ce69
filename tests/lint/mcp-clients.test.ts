import { once } from "node:events";
import http from "node:http";
import { afterAll, expect, test, vi } from "vitest";
import { convert } from "../../src/convert/convert.js";
import { checkTools } from "../../src/lint/check.js";
import { findingsOf, mcpTool } from "../support/lint.js";
import { clientKinds, connect } from "../support/mcp.js";

/** A server that lists whatever it is given, which no SDK's server does. */
let listed = { tools: [] };
const server = http.createServer(async (request, response) => {
  if (request.method !== "POST") return response.writeHead(405).end();
  const { id, method, params } = JSON.parse(Buffer.concat(await request.toArray()).toString());
  if (id === undefined) return response.writeHead(202).end();
  const [serverInfo, capabilities] = [{ name: "any", version: "1" }, { tools: {} }];
  const results = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities, serverInfo },
    "server/discover": { supportedVersions: ["2026-07-28"], capabilities, serverInfo },
    "tools/list": listed,
    "tools/call": { content: [], isError: true },
  };
  const result = { resultType: "complete", ttlMs: 0, cacheScope: "private", ...results[method] };
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ jsonrpc: "2.0", id, result }));
});
await once(server.listen(0, "127.0.0.1"), "listening");
afterAll(() => server.close().closeAllConnections());
vi.spyOn(console, "warn").mockImplementation(() => {});
const url = `http://127.0.0.1:${server.address().port}/mcp`;
const clients = await Promise.all(clientKinds.map((kind) => connect(kind, { url })));

async function isRefused(tool, rest = {}) {
  listed = { tools: [tool], ...rest };
  for (const { list, call } of clients) {
    try {
      if ((await list()).length === 0) return true;
      await call(tool.name, {});
    } catch {
      return true;
    }
  }
  return false;
}

const isReported = (tool) => findingsOf(tool).some(({ severity }) => severity !== "info");

async function disagreements(tools) {
  const found = [];
  for (const tool of tools) {
    const refused = await isRefused(tool);
    if (refused !== isReported(tool)) found.push(`${refused ? "refused" : "taken"}: ${JSON.stringify(tool)}`);
  }
  return found;
}

const text = { type: "string", description: "Where to go." };
const withParts = (parts) => mcpTool({}, {}, parts);
const giving = (a, root = {}) => withParts({ outputSchema: { type: "object", properties: { a }, ...root } });
const VALUES = [null, true, 1, "dark", "optional", [], ["a"], [1], {}];

test("the parts for the host are reported exactly where a client refuses them", async () => {
  const places = [
    ...["title", "annotations", "icons", "execution", "_meta", "own"].map((key) => (value) => ({ [key]: value })),
    ...["title", "readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint", "own"].map((key) => (value) => ({
      annotations: { [key]: value },
    })),
    ...["src", "mimeType", "sizes", "theme"].map((key) => (value) => ({ icons: [{ src: "a.png", [key]: value }] })),
    (taskSupport) => ({ execution: { taskSupport } }),
    (outputSchema) => ({ outputSchema }),
  ];
  const tools = places.flatMap((place) => VALUES.map((value) => withParts(place(value))));
  expect(await disagreements([withParts({ description: null }), ...tools])).toEqual([]);
});

test("so is x-mcp-header", async () => {
  const header = (name, schema = text) => ({ ...schema, "x-mcp-header": name });
  const inner = (schema) => ({ description: "More.", ...schema });
  const tools = [
    ...["Region", "a.b_c~", "Order Id", "", "é", "a:b", 1, null].map((name) => mcpTool({ a: header(name) })),
    ...["integer", "boolean", "number", "object", ["string", "null"]].map((type) =>
      mcpTool({ a: header("A", { ...text, type }) }),
    ),
    mcpTool({ a: header("A"), b: header("a") }),
    mcpTool({ a: header("A"), b: header("B") }),
    mcpTool({}, { "x-mcp-header": "A" }),
    mcpTool({ a: inner({ type: "object", properties: { b: header("B") } }) }),
    mcpTool({ a: inner({ type: "array", items: header("B") }) }),
    mcpTool({ a: inner({ anyOf: [{ type: "object", properties: { b: header("B") } }] }) }),
    mcpTool({ a: inner({ $ref: "#/$defs/A" }) }, { $defs: { A: header("A") } }),
  ];
  expect(await disagreements(tools)).toEqual([]);
});

test("so are output schemas that are valid and cannot be compiled", async () => {
  const dialects = ["draft-04", "draft-06", "draft/2019-09", "draft/2020-12"];
  const tools = [
    ...dialects.map((dialect) => giving(text, { $schema: `http://json-schema.org/${dialect}/schema#` })),
    ...["^a\\-b$", "^[a\\-b]$", "\\p{L}"].map((pattern) => giving({ ...text, pattern })),
    giving({ type: "object", patternProperties: { "^\\_": text } }),
    ...[text, { anyOf: [text] }, { type: "null" }].flatMap((a) =>
      [true, false].map((nullable) => giving({ ...a, nullable })),
    ),
    giving({ ...text, format: "own" }),
    giving({ $ref: "#top" }, { $defs: { A: { ...text, $anchor: "top" } } }),
    giving({ ...text, $anchor: "one" }, { $defs: { A: { type: "number", $anchor: "one" } } }),
    giving({ $id: "inner", type: "array", items: { $ref: "#/$defs/A" } }, { $defs: { A: text } }),
    giving(true),
    withParts({ outputSchema: { type: "array", items: text } }),
  ];
  expect(await disagreements(tools)).toEqual([]);
});

test("no value of any keyword in an output schema is refused without a finding", async () => {
  const keywords = `type enum const format pattern minimum exclusiveMinimum multipleOf minLength items prefixItems
    additionalItems contains uniqueItems properties required additionalProperties patternProperties propertyNames
    dependencies dependentRequired dependentSchemas unevaluatedProperties anyOf not if nullable id discriminator
    $ref $anchor $dynamicRef $dynamicAnchor $recursiveRef $recursiveAnchor $async $comment formatMinimum`;
  const tools = keywords
    .split(/\s+/)
    .flatMap((keyword) => [null, true, 1, "1 a", [], {}].map((value) => giving({ ...text, [keyword]: value })));
  expect(await disagreements(tools.filter((tool) => !isReported(tool)))).toEqual([]);
});

test("nor is any value at the top of an input schema, or of a tool", async () => {
  const values = [...VALUES, ["object"], { a: true }, { a: null }, { a: [] }];
  const tools = values.flatMap((value) => [
    ...["type", "properties", "required", "$schema", "$id", "$ref", "$defs"].map((key) =>
      mcpTool({}, { [key]: value }),
    ),
    ...["name", "description", "inputSchema"].map((key) => withParts({ [key]: value })),
  ]);
  expect(await disagreements(tools.filter((tool) => !isReported(tool)))).toEqual([]);
});

test("a reply is reported where a client refuses its cursor or its envelopes", async () => {
  const { inputSchema, ...about } = withParts({});
  const cases = [
    ...["inputSchema", "input_schema", "parameters"].map((key) => [{ ...about, [key]: inputSchema }, {}]),
    ...[null, 2].map((nextCursor) => [withParts({}), { nextCursor }]),
  ];
  const verdicts = [];
  for (const [tool, rest] of cases) {
    const findings = findingsOf({ jsonrpc: "2.0", id: 1, result: { tools: [tool], ...rest } });
    verdicts.push([await isRefused(tool, rest), findings.some(({ rule }) => rule === "unportable-schema")]);
  }
  expect(verdicts).toEqual([[false, false], ...Array(4).fill([true, true])]);
});

test("two different output schemas with one $id are reported", () => {
  const named = (name, a) => ({ ...giving(a, { $id: "result" }), name, description: `Return ${name} when asked.` });
  expect(findingsOf([named("a", text), named("b", text), named("c", { type: "number" })])).toMatchObject([
    { rule: "unsupported-schema", tool: "c" },
  ]);
});

test("convert writes no MCP definition that clients refuse", () => {
  const source = JSON.stringify(withParts({ annotations: { readOnlyHint: "true" } }));
  expect(convert(source, { target: "mcp" })).toMatchObject({ ok: false, findings: [{ rule: "unknown-shape" }] });
  expect(convert(source, { target: "anthropic" }).ok).toBe(true);
});

test("a generated tool is judged by the output schema that is published", () => {
  const errorsFor = (a) => {
    const tool = { name: "a", input: { type: "object" }, output: { type: "object", properties: { a } }, origins: {} };
    return checkTools([tool], { generated: true, targets: ["mcp"] }).filter(
      ({ rule }) => rule === "unsupported-schema",
    );
  };
  expect(errorsFor({ type: "string", pattern: "^\\_" })).toEqual([]);
  expect(errorsFor({ type: "object", patternProperties: { "^\\_": text } })).toHaveLength(1);
});

test('an output schema of the type "dict" is one finding', () => {
  expect(findingsOf(withParts({ outputSchema: { type: "dict" } }))).toMatchObject([{ rule: "invalid-schema" }]);
});
