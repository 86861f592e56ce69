import { expect, test } from "vitest";
import { withoutEnvelope } from "../../src/nest/index.js";
import { makeProject, toolgen } from "../support/project.js";
import { read, TSCONFIG } from "../support/read.js";
import { expectPipelineToRun, FILES, PACKAGES } from "./application.js";

const packages = [...PACKAGES, "@nestjs/common", "@nestjs/core", "@nestjs/platform-express"];

test("on Nest 12, a call runs through guards, pipes and interceptors, and never around them", async () => {
  const cwd = makeProject(FILES, { packages });
  await expectPipelineToRun(cwd);
  const { code, stdout, stderr } = await toolgen(["call", "observed"], { cwd });
  expect([code, stdout, stderr]).toEqual([1, "", expect.stringContaining("fromNest(app)")]);
});

test.each([
  ["@Res() response: object", "unsupported-signature"],
  ["@UploadedFile() file: object", "unsupported-signature"],
  ["@Wrapped() id: string", "unapplied-decorator"],
  ["@Checked() id: string", "unapplied-decorator"],
])("%s stops gen", (parameter, rule) => {
  const { reports } = read(
    {
      "tsconfig.json": { compilerOptions: { ...TSCONFIG.compilerOptions, experimentalDecorators: true } },
      "tools.ts": `import { Param, Res, UploadedFile } from "@nestjs/common"; function Wrapped() { const made = Param("id"); return made; }
        const Checked = () => (..._: unknown[]) => {};
        export class Shops { /** @tool */ find(${parameter}) {} }`,
    },
    { packages },
  );
  expect(reports).toMatchObject([{ rule, line: 3, ...(rule === "unapplied-decorator" && { isUnenforced: true }) }]);
});

const doc = { id: 1, name: "doc", secret: "s", owner: { id: 9, name: "Ann" } };
const { secret: _, ...shown } = doc;
test.each([
  [doc, { ...shown, at: 1 }, { ...shown, at: 1 }],
  [doc, { data: shown, name: "envelope" }, shown],
  [null, { data: null, error: null }, null],
  [[doc], { items: [shown], count: 1 }, [shown]],
])("of %j, an interceptor's %j gives %j", (returned, final, result) => {
  expect(withoutEnvelope(final, returned)).toEqual(result);
});
