import path from "node:path";
import { expect, test } from "vitest";
import { checkTools } from "../../src/lint/check.js";
import { settleFindings } from "../../src/lint/findings.js";
import { locateProblems } from "../../src/model/locate.js";

const cwd = path.resolve("/project");
const at = (line, rest = {}) => ({ file: path.join(cwd, "src", "tools.ts"), line, column: 1, ...rest });

function tool(name, properties, origins = {}, rest = {}) {
  const description = `Do the work of ${name} when asked. Returns it.`;
  return { name, description, input: { type: "object", properties }, origins: { "": at(1), ...origins }, ...rest };
}

function check(tools, rules = {}) {
  const problems = checkTools(tools, { generated: true, targets: ["mcp"] });
  return settleFindings(locateProblems(problems, tools), { cwd, rules });
}

const seat = { type: "object", description: "Where to sit.", properties: { row: { type: "number" } } };

test("a finding takes the nearest origin, a relative file and the caller's path", () => {
  expect(check([tool("a", { seat }, { "/input/properties/seat": at(5) })])).toEqual([
    {
      rule: "missing-parameter-description",
      severity: "warning",
      message: '"row" has no description',
      hint: "add a /** comment */ before the property",
      tool: "a",
      path: "seat.row",
      file: "src/tools.ts",
      line: 5,
      column: 1,
    },
  ]);
});

test("a parameter is told to use @param", () => {
  const binding = { parameters: [{ kind: "named", name: "row" }], result: "none" };
  expect(check([tool("a", seat.properties, {}, { binding })])[0].hint).toContain("@param row");
});

test("a type that many tools share is reported once", () => {
  const using = (name) => tool(name, { [name]: seat }, { [`/input/properties/${name}/properties/row`]: at(9) });
  expect(check(["b", "c", "d"].map(using))).toHaveLength(1);
});

test("@toolgen-ignore holds at its node and below, and not beside it", () => {
  const origins = { "/input/properties/seat": at(2, { ignore: ["missing-parameter-description"] }) };
  expect(check([tool("a", { seat, seats: seat }, origins)]).map((finding) => finding.path)).toEqual(["seats.row"]);
});

test("the configuration sets severities, but a fixed rule yields to nothing", () => {
  const tools = [tool("a", { seat }), tool("a", {}, { "": at(7, { ignore: ["duplicate-tool"] }) })];
  const duplicate = {
    rule: "duplicate-tool",
    severity: "error",
    line: 7,
    message: expect.stringContaining("src/tools.ts:1:1"),
  };
  expect(check(tools, { "missing-parameter-description": "error" })).toMatchObject([{ severity: "error" }, duplicate]);
  expect(check(tools, { "missing-parameter-description": "off", "duplicate-tool": "off" })).toMatchObject([duplicate]);
});

test("siblings that only inherit one description are flagged", () => {
  const id = { type: "string", description: "An account." };
  const inherits = (...names) =>
    Object.fromEntries(names.map((name) => [`/input/properties/${name}`, at(2, { inheritedDescription: true })]));
  expect(check([tool("a", { from: id, to: id }, inherits("from", "to"))]).map((finding) => finding.path)).toEqual([
    "from",
    "to",
  ]);
  expect(check([tool("a", { from: id, to: id }, inherits("to"))])).toEqual([]);
});

test("a literal is a single-value enum only as an input property outside a union", () => {
  const literal = (value) => ({ type: typeof value, const: value, description: "Fixed." });
  const branch = (kind) => ({ type: "object", properties: { kind: { type: "string", const: kind } } });
  const properties = {
    mode: literal("fast"),
    sure: literal(true),
    step: { description: "Next.", anyOf: [branch("a"), branch("b")] },
  };
  expect(check([tool("a", properties, {}, { output: branch("c") })])).toMatchObject([
    { rule: "single-value-enum", path: "mode" },
  ]);
});

test("@returns alone does not describe a tool", () => {
  expect(check([tool("a", {}, {}, { description: "Returns: The seat." })])).toMatchObject([
    { rule: "missing-tool-description" },
  ]);
});
