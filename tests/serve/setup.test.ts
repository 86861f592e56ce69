import { expect, test } from "vitest";
import { runSetup } from "../../src/serve/run-setup.js";
import { connect, eventually } from "../support/mcp.js";
import { bin, makeProject, toolgen } from "../support/project.js";
import { expectShop, shopWithSetup } from "./fixtures.js";

const cwd = makeProject(shopWithSetup, { packages: ["zod"] });

test("serve uses the setup, and logs a floating rejection", async () => {
  const session = await connect("v2 2026", { args: [bin, "serve", "--cwd", cwd, "--", "--db", "main"] });
  await expectShop(session, "local");
  expect(session.client.getInstructions()).toBe("Be brief.");
  await eventually(() => expect(session.seen.stderr).toContain("nothing awaits it: Error: forgotten"));
});

test.each([
  [["describe", "--", "--db", "main"], "--db+main local\n"],
  [["left", '{"sku":"AB"}', "--data", '{"user":"ada"}', "--", "x"], "7 AB for ada\n"],
])("call %j uses the setup", async (args, stdout) => {
  expect(await toolgen(["call", ...args], { cwd })).toMatchObject({ code: 0, stdout });
});

test.each([
  [undefined, "setup.ts must export a function as its default"],
  [() => {}, "setup.ts must return an object of options"],
  [() => ({ auht: {} }), 'setup.ts returned the unknown option "auht". Did you mean "auth"?'],
  [() => ({ port: 80 }), "Say where to listen with --http PORT"],
  [() => ({ data: { user: "ada" } }), "Write data: () =>"],
  [() => Promise.reject(new Error("no database")), "cannot run setup.ts: no database"],
])("a wrong setup is explained: %s", (setup, message) =>
  expect(runSetup(setup, "setup.ts", [], false)).rejects.toThrow(message),
);
