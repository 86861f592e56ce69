import { Ajv2020 } from "ajv/dist/2020.js";
import { toStrictJsonSchema } from "openai/lib/transform";
import { expect } from "vitest";
import { FORMAT_VERSION } from "../../src/runtime/toolset/data.js";
import { createToolset } from "../../src/runtime/toolset/toolset.js";
import { exportTools, readPath, targets } from "../../src/targets/index.js";

export const string = { type: "string" };
export const number = { type: "number" };
export const nothing = { type: "null" };
export const array = (items, more = {}) => ({ type: "array", items, ...more });
export const record = (value) => ({ type: "object", additionalProperties: value });
export const union = (...anyOf) => ({ anyOf });
export const ref = (name, more = {}) => ({ $ref: `#/$defs/${name}`, ...more });

/** A closed object, in which a key that ends in `?` is optional. */
export function object(members, more = {}) {
  const entries = Object.entries(members);
  const properties = Object.fromEntries(entries.map(([key, schema]) => [key.replace(/\?$/, ""), schema]));
  const required = entries.map(([key]) => key).filter((key) => !key.endsWith("?"));
  return { type: "object", properties, ...(required.length > 0 && { required }), additionalProperties: false, ...more };
}

export function tuple(prefixItems, { optional = 0, rest = undefined } = {}) {
  const end = rest ? { items: rest } : { items: { anyOf: prefixItems }, maxItems: prefixItems.length };
  return { type: "array", prefixItems, minItems: prefixItems.length - optional, ...end };
}

export const tool = (input, more = {}) => ({ name: "t", description: "A tool.", input, ...more });

/** A real toolset. Each handler takes the whole argument object. */
export function toolsetOf(definitions, handlers, options = {}) {
  const binding = { parameters: [{ kind: "spread" }, { kind: "context" }], result: "open" };
  const tools = definitions.map((definition) => ({ binding, ...definition }));
  return createToolset({ format: FORMAT_VERSION, strict: false, tools }, handlers, options);
}

/** Calls a tool in a target's strict spelling. Gives what its handler received, or the error. */
export async function callStrictly(input, args, target = "openai-chat") {
  let received: unknown;
  const handler = (given) => {
    received = given;
  };
  const result = await toolsetOf([tool(input)], { t: handler }).call("t", args, {
    target,
    strict: true,
    repair: false,
  });
  return result.ok ? { received } : { error: result.error.message };
}

const ajv = new Ajv2020({
  strict: false,
  validateFormats: false,
  validateSchema: false,
  ownProperties: true,
  code: { optimize: false },
});

export function fitsByAjv(schema) {
  const validate = ajv.compile(schema);
  ajv.removeSchema(schema);
  return validate;
}

function* nodesOf(node) {
  yield node;
  const maps = [node.properties, node.$defs, node.definitions].flatMap((map) => Object.values(map ?? {}));
  for (const child of [...maps, ...(node.anyOf ?? []), ...(node.items ? [node.items] : [])]) yield* nodesOf(child);
}

const FORMATS = ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];
const KEYWORDS = [
  ...["type", "title", "description", "enum", "const", "anyOf", "$ref", "$defs", "definitions", "$schema"],
  ...["properties", "required", "additionalProperties", "items", "minItems", "pattern", "format"],
];
const BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "maxItems"];

/** The providers' rules, written out again without the code under test. */
function brokenRules(node, isOpenAI) {
  const keywords = [...KEYWORDS, ...(isOpenAI ? BOUNDS : ["default"])];
  const rules = {
    keyword: Object.keys(node).every((keyword) => keywords.includes(keyword)),
    typed: Boolean(node.type ?? node.anyOf ?? node.$ref),
    closed: node.type !== "object" || node.additionalProperties === false,
    format: [undefined, ...FORMATS, ...(isOpenAI ? [] : ["uri"])].includes(node.format),
    pattern: !/\(\?<?[=!]|\\p\{/.test(node.pattern ?? ""),
    loneRef: !isOpenAI || !node.$ref || Object.keys(node).length === 1,
    minItems: isOpenAI || !(node.minItems > 1),
    bareUnion: isOpenAI || !(node.anyOf && node.type),
  };
  return Object.keys(rules).filter((rule) => !rules[rule]);
}

export function expectStrict(schema, target) {
  const isOpenAI = target !== "anthropic" && target !== "bedrock";
  if (isOpenAI) expect(toStrictJsonSchema(schema)).toEqual(schema);
  expect([...nodesOf(schema)].flatMap((node) => brokenRules(node, isOpenAI))).toEqual([]);
}

/** One tool's exported input schema and problems. A strict schema is first held to its provider's rules. */
export function exportOne(input, target = "openai-chat", { strict = true, ...more } = {}) {
  const { definitions, problems } = exportTools([tool(input, more)], target, { strict });
  const { group, paths } = targets[target].envelope;
  const entry = group ? definitions[0][group][0] : definitions[0];
  const schema = readPath(entry, paths.input);
  if (paths.strict && readPath(entry, paths.strict)) expectStrict(schema, target);
  return { entry, schema, problems };
}
