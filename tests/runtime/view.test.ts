import { tool as langChainTool } from "@langchain/core/tools";
import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, test, vi } from "vitest";
import { createToolset, toAiSdk, toLangChain, toOpenAiAgents, toStandardSchema } from "../../src/runtime/index.js";
import { targetNames } from "../../src/targets/index.js";
import { array, closed, date, integer, oneTool, open, ref, string, union } from "../support/toolset.js";

const binding = { parameters: [{ kind: "spread" }], result: "none" };
const readOnly = { annotations: { readOnlyHint: true } };
const TOOLS = [
  {
    name: "close_issue",
    groups: ["issues"],
    scopes: ["write"],
    input: {
      ...closed({ tenant: ref("Tenant"), id: integer, "note?": string }),
      $defs: { Tenant: closed({ slug: string }) },
    },
    examples: [{ tenant: { slug: "sample" }, id: 1 }],
  },
  {
    name: "list_issues",
    groups: ["issues"],
    ...readOnly,
    input: closed({ tenant: closed({ slug: string }), "since?": date }),
  },
  { name: "ping", ...readOnly, input: closed({}) },
  { name: "purge_users", groups: ["admin", "users"], scopes: ["write", "admin"], input: closed({ id: string }) },
];
const acme = { slug: "acme" };

function setUp(stored = TOOLS, options = {}) {
  const ran = [];
  const handlers = Object.fromEntries(stored.map(({ name }) => [name, (args) => ran.push([name, args])]));
  const tools = stored.map((tool) => ({ description: "Works.", binding, ...tool }));
  return { ran, tools: createToolset({ format: 1, strict: false, tools }, handlers, options) };
}

const useOf = (name, input) => ({ content: [{ type: "tool_use", id: "1", name, input }], stop_reason: "tool_use" });

describe("filters", () => {
  test.each([
    [{}, ["close_issue", "list_issues", "ping", "purge_users"]],
    [{ names: ["ping", "close_issue"] }, ["close_issue", "ping"]],
    [{ names: [] }, []],
    [{ groups: ["issues", "users"] }, ["close_issue", "list_issues", "purge_users"]],
    [{ groups: [] }, []],
    [{ readOnly: true }, ["list_issues", "ping"]],
    [{ readOnly: true, groups: ["issues"] }, ["list_issues"]],
    [{ scopes: ["write", "other"] }, ["close_issue", "list_issues", "ping"]],
    [{ scopes: undefined }, ["list_issues", "ping"]],
  ])("%j", (options, names) => {
    const view = setUp().tools.view(options);
    expect(view.names).toEqual(names);
    expect(view.definitions().map(({ name }) => name)).toEqual(names);
  });

  test("a hidden tool cannot be reached, and is never suggested", async () => {
    const middleware = vi.fn((_call, next) => next());
    const { tools, ran } = setUp(TOOLS, { middleware });
    const view = tools.view({ names: ["ping"] });
    const unknown = (name) => ({ kind: "unknown-tool", message: `Unknown tool "${name}"; use ping.`, issues: [] });
    expect((await view.call("purge_users", { id: "1" })).error).toEqual(unknown("purge_users"));
    expect(view.view({ names: [] }).check("ping").error.message).toBe('Unknown tool "ping"; no tool is offered.');
    expect((await view.call("purge_user", { id: "1" })).error).toEqual(unknown("purge_user"));
    expect(view.check("purge_users", { id: "1" }).error).toEqual(unknown("purge_users"));
    const [answer] = await view.respond("anthropic", useOf("purge_users", { id: "1" }));
    expect(answer.content).toMatchObject([{ is_error: true }]);
    expect(Object.keys(toAiSdk(view))).toEqual(["ping"]);
    expect([...toOpenAiAgents(view), ...toLangChain(view, langChainTool)].map(({ name }) => name)).toEqual([
      "ping",
      "ping",
    ]);
    expect(() => toStandardSchema(view, "purge_users")).toThrow("use ping.");
    expect(() => view.view({ names: ["purge_user"] })).toThrow(/names\. Use one of: ping\.$/);
    expect(ran).toEqual([]);
    expect(middleware).toHaveBeenCalledTimes(3);
  });

  test("an approval rule may name a hidden tool, but no unknown one", () => {
    const view = setUp().tools.view({ names: ["ping"] });
    expect(toOpenAiAgents(view, { needsApproval: { purge_users: true } })).toHaveLength(1);
    expect(() => toOpenAiAgents(view, { needsApproval: { purge_user: true } })).toThrow("use ping.");
  });

  test("a result is presented as if the hidden tool did not exist", () => {
    const tools = oneTool({ output: open({ a: integer }) }, () => {});
    const result = { ok: true, value: { a: 1 }, repairs: [] };
    expect(tools.present("run", result)).toHaveProperty("structuredContent");
    expect(tools.view({ names: [] }).present("run", result)).toEqual(tools.present("unknown", result));
  });

  test("a view of a view only narrows", () => {
    const view = setUp().tools.view({ readOnly: true });
    expect(view.view({ readOnly: false, scopes: ["write", "admin"] }).names).toEqual(["list_issues", "ping"]);
    expect(view.view({ names: ["ping", "purge_users"] }).names).toEqual(["ping"]);
    expect(view.view({ groups: ["admin"], bind: { "purge_users.id": "1" } }).names).toEqual([]);
  });

  test("a provider's limit on the number of tools counts those of the view", () => {
    const { tools } = setUp(Array.from({ length: 200 }, (_, index) => ({ name: `t${index}`, input: closed({}) })));
    expect(() => tools.definitions("openai-chat")).toThrow("provider-tool-limit");
    expect(tools.view({ names: ["t7"] }).definitions("openai-chat")).toHaveLength(1);
  });
});

