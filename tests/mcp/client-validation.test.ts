import { CfWorkerJsonSchemaValidator } from "@modelcontextprotocol/client/validators/cf-worker";
import { expect, test } from "vitest";
import { imageContent, resourceLink, textContent } from "../../src/index.js";
import { createFetchHandler } from "../../src/mcp/index.js";
import { createToolset } from "../../src/runtime/index.js";
import { toToolsetData } from "../../src/runtime/toolset/data.js";
import { FORMATS } from "../../src/schema/formats.js";
import { clientKinds, connect } from "../support/mcp.js";
import { read } from "../support/read.js";
import { oneTool } from "../support/toolset.js";

const texts = [
  ...[
    "",
    "a",
    "😀",
    "\ud800",
    "a\nb",
    "aGk",
    "aGk=",
    "/a~0b",
    "#/a",
    "0/a",
    "{x}",
    "(?<a>b)",
    "P1W",
    "PT1H",
    "::1",
    "192.0.2.1",
  ],
  ...["2024-02-29", "23:59:60Z", "09:30:00+01", "09:30:00", "2025-01-31T09:30:00Z", "2025-01-31 09:30:00+0100"],
  ...["a+b@example.com", "example.com.", "urn:uuid:123e4567-e89b-42d3-a456-426614174000", "mailto:a@example.com"],
  ...[
    "https://example.com/a?b#c",
    "http://localhost:3000/a",
    "http://10.0.0.1/",
    "https://[::1]/",
    "https://example.com/Köln",
  ],
];
const numbers = [0, -0, 0.3, 0.07, 1.15, 19.99, 15, -35, 1e-7, 2 ** 31, 2 ** 53, 1e21, 5e22, 1e300];

/** The members of a result type, and the values to return. Each row has some that we accept. */
const rows = [
  ...Object.entries(FORMATS).map(([name, format]) =>
    format.type === "number"
      ? [`/** @format ${name} */ v: number`, numbers]
      : [`/** @format ${name} */ v: string`, texts],
  ),
  ...[0.01, 0.1, 0.5, 1e-8, 5].map((step) => [`/** @multipleOf ${step} */ v: number | null`, numbers]),
  ["v: Int", numbers],
  ["/** @pattern ^.$ */ v: string", texts],
  ["/** @maxLength 1 */ v: string", texts],
  ["v: Lowercase<string>", texts],
  ["v: `${number}-${string}`", ["1-a", "1e3-\n", "a"]],
  ["v: Date", [new Date(0), new Date("0001-01-01T00:00:00Z"), new Date(8e15)]],
  ["v: URL", texts.filter((text) => URL.canParse(text)).map((text) => new URL(text))],
  ["v: [bigint, Uint8Array]", [[-1n, new Uint8Array(1)]]],
  ["v: [string, number?, ...boolean[]]", [["a"], ["a", 1, true], ["a", undefined]]],
  [
    "v: Set<{ a: number }>",
    [
      new Set([
        { a: 1, b: 1 },
        { a: 1, b: 2 },
      ]),
    ],
  ],
  ["v: Map<string, (Date | undefined)[]>", [new Map([["a", [undefined, new Date(0)]]])]],
  [
    "v: { constructor?: string; valueOf?: number; toString: string }",
    [{ toString: "a" }, { toString: "a", valueOf: 1 }],
  ],
  ["v: Record<string, number>", [JSON.parse('{"__proto__":1,"constructor":2}')]],
  ["v: unknown", [undefined, null, { $ref: "#" }]],
  ["v: Tree", [{ price: 19.99, parts: [{ price: 0.07, parts: [] }] }]],
];

const { tools: found } = read(`import type { Int } from "toolgen";
interface Tree { /** @multipleOf 0.01 */ price: number; parts: Tree[] }
${rows.map(([members], at) => `/** Gives. @tool */ export function t${at}(at: number): {\n${members} } { throw 0; }`).join("\n")}`);
const handlers = Object.fromEntries(rows.map(([, values], row) => [`t${row}`, (at) => ({ v: values[at] })]));
const tools = createToolset(toToolsetData(found, false), handlers);

/** Each result that we send as structured content. */
const accepted = [];
for (const [row, [members, values]] of rows.entries()) {
  for (const at of values.keys()) {
    const result = await tools.call(`t${row}`, { at });
    const { structuredContent } = tools.present(`t${row}`, result);
    if (structuredContent)
      accepted.push({
        name: `t${row}`,
        at,
        label: `${members} = ${JSON.stringify(result.value.v)}`,
        value: structuredContent,
      });
  }
}

test("every row has an output schema, and a result that we accept", () => {
  expect(tools.definitions().filter(({ outputSchema }) => outputSchema)).toHaveLength(rows.length);
  expect(rows.filter((_, row) => !accepted.some(({ name }) => name === `t${row}`))).toEqual([]);
});

test.each(clientKinds)("the %s client accepts every result that we accept", async (kind) => {
  const handler = createFetchHandler(tools);
  const { list, call } = await connect(kind, {
    url: "http://localhost/mcp",
    fetch: (url, init) => handler.fetch(new Request(url, init)),
  });
  await list();
  const refused = [];
  for (const { name, at, label } of accepted) {
    const result = await call(name, { at }).catch((error) => ({ error }));
    if (!result.structuredContent) refused.push(`${label}: ${result.error}`);
  }
  expect(refused).toEqual([]);
});

test("so does the validator of the client's build for browsers and workers", () => {
  const provider = new CfWorkerJsonSchemaValidator();
  const validators = new Map(
    tools.definitions().map(({ name, outputSchema }) => [name, provider.getValidator(outputSchema)]),
  );
  expect(accepted.filter(({ name, value }) => !validators.get(name)(value).valid).map(({ label }) => label)).toEqual(
    [],
  );
});

test("a limit that clients misjudge is stated in words, and a result that breaks it has a warning", async () => {
  const name = `t${rows.findIndex(([members]) => members.includes("0.01"))}`;
  expect(JSON.stringify(tools.definitions().find((tool) => tool.name === name))).toContain("A multiple of 0.01.");
  expect((await tools.call(name, { at: numbers.indexOf(1e-7) })).warnings).toEqual([
    { path: "v", message: "got 1e-7; use a multiple of 0.01" },
  ]);
});

test.each(
  [textContent(42), imageContent("AAAA"), ["A link:", resourceLink("file:///a", { title: null })]].map((content) => [
    content,
  ]),
)("a block that no client takes is sent as its JSON: %j", async (content) => {
  const { value, warnings } = await oneTool({}, () => content).call("run", {});
  const bad = [content].flat().at(-1).blocks[0];
  expect(value.blocks.at(-1)).toEqual({ type: "text", text: JSON.stringify(bad) });
  expect(warnings).toMatchObject([{ path: expect.stringMatching(/^content\[\d\]\./) }]);
});
