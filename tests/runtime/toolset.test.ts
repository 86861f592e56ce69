import { getEventListeners } from "node:events";
import { describe, expect, test, vi } from "vitest";
import { ToolError } from "../../src/index.js";
import { createToolset } from "../../src/runtime/index.js";
import { array, closed, date, number, oneTool, string } from "../support/toolset.js";

const never = () => new Promise(() => {});
const fails = (thrown) => () => {
  throw thrown;
};

test("arguments reach their positions", async () => {
  const input = closed({ "constructor?": string, b: number, "rest?": array(array(number)) });
  const named = (name) => ({ kind: "named", name });
  const parameters = [named("constructor"), { kind: "context" }, named("b"), { kind: "rest", name: "rest" }];
  const handler = vi.fn();
  const tools = oneTool({ input, parameters }, handler);
  await tools.call("run", { b: 1, rest: [[2], [3]] }, { data: "user" });
  await tools.call("run", '{"b": 1}');
  expect(handler.mock.calls).toEqual([
    [undefined, expect.objectContaining({ data: "user" }), 1, [2], [3]],
    [undefined, expect.anything(), 1],
  ]);
});

test.each([
  ["runn", 'Unknown tool "runn"; did you mean run?'],
  ["constructor", 'Unknown tool "constructor"; use run.'],
  [undefined, "Unknown tool nothing; use run."],
])("the unknown tool %s", async (name, message) => {
  expect(await oneTool({}, never).call(name, {})).toEqual({
    ok: false,
    error: { kind: "unknown-tool", message, issues: [] },
  });
});

test("check runs nothing", () => {
  const tools = oneTool({ input: closed({ at: date }) }, fails(new Error("ran")));
  expect(tools.check("run", { at: "1970-01-01T00:00:00Z" })).toEqual({
    ok: true,
    value: { at: new Date(0) },
    repairs: [],
  });
  expect(tools.check("run", { at: 1 }).error.message).toMatch(/^Invalid arguments for run:\n- at: got 1; use a valid/);
});

test("an unknown stored format says what to do", () => {
  expect(() => createToolset({ format: 4, strict: false, tools: [] }, {})).toThrow(/format 4.*run toolgen gen/);
});

describe("a handler that throws", () => {
  const hostile = {
    get message() {
      throw new Error("again");
    },
  };

  test.each(
    [
      [new Error("no such issue"), "no such issue"],
      [new Error(`wrapped: ${new Error("inner").stack}`), "wrapped: Error: inner"],
      [new Error("meet\n  at 10:30:00"), "meet\n  at 10:30:00"],
      ["plain text", "plain text"],
      [undefined, "The tool run failed."],
      [Object.create(null), "The tool run failed."],
      [hostile, "The tool run failed."],
    ].map(([thrown, message]) => [message, () => thrown]),
  )("gives %j", async (message, thrown) => {
    for (const handler of [fails(thrown()), () => Promise.reject(thrown())]) {
      const { error } = await oneTool({}, handler).call("run", {});
      expect(JSON.parse(JSON.stringify(error))).toEqual({ kind: "handler-error", message, issues: [] });
      expect(error.cause === thrown()).toBe(true);
    }
  });

  test("is masked unless it is a ToolError, from any copy of the package", async () => {
    const other = await import("../../dist/index.js");
    expect(other.ToolError).not.toBe(ToolError);
    const message = async (thrown) =>
      (await oneTool({}, fails(thrown), { maskErrors: true }).call("run", {})).error.message;
    expect(await message(new Error("password=1"))).toBe("The tool run failed.");
    expect(await message(new other.ToolError("Try a shorter label."))).toBe("Try a shorter label.");
  });
});

