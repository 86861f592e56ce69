import path from "node:path";
import { toStrictJsonSchema } from "openai/lib/transform";
import { expect, test } from "vitest";
import { responsesServer } from "../support/openai-loopback.js";
import { repository, run, toolgen, tsc } from "../support/project.js";

const folder = path.join(repository, "samples/agent");
const agent = (env) => run(process.execPath, ["--import", "tsx", path.join(folder, "agent.ts"), "When?"], { env });

test("the loop runs a model's calls and prints its answer", async () => {
  const { baseURL, requests, outputs } = await responsesServer([
    ["add_time", { from: "2027-01-01T00:00:00Z", amount: 2, unit: null }],
    ["local_time", { zone: "Asia/Tokyo", at: "2027-01-03T00:00:00Z" }],
    ["local_time", { zone: "Atlantis", at: null }],
  ]);
  expect(await agent({ OPENAI_API_KEY: "dummy", OPENAI_BASE_URL: baseURL })).toMatchObject({
    code: 0,
    stdout: "Done.\n",
  });
  expect(requests).toMatchObject([
    { input: "When?", tools: [{ strict: true }, { strict: true }] },
    { previous_response_id: "r1" },
  ]);
  for (const { parameters } of requests[0].tools) expect(toStrictJsonSchema(parameters)).toEqual(parameters);
  expect(outputs()).toEqual([
    '{"moment":"2027-01-03T00:00:00.000Z"}',
    expect.stringMatching(/3 January 2027.*09:00/),
    expect.stringContaining("There is no time zone Atlantis"),
  ]);
});

test("without a key it says what to set, and sends nothing", async () => {
  const { baseURL, requests } = await responsesServer([]);
  const result = await agent({ OPENAI_API_KEY: "", OPENAI_BASE_URL: baseURL });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(/^Set OPENAI_API_KEY[^\n]*\n$/) });
  expect(requests).toEqual([]);
});

test("its generated files are up to date, and it compiles", async () => {
  expect(await toolgen(["gen", "--check", "--no-cache", "--cwd", folder])).toMatchObject({ code: 0 });
  expect(await tsc(7, ["-p", folder])).toMatchObject({ code: 0, stdout: "" });
});
