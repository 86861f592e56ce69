import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { readCases } from "../../src/eval/cases.js";
import { requestBody } from "../../src/eval/evaluation.js";
import { pairUp } from "../../src/eval/pairing.js";
import { readReply } from "../../src/eval/reply.js";
import { scoreReply } from "../../src/eval/score.js";
import { currentTools } from "../../src/eval/sent-tools.js";
import { gainOf, signFlipTest, wilsonInterval } from "../../src/eval/summarise.js";
import { completion } from "../support/model-server.js";
import { makeProject } from "../support/project.js";

const SOURCE = `
throw new Error("No handler is loaded.");
type Action = { kind: "close"; note?: string } | { kind: "assign"; to: string | null };
/** Track it. @tool */ export function track(parcel: number, unit: "km" | "mi" = "km", note?: string): void {}
/** Cancel it. @tool */ export function cancel(): void {}
/** Edit it. @tool */
export function edit(action?: Action, at?: Date, tags?: Set<string>, marks?: Record<string, number>,
  stops?: { city: string; hours?: number }[], link?: URL, extra?: unknown, pair?: [number, number]): void {}`;

let cwd: string;
const offered = {};
beforeAll(async () => {
  cwd = makeProject({ "tools.ts": SOURCE });
  for (const strict of [false, true])
    offered[strict] = await currentTools({ cwd, target: "openai-chat", model: "m", strict }, { root: cwd });
});

function casesIn(content, name = "cases.yaml") {
  fs.writeFileSync(path.join(cwd, name), content);
  return readCases(path.join(cwd, name), cwd, offered.false.tools);
}

function runOf(expected, calls, strict = false) {
  const [one] = casesIn(`- prompt: p\n  calls: [${expected}]`);
  return scoreReply(one.calls, readReply("openai-chat", JSON.stringify(completion(calls))), offered[strict]).run;
}
const track = (args) => `{ tool: track, arguments: { ${args} } }`;
const edit = (args) => `{ tool: edit, arguments: { ${args} } }`;
const tracks = (...parcels) => parcels.map((parcel) => ["track", { parcel }]);

describe("a verdict", () => {
  it.each([
    ["", [], "pass"],
    ["", tracks(7), "unwanted-call"],
    [track(""), [], "no-call"],
    [track(""), [["cancel", {}]], "wrong-tool"],
    [track(""), [["constructor", {}]], "wrong-tool"],
    [track(""), tracks(7, 7), "unwanted-call"],
    [`${track("")}, ${track("")}`, tracks(7), "no-call"],
    ["{ tool: cancel }", [["cancel", ""]], "pass"],
    [track(""), tracks("7"), "invalid-arguments"],
    [track(""), [["track", '{"parcel": 7']], "invalid-arguments"],
    [track(""), [["track", { parcel: 7, colour: "red" }]], "invalid-arguments"],
    [`${track("parcel: { $oneOf: [1, 2] }")}, ${track("parcel: 1")}`, tracks(1, 2), "pass"],
    [`${track("")}, ${track("parcel: 1")}, { tool: cancel }`, [["cancel", {}], ...tracks(1, 2)], "pass"],
    [`${track("parcel: 1")}, ${track("parcel: 2")}`, tracks(1, 1), "wrong-arguments"],
    ["{ tool: track, arguments: { $oneOf: [{ parcel: 1 }, { parcel: 2 }] } }", tracks(2), "pass"],
    [track("parcel: 7"), [["track", { parcel: 7, note: "any" }]], "pass"],
    [track("note: e\u0301"), [["track", { parcel: 7, note: "\u00e9" }]], "pass"],
    [track("unit: km"), tracks(7), "pass"],
    [track("unit: mi"), tracks(7), "wrong-arguments"],
    [track("note: null"), tracks(7), "pass"],
    [track("note: null"), [["track", { parcel: 7, note: "" }]], "wrong-arguments"],
  ])("on [%s] for %j is %s", (expected, calls, verdict) => expect(runOf(expected, calls).verdict).toBe(verdict));

  it.each([
    ["action: { kind: close }", { action: { kind: "close", note: "n" } }, { action: { kind: "assign", to: "a" } }],
    ["action: { to: null }", { action: { kind: "assign", to: null } }, { action: { kind: "close" } }],
    ["at: 2026-01-31T12:00:00Z", { at: "2026-01-31T13:00:00+01:00" }, { at: "2026-01-31T13:00:00Z" }],
    ["link: https://example.com", { link: "https://example.com" }, { link: "https://example.org" }],
    ["tags: [{ $oneOf: [a, b] }, a]", { tags: ["a", "b"] }, { tags: ["b", "c"] }],
    ["marks: { a: 1 }", { marks: { a: 1 } }, { marks: { a: 1, b: 2 } }],
    ["extra: { a: [1, 2] }", { extra: { a: [1, 2] } }, { extra: { a: [2, 1] } }],
    ["stops: [{ city: { $oneOf: [A, B] } }]", { stops: [{ city: "B", hours: 1 }] }, { stops: [{ city: "b" }] }],
    ["stops: [{ city: A }]", { stops: [{ city: "A" }] }, { stops: [{ city: "A" }, { city: "A" }] }],
  ])("on %s passes %j and not %j", (listed, ...sent) => {
    expect(sent.map((args) => runOf(edit(listed), [["edit", args]]).verdict)).toEqual(["pass", "wrong-arguments"]);
  });

  it("comes after strict spelling is undone", () => {
    expect(runOf(track("unit: km, note: null"), [["track", { parcel: 7, unit: null, note: null }]], true).verdict).toBe(
      "pass",
    );
    const blank = { action: null, at: null, tags: null, stops: null, link: null, pair: null };
    const sent = { ...blank, marks: [{ key: "a", value: 1 }], extra: "[true]" };
    expect(runOf(edit("marks: { a: 1 }, extra: [true]"), [["edit", sent]], true)).toEqual({
      verdict: "pass",
      calls: [{ tool: "edit", arguments: sent }],
    });
  });

  it("names the value that differs", () => {
    const { reason } = runOf(edit("stops: [{ city: A }]"), [["edit", { stops: [{ city: "A\u00a0" }] }]]);
    expect(reason).toBe('edit: stops[0].city: expected "A", got "A\\u00a0"');
  });
});

