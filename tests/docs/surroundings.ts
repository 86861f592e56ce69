// What the manual's examples take for granted, such as `reply` or `db`, as real code in the example project.

export const SURROUNDINGS = {
  "given/helpers.ts": `
    export interface User { name: string; canWrite: boolean }
    export const user: User = { name: "Ann", canWrite: true };
    export const userOf = async (_header: string | null | undefined) => user;
    export const verifyJwt = async (_token: string) => ({ sub: "ann", aud: "", exp: 0, scope: "", client_id: "app" });
    export const renderChart = async () => new Uint8Array([1, 2, 3]);
    export const loadPages = async (_user: User, _options: { signal: AbortSignal }) => [{ title: "Home" }];
    export const index = async (_page: { title: string }, _options: { signal: AbortSignal }) => {};
    export const db = "issues.json", file = "issues.json", token = "secret", question = "Trim this.";
    export const text = '[{"name":"ping","description":"Check the line.","inputSchema":{"type":"object"}}]';
    export const oldText = text, newText = text;`,
  "given/toolset.ts": `
    export { createTools } from "../src/tools.gen.js";
    import { createTools } from "../src/tools.gen.js";
    export const tools = createTools();
    export { ToolError, type ToolContext } from "toolgen";
    export { toAiSdk, toLangChain, toOpenAiAgents, toStandardSchema } from "toolgen/runtime";
    export { createFetchHandler, serveHttp } from "toolgen/mcp";
    export const app = { all: (_path: string, _handle: (c: { req: { raw: Request } }) => Promise<Response>) => {} };`,
  "given/anthropic.ts": `
    import Anthropic from "@anthropic-ai/sdk";
    export { Anthropic };
    export const model = "a-model";
    const asking = [{ type: "tool_use", id: "c", name: "normalize_label", input: { text: " a " } }];
    export const reply = { role: "assistant", content: asking, stop_reason: "tool_use" } as Anthropic.Message;
    const replies = [reply, { role: "assistant", content: [], stop_reason: "end_turn" }];
    export const client = new Anthropic({ apiKey: "dummy", baseURL: "http://127.0.0.1:9", fetch: async () => Response.json(replies.shift()) });`,
  "given/ai.ts": `
    import { MockLanguageModelV4 } from "ai/test";
    const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
    export const model = new MockLanguageModelV4({ doGenerate: { content: [], finishReason: { unified: "stop" }, usage, warnings: [] } as never });`,
  "given/langchain.ts": `
    import { FakeStreamingChatModel } from "@langchain/core/utils/testing";
    export const model = new FakeStreamingChatModel({});`,
  "given/agents.ts": `
    import { setDefaultOpenAIClient, setTracingDisabled } from "@openai/agents";
    import OpenAI from "openai";
    const said = { type: "message", id: "m", role: "assistant", status: "completed", content: [{ type: "output_text", text: "Done.", annotations: [] }] };
    setTracingDisabled(true);
    setDefaultOpenAIClient(new OpenAI({ apiKey: "dummy", baseURL: "http://127.0.0.1:9", fetch: async () => Response.json({ id: "r", output: [said] }) }) as never);`,
  "classes/classes.ts": `
    export class Tracker {
      constructor(readonly file: string) {}
      /** Say where the issues are kept. @tool */ where(): string { return this.file; }
    }
    export class Billing { /** Say what is owed. @tool */ static owed(): string { return "nothing"; } }
    export const app = { get: <T>(Class: abstract new (...args: never[]) => T) => Reflect.construct(Class, ["file"]) as T };`,
};

const exportsOf = (text) =>
  [...text.matchAll(/export (?:const|interface|class) (\w+)|, (\w+) = |export \{([^}]*)\}/g)].flatMap(
    ([, first, next, list]) => first ?? next ?? list.split(",").map((name) => name.trim()),
  );

/** The import statements that an example leaves out. It is to be saved one folder below the project's root. */
export function missingImports(code) {
  const files = ["given/helpers.ts", "given/toolset.ts", "given/anthropic.ts"];
  if (code.includes('from "ai"')) files.unshift("given/ai.ts");
  if (code.includes("@langchain")) files.unshift("given/langchain.ts");
  if (/\bTracker\b/.test(code)) files.unshift("classes/classes.ts");
  const bare = code.replace(/"[^"\n]*"|\/\/.*|\/\*[\s\S]*?\*\//g, "");
  const taken = new Set();
  const lines = files.flatMap((file) =>
    exportsOf(SURROUNDINGS[file]).flatMap((entry) => {
      const name = entry.replace("type ", "");
      const isDeclared = new RegExp(
        `(?:const|function|class) ${name}\\b|(?:import|const)[^;=]*\\{[^}]*\\b${name}\\b[^}]*\\} (?:from|=)`,
      ).test(bare);
      if (taken.has(name) || isDeclared || !new RegExp(`(?<![.\\w])${name}\\b(?!:)`).test(bare)) return [];
      taken.add(name);
      const from = name === "createTools" && files.includes("classes/classes.ts") ? "classes/tools.gen.ts" : file;
      return `import { ${name === "User" ? "type User" : entry} } from "../${from.replace(/\.ts$/, ".js")}";`;
    }),
  );
  if (code.includes("@openai/agents")) lines.unshift('import "../given/agents.js";');
  return lines.join("\n");
}
