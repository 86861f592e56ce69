import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { evaluate, generate } from "../../src/compiler.js";
import { prepareEvaluation } from "../../src/eval/evaluation.js";
import { currentTools } from "../../src/eval/sent-tools.js";
import { suspectsOf } from "../../src/eval/summarise.js";
import { loadConfig } from "../../src/project/config.js";
import { withoutColour } from "../../src/report/colour.js";
import { formatEvaluation } from "../../src/report/evaluation.js";
import { blocksOf, pages } from "../docs/pages.js";
import {
  completion,
  evaluateAt,
  KEY,
  modelServer,
  NO_CREDENTIALS,
  parcelProject,
  tracked,
  trackingCases,
  verdictsOf,
} from "../support/model-server.js";
import { makeProject, repository, toolgen, writeFiles } from "../support/project.js";

const command = (line, cwd) => toolgen(line.split(" "), { cwd, env: { ...NO_CREDENTIALS, OPENAI_API_KEY: KEY } });
const report = (result, format, cwd) => formatEvaluation(result, { format, cwd, paint: withoutColour });

function commit(cwd) {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const args of ["init -q", "add *.json", "commit -qm tools"])
    execFileSync("git", [...identity, ...args.split(" ")], { cwd });
}

/** A stand-in for a model: it calls the tool whose description shares the most words with the prompt. */
function byWordOverlap({ body: { messages, tools } }) {
  const wordsOf = (text) => new Set(text.toLowerCase().match(/[a-z]{4,}/g));
  const prompt = messages.at(-1).content;
  const overlap = (tool) => [...wordsOf(tool.function.description)].filter((word) => wordsOf(prompt).has(word)).length;
  const [best] = tools.toSorted((a, b) => overlap(b) - overlap(a));
  return completion(overlap(best) > 0 ? [[best.function.name, { parcel: Number(/\d+/.exec(prompt)) }]] : []);
}

const source = (tracking) => `/** Stop the delivery of a parcel. @tool */
export function cancelParcel(parcel: number): void {}

/** ${tracking} @tool */
export function trackParcel(parcel: number): void {}
`;

async function rewordedProject(cases) {
  const cwd = makeProject({ "tools.ts": source("Say where a parcel is."), "tools.eval.yaml": cases });
  await generate({ cwd });
  commit(cwd);
  writeFiles(cwd, { "tools.ts": source("Query the logistics backend.") });
  return cwd;
}

