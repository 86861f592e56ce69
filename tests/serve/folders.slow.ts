import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { connect, eventually, textOf } from "../support/mcp.js";
import { bin, makeProject, toolgen, writeFiles } from "../support/project.js";
import { projectFiles, toolModule } from "./fixtures.js";

const folders = process.platform === "win32" ? ["c# 100%25"] : ["c# 100%25", "why?"];

describe.each(folders)("in a folder named %s", (folder) => {
  test.each(["module", "commonjs"])("a %s project is read, served, reloaded and bundled", async (type) => {
    const imports = 'import pad from "pad"; import { word } from "./lib/word.js";';
    const files = {
      ...projectFiles({ type, legacy: true }),
      "src/say.ts": toolModule("say", "return pad(word);", { imports }),
      "src/lib/word.ts": 'export const word: string = "one";',
      "node_modules/pad/package.json": { name: "pad" },
      "node_modules/pad/index.js": 'module.exports = require("./pad.js");',
      "node_modules/pad/pad.js": 'module.exports = (text) => "[" + text + "]";',
    };
    // If `?` were a wildcard, it would match this folder too.
    const cwd = path.join(makeProject({ "whys/src/other.ts": toolModule("other", 'return "";') }), folder);
    writeFiles(cwd, files);

    expect(await toolgen(["gen"], { cwd })).toMatchObject({ code: 0 });
    const listed = JSON.parse(fs.readFileSync(path.join(cwd, "tools.json"), "utf8")).map(({ name }) => name);
    expect(listed).toEqual(["describe", "identify", "made", "refuse", "say"]);
    expect(await toolgen(["bundle"], { cwd })).toMatchObject({ code: 0 });
    const served = await connect("v1", { args: [bin, "serve", "--watch", "--cwd", cwd] });
    for (const { call } of [served, await connect("v1", { args: [path.join(cwd, "server.mjs")] })]) {
      const answers = await Promise.all(["say", "identify", "made"].map(async (name) => textOf(await call(name))));
      expect(answers).toEqual(["[one]", "1 legacy", "1 late"]);
    }
    writeFiles(cwd, { "src/lib/word.ts": 'export const word: string = "two";' });
    await eventually(async () => expect(textOf(await served.call("say"))).toBe("[two]"));
  });
});
