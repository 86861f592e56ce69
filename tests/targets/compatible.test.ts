import fc from "fast-check";
import { expect, test } from "vitest";
import { convert } from "../../src/convert/convert.js";
import { audioContent, imageContent } from "../../src/index.js";
import { lint } from "../../src/lint/lint.js";
import { grammarPattern } from "../../src/targets/providers/local-servers.js";
import { closed, literal, oneOfValues, oneTool, send, string } from "../support/toolset.js";

test("a pattern for llama.cpp is anchored, has no shorthand, and matches the same texts", () => {
  const piece = fc.constantFrom(
    ...String.raw`\d \w+ \s? \D \S* \W [\d.] [^\w-] [\s\S]* (a|\d) \\d \$ [|(] d`.split(" "),
  );
  const text = fc.string({ unit: fc.constantFrom(..."a1_ \n\u00a0\\d$.|😀"), maxLength: 4 });
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 3 }), fc.constantFrom("", "$"), text, (pieces, end, sample) => {
      const pattern = `^${pieces.join("")}${end}`;
      const written = grammarPattern(pattern);
      expect(written.replaceAll("\\\\", "")).toMatch(/^\^(?!.*\\[dws]).*\$$/i);
      expect(new RegExp(written, "u").test(sample)).toBe(new RegExp(pattern, "u").test(sample));
    }),
    { seed: 25, numRuns: 3000 },
  );
});

test.each([false, true])(
  "chat gets an enum for a constant, and words for a pattern with no grammar (strict: %s)",
  (strict) => {
    const tools = oneTool({ input: closed({ kind: literal("gas"), code: { ...string, pattern: "^a|b$" } }) }, () => {});
    expect(tools.definitions("openai-chat", { strict })[0].function.parameters.properties).toEqual({
      kind: { type: "string", enum: ["gas"] },
      code: { type: "string", description: "Must match /^a|b$/." },
    });
  },
);

test("Anthropic's strict mode has required properties first, and refuses keys outside JSON Schema", () => {
  const tools = oneTool(
    { input: closed({ "note?": string, to: closed({ "flat?": string, city: string }) }) },
    () => {},
  );
  const [entry] = tools.definitions("anthropic", { strict: true });
  const { properties } = entry.input_schema;
  expect([Object.keys(properties), Object.keys(properties.to.properties)]).toEqual([
    ["to", "note"],
    ["city", "flat"],
  ]);
  Object.assign(properties.note, { nullable: true, example: "a", "x-order": 1 });
  expect(lint(JSON.stringify(entry)).findings.filter(({ rule }) => rule === "strict-unsupported-keyword")).toHaveLength(
    3,
  );
});

test("a choice in another letter case is read as the only one that it can be", async () => {
  const input = closed({ column: oneOfValues("In progress", "mb", "MB") });
  expect((await send(input, { column: "In Progress" })).received).toEqual({ column: "In progress" });
  expect((await send(input, { column: "Mb" })).issues).toHaveLength(1);
});

test("a call in another namespace is left to its owner, and convert says that it flattens one", async () => {
  const call = (namespace) => ({
    type: "function_call",
    call_id: `${namespace}`,
    name: "run",
    arguments: "{}",
    namespace,
  });
  const answers = await oneTool({}, () => "ran").respond("openai-responses", {
    output: [undefined, "run", "calendar"].map(call),
  });
  expect(answers.map(({ call_id }) => call_id)).toEqual(["undefined", "run"]);
  const grouped = [
    { type: "namespace", name: "calendar", tools: oneTool({}, () => {}).definitions("openai-responses") },
  ];
  expect(convert(JSON.stringify(grouped), { target: "mcp" }).findings[0].message).toContain("namespace is left out");
});

test.each([
  [
    "openai-chat",
    { choices: [{ finishReason: "tool_calls", message: { toolCalls: [{ function: { name: "run" } }] } }] },
  ],
  ["openai-chat", { choices: [{ message: { function_call: { name: "run" } } }] }],
  ["openai-responses", { output: [{ type: "function_call", callId: "a", name: "run" }] }],
  ["anthropic", { content: [{ type: "tool-call", toolName: "run" }] }],
  ["gemini", { candidates: [{ content: { parts: [{ function_call: { name: "run" } }] } }] }],
  ["bedrock", { output: { message: { content: [{ tool_use: { name: "run" } }] } } }],
])("respond rejects a reply for %s whose calls it cannot read (%#)", async (target, reply) => {
  await expect(oneTool({}, () => {}).respond(target, reply)).rejects.toThrow("respond takes");
});

test.each(["eos", "tool_call", ""])("a call runs under the finish reason %j", async (finish_reason) => {
  const reply = {
    choices: [{ finish_reason, message: { tool_calls: [{ function: { name: "run", arguments: "{}" } }] } }],
  };
  expect(await oneTool({}, () => "ran").respond("openai-chat", reply)).toEqual([
    { role: "tool", tool_call_id: "", content: "ran" },
  ]);
});

test("media goes where the model takes it", async () => {
  const candidates = [{ content: { parts: [{ functionCall: { name: "run" } }] } }];
  const pictures = oneTool({}, () => imageContent("AAAA", "image/jpg"));
  const partsFor = async (modelVersion) => (await pictures.respond("gemini", { candidates, modelVersion }))[0].parts;
  const image = { inlineData: { mimeType: "image/jpeg", data: "AAAA" } };
  const functionResponse = { name: "run", response: { output: "" } };
  expect(await partsFor("gemini-2.5-pro")).toEqual([{ functionResponse }, image]);
  expect(await partsFor("gemini-3-pro")).toEqual([{ functionResponse: { ...functionResponse, parts: [image] } }]);
  const output = [{ type: "function_call", call_id: "a", name: "run", arguments: "{}" }];
  const [answer] = await oneTool({}, () => audioContent("AAAA", "audio/wav")).respond("openai-responses", { output });
  expect(answer.output).toEqual([{ type: "input_audio", audio_url: "data:audio/wav;base64,AAAA" }]);
});

test("@meta sets a key that only one provider has", () => {
  const tools = oneTool({ _meta: { "anthropic/allowed_callers": ["direct"] } }, () => {});
  expect(tools.definitions("anthropic")[0].allowed_callers).toEqual(["direct"]);
  expect(tools.definitions("openai-responses")[0]).not.toHaveProperty("allowed_callers");
});

test("a hyphen beside a shorthand does not become a range, and a oneOf is rewritten exactly", () => {
  expect(grammarPattern("^[+-\\d]+$")).toBeUndefined();
  const input = closed({
    a: { oneOf: [literal("gas"), { ...string, pattern: "^\\d$" }, { ...string, pattern: "x" }] },
  });
  expect(oneTool({ input }, () => {}).definitions("openai-chat")[0].function.parameters.properties.a.oneOf).toEqual([
    oneOfValues("gas"),
    { ...string, pattern: "^[0-9]$" },
    { ...string, pattern: "x" },
  ]);
});