describe("--against", () => {
  it("catches a description that was made worse", async () => {
    const cancelling = { prompt: "Stop parcel 9", calls: [{ tool: "cancelParcel" }] };
    const [server, cwd] = [await modelServer(byWordOverlap), await rewordedProject([...trackingCases(6), cancelling])];
    const line = `eval --target openai-chat --model m --base-url ${server.url} --against HEAD --runs 2 --format json`;
    const { code, stdout, stderr } = await command(line, cwd);
    const { cases, summary, ...others } = JSON.parse(stdout);
    expect({ code, stderr, others }).toEqual({ code: 1, stderr: "", others: {} });
    expect(cases.map(({ change }) => change)).toEqual([...Array(6).fill("worse"), undefined]);
    expect(summary).toMatchObject({
      runs: 14,
      passed: 2,
      requests: 28,
      tokens: { input: 840, output: 140 },
      confused: [{ expected: "trackParcel", called: "cancelParcel", runs: 12 }],
      against: { passRate: 1, worse: 6, better: 0, pValue: 0.03125, significant: true },
    });
    const github = report({ ok: false, cases, summary }, "github", cwd);
    expect(github).toMatch(/^::error file=\S*tools.ts,line=4,col=5,title=worse%3A Where is parcel 1\?::/);
    expect(github).toContain("6 cases worse, 0 better. The difference is more than noise (p = 0.031).");
  });

  it("prints what the manual shows", async () => {
    const page = pages["docs/eval.md"];
    const [server, cwd] = [await modelServer(byWordOverlap), await rewordedProject(blocksOf(page, "yaml")[0])];
    const line = `eval --target openai-chat --model m --base-url ${server.url} --against HEAD`;
    expect(await command(line, cwd)).toEqual({ code: 1, stdout: blocksOf(page, "text")[0], stderr: "" });
    expect((await command(`${line} --min-pass 0.5`, cwd)).code).toBe(0);
    writeFiles(cwd, { "tools.eval.yaml": blocksOf(page, "yaml")[1] });
    expect((await command(`${line} --dry-run`, cwd)).code).toBe(0);
  });

  const RICH = `/**
 * Plan a trip.
 * @tool
 * @example { "city": "Oslo" }
 * @group travel
 */
export function plan(city: string, days: number = 2, at?: Date, marks?: Record<string, number>): void {}
/**
 * Keep a note.
 * @tool
 * @strict false
 * @group travel
 */
export function note(text?: string): void {}
/** Not for travellers. @tool */
export function audit(): void {}`;
  const planning = [{ prompt: "Oslo", calls: [{ tool: "plan", arguments: { days: 2, marks: { a: 1 } } }] }];

  it("finds no difference in an unchanged project, whatever the target", async () => {
    const cwd = makeProject({ "tools.ts": RICH, "tools.eval.json": planning });
    await generate({ cwd });
    commit(cwd);
    for (const target of ["openai-chat", "openai-responses", "anthropic", "gemini", "bedrock"]) {
      for (const strict of [false, target !== "gemini"]) {
        const evaluation = await prepareEvaluation({ cwd, target, strict, model: "m", against: "HEAD" });
        expect(evaluation.dryRun().summary.requests, `${target} ${strict}`).toBe(1);
      }
    }
  });

  it("sends a configured output as gen writes it and as it was committed, and undoes the spelling of both", async () => {
    const outputs = [{ file: "chat.json", target: "openai-chat", strict: true, groups: ["travel"] }];
    const cwd = makeProject({ "tools.ts": RICH, "tools.eval.json": planning, "toolgen.config.json": { outputs } });
    const written = async () => {
      await generate({ cwd });
      return JSON.parse(fs.readFileSync(path.join(cwd, "chat.json"), "utf8"));
    };
    const before = await written();
    commit(cwd);
    writeFiles(cwd, { "tools.ts": RICH.replace("Plan a trip", "Plan a journey") });
    const sent = { city: "Oslo", days: null, at: null, marks: [{ key: "a", value: 1 }] };
    const server = await modelServer(() => completion([["plan", sent]]));
    const { summary } = await evaluateAt(server, cwd, { tools: undefined, against: "HEAD", concurrency: 1 });
    expect(summary).toMatchObject({ passRate: 1, uncovered: ["note"], against: { passRate: 1 } });
    const now = await written();
    writeFiles(cwd, { "tools.eval.json": [{ prompt: "Oslo", calls: [] }] });
    await evaluateAt(server, cwd, { tools: "chat.json", cache: false });
    expect(server.requests.map(({ body }) => body.tools)).toEqual([now, before, now]);
  });

  it("scores a committed strict output as it scores today's tools", async () => {
    const planner = (more = "") => `/** Plan a trip. @tool */
      export function plan(/** @minLength 2 */ city: string, days: number = 2, marks?: Record<string, number>${more}): void {}`;
    const configured = (target, strict) => ({
      "toolgen.config.json": { outputs: [{ file: "o.json", target, strict }] },
    });
    const sidesOf = async (target, changes, answer, output = { file: "o.json", target, strict: true }) => {
      const config = { outputs: [output] };
      const cwd = makeProject({ "tools.ts": planner(), "tools.eval.json": planning, "toolgen.config.json": config });
      await generate({ cwd });
      commit(cwd);
      writeFiles(cwd, changes);
      const strict = output.target ? undefined : true;
      const options = { target, strict, tools: undefined, against: "HEAD" };
      const { cases } = await evaluateAt(await modelServer(answer), cwd, options);
      return [cases[0].before[0].verdict, cases[0].runs[0].verdict];
    };
    const marks = [{ key: "a", value: 1 }];
    const rightly = ({ body }) => {
      const { strict, parameters } = body.tools[0].function;
      const blank = Object.fromEntries(Object.keys(parameters.properties).map((key) => [key, null]));
      return completion([["plan", strict ? { ...blank, city: "Oslo", marks } : { city: "Oslo", marks: { a: 1 } }]]);
    };
    for (const changes of [{ "tools.ts": planner(", note?: string") }, configured("openai-chat", false)])
      expect(await sidesOf("openai-chat", changes, rightly)).toEqual(["pass", "pass"]);

    const strictMcp = { "tools.ts": planner(", note?: string") };
    expect(await sidesOf("openai-chat", strictMcp, rightly, { file: "o.json", strict: true })).toEqual([
      "pass",
      "pass",
    ]);
    // A plain file still has the default that it had.
    const longer = { "tools.ts": planner().replace("= 2", "= 3"), ...configured("openai-chat", true) };
    const plain = { file: "o.json", target: "openai-chat" };
    expect(await sidesOf("openai-chat", longer, rightly, plain)).toEqual(["pass", "wrong-arguments"]);

    // Anthropic's strict mode has no minLength, so the committed file only describes it.
    const input = { city: "O", days: 2, marks };
    const tooShort = () => ({ stop_reason: "tool_use", content: [{ type: "tool_use", name: "plan", input }] });
    expect(await sidesOf("anthropic", {}, tooShort)).toEqual(["invalid-arguments", "invalid-arguments"]);
  });

  it.each([
    { target: "mcp", strict: true },
    { target: "openai-chat", groups: ["travel"] },
  ])("does not compare with the output %j, which lacks something", async (lossy) => {
    const requestsWith = async (...others) => {
      const outputs = [{ file: "o.json", ...lossy }, { file: "p.json", ...lossy }, ...others];
      const cwd = makeProject({ "tools.ts": RICH, "tools.eval.json": planning, "toolgen.config.json": { outputs } });
      await generate({ cwd });
      commit(cwd);
      return (await prepareEvaluation({ cwd, target: "anthropic", against: "HEAD" })).dryRun().summary.requests;
    };
    await expect(requestsWith()).rejects.toThrow("none of the outputs converts to what is sent to anthropic");
    expect(await requestsWith({ file: "tools.plain.json", target: "mcp", strict: false })).toBe(1);
  });

  it("shows a tool that has left the output's groups, in a subfolder of the repository", async () => {
    const outputs = [{ file: "o.json", target: "openai-chat", groups: ["travel"] }];
    const root = makeProject({
      "app/tools.ts": RICH,
      "app/tools.eval.json": planning,
      "app/toolgen.config.json": { outputs },
    });
    const [server, cwd] = [await modelServer(() => completion([])), path.join(root, "app")];
    await generate({ cwd });
    commit(root);
    writeFiles(cwd, { "tools.ts": RICH.replace("false\n * @group travel", "false") });
    await evaluateAt(server, cwd, { tools: undefined, against: "HEAD", concurrency: 1 });
    const offered = server.requests.map(({ body }) => body.tools.map((tool) => tool.function.name).sort());
    expect(offered).toEqual([["plan"], ["note", "plan"]]);
  });

  it("does not let the cases of a new tool or argument hide those that got worse", async () => {
    const added = [
      { prompt: "Weigh 1", calls: [{ tool: "weighParcel" }] },
      { prompt: "Stop 2", calls: [{ tool: "cancelParcel", arguments: { refund: true } }] },
    ];
    const [server, cwd] = [await modelServer(byWordOverlap), await rewordedProject([...trackingCases(6), ...added])];
    const reworded = source("Query the logistics backend.").replace("number)", "number, refund: boolean = true)");
    writeFiles(cwd, {
      "tools.ts": `${reworded}/** Weigh it. @tool */ export function weighParcel(parcel: number): void {}`,
    });
    const result = await evaluateAt(server, cwd, { tools: undefined, against: "HEAD" });
    expect(verdictsOf(result).slice(6)).toEqual(["pass", "pass"]);
    expect(result.summary.against).toMatchObject({ worse: 6, better: 0, skipped: 2, significant: true });
    expect(report(result, "text", cwd)).toContain("Not compared: 2 cases");
  });

  it("stops before any request if the ref or its file is missing", async () => {
    const [server, cwd] = [await modelServer(tracked), parcelProject()];
    commit(cwd);
    fs.copyFileSync(path.join(cwd, "tools.json"), path.join(cwd, "new.json"));
    await expect(evaluateAt(server, cwd, { against: "nowhere" })).rejects.toThrow("git knows no such ref");
    await expect(evaluateAt(server, cwd, { against: "HEAD", tools: "new.json" })).rejects.toThrow(
      "HEAD has no new.json",
    );
    expect(server.requests).toEqual([]);
  });
});

