import { expect, test } from "vitest";
import { makeProject, toolgen, tsc } from "../support/project.js";

const source = `
import type { ToolContext } from "toolgen";
/** Closes an issue. @tool @group issues */
export const close = (tenant: string, id: number, context: ToolContext<{ user: string }>) => ({ id, tenant, ...context.data });
/** Checks the line. @tool @readOnly */
export const ping = (): string => "pong";
`;

const usage = `
import { toAiSdk, type Toolset } from "toolgen/runtime";
import { createTools, type ToolResults, type Tools, type ViewableTools } from "./tools.gen.js";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function inferred<Results, Data>(tools: Toolset<Results, Data>): [Results, Data];
declare const words: string[];
declare const values: Record<string, unknown>;

const tools = createTools();
const pair = inferred(tools);
export const isInferred: Same<typeof pair, [ToolResults, { user: string }]> = true;
export const plain: [Toolset, ViewableTools, Tools] = [tools, tools, tools.view({ readOnly: true })];

const named = tools.view({ names: ["close"], groups: ["issues"], bind: { tenant: "a", "close.id": 1 }, describe: { ping: "" } });
export const names: readonly "close"[] = named.names;
export const id = named.call("close").then((result): number => (result.ok ? result.value.id : 0));
export const output: Promise<string> = toAiSdk(tools.view({ names: words, groups: words, bind: values })).ping.execute({});
// @ts-expect-error
named.call("ping");
// @ts-expect-error
tools.view({ names: ["pign"] });
// @ts-expect-error
tools.view({ groups: ["issue"] });
// @ts-expect-error
tools.view({ bind: { tenat: "a" } });
// @ts-expect-error
tools.view({ describe: { pign: "" } });
`;

test("a view is typed, under every compiler", async () => {
  const compilerOptions = { target: "es2022", module: "nodenext", strict: true, noEmit: true, types: [] };
  const cwd = makeProject({ "tools.ts": source, "usage.ts": usage, "tsconfig.json": { compilerOptions } });
  expect(await toolgen(["gen", "--module", "tools.gen.ts"], { cwd })).toMatchObject({ code: 0 });
  for (const major of [5, 6, 7]) expect(await tsc(major, [], { cwd })).toMatchObject({ stdout: "", code: 0 });
});
