import { describe, expect, test } from "vitest";
import {
  array,
  boolean,
  closed,
  date,
  integer,
  nothing,
  oneOfValues,
  oneTool,
  open,
  record,
  string,
  union,
} from "../support/toolset.js";

/** Gives what the handler got, or the paths of the issues. */
async function outcome(schema, sent, { readOnlyHint, ...options }) {
  const tools = oneTool({ input: closed({ "x?": schema }), annotations: { readOnlyHint } }, (args) => args);
  const result = await tools.call("run", { x: sent }, options);
  return result.ok ? result.value : result.error.issues.map(({ path }) => path);
}

const spellings = [{}, { strict: true }, { strict: true, target: "anthropic" }];
const otherTypes = [integer, { ...integer, minimum: 1 }, boolean, date, oneOfValues("a", "b"), array(string)];
const limitedTexts = [
  { ...string, minLength: 5 },
  { ...string, format: "email" },
  { ...string, pattern: "^/" },
  union({ ...string, minLength: 5 }, integer),
];

describe.each(["", "null"])("%j for an optional", (blank) => {
  test.each(otherTypes)("%j is read as left out only by a tool that changes nothing", async (schema) => {
    for (const spelling of spellings) {
      expect(await outcome(schema, blank, { readOnlyHint: true, ...spelling })).toEqual({});
      expect(await outcome(schema, blank, spelling)).toEqual(["x"]);
    }
  });

  test.each([...limitedTexts, union({ ...string, minLength: 5 }, nothing)])(
    "%j is never read against its limit",
    async (schema) => {
      for (const spelling of spellings)
        expect(await outcome(schema, blank, { readOnlyHint: true, ...spelling })).toEqual(["x"]);
    },
  );

  test("string stays, and nothing is repaired without repairs", async () => {
    expect(await outcome(string, blank, { readOnlyHint: true })).toEqual({ x: blank });
    expect(await outcome(integer, blank, { readOnlyHint: true, repair: false })).toEqual(["x"]);
  });
});

test('"null" is null where null is a value', async () => {
  expect(await outcome(union(integer, nothing), "null", {})).toEqual({ x: null });
});

test("the default then applies, at any depth", async () => {
  const input = closed({ rows: array(closed({ "x?": { ...integer, default: 3 } })) });
  const tools = oneTool({ input, annotations: { readOnlyHint: true } }, (args) => args);
  expect((await tools.call("run", { rows: [{ x: "" }] })).value).toEqual({ rows: [{ x: 3 }] });
});

test.each([
  [closed({ x: integer }), { x: "" }, {}],
  [closed({ x: union(integer, nothing) }), { x: "" }, { strict: true }],
  [closed({ x: record(integer) }), { x: { a: "" } }, {}],
  [closed({ "x?": integer }), { x: " " }, {}],
])("%j refuses %j with %j", async (input, args, options) => {
  const tools = oneTool({ input, annotations: { readOnlyHint: true } }, () => {});
  expect((await tools.call("run", args, options)).error.issues).toHaveLength(1);
});

describe("a null that is dropped", () => {
  const input = closed({ "due?": date, "more?": closed({ "owner?": string }) });
  const args = { due: null, more: { owner: null } };
  const notice = "Note: due and more.owner cannot be null, so the tool ran as if you had left that out.";
  const toolsWith = (annotations) =>
    oneTool({ input, output: open({ ok: boolean }), annotations }, () => ({ ok: true }));

  test("is told to the model after the result", async () => {
    const tools = toolsWith({});
    expect(tools.present("run", await tools.call("run", args))).toEqual({
      content: ['{"ok":true}', notice].map((text) => ({ type: "text", text })),
      structuredContent: { ok: true },
    });
    const replies = {
      anthropic: { stop_reason: "tool_use", content: [{ type: "tool_use", id: "1", name: "run", input: args }] },
      gemini: { candidates: [{ finishReason: "STOP", content: { parts: [{ functionCall: { name: "run", args } }] } }] },
      bedrock: {
        stopReason: "tool_use",
        output: { message: { content: [{ toolUse: { toolUseId: "1", name: "run", input: args } }] } },
      },
    };
    for (const [target, reply] of Object.entries(replies))
      expect(JSON.stringify(await tools.respond(target, reply))).toMatch(/true.*Note: due and/);
  });

  test("is not, for a tool that changes nothing or in strict mode", async () => {
    expect(await toolsWith({ readOnlyHint: true }).call("run", args)).not.toHaveProperty("notice");
    expect(await toolsWith({}).call("run", args, { strict: true })).toEqual({
      ok: true,
      value: { ok: true },
      repairs: [],
    });
  });
});
