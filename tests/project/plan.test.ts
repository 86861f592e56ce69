import fs from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { planForWriting } from "../../src/project/plan.js";
import { makeProject } from "../support/project.js";

function planned(config, options) {
  const cwd = makeProject(config ? { "toolgen.config.json": config } : {});
  const { outputs, module } = planForWriting({ cwd, ...options });
  const described = outputs.map(
    ({ file, target, strict }) => `${path.relative(cwd, file)} ${target}${strict ? " strict" : ""}`,
  );
  return module ? [...described, path.relative(cwd, module)] : described;
}

const several = {
  strict: true,
  outputs: [
    { file: "tools.json", target: "mcp", strict: false },
    { file: "a.json", target: "anthropic" },
    { file: "g.json", target: "gemini" },
  ],
  module: "m.ts",
};

it.each([
  [undefined, {}, ["tools.json mcp"]],
  [undefined, { target: "bedrock", strict: true, out: "b.json", module: "m.ts" }, ["b.json bedrock strict", "m.ts"]],
  [undefined, { target: "anthropic" }, ["tools.json anthropic"]],
  [{ module: "m.ts" }, { out: "x.json" }, ["x.json mcp", "m.ts"]],
  [{ outputs: [{ file: "x.json" }] }, { target: "anthropic" }, ["x.json anthropic"]],
  [
    { outputs: [{ file: "a.json", target: "anthropic", strict: true }] },
    { out: "b.json" },
    ["b.json anthropic strict"],
  ],
  [{ outputs: [{ file: "a.json", target: "anthropic" }] }, { target: "gemini" }, ["tools.json gemini"]],
  [{ outputs: [], module: "m.ts" }, {}, ["m.ts"]],
  [several, {}, ["tools.json mcp", "a.json anthropic strict", "g.json gemini", "m.ts"]],
  [several, { strict: true }, ["tools.json mcp strict", "a.json anthropic strict", "g.json gemini", "m.ts"]],
  [several, { strict: false }, ["tools.json mcp", "a.json anthropic", "g.json gemini", "m.ts"]],
  [several, { target: "gemini" }, ["g.json gemini", "m.ts"]],
  [several, { out: "a.json" }, ["a.json anthropic strict", "m.ts"]],
  [several, { out: "a.json", target: "bedrock" }, ["a.json bedrock strict", "m.ts"]],
  [several, { out: "once.json", target: "openai-chat" }, ["once.json openai-chat strict"]],
])("plans case %#", (config, options, expected) => {
  expect(planned(config, options)).toEqual(expected);
});

it.each([
  [several, { target: "bedrock" }, "tools.json is configured for mcp. Name a file with --out"],
  [undefined, { target: "gemini", strict: true }, "gemini has no strict mode. Leave out --strict"],
  [{ outputs: [{ file: "g.json", target: "gemini", strict: true }] }, {}, "gemini has no strict mode. Remove"],
  [{ outputs: [{ file: "a.json" }, { file: "./b/../a.json" }] }, {}, "two outputs would go to a.json"],
  [undefined, { module: "tools.json" }, "the module is source code"],
  [undefined, { module: "src/x.cjs" }, "src/x.cjs cannot hold it. Use src/x.mjs"],
  [{ module: "x.cjs" }, {}, "x.cjs cannot hold it. Use x.mjs"],
])("refuses case %#", (config, options, message) => {
  expect(() => planned(config, options)).toThrow(message);
});

it("sees two names of one file, even before it exists", () => {
  const cwd = makeProject({ "toolgen.config.json": { outputs: [{ file: "a.json" }, { file: "link.json" }] } });
  fs.symlinkSync("a.json", path.join(cwd, "link.json"));
  expect(() => planForWriting({ cwd })).toThrow("two outputs would go to link.json");
});

it("resolves flags from the working folder and the configuration from its own", () => {
  const root = makeProject({
    "toolgen.config.json": { include: ["lib"], exclude: ["old"], maxWarnings: 5 },
    "sub/a.ts": "",
  });
  expect(planForWriting({ cwd: path.join(root, "sub"), paths: ["a.ts"], maxWarnings: 0 })).toMatchObject({
    read: { include: [path.join(root, "sub/a.ts")], exclude: [path.join(root, "old")] },
    outputs: [{ file: path.join(root, "tools.json") }],
    maxWarnings: 0,
  });
});