describe("a default", () => {
  const ref = (name) => ({ $ref: `#/$defs/${name}` });
  const sized = (kind, size) => ({ type: "object", properties: { kind: { const: kind }, size: { default: size } } });
  const inputSchema = {
    type: "object",
    $defs: { Unit: { enum: ["km", "mi"], default: "km" }, Box: sized("box", 3), Bag: sized("bag", 4) },
    properties: {
      unit: { allOf: [ref("Unit")] },
      box: { allOf: [ref("Box")] },
      items: { type: "array", items: { oneOf: [ref("Box"), ref("Bag")] } },
      note: { type: "string", default: null },
    },
  };
  const verdictIn = async (folder, tools, listed, sent) => {
    const set = await currentTools({ cwd: folder, tools, target: "openai-chat", model: "m" }, { root: folder });
    fs.writeFileSync(path.join(folder, "c.yaml"), `- { prompt: p, calls: [{ tool: send, arguments: { ${listed} } }] }`);
    const [{ calls }] = readCases(path.join(folder, "c.yaml"), folder, set.tools);
    return scoreReply(calls, readReply("openai-chat", JSON.stringify(completion([["send", sent]]))), set).run.verdict;
  };

  it.each([
    ["unit: km", {}, "pass"],
    ["unit: km", { unit: "mi" }, "wrong-arguments"],
    ["box: { size: 3 }", { box: {} }, "pass"],
    ["box: { size: 3 }", {}, "wrong-arguments"],
    ["items: [{ size: 4 }, { size: 3 }]", { items: [{ kind: "bag" }, { kind: "box" }] }, "pass"],
    ["items: [{ size: 3 }]", { items: [{ kind: "bag" }] }, "wrong-arguments"],
    ["note: null", {}, "pass"],
  ])("in a hand-written schema: %s for %j is %s", async (listed, sent, verdict) => {
    const folder = makeProject({ "tools.json": [{ name: "send", description: "Send it.", inputSchema }] });
    expect(await verdictIn(folder, "tools.json", listed, sent)).toBe(verdict);
  });

  it("of a @schema is applied too", async () => {
    const source = `import { z } from "zod";
      export const Sending = z.object({ copies: z.number().default(2) });
      /** Send it.\n * @tool\n * @schema Sending */ export function send(input: z.infer<typeof Sending>): void {}`;
    const folder = makeProject({ "tools.ts": source }, { packages: ["zod"] });
    expect(await verdictIn(folder, undefined, "copies: 2", {})).toBe("pass");
  });
});