it("checks the tracker's cases without a key", async () => {
  const cwd = path.join(repository, "samples/tracker");
  const line = "eval --target anthropic --dry-run --runs 3";
  expect(await toolgen(line.split(" "), { cwd, env: NO_CREDENTIALS })).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^Checked 10 cases. A run takes 30 requests, with about \d\d,\d{3} input tokens.\n$/),
    stderr: "",
  });
});

it("exits with 2 and the provider's message on a wrong key", async () => {
  const server = await modelServer((_request, response) => {
    response.statusCode = 401;
    return { error: { message: `Bad key ${KEY}\n::error::\x1b[2J ##[error]` } };
  });
  const line = `eval --tools tools.json --target openai-chat --model m --base-url ${server.url}`;
  expect(await command(line, parcelProject())).toEqual({
    code: 2,
    stdout: "",
    stderr: `toolgen: ${server.url}/chat/completions answered 401: Bad key [key] ::error::\\u001b[2J ##\\u005berror]\n`,
  });
});

it("keeps a model's text and a case's name as text in every format", async () => {
  const hostile = "`x`\n::error::a ##[error]b \x1b[2J <img src=x> @ada";
  const server = await modelServer((_request, _response, count) =>
    completion(count > 1 ? [[hostile, hostile]] : [], hostile),
  );
  const cwd = parcelProject([{ ...trackingCases(1)[0], name: hostile }]);
  const result = await evaluateAt(server, cwd, { runs: 2, concurrency: 1 });
  expect(verdictsOf(result)).toEqual(["no-call", "wrong-tool"]);
  const [text, markdown, github, json] = ["text", "markdown", "github", "json"].map((format) =>
    report(result, format, cwd),
  );
  for (const output of [text, markdown, github, json]) {
    expect(output).not.toContain("\x1b");
    expect(output).not.toContain("##[");
  }
  expect(text).not.toMatch(/^\s*::/m);
  expect(github.split("\n").map((line) => line.split(" ")[0])).toEqual(["::error", "::notice"]);
  expect(markdown).toContain("<img");
  expect(markdown.replace(/(`+)(?!`).*?(?<!`)\1(?!`)/g, "")).not.toMatch(/[<@`]|::/);
  expect(JSON.parse(json).cases[0].name).toBe(hostile);
});

it("points a wrong argument to that argument's description", async () => {
  const [server, cwd] = [await modelServer(() => completion([["trackParcel", { parcel: 2 }]])), parcelProject()];
  const [{ mend }] = (await evaluateAt(server, cwd)).cases;
  expect(mend).toMatchObject([{ tool: "trackParcel", argument: "parcel", file: "tools.json" }]);
  expect(fs.readFileSync(path.join(cwd, "tools.json"), "utf8").split("\n")[mend[0].line - 1]).toContain("on the label");
});

it("points to the comment that holds a description, wherever that is", async () => {
  const cwd = path.join(repository, "samples/tracker");
  const offered = await currentTools({ cwd, target: "anthropic", model: "m" }, loadConfig({ cwd }));
  const textAt = (tool, argument) => {
    const [{ file, line, column }] = suspectsOf([{ tool, argument }], offered, cwd);
    return fs
      .readFileSync(path.join(cwd, file), "utf8")
      .split("\n")
      [line - 1].slice(column - 1);
  };
  expect(textAt("get_issue")).toMatch(/^Read one issue/);
  expect(textAt("get_issue", "unknown")).toMatch(/^Read one issue/);
  expect(textAt("get_issue", "number")).toMatch(/^The number that the issue/);
  expect(textAt("search_issues", "order")).toMatch(/^@param order/);
  expect(textAt("search_issues", "filter.filters[1].before")).toMatch(/^Issues due before/);
  expect(textAt("import_issues", "drafts[0]")).toMatch(/^@param drafts/);
  expect(textAt("import_issues", "drafts[0].title")).toMatch(/^One line that says/);
  expect(textAt("update_issue", "action.assignee")).toMatch(/^The user name of/);
});

it("evaluate refuses wrong options", async () => {
  await expect(evaluate({ target: "mcp", run: 2, minPass: 90 })).rejects.toThrow(
    /target: got "mcp".*did you mean runs.*minPass: got 90.*model: missing/s,
  );
});
