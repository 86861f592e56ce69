// A toolset made without the reader, so that both tests and the servers they start can load it quickly.
import { once } from "node:events";
import { imageContent, mixedContent } from "../../dist/index.js";
import { createToolset } from "../../dist/runtime/index.js";

const text = { type: "string" };

function stored(name, result, properties = {}, extra = {}) {
  const required = Object.keys(properties).filter((key) => !("default" in properties[key]));
  const input = { type: "object", properties, ...(required.length > 0 && { required }), additionalProperties: false };
  const binding = { parameters: [{ kind: "spread" }, { kind: "context" }], result };
  return { name, description: `The ${name} tool.`, input, binding, ...extra };
}

const sum = { type: "object", properties: { sum: { type: "number" } }, required: ["sum"] };

const tools = [
  stored("add", "object", { a: { type: "number" }, b: { type: "number", default: 1 } }, { output: sum }),
  stored("count", "text"),
  stored("fail", "none"),
  stored("keys", "text", { record: { type: "object", additionalProperties: text } }),
  stored("noisy", "text"),
  stored("picture", "open"),
  stored("release", "none", { gate: text }),
  stored("wait", "text", { gate: text }),
  stored("whoami", "text"),
];

/** `wait` ends when `release` opens its gate, or when it is aborted. `log` hears of each step. */
export function probeTools({ strict = false, log = () => {}, ...options } = {}) {
  const gates = new EventTarget();
  const handlers = {
    add: ({ a, b }) => ({ sum: a + b }),
    count: async (_, { progress }) => {
      for (const step of [1, 2]) progress(step, 2, `step ${step}`);
      // SDK clients drop progress that arrives in one piece with the result.
      await once(gates, "counted");
      return "counted";
    },
    fail: () => {
      throw new Error("the disk is full");
    },
    keys: ({ record }) => Object.keys(record).join(),
    noisy: () => {
      console.log("a log line");
      process.stdout.write("half a line");
      return "quiet";
    },
    picture: () => mixedContent("a dot", imageContent(Uint8Array.of(1, 2, 3), "image/png")),
    release: ({ gate }) => void gates.dispatchEvent(new Event(gate)),
    wait: async ({ gate }, { signal }) => {
      signal.addEventListener("abort", () => log(`aborted ${gate}`));
      const opened = once(gates, gate, { signal });
      log(`waiting ${gate}`);
      await opened;
      return `opened ${gate}`;
    },
    whoami: (_, { data }) => JSON.stringify(data),
  };
  return createToolset({ format: 1, strict, tools }, handlers, options);
}