describe("bind", () => {
  test.each(
    targetNames.flatMap((target) =>
      target === "gemini"
        ? [[target, false]]
        : [
            [target, false],
            [target, true],
          ],
    ),
  )("the argument is gone from %s, strict %s, and reaches the handler", async (target, strict) => {
    const { tools, ran } = setUp();
    const whole = JSON.stringify(tools.definitions(target, { strict }));
    const view = tools.view({ bind: { tenant: acme } });
    expect(whole).toContain("slug");
    expect(JSON.stringify(view.definitions(target, { strict }))).not.toMatch(/tenant|slug|acme|sample/i);
    expect(JSON.stringify(tools.definitions(target, { strict }))).toBe(whole);
    const sent = await view.call("close_issue", { id: 1, note: "n", tenant: { slug: "other" } }, { target, strict });
    expect(sent.error.issues).toMatchObject([{ path: "tenant", message: expect.stringMatching(/^unknown/) }]);
    await view.call("close_issue", { id: 1, note: "n" }, { target, strict });
    expect(ran).toEqual([["close_issue", { id: 1, note: "n", tenant: acme }]]);
  });

  test("an example keeps its other arguments, and the bound one is never suggested", () => {
    const view = setUp().tools.view({ bind: { tenant: acme } });
    expect(view.definitions("anthropic")[0].input_examples).toEqual([{ id: 1 }]);
    expect(view.check("close_issue", { id: 1, tenent: 1 }).error.message).not.toContain("tenant");
  });

  test("it works through respond and every adapter", async () => {
    const { tools, ran } = setUp();
    const view = tools.view({ names: ["close_issue"], bind: { tenant: acme } });
    await view.respond("anthropic", useOf("close_issue", { id: 1 }));
    const { inputSchema, execute } = toAiSdk(view).close_issue;
    const { value } = await inputSchema["~standard"].validate({ id: 1 });
    expect(value).toEqual({ id: 1 });
    await execute(value);
    await toOpenAiAgents(view)[0].invoke({}, '{"id": 1}');
    await toLangChain(view, langChainTool)[0].invoke({ id: 1 });
    expect(ran).toEqual(Array(4).fill(["close_issue", { id: 1, tenant: acme }]));
  });

  test("one tool's value wins, natives are revived, and middleware sees them", async () => {
    const middleware = vi.fn((_call, next) => next());
    const { tools, ran } = setUp(TOOLS, { middleware });
    const view = tools
      .view({ bind: { "purge_users.id": "u", id: 7 } })
      .view({ bind: { tenant: acme, since: new Date(0) } });
    for (const name of ["close_issue", "list_issues", "purge_users"]) await view.call(name, {});
    const expected = [{ id: 7, tenant: acme }, { since: new Date(0), tenant: acme }, { id: "u" }];
    expect(ran.map(([, args]) => args)).toEqual(expected);
    expect(middleware.mock.calls.map(([call]) => call.arguments)).toEqual(expected);
  });

  test("neither the caller nor a handler can change the value later", async () => {
    const tags = ["a"];
    const input = closed({ tags: array(string) });
    const view = oneTool({ input }, (args) => args.tags.push("b")).view({ bind: { tags } });
    tags.push("c");
    expect([(await view.call("run", {})).value, (await view.call("run", {})).value]).toEqual([2, 2]);
  });

  test("an open schema does not let the model send it, and a union at the root cannot be bound", async () => {
    const view = oneTool({ input: open({ owner: string }) }, (args) => args).view({ bind: { owner: "me" } });
    expect((await view.call("run", { owner: "you" })).error.message).toContain("owner: unknown");
    expect((await view.call("run", { other: 1 })).value).toEqual({ other: 1, owner: "me" });
    const { tools } = setUp([...TOOLS, { name: "either", input: union(closed({ tenant: string }), closed({})) }]);
    expect(() => tools.view({ bind: { tenant: acme } })).toThrow("either: the model could still send tenant");
  });

  test("an inner view cannot bind it again", () => {
    const view = setUp().tools.view({ bind: { tenant: acme } });
    expect(() => view.view({ bind: { tenant: { slug: "other" } } })).toThrow("already bound by an outer view");
  });
});