describe("a call's lifetime", () => {
  test("a time-out aborts the signal and does not wait for the handler", async () => {
    const handler = vi.fn(never);
    const tools = oneTool({}, handler, { timeout: 60_000 });
    expect((await tools.call("run", {}, { timeout: 1 })).error.kind).toBe("timeout");
    expect(handler.mock.calls[0][1].signal.reason.name).toBe("TimeoutError");
  });

  test("a time-out beyond the longest timer is none", async () => {
    const tools = oneTool({}, () => new Promise((done) => setTimeout(done, 5)), { timeout: Number.POSITIVE_INFINITY });
    expect((await tools.call("run", {})).ok).toBe(true);
  });

  test("cancelling wins over the error that it causes in the handler", async () => {
    const controller = new AbortController();
    const reasons = [];
    const tools = oneTool(
      {},
      (_, { signal }) =>
        new Promise((_done, reject) => {
          signal.addEventListener("abort", () => reject(reasons.push(signal.reason)));
        }),
    );
    const pending = tools.call("run", {}, { signal: controller.signal });
    controller.abort("bored");
    expect((await pending).error.kind).toBe("cancelled");
    expect(reasons).toEqual(["bored"]);
  });

  test.each([0, 1, 2, 3, 4, 5])("a handler that ignores the signal is cancelled %i microtasks in", async (turns) => {
    const controller = new AbortController();
    const pending = oneTool({}, () => new Promise(() => {})).call("run", {}, { signal: controller.signal });
    for (let turn = 0; turn < turns; turn++) await undefined;
    controller.abort();
    expect((await pending).error.kind).toBe("cancelled");
  });

  test("a call that is already cancelled never starts", async () => {
    const handler = vi.fn();
    expect((await oneTool({}, handler).call("run", {}, { signal: AbortSignal.abort() })).error.kind).toBe("cancelled");
    expect(handler).not.toHaveBeenCalled();
  });

  test("a long-lived signal keeps no listener", async () => {
    const { signal } = new AbortController();
    await oneTool({}, async (_, context) => context.signal.aborted).call("run", {}, { signal });
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });

  test("progress only rises, stops with the call, and its listener cannot fail the call", async () => {
    let report = null;
    const tools = oneTool({}, (_, { progress }) => {
      report = progress;
      for (const step of [0, 0, Number.NaN]) progress(step);
      progress(50, 100, "half");
      progress(10);
    });
    const onProgress = vi.fn(fails(new Error("closed")));
    expect((await tools.call("run", {}, { onProgress })).ok).toBe(true);
    report(100);
    expect(onProgress.mock.calls.flat()).toStrictEqual([
      { progress: 0 },
      { progress: 50, total: 100, message: "half" },
    ]);
  });
});

describe("middleware", () => {
  const definition = { input: closed({ id: number }), annotations: { readOnlyHint: false } };

  test("authorises on the arguments that the handler would get", async () => {
    const handler = vi.fn();
    const middleware = (call, next) => {
      if (call.arguments?.id !== call.context.data && !call.annotations.readOnlyHint) throw new ToolError("Not yours.");
      return next();
    };
    const tools = oneTool(definition, handler, { middleware });
    expect((await tools.call("run", '{"id": "1"}', { data: 2 })).error.message).toBe("Not yours.");
    expect(handler).not.toHaveBeenCalled();
    expect((await tools.call("run", '{"id": "1"}', { data: 1 })).ok).toBe(true);
  });

  test("sees every outcome", async () => {
    const log = [];
    const middleware = async (call, next) => {
      const result = await next();
      log.push([call.name, result.error.kind]);
      return result;
    };
    const tools = oneTool(definition, never, { middleware, timeout: 1 });
    await tools.call("other", {});
    await tools.call("run", {});
    await tools.call("run", { id: 1 });
    await vi.waitFor(() => expect(log).toHaveLength(3));
    expect(log).toEqual([
      ["other", "unknown-tool"],
      ["run", "invalid-arguments"],
      ["run", "timeout"],
    ]);
  });

  test("that is still deciding at the time-out cannot start the handler", async () => {
    const handler = vi.fn();
    const middleware = vi.fn(never);
    const tools = oneTool(definition, handler, { middleware, timeout: 1 });
    expect((await tools.call("run", { id: 1 })).error.kind).toBe("timeout");
    const [, next] = middleware.mock.calls[0];
    expect((await next()).error.kind).toBe("timeout");
    expect(handler).not.toHaveBeenCalled();
  });

  test("that returns nothing is told so", async () => {
    const { error } = await oneTool({}, never, { middleware: () => {} }).call("run", {});
    expect(error.message).toContain("must return a result");
  });
});

describe("definitions", () => {
  const input = closed({ "at?": date });

  test("are fresh each time and hold nothing private", () => {
    const tools = oneTool({ input }, never);
    tools.definitions()[0].inputSchema.properties.at.type = "edited";
    expect(tools.definitions("mcp")).toEqual([
      { name: "run", description: "Runs.", inputSchema: closed({ "at?": { type: "string", format: "date-time" } }) },
    ]);
  });

  test("follow the project's strict unless told otherwise", () => {
    const strictOf = (strict, options) =>
      oneTool({ input, strict }, never).definitions("openai-responses", options)[0].strict;
    expect([
      strictOf(false),
      strictOf(true),
      strictOf(true, { strict: false }),
      strictOf(false, { strict: true }),
    ]).toEqual([false, true, false, true]);
  });

  test("for gemini work in a strict project, and refuse an explicit strict", async () => {
    const tools = oneTool({ input, strict: true }, () => {});
    expect(tools.definitions("gemini")[0].functionDeclarations).toHaveLength(1);
    expect((await tools.call("run", {}, { target: "gemini" })).repairs).toEqual([]);
    expect(() => tools.definitions("gemini", { strict: true })).toThrow("gemini has no strict mode");
  });

  test("throw the findings for a target that cannot take a tool", () => {
    const tools = oneTool({ input: closed({ $filter: string }) }, never);
    expect(() => tools.definitions("anthropic")).toThrow(
      /cannot take these tools:\n- run: .*\$filter.*invalid-property-key/,
    );
    expect(() => tools.definitions("openai")).toThrow(/Unknown target "openai"; use mcp, openai-chat/);
  });
});
