import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { toAiSdk, toLangChain, toOpenAiAgents } from "../../src/runtime/index.js";
import { loadHotel, user } from "../support/hotel.js";

const hotel = await loadHotel();
const tools = hotel.create();
beforeEach(() => void hotel.state.ran.splice(0));
afterEach(() => vi.useRealTimers());

test("a yes runs the handler, and the question holds the checked arguments", async () => {
  const { asked, reply } = user(true);
  expect(await tools.call("cancel", { room: "12" }, { onAsk: reply })).toMatchObject({ ok: true, value: "Cancelled." });
  const schema = { type: "object", properties: {} };
  expect(asked).toEqual([{ kind: "confirm", tool: "cancel", message: "Cancel the booking of room 12?", schema }]);
  expect(hotel.state.ran).toEqual(["cancel 12 anyone"]);
});

test("the usual question lists the arguments, each on one line, without those that a view hides", async () => {
  const { messages, reply } = user();
  const args = { text: "Hi\nat: never\u202e", at: "2030-01-02T03:04:05Z" };
  await tools.call("note", args, { onAsk: reply });
  await tools.view({ bind: { text: "secret" } }).call("note", {}, { onAsk: reply });
  expect(messages()).toEqual(['Run note?\ntext: "Hi\\nat: never\\u202e"\nat: "2030-01-02T03:04:05.000Z"', "Run note?"]);
});

test.each([
  ["a no", () => false, "cancelled", /did not confirm/],
  ["no answer", () => undefined, "cancelled", /did not confirm/],
  ["a word", () => "no", "handler-error", /true or false/],
  ["an object", () => ({ action: "decline" }), "handler-error", /true or false/],
  ["a rejection", () => Promise.reject(new Error("closed")), "cancelled", /did not run/],
  ["no onAsk", undefined, "cancelled", /did not run.*onAsk/],
])("after %s, the handler does not run", async (_, onAsk, kind, message) => {
  const result = await tools.call("cancel", { room: 1 }, { onAsk });
  expect(result.error).toMatchObject({ kind, message: expect.stringMatching(message) });
  expect(hotel.state.ran).toEqual([]);
});

test("a call that is invalid, or that middleware refuses, is put to nobody", async () => {
  const { asked, reply } = user(true, true);
  expect((await tools.call("cancel", { room: 0 }, { onAsk: reply })).error.kind).toBe("invalid-arguments");
  const guarded = hotel.create({ middleware: () => Promise.reject(new Error("Not you.")) });
  expect((await guarded.call("cancel", { room: 1 }, { onAsk: reply })).error.message).toBe("Not you.");
  expect(asked).toEqual([]);
});

test("a yes that comes after the call was cancelled runs nothing", async () => {
  const controller = new AbortController();
  let sayYes: () => void;
  const onAsk = () => new Promise((resolve) => (sayYes = () => resolve(true)));
  const pending = tools.call("cancel", { room: 1 }, { onAsk, signal: controller.signal });
  await vi.waitFor(() => expect(sayYes).toBeDefined());
  controller.abort();
  expect((await pending).error.kind).toBe("cancelled");
  sayYes();
  await new Promise((resolve) => setImmediate(resolve));
  expect(hotel.state.ran).toEqual([]);
});

test("the time-out waits for the user, and applies again afterwards", async () => {
  vi.useFakeTimers();
  const onAsk = () => new Promise((resolve) => setTimeout(resolve, 60_000, true));
  const hanging = hotel.create({ middleware: (_, next) => next().then(() => new Promise(() => {})) });
  const results = [tools, hanging].map((one) => one.call("cancel", { room: 1 }, { onAsk, timeout: 100 }));
  await vi.advanceTimersByTimeAsync(60_100);
  expect(await Promise.all(results)).toMatchObject([{ ok: true }, { error: { kind: "timeout" } }]);
});

test("an answer is converted, completed and checked, and the handler runs once", async () => {
  const { asked, reply } = user(true, { floor: "3", arrival: "2030-01-02T03:04:05Z" }, { tip: "10" });
  expect((await tools.call("book", {}, { onAsk: reply })).value).toBe('[3,"quiet",2030,10]');
  expect(hotel.state.ran).toEqual(["top"]);
  expect(asked[1].schema).toEqual({
    type: "object",
    properties: {
      floor: { type: "integer", description: "Counted from the ground.", minimum: 0, maximum: 9 },
      side: { type: "string", enum: ["quiet", "street"], default: "quiet" },
      arrival: { type: "string", format: "date-time" },
      code: { type: "string" },
    },
    required: ["floor"],
  });
  expect((await tools.call("book", {}, { onAsk: user(true, undefined).reply })).value).toBe("Declined.");
});

test("an answer that does not fit is asked for again with the reason, but not for ever", async () => {
  const { messages, reply } = user(true, { floor: 1, code: "x" }, { floor: 1 });
  expect((await tools.call("book", {}, { onAsk: reply })).ok).toBe(true);
  expect(messages()[2]).toMatch(/^Which floor\?\n\nThe last answer did not fit:\n- code: /);
  const result = await tools.call("book", {}, { onAsk: ({ kind }) => kind === "confirm" || { floor: 10 } });
  expect(result.error.message).toMatch(/did not fit, 3 times:\n- floor: /);
});

test("a handler cannot turn a question that nobody could be asked into a success", async () => {
  expect((await tools.call("stubborn")).error.message).toMatch(/was stopped.*onAsk/);
});

test("outside MCP, the SDK's inputRequired is a failure and not data", async () => {
  const result = await tools.call("raw", {}, { onAsk: () => true });
  expect(result.error.message).toBe("The tool raw needs input that only an MCP client can give.");
});

test.each([undefined, () => false, () => true])("respond and the adapters run only after a yes: %s", async (onAsk) => {
  const only = tools.view({ names: ["cancel"] });
  const input = { room: 1 };
  const options = { onAsk, strict: false };
  await only.respond("anthropic", { content: [{ type: "tool_use", id: "c", name: "cancel", input }] }, options);
  const { tool } = await import("@langchain/core/tools");
  await Promise.allSettled([
    toAiSdk(only, options).cancel.execute(input, {}),
    toOpenAiAgents(only, options)[0].invoke({}, JSON.stringify(input)),
    toLangChain(only, tool, options)[0].invoke(input),
  ]);
  expect(hotel.state.ran).toHaveLength(onAsk?.() ? 4 : 0);
});
