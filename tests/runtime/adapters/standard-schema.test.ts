import { betaStandardSchemaTool } from "@anthropic-ai/sdk/helpers/beta/standard-schema";
import { Ajv } from "ajv";
import { standardResponsesFunction } from "openai/helpers/standard-schema";
import { expect, test } from "vitest";
import { toStandardSchema } from "../../../src/runtime/index.js";
import { makeTools, spellings } from "../../support/adapters.js";
import { array, closed, integer, oneTool, record, ref, string, union } from "../../support/toolset.js";

const [loose, strict] = spellings;

test("OpenAI's helper takes the strict spelling and parses it back", () => {
  const { tools, seen } = makeTools();
  const made = standardResponsesFunction({
    name: "plan",
    parameters: toStandardSchema(tools, "plan-task", { strict: true }),
  });
  expect(made.parameters).toEqual(tools.definitions("openai-responses", { strict: true })[2].parameters);
  expect(made.$parseRaw(JSON.stringify(strict.sent))).toEqual(strict.expected);
  expect(seen).toEqual([]);
});

test("Anthropic's helper takes the schema and runs the validator", () => {
  const { tools } = makeTools();
  const inputSchema = toStandardSchema(tools, "plan-task", { target: "anthropic" });
  const made = betaStandardSchemaTool({ name: "plan", description: "Plans.", inputSchema, run: () => "" });
  expect(made.input_schema).toEqual(tools.definitions("anthropic")[2].input_schema);
  expect(made.parse(loose.sent)).toEqual(loose.expected);
  expect(() => made.parse({ due: 1 })).toThrow(/due/);
});

test("issues have their paths as lists of keys", () => {
  const tools = oneTool({ input: closed({ rows: array(record(integer)) }) }, () => {});
  const { issues } = toStandardSchema(tools, "run")["~standard"].validate({
    rows: [{}, { 'a.b["c"]': true, 7: true }],
  });
  expect(issues.map(({ path }) => path)).toEqual([
    ["rows", 1, "7"],
    ["rows", 1, 'a.b["c"]'],
  ]);
});

test("draft 7 gets its own spelling of tuples and references", () => {
  const pair = {
    type: "array",
    prefixItems: [string, integer],
    minItems: 2,
    maxItems: 2,
    items: union(string, integer),
  };
  const input = {
    ...closed({ "pair?": pair, "few?": { ...ref("List"), maxItems: 1 } }),
    $defs: { List: array(ref("List")) },
  };
  const { jsonSchema } = toStandardSchema(
    oneTool({ input }, () => {}),
    "run",
  )["~standard"];
  const schema = jsonSchema.input({ target: "draft-07" });
  expect(schema.properties.few).toEqual({ allOf: [{ $ref: "#/definitions/List" }], maxItems: 1 });
  const fits = new Ajv({ strictTypes: false, strictTuples: false }).compile(schema);
  const values = [{ pair: ["a", 1] }, { pair: [1, "a"] }, { few: [[[]]] }, { few: [[], []] }, { few: [1] }];
  expect(values.map((value) => fits(value))).toEqual([true, false, true, false, false]);
  expect(jsonSchema.input({ target: "draft-2020-12" })).toEqual(input);
  expect(() => jsonSchema.input({ target: "openapi-3.0" })).toThrow("use draft-2020-12 or draft-07");
});

test("an unknown name is refused at once", () => {
  expect(() => toStandardSchema(makeTools().tools, "plan")).toThrow(
    'Unknown tool "plan"; use draw, fail, plan-task or wait.',
  );
});
