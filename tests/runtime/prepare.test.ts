import { expect, test, vi } from "vitest";
import { z } from "zod";
import { createToolset } from "../../src/runtime/index.js";
import { asJson, asReceived, broken, eraser, risky } from "../support/approvals.js";
import { closed, number, oneTool } from "../support/toolset.js";

function withSchema(schema, handler, options) {
  const binding = { parameters: [{ kind: "spread" }], result: "none", schemas: [{}] };
  const data = { format: 3, strict: false, tools: [{ name: "pay", input: closed({ euros: number }), binding }] };
  return createToolset(data, { pay: handler }, options, { pay: [schema] });
}

test.each([false, true])(
  "gives the checked arguments, and runs once with those very ones (strict: %s)",
  async (strict) => {
    const { tools, received } = eraser({ strict });
    const call = await tools.prepare("erase", risky(strict));
    expect([call.ok, call.arguments, call.json, received]).toEqual([true, asReceived, asJson, []]);
    expect(tools.check("erase", call.json, { repair: false }).value).toEqual(asReceived);
    expect(await Promise.all([call.run(), call.run()])).toMatchObject([{ value: "Erased." }, { value: "Erased." }]);
    expect(received).toHaveLength(1);
    expect(received[0]).toBe(call.arguments);
  },
);

test("an invalid call reaches middleware only when it is run, and never the handler", async () => {
  const middleware = vi.fn((_, next) => next());
  const { tools, received } = eraser({ strict: false, middleware });
  const call = await tools.prepare("erase", broken);
  expect([call.ok, call.error.kind, middleware.mock.calls]).toEqual([false, "invalid-arguments", []]);
  expect([(await call.run()).error, middleware.mock.calls.length, received]).toEqual([call.error, 1, []]);
  expect((await tools.prepare("erse")).error.kind).toBe("unknown-tool");
});

test("run takes a signal, or options that replace those of prepare", async () => {
  const tools = oneTool({}, (_, { data, callId }) => ({ data, callId }));
  const prepare = () => tools.prepare("run", {}, { data: "first", callId: "c1" });
  expect((await (await prepare()).run({ data: "second" })).value).toEqual({ data: "second", callId: "c1" });
  expect((await (await prepare()).run(AbortSignal.abort())).error.kind).toBe("cancelled");
});

test("a schema runs once for both steps", async () => {
  let runs = 0;
  const handler = vi.fn();
  const tools = withSchema(
    z.any().transform(async () => ({ run: ++runs })),
    handler,
  );
  const call = await tools.prepare("pay", { euros: 1 });
  expect([(await call.run()).ok, handler.mock.calls]).toEqual([true, [[{ run: 1 }]]]);
});

test("a schema that never answers ends at the time-out", async () => {
  const tools = withSchema(
    z.any().refine(() => new Promise(() => {})),
    () => {},
    { timeout: 5 },
  );
  expect((await tools.prepare("pay", { euros: 1 })).error.kind).toBe("timeout");
});

test.each([
  [() => false, "declined"],
  [undefined, "unanswered"],
])("a call that ends at a question says why", async (onAsk, reason) => {
  const binding = { parameters: [], result: "none", confirm: "" };
  expect((await oneTool({ binding }, () => {}).call("run", {}, { onAsk })).error).toMatchObject({
    kind: "cancelled",
    reason,
  });
});
