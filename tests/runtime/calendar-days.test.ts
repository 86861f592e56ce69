import { expect, test } from "vitest";
import { createToolset } from "../../src/runtime/index.js";
import { run } from "../support/project.js";
import { read } from "../support/read.js";

const { tool, reports } = read(`/** @format date */ type Day = Date;
  /** Books. @tool */
  export function book(
    from: Day,
    to: Day | null,
    at: Date,
    first: Day = new Date("2031-01-01"),
    closed: Day[] = [new Date("2031-12-25")],
    /** @default "2031-06-01" */ last?: Day,
    noon: Day = new Date("2031-01-01T12:00:00Z"),
  ): { from: Day; to: Day | null; at: Date; closed: Day[] } { throw 0 }`);
const sent = { from: "2031-03-04", to: "2031-03-05", at: "2031-03-04T10:00:00.000Z" };
const midnight = (day) => new Date(`${day}T00:00:00Z`);

test("a Date with @format date is published as a day, and so is its default", () => {
  const { from, first, closed, noon } = tool.book.input.properties;
  expect(reports).toEqual([]);
  expect(from).toEqual({ type: "string", format: "date", "x-toolgen-native": "Date" });
  expect([first.default, closed.default, noon.default]).toEqual(["2031-01-01", ["2031-12-25"], undefined]);
});

test.each([false, true])(
  "a day is midnight UTC to the handler and a day again in the result, with strict %s",
  async (strict) => {
    const received = [];
    const book = (...args) => {
      received.push(args);
      return { from: args[0], to: new Date("2031-03-05T23:59:00Z"), at: args[2], closed: args[4] };
    };
    const tools = createToolset({ format: 1, strict, tools: [tool.book] }, { book });
    const call = (args) =>
      tools.call(
        "book",
        { ...(strict && { first: null, closed: null, last: null, noon: null }), ...args },
        strict ? { target: "openai-chat" } : {},
      );
    expect(await call(sent)).toMatchObject({ ok: true, value: { ...sent, closed: ["2031-12-25"] } });
    expect(received).toEqual([
      [
        midnight(sent.from),
        midnight(sent.to),
        new Date(sent.at),
        midnight("2031-01-01"),
        [midnight("2031-12-25")],
        midnight("2031-06-01"),
        undefined,
      ],
    ]);
    for (const from of ["2031-02-30", sent.at])
      expect((await call({ ...sent, from })).error).toMatchObject({
        kind: "invalid-arguments",
        issues: [{ path: "from" }],
      });
  },
);

test.each(["Europe/Berlin", "America/Los_Angeles", "Pacific/Kiritimati", "America/Santiago"])(
  "a day is not moved in %s",
  async (TZ) => {
    // In Santiago, this day starts at one o'clock.
    const script = `import { createToolset } from "toolgen/runtime";
    const output = { type: "object", additionalProperties: { type: "string", format: "date" } };
    const tools = [{ name: "due", input: {}, output, binding: { parameters: [], result: "object" } }];
    const due = () => ({ local: new Date(2027, 8, 5), utc: new Date("2027-09-05") });
    console.log(JSON.stringify((await createToolset({ format: 3, strict: false, tools }, { due }).call("due", {})).value));`;
    const { stdout } = await run(process.execPath, ["--input-type=module", "-e", script], { env: { TZ } });
    expect(JSON.parse(stdout)).toEqual({ local: "2027-09-05", utc: "2027-09-05" });
  },
);
