import { innerMap } from "../../support/groups.js";
import { isObject, type JsonObject } from "../../support/json.js";
import { asText, dataUrl, isImageType, joinText, PDF, type Piece } from "../../targets/exchange.js";
import type { Failure } from "../failure.js";
import { parseOrUndefined } from "../json-text.js";
import { type ApprovalRule, type ApprovalRules, judgeApproval, rulesByTool } from "./approval.js";
import { type AdapterOptions, type ShownTool, shownTools, type TypedToolset } from "./shown.js";

type AgentOutput =
  | { type: "text"; text: string }
  | { type: "image"; image: string }
  | { type: "file"; file: { data: string; mediaType: string; filename: string } };

/** Fits the OpenAI Agents SDK's `FunctionTool`. */
export interface OpenAiAgentsTool {
  type: "function";
  name: string;
  description: string;
  parameters: {
    type: "object";
    properties: Record<string, JsonObject>;
    required: string[];
    additionalProperties: false;
  };
  strict: boolean;
  invoke(
    context: unknown,
    input: string,
    details?: { signal?: AbortSignal | undefined },
  ): Promise<string | AgentOutput[]>;
  needsApproval(context?: unknown, input?: unknown, callId?: string): Promise<boolean>;
  isEnabled(): Promise<boolean>;
}

export interface OpenAiAgentsOptions<Results, Data, Inputs> extends AdapterOptions<Data> {
  needsApproval?: ApprovalRules<Results, Inputs> | undefined;
}

type InvokeDetails = { signal?: AbortSignal | undefined; toolCall?: { callId: string } };

function toOutput(piece: Piece): AgentOutput {
  if (piece.type === "media") {
    if (isImageType(piece.mimeType)) return { type: "image", image: dataUrl(piece) };
    if (piece.mimeType === PDF)
      return { type: "file", file: { data: piece.data, mediaType: PDF, filename: "result.pdf" } };
  }
  return { type: "text", text: asText(piece) };
}

/**
 * The SDK has a person approve any call that is no JSON object, whatever `needsApproval` says. Under its option
 * `preApprovalInputGuardrails`, this answers such a call first.
 */
function objectGuardrail(tool: ShownTool): object {
  const run = async ({ toolCall }: { toolCall: { arguments: string } }): Promise<object> => {
    const checked = isObject(parseOrUndefined(toolCall.arguments)) ? undefined : await tool.check(toolCall.arguments);
    if (checked?.ok !== false) return { behavior: { type: "allow" } };
    const result = await tool.refuse(checked);
    return { behavior: { type: "rejectContent", message: `Error: ${(result.ok ? checked : result).error.message}` } };
  };
  return { type: "tool_input", name: "toolgen", run };
}

/** Whether a `needsApproval` of the application's, which sees arguments as sent, would ask only once they are repaired. */
async function repairEvadesApproval(
  tool: ShownTool,
  text: string,
  asks: (args: unknown) => Promise<boolean>,
): Promise<boolean> {
  const checked = await tool.check(text);
  return checked.ok && checked.repairs.length > 0 && !(await asks(parseOrUndefined(text))) && asks(checked.value);
}

function toAgentTool(tool: ShownTool, rule: ApprovalRule | undefined): OpenAiAgentsTool {
  const { name, description, schema, strict = false } = tool;
  /** By run and call id. */
  const refusals = new WeakMap<object, Map<unknown, Failure>>();
  /** The arguments that a rule has judged, by run and call id. A call with the same object shares their check. */
  const judged = new WeakMap<object, Map<unknown, unknown>>();

  async function needsApproval(context?: unknown, input?: unknown, callId?: string): Promise<boolean> {
    if (rule === undefined) return false;
    const sent = tool.hasSchemas && isObject(input) ? input : JSON.stringify(input);
    innerMap(judged, Object(context)).set(callId, sent);
    const verdict = await judgeApproval(tool, rule, sent, context);
    if (typeof verdict === "boolean") return verdict;
    innerMap(refusals, Object(context)).set(callId, verdict);
    return false;
  }

  async function invoke(
    this: OpenAiAgentsTool | undefined,
    context: unknown,
    input: string,
    details?: InvokeDetails,
  ): Promise<string | AgentOutput[]> {
    const callId = details?.toolCall?.callId;
    const refusal = refusals.get(Object(context))?.get(callId);
    refusals.get(Object(context))?.delete(callId);
    const hook = this?.needsApproval ?? needsApproval;
    const evades =
      hook !== needsApproval && (await repairEvadesApproval(tool, input, (args) => hook(context, args, callId)));
    const earlier = judged.get(Object(context))?.get(callId);
    judged.get(Object(context))?.delete(callId);
    const args =
      isObject(earlier) && JSON.stringify(earlier) === JSON.stringify(parseOrUndefined(input)) ? earlier : input;
    const result = refusal
      ? await tool.refuse(refusal, details?.signal)
      : await tool.call(args, details?.signal, evades ? { repair: false } : {});
    if (!result.ok) return `Error: ${result.error.message}`;
    const pieces = tool.pieces(result);
    const outputs = pieces.map(toOutput);
    return outputs.every(({ type }) => type === "text") ? joinText(pieces) : outputs;
  }

  return {
    type: "function",
    name,
    description,
    parameters: {
      ...schema,
      properties: schema.properties ?? {},
      required: schema.required ?? [],
      additionalProperties: false,
    },
    strict,
    invoke,
    needsApproval,
    isEnabled: async () => true,
    ...{ inputGuardrails: [objectGuardrail(tool)] },
  };
}

/**
 * The value for an `Agent`'s `tools` in the OpenAI Agents SDK. They are plain objects, since the SDK's `tool` function
 * would rename them and rewrite their schemas and arguments a second time.
 */
export function toOpenAiAgents<Results, Data, Inputs = unknown>(
  tools: TypedToolset<Results, Data, Inputs>,
  { needsApproval = {}, ...options }: OpenAiAgentsOptions<NoInfer<Results>, Data, NoInfer<Inputs>> = {},
): OpenAiAgentsTool[] {
  const shown = shownTools(tools, options);
  const rules = rulesByTool(tools, shown, needsApproval);
  return shown.map((tool) => toAgentTool(tool, rules.get(tool)));
}