test("describe replaces a description in that view alone", () => {
  const { tools } = setUp();
  const descriptions = (set) => set.definitions("anthropic").map(({ description }) => description);
  const view = tools.view({ describe: { ping: "Pings." } });
  expect(descriptions(view.view({ readOnly: true }))).toEqual(["Works.", "Pings."]);
  expect(descriptions(tools)).toEqual(Array(4).fill("Works."));
});

test.each([
  [undefined, "A view needs an object of options, but got nothing."],
  [{ readonly: true }, 'A view has no option "readonly". Did you mean "readOnly"?'],
  [{ scopes: "write admin" }, "The view's option scopes must be a list of strings."],
  [{ bind: new Map([["id", 1]]) }, "The view's option bind must be an object of values, by argument."],
  [{ names: ["pign"] }, `Unknown tool "pign" in the view's option names. Did you mean "ping"?`],
  [{ groups: ["issue"] }, `Unknown group "issue" in the view's option groups. Did you mean "issues"?`],
  [{ describe: { pong: "" } }, `Unknown tool "pong" in the view's option describe. Did you mean "ping"?`],
  [{ bind: { tenat: acme } }, `Unknown argument "tenat" in the view's option bind. Did you mean "tenant"?`],
  [{ bind: { "ping.id": 1 } }, `Unknown argument "ping.id" in the view's option bind.`],
  [{ bind: { close_issue: { id: 1 } } }, `For one tool's argument, write "close_issue.argument".`],
  [{ bind: { id: 1 } }, "cannot bind an argument of purge_users: id: got 1; use a string."],
  [{ bind: { "close_issue.id": "1" } }, 'id: got "1"'],
  [{ bind: { tenant: {} } }, "tenant.slug: missing"],
  [{ bind: { note: undefined } }, "note is undefined; give it a value."],
])("%j is an error", (options, message) => {
  expect(() => setUp().tools.view(options)).toThrow(message);
});

test("a view for each request compiles and exports nothing again", async () => {
  let reads = 0;
  const counted = Object.defineProperty({ type: "string" }, "description", {
    enumerable: true,
    get: () => `${++reads}`,
  });
  const { tools, ran } = setUp([{ name: "note", input: closed({ user: string, text: counted }) }]);
  const serve = async (user) => {
    const view = tools.view({ bind: { user }, describe: { note: "Notes." } });
    view.definitions("openai-chat", { strict: true });
    await view.call("note", { text: "t" }, { target: "openai-chat", strict: true });
  };
  const compile = vi.spyOn(Ajv2020.prototype, "compile");
  await serve("first");
  const before = [reads, compile.mock.calls.length];
  for (let user = 0; user < 100; user++) await serve(`u${user}`);
  expect(Math.min(...before)).toBeGreaterThan(0);
  expect([reads, compile.mock.calls.length]).toEqual(before);
  expect(ran.at(-1)).toEqual(["note", { user: "u99", text: "t" }]);
  compile.mockRestore();

  // What is kept for ever new descriptions is bounded, so the first is dropped in the end.
  const listed = (text) => tools.view({ describe: { note: text } }).definitions();
  const first = listed("0");
  expect(listed("0")).toEqual(first);
  for (let user = 1; user < 100; user++) listed(`${user}`);
  expect(listed("0")).not.toEqual(first);
});
