import { isObject } from "../../support/json.js";
import { joinText, type Piece } from "../../targets/exchange.js";
import type { Failure } from "../failure.js";
import type { CallResult, Toolset } from "../types.js";
import { type ApprovalRules, judgeApproval, rulesByTool } from "./approval.js";
import { type AdapterOptions, type ShownTool, shownTools, type TypedToolset } from "./shown.js";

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
  description(toolCall: { args: object }): Promise<string>;
}

/** The calls that nobody was asked about because they were invalid, by their arguments object. */
const refusedCalls = new WeakMap<object, Failure>();

/** LangGraph pauses or redirects a graph by throwing, and also throws when it is resumed with a wrong value. */
function isGraphSignal(thrown: unknown): boolean {
  return isObject(thrown) && (thrown.is_bubble_up === true || Symbol.for("langgraph.invalid_resume") in thrown);
}

/** The arguments that a rule has judged, by their call. LangGraph copies them on their way from the rule to the tool. */
const judgedCalls = new Map<string, unknown>();
const MOST_JUDGED_CALLS = 4096;

const callKey = ({ name }: ShownTool, id: unknown, args: unknown): string => JSON.stringify([name, id, args]);

function keepJudged(tool: ShownTool, id: unknown, args: unknown): void {
  judgedCalls.set(callKey(tool, id, args), args);
  // A call that is rejected, or resumed elsewhere, is never taken.
  if (judgedCalls.size > MOST_JUDGED_CALLS) judgedCalls.delete(judgedCalls.keys().next().value as string);
}

/** The very object that the rule judged, so that the call gets the same verdict, and the same output of a `@schema`. */
function takeJudged(tool: ShownTool, id: unknown, args: unknown): unknown {
  if (judgedCalls.size === 0 || id === undefined) return args;
  const key = callKey(tool, id, args);
  const judged = judgedCalls.get(key) ?? args;
  judgedCalls.delete(key);
  return judged;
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
  return shownTools(tools, options).map((shown) => {
    const { name, description, schema } = shown;
    const run = async (
      sent: unknown,
      config?: { signal?: AbortSignal; toolCall?: { id?: string } },
    ): Promise<[unknown, CallResult]> => {
      const args = takeJudged(shown, config?.toolCall?.id, sent);
      const refusal = refusedCalls.get(args as object);
      const result = await (refusal ? shown.refuse(refusal, config?.signal) : shown.call(args, config?.signal));
      if (!result.ok && isGraphSignal(result.error.cause)) throw result.error.cause;
      return [messageContent(shown, result), result];
    };
    const made = create(run, { name, description, schema, responseFormat: "content_and_artifact" });
    leaveCheckToToolset(made);
    return made;
  });
}

/** The value for `interruptOn` in LangChain's `humanInTheLoopMiddleware`. Pass the same options as to `toLangChain`. */
export function toInterruptOn<Results, Data, Inputs = unknown>(
  tools: TypedToolset<Results, Data, Inputs>,
  rules: NoInfer<ApprovalRules<Results, Inputs>>,
  options: AdapterOptions<Data> = {},
): Record<string, LangChainApproval> {
  const entries = [...rulesByTool(tools, shownTools(tools, options), rules)].map(
    ([tool, rule]): [string, LangChainApproval] => [
      tool.name,
      {
        allowedDecisions: ["approve", "edit", "reject"],
        when: async (request) => {
          const { args, id } = request.toolCall as { args: object; id?: string };
          if (tool.hasSchemas) keepJudged(tool, id, args);
          const verdict = await judgeApproval(tool, rule, args, request);
          if (typeof verdict === "boolean") return verdict;
          keepJudged(tool, id, args);
          refusedCalls.set(args, verdict);
          return false;
        },
        description: async ({ args }) => {
          const checked = await tool.check(args);
          return checked.ok
            ? `Run ${tool.name} with ${JSON.stringify(tool.toJson(checked.value), null, 2)}`
            : checked.error.message;
        },
      },
    ],
  );
  return Object.fromEntries(entries);
}
