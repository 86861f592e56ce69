// Code around tools: what must compile, and what must not.
import { expect } from "vitest";
import { generate } from "../../src/compiler.js";
import { strictest } from "./handler-kinds.js";
import { makeProject, tsc } from "./project.js";

const tools = `
  import type { ToolContext } from "toolgen";
  export interface Query { text: string; limit?: number; since?: Date }
  /** Moves money. @tool */
  export function transfer(to: string, amount: number, urgent: boolean = false, memo?: string, ...tags: string[]): void {
    void [to, amount, urgent, memo, tags];
  }
  /** Searches the ledger. @tool */
  export function search({ text, limit = 10 }: Query, context: ToolContext<{ user: string }>): string {
    return text + limit + context.data.user;
  }
  /** Says whether it is up. @tool */
  export function ping(): void {}
`;

const typed = `
  import { toAiSdk, toOpenAiAgents } from "toolgen/runtime";
  import { createTools, type ToolInputs, type ToolMiddleware } from "./tools.gen.js";
  type Same<A, B> = [A, B, keyof A, keyof B] extends [B, A, keyof B, keyof A] ? true : false;
  export const checks: [
    Same<ToolInputs["transfer"], { to: string; amount: number; urgent: boolean; memo?: string; tags?: string[] }>,
    Same<ToolInputs["search"], { text: string; limit: number; since?: Date }>,
  ] = [true, true];

  const limit: ToolMiddleware = (call, next) => {
    if (call.name === "transfer" && call.arguments && call.arguments.amount > 100) throw new Error("Too much.");
    // @ts-expect-error a misspelt argument
    if (call.name === "transfer" && call.arguments?.urgnet) throw new Error("Not now.");
    return next();
  };
  createTools({ middleware: limit });
  const tools = createTools({
    middleware({ name, arguments: args }, next) {
      if (name === "search") args?.since?.getTime();
      // @ts-expect-error no tool has this argument
      void args?.amuont;
      return next();
    },
  });
  toOpenAiAgents(tools, { needsApproval: { transfer: ({ amount }) => amount > 100 } });
  // @ts-expect-error a misspelt argument
  toOpenAiAgents(tools, { needsApproval: { transfer: (args) => args.urgnet === true } });
  const sent = toAiSdk(tools).search.inputSchema["~standard"].types?.output;
  export const asJson: Same<NonNullable<typeof sent>, { text: string; limit: number; since?: string }> = true;
  const checked = tools.check("transfer", {});
  if (checked.ok) checked.value.amount.toFixed();
  // @ts-expect-error a misspelt argument
  if (checked.ok) void checked.value.amuont;
`;

/** As it was written before modules knew their tools' arguments. */
const untyped = `
  import { createToolset, type Middleware, type ToolCall, type Toolset, type ToolsetOptions } from "toolgen/runtime";
  import { createTools, type ToolData, type ToolInputs, type ToolResults, type Tools } from "./tools.gen.js";
  declare const key: string;
  declare function log(call: ToolCall, args?: Readonly<Record<string, unknown>>): void;
  const shared: Middleware = (call, next) => (call.arguments?.[key], next());
  const withData: Middleware<ToolData> = (call, next) => (call.context.data.user, next());
  const options: ToolsetOptions<ToolData, ToolInputs> = { middleware: withData };
  createTools(options);
  createToolset({ format: 1, strict: false, tools: [] }, {}, options);
  createTools({ middleware: shared });
  createTools({ middleware: (call: ToolCall<ToolData>, next) => (call.arguments?.[key], next()) });
  const tools: Tools = createTools({
    middleware(call, next) {
      log(call, call.arguments);
      if (call.name === "retired" || call.name.startsWith("x") || typeof call.arguments?.["text"] === "string") log(call);
      Object.entries(call.arguments ?? {});
      return withData(call, next);
    },
  });
  export const general: Toolset = tools;
  export const named: Toolset<ToolResults, ToolData> = tools;
  for (const checked of [tools.check(key), general.check("transfer"), tools.check("retired")])
    if (checked.ok) void checked.value[key];
  const checked = tools.check("search");
  export const args: Record<string, unknown> | false = checked.ok && checked.value;
  export const mock: Toolset = { ...general, check: () => ({ ok: true, value: { any: 1 }, repairs: [] }) };
`;

export async function expectTypedInputs(major) {
  const compilerOptions = { ...strictest, module: "nodenext", skipLibCheck: true, noEmit: true };
  const files = { "src/tools.ts": tools, "src/typed.ts": typed, "src/untyped.ts": untyped };
  const cwd = makeProject({ ...files, "tsconfig.json": { compilerOptions, include: ["src"] } });
  expect(await generate({ cwd, cache: false, module: "src/tools.gen.ts" })).toMatchObject({ ok: true });
  expect(await tsc(major, [], { cwd })).toMatchObject({ stdout: "", code: 0 });
}
