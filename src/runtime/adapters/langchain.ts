import { isObject } from "../../support/json.js";
import { joinText, type Piece } from "../../targets/exchange.js";
import type { Toolset } from "../toolset-types.js";
import type { CallResult, PreparedCall } from "../types.js";
import { type ApprovalRules, needsPerson, rulesByTool } from "./approval.js";
import { type AdapterOptions, type ShownTool, shownTools } from "./shown.js";

/** The `tool` function of "@langchain/core/tools" or "langchain". */
export type LangChainToolFactory<Tool> = (run: never, fields: never) => Tool;

/** LangChain's `tool` may also return a string-input tool with a zod schema. Ours are never of that kind. */
type WithJsonSchema<Tool> = Exclude<Tool, { schema: { parse: unknown } }>;

interface Structured {
  call(...args: unknown[]): Promise<unknown>;
}

/** Fits LangChain's `InterruptOnConfig`. */
export interface LangChainApproval {
  allowedDecisions: ("approve" | "edit" | "reject")[];
  when(request: { toolCall: { args: object } }): Promise<boolean>;
  description(toolCall: { args: object; id?: string | undefined }): Promise<string>;
}

/** LangGraph pauses or redirects a graph by throwing, and also throws when it is resumed with a wrong value. */
function isGraphSignal(thrown: unknown): boolean {
  return isObject(thrown) && (thrown.is_bubble_up === true || Symbol.for("langgraph.invalid_resume") in thrown);
}

/** The calls that a rule has judged. Rules and tools are made apart, and LangGraph copies a call between the two. */
const judgedCalls = new Map<string, { tools: object; call: PreparedCall }>();
/** A call that is rejected, or resumed in another process, is never taken. */
const MOST_JUDGED_CALLS = 4096;

const callKey = ({ name }: ShownTool, id: unknown, args: unknown): string => JSON.stringify([name, id, args]);

/** The call that the rule judged. Another view may have bound other values, so from one only a refusal is taken. */
function takeJudged(tools: object, key: string): PreparedCall | undefined {
  const judged = judgedCalls.get(key);
  judgedCalls.delete(key);
  return judged?.tools === tools || judged?.call.ok === false ? judged.call : undefined;
}

function toLangChainBlock(piece: Piece): object {
  if (piece.type === "text") return piece;
  const { mimeType, data } = piece;
  return { type: /^(image|audio)\//.exec(mimeType)?.[1] ?? "file", mimeType, data };
}

function messageContent(tool: ShownTool, result: CallResult): string | object[] {
  if (!result.ok) return `Error: ${result.error.message}`;
  const pieces = tool.pieces(result);
  return pieces.every(({ type }) => type === "text") ? joinText(pieces) : pieces.map(toLangChainBlock);
}

/**
 * LangChain checks arguments against `schema` before the tool sees them: it would refuse what can be repaired, and
 * throw a message that tells a model nothing. Its providers read the same property, so only `call` sees an empty one.
 */
function leaveCheckToToolset(tool: Structured): void {
  const { call } = tool;
  async function uncheckedCall(this: Structured, ...args: unknown[]): Promise<unknown> {
    const message = await call.apply(Object.create(this, { schema: { value: {} } }), args);
    if (isObject(message) && isObject(message.artifact) && message.artifact.ok === false) message.status = "error";
    return message;
  }
  Object.defineProperty(tool, "call", { value: uncheckedCall, writable: true, configurable: true });
}

/** Tools for LangChain's `bindTools`, agents and `ToolNode`. Pass LangChain's own `tool` function. */
export function toLangChain<Results, Data, Tool extends object>(
  tools: Toolset<Results, Data>,
  tool: LangChainToolFactory<Tool>,
  options: AdapterOptions<Data> = {},
): WithJsonSchema<Tool>[] {
  if (typeof tool !== "function") {
    throw new TypeError('toLangChain needs LangChain\'s tool function: import { tool } from "@langchain/core/tools".');
  }
  const create = tool as (run: unknown, fields: unknown) => WithJsonSchema<Tool> & Structured;
  return shownTools(tools as Toolset, options).map((shown) => {
    const { name, description, schema } = shown;
    const run = async (
      sent: unknown,
      config?: { signal?: AbortSignal; toolCall?: { id?: string } },
    ): Promise<[unknown, CallResult]> => {
      const [signal, callId] = [config?.signal, config?.toolCall?.id];
      const judged = judgedCalls.size > 0 ? takeJudged(tools, callKey(shown, callId, sent)) : undefined;
      const result = await shown.run(judged ?? (await shown.prepare(sent, { signal })), { signal, callId });
      if (!result.ok && isGraphSignal(result.error.cause)) throw result.error.cause;
      return [messageContent(shown, result), result];
    };
    const deferral = shown.isDeferred && { extras: { defer_loading: true } };
    const made = create(run, { name, description, schema, responseFormat: "content_and_artifact", ...deferral });
    leaveCheckToToolset(made);
    return made;
  });
}

/** The value for `interruptOn` in LangChain's `humanInTheLoopMiddleware`. Pass the same options as to `toLangChain`. */
export function toInterruptOn<Results, Data, Inputs = unknown>(
  tools: Toolset<Results, Data, keyof Results & string, Inputs>,
  rules: NoInfer<ApprovalRules<Results, Inputs>>,
  options: AdapterOptions<Data> = {},
): Record<string, LangChainApproval> {
  const entries = [...rulesByTool(tools as Toolset, shownTools(tools as Toolset, options), rules)].map(
    ([tool, rule]): [string, LangChainApproval] => [
      tool.name,
      {
        allowedDecisions: ["approve", "edit", "reject"],
        when: async (request) => {
          const { args, id } = request.toolCall as { args: object; id?: string };
          const call = await tool.prepare(args);
          if (judgedCalls.size >= MOST_JUDGED_CALLS) judgedCalls.delete(judgedCalls.keys().next().value as string);
          judgedCalls.set(callKey(tool, id, args), { tools, call });
          return needsPerson(rule, call, request);
        },
        description: async ({ id, args }) => {
          const judged = judgedCalls.get(callKey(tool, id, args));
          const call = judged?.tools === tools ? judged.call : await tool.prepare(args);
          return call.ok ? `Run ${tool.name} with ${JSON.stringify(call.json, null, 2)}` : call.error.message;
        },
      },
    ],
  );
  return Object.fromEntries(entries);
}
