// node bench/lint.js [MiB...], after a build. Times `lint` on files of several shapes and of about these sizes.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { runNode } from "./measure.js";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const named = (prefix, count, make) => Object.fromEntries(times(count, (at) => [prefix + at, make(at)]));
const word = (at) => ((at * 2654435761) >>> 0).toString(36);
const text = { type: "string", description: "As the customer gave it." };
const object = (properties) => ({ type: "object", description: "A part.", properties });
const nested = (depth) => (depth === 0 ? text : object({ inner: nested(depth - 1) }));
const ref = (at) => ({ $ref: `#/$defs/L${at}` });
const level = (at) => (at < 2 ? object({ text }) : { allOf: [ref(at - 1), ref(at - 2)] });
const tool = (at, properties = named("p", 3, () => text), rest = {}) =>
  JSON.stringify({
    name: `tool_${at}`,
    description: `Look up ${word(at)} in the ${word(at + 1e6)} store. Use when asked.`,
    inputSchema: { type: "object", properties, ...rest },
  });
const yamlTool = (at) => `- name: tool_${at}
  description: Look up ${word(at)} in the ${word(at + 1e6)} store. Use when asked.
  inputSchema:
    type: object
    properties:
${times(3, (key) => `      p${key}:\n        type: string\n        description: ${text.description}\n`).join("")}`;

/** Each makes a text of a little under `bytes`. */
const SHAPES = {
  "Many tools": (bytes) => `[${times(bytes / 345, (at) => tool(at))}]`,
  "Many properties": (bytes) =>
    tool(
      0,
      named("p", bytes / 70, () => text),
    ),
  "120 nested objects": (bytes) =>
    tool(
      0,
      named("p", bytes / 7900, () => nested(120)),
    ),
  "A long enum": (bytes) => tool(0, { pick: { ...text, enum: times(bytes / 10, word), default: "0" } }),
  "`allOf` over shared bases": (bytes) =>
    tool(
      0,
      named("p", bytes / 150, (at) => ({ ...ref(at), description: "As given." })),
      { $defs: named("L", bytes / 150, level) },
    ),
  "JSON Lines of requests": (bytes) =>
    times(bytes / 1030, (at) => `{"tools":[${[at % 50, 50 + (at % 70), 200 + at].map((one) => tool(one))}]}`).join(
      "\n",
    ),
  YAML: (bytes) => times(bytes / 385, yamlTool).join(""),
  "Two findings in every 25 bytes, on one line": (bytes) =>
    tool(
      0,
      named("p", bytes / 26, () => ({ type: "str" })),
    ),
};

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1, 8];
const bin = fileURLToPath(new URL("../dist/cli/bin.js", import.meta.url));
const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "toolgen-bench-"));
console.log(`| Shape | ${sizes.map((size) => `${size} MiB`).join(" | ")} |`);
for (const [label, make] of Object.entries(SHAPES)) {
  const cells = sizes.map((size) => {
    fs.writeFileSync(path.join(cwd, "tools"), make(size * 2 ** 20));
    const { ms, mib, status } = runNode([bin, "lint", "tools"], { cwd, memory: true, statuses: [0, 1, 2] });
    return status === 2 ? "Past a limit" : `${(ms / 1000).toFixed(1)} s, ${Math.round(mib).toLocaleString("en")} MiB`;
  });
  console.log(`| ${[label, ...cells].join(" | ")} |`);
}
fs.rmSync(cwd, { recursive: true });
