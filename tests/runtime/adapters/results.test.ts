import { tool } from "@langchain/core/tools";
import { describe, expect, test } from "vitest";
import { audioContent, imageContent, mixedContent, resourceContent } from "../../../src/index.js";
import { toAiSdk, toLangChain, toOpenAiAgents } from "../../../src/runtime/index.js";
import { oneTool, open, string } from "../../support/toolset.js";

/** What each framework's model is sent for a call. */
const frameworks = {
  async "the AI SDK"(tools, options) {
    const { run } = toAiSdk(tools, options);
    return run.toModelOutput({ output: await run.execute({}) });
  },
  LangChain: (tools, options) => toLangChain(tools, tool, options)[0].invoke({}),
  "OpenAI Agents": (tools, options) => toOpenAiAgents(tools, options)[0].invoke({}, "{}"),
};

describe.each(Object.entries(frameworks))("%s", (_, send) => {
  const content = mixedContent(
    ...["png", "gif", "svg+xml"].map((format) => imageContent("AAAA", `image/${format}`)),
    audioContent("AAAA", "audio/wav"),
    resourceContent("file:///a", new Uint8Array(3), "application/pdf"),
  );

  test.each([
    [undefined, ["svg+xml", "wav"]],
    ["anthropic", ["svg+xml", "wav"]],
    ["bedrock", ["svg+xml", "wav"]],
    ["gemini", ["gif", "svg+xml", "wav"]],
    ["openai-chat", ["png", "gif", "svg+xml", "wav", "pdf"]],
  ])("for the target %s, %j are named and not sent", async (target, named) => {
    const sent = JSON.stringify(
      await send(
        oneTool({}, () => content),
        { target },
      ),
    );
    expect(sent.match(/(?<=\/)[\w+]+(?= content)/g)).toEqual(named);
    expect(sent.match(/AAAA/g) ?? []).toHaveLength(5 - named.length);
  });
});

const respond = (tools) =>
  tools.respond("anthropic", { content: [{ type: "tool_use", id: "c0", name: "run", input: {} }] });

describe.each(Object.entries({ ...frameworks, respond }))("undefined through %s", (_, send) => {
  test.each([
    [{ result: "none" }, "Done."],
    [{ result: "wrapped", output: open({ "result?": string }) }, "No result"],
    [{ result: "open" }, "No result"],
  ])("from %j reads as %s", async (definition, expected) => {
    expect(JSON.stringify(await send(oneTool(definition, () => undefined))).match(/Done\.|No result/g)).toEqual([
      expected,
    ]);
  });
});