describe("a file of cases", () => {
  it.each([
    ["{ tool: trakc }", 'cases.yaml:2:19: unknown tool "trakc". Did you mean "track"?'],
    [track("parcle: 7"), "cases.yaml:2:39: track: parcle: unknown; did you mean parcel?"],
    ["{ tool: cancel, arguments: { parcel: 7 } }", "cancel: parcel: unknown; no keys are allowed here"],
    ["{ tool: track, args: {} }", "calls[0].args: unknown"],
    [track("unit: { $oneOf: [km, miles] }"), /2:60: track: unit: got "miles"/],
    [track("parcel: { $oneOf: [] }"), "takes a list of one or more values"],
    [track("parcel: { $oneof: [1] }"), /did you mean \$oneOf\?$/],
    [track("parcel: null"), "parcel: got null"],
    [track("parcel: 12345678901234567890"), "more digits"],
    [track("parcel: 1, parcel: 2"), 'the key "parcel" is repeated'],
    [edit("action: { kind: close, to: ada }"), "action.to: unknown"],
    [edit("action: { kind: shut }"), 'action.kind: got "shut"'],
    [edit("stops: [{ cty: A }]"), "stops[0].cty: unknown; did you mean city?"],
    [edit("pair: [1]"), "pair: the schema allows no list of 1 item here"],
    [edit("stops: { city: A }"), /stops: got an object[^\n]*$/],
  ])("with [%s] is refused", (calls, message) => {
    expect(() => casesIn(`- prompt: p\n  calls: [${calls}]`)).toThrow(message);
  });

  it.each([
    ["# none yet", "cases.yaml has no cases"],
    ["- prompt: a\n- promt: b\n  calls: []", /1:3: calls: missing.*\n.*promt: unknown; did you mean prompt/s],
    ["- prompt: Close order #12\n  calls: []", "1:22: YAML reads this # as the start of a comment"],
    ["- prompt: a\n  calls:\n  - tool: track\n    arguments:\n      note: #urgent\n", /5:1\d: YAML reads this #/],
    ["- { prompt: a, calls: [], messages: [{ role: user }] }", "has no content"],
    [
      "- { prompt: a, calls: [], messages: [{ role: assistant, calls: [{ tool: track, result: 1 }] }] }",
      "parcel: missing",
    ],
  ])("%j is refused", (text, message) => expect(() => casesIn(text)).toThrow(message));

  it("may have comments", () => {
    const text = `#1\n- prompt: a # why\n  calls: [] #none\n- prompt: "b #2" #why\n  calls: []\n- prompt: |-\n    c #3\n#x\n  calls: []`;
    expect(casesIn(text).map(({ prompt }) => prompt)).toEqual(["a", "b #2", "c #3"]);
  });

  it("may be JSON, JSON Lines or several YAML documents, in UTF-16 too", () => {
    const [a, b] = ["a", "b"].map((prompt) => JSON.stringify({ prompt, calls: [] }));
    const files = {
      "list.json": `// cases\r\n[${a},\r\n${b},]`,
      "lines.jsonl": `${a}\n${b}\n`,
      "wide.yml": Buffer.from("\uFEFFprompt: a\r\ncalls: []\r\n---\r\nprompt: b\r\ncalls: []\r\n", "utf16le"),
    };
    for (const [name, content] of Object.entries(files))
      expect(casesIn(content, name).map((one) => one.name)).toEqual(["a", "b"]);
  });

  it("has its earlier calls sent in the spelling that the model is shown", () => {
    const call = "{ tool: track, arguments: { parcel: 7 }, result: ok }";
    const [one] = casesIn(`- { prompt: p, calls: [], messages: [{ role: assistant, calls: [${call}] }] }`);
    const { messages } = JSON.parse(requestBody(one, offered.true, { target: "openai-chat", model: "m" }));
    expect(JSON.parse(messages[0].tool_calls[0].function.arguments)).toEqual({ parcel: 7, unit: null, note: null });
  });
});

it("pairs as many as trying every assignment does", () => {
  const items = [0, 1, 2, 3, 4];
  const most = ([first, ...rest], free) =>
    first
      ? Math.max(
          most(rest, free),
          ...first
            .filter((at) => free.includes(at))
            .map(
              (at) =>
                1 +
                most(
                  rest,
                  free.filter((other) => other !== at),
                ),
            ),
        )
      : 0;
  const property = fc.property(fc.array(fc.subarray(items), { maxLength: 5 }), (wanted) => {
    const paired = pairUp(wanted, items, (accepted, item) => accepted.includes(item));
    expect(paired.every((item, at) => item === undefined || wanted[at].includes(item))).toBe(true);
    expect(new Set(paired.filter((item) => item !== undefined)).size).toBe(most(wanted, items));
  });
  fc.assert(property, { seed: 16, numRuns: 300 });
});

describe("the statistics", () => {
  // The expected values are SciPy's: binomtest(k, n).proportion_ci(method="wilson") and permutation_test.
  it.each([
    [8, 10, 0.4902, 0.9433],
    [0, 5, 0, 0.4345],
    [20, 20, 0.8389, 1],
  ])("give %i of %i the interval %d to %d", (passed, cases, ...bounds) => {
    expect(wilsonInterval(passed / cases, cases)).toEqual(bounds.map((bound) => expect.closeTo(bound, 4)));
  });

  it.each([
    [[], 1],
    [[-20, 0, 0], 1],
    [[-1, -1, -1, -1, -1, -1, 0], 0.03125],
    [[3, -1, 2, 5, 0, 4, -2, 1], 0.171875],
  ])("give the differences %j the p-value %d", (differences, p) => expect(signFlipTest(differences)).toBe(p));

  it("do not hold an error against the definitions", () => {
    const runs = (...verdicts) => verdicts.map((verdict) => ({ verdict }));
    expect(gainOf({ before: runs("pass", "pass"), runs: runs("pass", "error") })).toBe(0);
    expect(gainOf({ before: runs("pass", "pass"), runs: runs("no-call", "error") })).toBe(-2);
    expect(gainOf({ before: runs("pass", "pass"), runs: runs("error", "error") })).toBeNaN();
  });
});
