import { createToolset } from "../../src/runtime/index.js";

export const string = { type: "string" };
export const number = { type: "number" };
export const integer = { type: "integer" };
export const boolean = { type: "boolean" };
export const nothing = { type: "null" };
export const date = { type: "string", format: "date-time", "x-toolgen-native": "Date" };
export const url = { type: "string", format: "uri", "x-toolgen-native": "URL" };
export const bigint = { type: "string", pattern: "^-?\\d+$", "x-toolgen-native": "bigint" };
export const bytes = { type: "string", contentEncoding: "base64", "x-toolgen-native": "Uint8Array" };

export const literal = (value) => ({ type: typeof value, const: value });
export const oneOfValues = (...values) => ({ type: typeof values[0], enum: values });
export const union = (...anyOf) => ({ anyOf });
export const array = (items) => ({ type: "array", items });
export const set = (items) => ({ ...array(items), uniqueItems: true, "x-toolgen-native": "Set" });
export const record = (value) => ({ type: "object", additionalProperties: value });
export const map = (value) => ({ ...record(value), "x-toolgen-native": "Map" });
export const ref = (name) => ({ $ref: `#/$defs/${name}` });

/** An output object. A key that ends in "?" is optional. */
export function open(fields) {
  const properties = Object.fromEntries(Object.entries(fields).map(([key, value]) => [key.replace(/\?$/, ""), value]));
  const required = Object.keys(fields).filter((key) => !key.endsWith("?"));
  return { type: "object", properties, ...(required.length > 0 && { required }) };
}

/** An input object. */
export const closed = (fields) => ({ ...open(fields), additionalProperties: false });

/** A toolset of one tool, "run", whose handler gets the whole argument object and the context. */
export function oneTool({ input = closed({}), output, result, parameters, strict = false, ...rest }, handler, options) {
  const binding = {
    parameters: parameters ?? [{ kind: "spread" }, { kind: "context" }],
    result: result ?? (output ? "object" : "open"),
  };
  const tools = [{ name: "run", description: "Runs.", input, output, binding, ...rest }];
  return createToolset({ format: 1, strict, tools }, { run: handler }, options);
}

/** Calls a tool that takes `input`. Gives what its handler received with the repairs, or the issues as lines. */
export async function send(input, args, { call, ...options } = {}) {
  const seen = [];
  const tools = oneTool({ input, result: "none" }, (value) => seen.push(value), options);
  const result = await tools.call("run", args, call);
  if (result.ok) return { received: seen[0], repairs: result.repairs.map(asLine) };
  if (seen.length > 0) throw new Error("The handler ran on refused arguments.");
  return { issues: result.error.issues.map(asLine) };
}

export const asLine = ({ path, message }) => (path ? `${path}: ${message}` : message);
