import { expect, test } from "vitest";
import { convert } from "../../src/convert/convert.js";
import { diff } from "../../src/diff/diff.js";
import { lint } from "../../src/lint/lint.js";

const cone = { type: "integer", description: "How hot." };
const inputSchema = { type: "object", properties: { cone }, required: ["cone"] };
const fire = { name: "fire", description: "Fire the kiln. Use it after loading. Returns the log.", inputSchema };
const converted = (value) => convert(JSON.stringify(value), { target: "mcp" });

test("Bedrock Agents' flat parameters are read", () => {
  const { name, description } = fire;
  const functions = [{ name, description, parameters: { cone: { ...cone, required: true } } }];
  expect(converted({ functions }).definitions).toEqual([fire]);
});

test("a VS Code extension's tools are read, and a package's name is no tool", () => {
  const manifest = { name: "kiln", description: "For potters.", version: "1.0.0", main: "index.js" };
  const languageModelTools = [{ name: "fire", modelDescription: fire.description, inputSchema }];
  expect(converted({ ...manifest, contributes: { languageModelTools } }).definitions).toEqual([fire]);
  expect(converted(manifest)).toMatchObject({ ok: false, definitions: [] });
});

test("a finding that every tool shares is given once, with a count", () => {
  const tools = Array.from({ length: 40 }, (_, at) => ({
    ...fire,
    name: `fire_${at}`,
    annotations: null,
    title: null,
  }));
  const about = lint(JSON.stringify(tools)).findings.filter(({ message }) => message.includes("annotations"));
  expect(about).toMatchObject([{ message: expect.stringContaining("40 tools") }]);
});

test("two members of a union that merge into one with an enum are no change", () => {
  const member = (kind) => ({ type: "object", properties: { kind, cone }, required: ["kind"] });
  const holding = (a) => JSON.stringify([{ ...fire, inputSchema: { type: "object", properties: { a } } }]);
  const apart = holding({ anyOf: [member({ const: "gas" }), member({ const: "wood" })] });
  expect(diff(apart, holding(member({ enum: ["gas", "wood"] }))).changes).toEqual([]);
  expect(diff(holding(member({ enum: ["gas", "wood"] })), apart).changes).toEqual([]);
  expect(diff(apart, holding(member({ enum: ["gas", "coal"] }))).ok).toBe(false);
});

test("a flat parameter that is a list needs no items", () => {
  const parameters = { ids: { type: "array", description: "The shelves.", required: true } };
  const text = JSON.stringify({ functions: [{ name: "fire", description: fire.description, parameters }] });
  expect(convert(text, { target: "mcp" }).definitions[0].inputSchema.properties.ids.items).toEqual({});
  expect(lint(text, { fix: true }).fixed).toBe(text);
});
