import { createToolset } from "../../src/runtime/index.js";
import { bigint, boolean, closed, date, integer, number, record, string } from "./toolset.js";

/** One tool, "erase", whose calls need approval when `forever` is true. */
export function eraser({ strict, handler = () => "Erased.", ...options }) {
  const received = [];
  const input = closed({
    folder: string,
    "forever?": boolean,
    "depth?": { ...integer, default: 2 },
    "before?": date,
    "bytes?": bigint,
    "quotas?": record(number),
  });
  const tools = [
    { name: "erase", description: "Erases.", input, binding: { parameters: [{ kind: "spread" }], result: "text" } },
  ];
  const erase = (args) => {
    const answer = handler(args);
    received.push(args);
    return answer;
  };
  return { tools: createToolset({ format: 1, strict, tools }, { erase }, options), received };
}

const common = { folder: "photos", forever: "true", before: "2027-01-02T04:00:00+01:00", bytes: 12 };

/** Calls that need repairs and a default. */
export const risky = (strict) => ({
  ...common,
  ...(strict ? { depth: null, quotas: [{ key: "a", value: 1 }] } : { quotas: '{"a":1}' }),
});
export const asJson = {
  folder: "photos",
  forever: true,
  depth: 2,
  before: "2027-01-02T03:00:00.000Z",
  bytes: "12",
  quotas: { a: 1 },
};
export const asReceived = { ...asJson, before: new Date(asJson.before), bytes: 12n };

export const harmless = { folder: "photos", forever: "false" };
export const broken = { folder: 7, forever: true };
