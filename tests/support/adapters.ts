import { imageContent, mixedContent, ToolError } from "../../src/index.js";
import { createToolset } from "../../src/runtime/index.js";
import { bigint, closed, date, integer, nothing, number, open, record, string, union } from "./toolset.js";

export const DUE = "2027-01-02T03:04:05.000Z";

/** A toolset with what frameworks get wrong: natives, a record, a tuple, null beside omitted, and "-" in a name. */
export function makeTools({ strict = false } = {}) {
  const [received, seen] = [[], []];
  const tool = (name, input, result, more) => ({
    name,
    description: `About ${name}.`,
    input,
    binding: { parameters: [{ kind: "spread" }, { kind: "context" }], result },
    ...more,
  });
  const input = closed({
    due: date,
    "id?": bigint,
    "count?": { ...integer, minimum: 1, default: 3 },
    "note?": union(string, nothing),
    "tags?": record(number),
    "pair?": { type: "array", prefixItems: [string, number], minItems: 2, maxItems: 2, items: union(string, number) },
  });
  const definitions = [
    tool("draw", closed({}), "open"),
    tool("fail", closed({}), "none"),
    tool("plan-task", input, "object", { output: open({ due: date }), examples: [{ due: DUE }] }),
    tool("wait", closed({}), "none"),
  ];
  const waiting = {};
  const started = new Promise((resolve) => Object.assign(waiting, { resolve }));
  const handlers = {
    draw: () => mixedContent("A dot.", imageContent("AAAA", "image/png")),
    fail: (_, { data }) => {
      throw new ToolError(`Not for ${data ?? "anyone"}.`);
    },
    "plan-task": (args) => {
      received.push(args);
      return { due: args.due, secret: "undeclared" };
    },
    wait: (_, { signal }) => new Promise(() => waiting.resolve(signal)),
  };
  const middleware = (call, next) => {
    seen.push(call.name);
    return next();
  };
  const tools = createToolset({ format: 1, strict, tools: definitions }, handlers, { middleware });
  return { tools, received, seen, started };
}

/** What a model sends, and what the handler must get for it. The loose call needs two repairs. */
export const spellings = [
  {
    strict: false,
    notice: "\nNote: count cannot be null, so the tool ran as if you had left that out.",
    sent: { due: DUE, id: "12", count: null, tags: '{"a":1}', pair: ["x", 1] },
    expected: { due: new Date(DUE), id: 12n, count: 3, tags: { a: 1 }, pair: ["x", 1] },
  },
  {
    strict: true,
    notice: "",
    sent: { due: DUE, id: null, count: null, note: { value: null }, tags: [{ key: "a", value: 1 }], pair: null },
    expected: { due: new Date(DUE), count: 3, note: null, tags: { a: 1 } },
  },
];

export const invalid = { due: "tomorrow", count: 0 };
export const messageForInvalid = makeTools().tools.check("plan-task", invalid).error.message;
