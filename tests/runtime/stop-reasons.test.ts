import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { repository } from "../support/project.js";
import { object, string, tool, toolsetOf } from "../support/targets.js";

/** The string literals in the part of an SDK's declarations that the pattern's group picks out. */
function declared(file, pattern) {
  const [, part] = pattern.exec(fs.readFileSync(path.join(repository, "node_modules", file), "utf8"));
  return [...part.replace(/\/\*[\s\S]*?\*\//g, "").matchAll(/["'](\w+)["']/g)].map(([, literal]) => literal);
}

const RESPONSES = "openai/resources/responses/responses.d.ts";
const uses = (list) => list.map((input, at) => ({ type: "tool_use", id: `c${at}`, name: "t", input }));
const items = (list) =>
  list.map((args, at) => ({ type: "function_call", call_id: `c${at}`, name: "t", arguments: args }));

/** For each stop reason, which calls run: `all`, all `butLast`, or `none`. */
const providers = [
  {
    target: "anthropic",
    reasons: [
      ...declared("@anthropic-ai/sdk/resources/messages/messages.d.ts", /type StopReason = (.*)/),
      ...declared("@anthropic-ai/sdk/resources/beta/messages/messages.d.ts", /type BetaStopReason = (.*)/),
    ],
    reply: (stop_reason, list) => ({ stop_reason, content: uses(list) }),
    all: "tool_use end_turn",
    butLast: "max_tokens model_context_window_exceeded stop_sequence",
    none: "pause_turn refusal schema_enforcement_failed server_timeout compaction",
  },
  {
    target: "bedrock",
    reasons: declared("@aws-sdk/client-bedrock-runtime/dist-types/models/enums.d.ts", /const StopReason: \{([^}]*)/),
    reply: (stopReason, list) => ({
      stopReason,
      output: {
        message: { content: list.map((input, at) => ({ toolUse: { toolUseId: `c${at}`, name: "t", input } })) },
      },
    }),
    all: "tool_use end_turn",
    butLast: "max_tokens model_context_window_exceeded stop_sequence",
    none: "content_filtered guardrail_intervened malformed_model_output malformed_tool_use",
  },
  {
    target: "gemini",
    reasons: declared("@google/genai/dist/genai.d.ts", /enum FinishReason \{([\s\S]*?)\n\}/),
    reply: (finishReason, list) => ({
      candidates: [
        {
          finishReason,
          content: { parts: list.map((args, at) => ({ functionCall: { id: `c${at}`, name: "t", args } })) },
        },
      ],
    }),
    all: "STOP",
    butLast: "MAX_TOKENS",
    none: `FINISH_REASON_UNSPECIFIED SAFETY RECITATION LANGUAGE OTHER BLOCKLIST PROHIBITED_CONTENT SPII
      MALFORMED_FUNCTION_CALL IMAGE_SAFETY IMAGE_PROHIBITED_CONTENT IMAGE_OTHER NO_IMAGE IMAGE_RECITATION
      UNEXPECTED_TOOL_CALL TOO_MANY_TOOL_CALLS MISSING_THOUGHT_SIGNATURE MALFORMED_RESPONSE ESCALATION
      CONTINUATION MODEL_ARMOR PUP_LIMITED_DISABLED`,
  },
  {
    target: "mcp",
    reasons: declared(
      "@modelcontextprotocol/sdk/dist/esm/types.d.ts",
      /const CreateMessageResultWithToolsSchema[\s\S]*?stopReason: ([^}]*)/,
    ),
    reply: (stopReason, list) => ({ stopReason, content: uses(list) }),
    all: "toolUse endTurn",
    butLast: "maxTokens stopSequence",
  },
  {
    target: "openai-chat",
    reasons: declared("openai/resources/chat/completions/completions.d.ts", /finish_reason: (.*)/),
    reply: (finish_reason, list) => ({
      choices: [
        {
          finish_reason,
          message: { tool_calls: list.map((args, at) => ({ id: `c${at}`, function: { name: "t", arguments: args } })) },
        },
      ],
    }),
    all: "tool_calls function_call stop",
    butLast: "length",
    none: "content_filter",
  },
  {
    target: "openai-responses",
    reasons: declared(RESPONSES, /type ResponseStatus = (.*)/),
    reply: (status, list) => ({ status, output: items(list) }),
    all: "completed",
    butLast: "incomplete",
    none: "failed in_progress cancelled queued",
  },
  {
    target: "openai-responses",
    reasons: declared(RESPONSES, /interface IncompleteDetails \{[\s\S]*?reason\?: (.*)/),
    reply: (reason, list) => ({
      ...(reason !== undefined && { status: "incomplete", incomplete_details: { reason: String(reason) } }),
      output: items(list),
    }),
    butLast: "max_output_tokens",
    none: "max_messages content_filter steered reasoning_deadline_exceeded",
  },
];

async function runCalls(target, reply) {
  const ran = [];
  const tools = toolsetOf([tool(object({ "folder?": string }))], {
    t: ({ folder = "everything" }) => ran.push(folder),
  });
  return { ran, messages: await tools.respond(target, reply) };
}

describe.each(providers)("$target", ({ target, reasons, reply, all = "", butLast = "", none = "" }) => {
  const rows = (names, expected) => (names.match(/\w+/g) ?? []).map((reason) => [reason, expected]);
  const table = [...rows(all, ["old", "everything"]), ...rows(butLast, ["old"]), ...rows(none, [])];

  test("the table has exactly the stop reasons of the official SDK", () => {
    expect(new Set(table.map(([reason]) => reason))).toEqual(new Set(reasons));
  });

  test.each([...table, [undefined, ["old", "everything"]], [null, []], ["a_future_reason", []], ["constructor", []]])(
    "%s runs %j, and every call is answered",
    async (reason, expected) => {
      const list = target.startsWith("openai") ? ['{"folder":"old"}', ""] : [{ folder: "old" }, {}];
      const { ran, messages } = await runCalls(target, reply(reason, list));
      expect(ran).toEqual(expected);
      expect(JSON.stringify(messages)).toMatch(/"c0".*"c1"/);
      expect(JSON.stringify(messages).match(/did not run/g) ?? []).toHaveLength(2 - expected.length);
    },
  );
});

test("of OpenAI's states of a call, only completed runs, whatever the response says", async () => {
  const states = declared(RESPONSES, /interface ResponseFunctionToolCall \{[\s\S]*?status\?: (.*)/);
  expect(states).toEqual(["in_progress", "completed", "incomplete"]);
  for (const status of ["completed", "incomplete", undefined]) {
    const output = states.map((state) => ({ ...items([`{"folder":"${state}"}`])[0], status: state }));
    expect((await runCalls("openai-responses", { status, output })).ran).toEqual(["completed"]);
  }
});

test.each([{ willContinue: true }, { partialArgs: [{ jsonPath: "$.folder", stringValue: "old" }] }])(
  "a fragment of a Gemini call does not run: %j",
  async (fragment) => {
    const parts = [{ functionCall: { name: "t", ...fragment } }];
    expect((await runCalls("gemini", { candidates: [{ finishReason: "STOP", content: { parts } }] })).ran).toEqual([]);
  },
);

test.each([
  ["anthropic", { stop_reason: "tool_use", content: [{ ...uses([{}])[0], toolset_name: "browser" }] }],
  ["bedrock", { output: { message: { content: [{ toolUse: { name: "t", input: {}, type: "server_tool_use" } }] } } }],
])("a call to one of %s's own tools is skipped, though a tool has its name", async (target, reply) => {
  expect(await runCalls(target, reply)).toEqual({ ran: [], messages: [] });
});

test("an answer carries its call's caller, also when the call fails", async () => {
  const caller = { type: "program", caller_id: "p1" };
  const output = items(["{}", "[", "{}"]).map((item, at) => ({ ...item, caller: at < 2 ? caller : null }));
  const { messages } = await runCalls("openai-responses", { output });
  expect(messages.map((message) => message.caller)).toEqual([caller, caller, undefined]);
});
