import { innerMap } from "../../support/groups.js";
import { isObject, type JsonObject, parseOrUndefined } from "../../support/json.js";
import { asText, dataUrl, isImageType, joinText, PDF, type Piece } from "../../targets/exchange.js";
import type { Toolset } from "../toolset-types.js";
import type { PreparedCall } from "../types.js";
import { type ApprovalRule, type ApprovalRules, needsPerson, rulesByTool } from "./approval.js";
import { type AdapterOptions, type ShownTool, shownTools } from "./shown.js";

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

/** What the SDK's `toolSearchTool()` makes. OpenAI runs the search. */
type HostedSearch = { type: "hosted_tool"; name: "tool_search"; providerData: { type: "tool_search" } };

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
  const run = async ({ toolCall }: { toolCall: { arguments: string; callId?: string } }): Promise<object> => {
    const checked = isObject(parseOrUndefined(toolCall.arguments)) ? undefined : await tool.prepare(toolCall.arguments);
    if (checked?.ok !== false) return { behavior: { type: "allow" } };
    const result = await tool.run(checked, { callId: toolCall.callId });
    return { behavior: { type: "rejectContent", message: `Error: ${(result.ok ? checked : result).error.message}` } };
  };
  return { type: "tool_input", name: "toolgen", run };
}

function toAgentTool(tool: ShownTool, rule: ApprovalRule | undefined): OpenAiAgentsTool {
  const { name, description, schema, strict = false } = tool;
  /** The calls that the rule has judged, by run and call id. */
  const judged = new WeakMap<object, Map<unknown, { text: string; call: PreparedCall }>>();

  async function needsApproval(context?: unknown, input?: unknown, callId?: string): Promise<boolean> {
    if (rule === undefined) return false;
    const text = JSON.stringify(input);
    const call = await tool.prepare(text);
    innerMap(judged, Object(context)).set(callId, { text, call });
    return needsPerson(rule, call, context);
  }

  async function invoke(
    this: OpenAiAgentsTool | undefined,
    context: unknown,
    input: string,
    details?: InvokeDetails,
  ): Promise<string | AgentOutput[]> {
    const [signal, callId] = [details?.signal, details?.toolCall?.callId];
    const earlier = judged.get(Object(context))?.get(callId);
    judged.get(Object(context))?.delete(callId);
    const isJudged = earlier && (!earlier.call.ok || earlier.text === JSON.stringify(parseOrUndefined(input)));
    let call = isJudged ? earlier.call : await tool.prepare(input, { signal });
    // A `needsApproval` of the application's sees arguments as sent, so a repair must not get a call past it.
    const hook = this?.needsApproval ?? needsApproval;
    if (hook !== needsApproval && call.ok && call.repairs.length > 0) {
      const evades =
        !(await hook(context, parseOrUndefined(input), callId)) && (await hook(context, call.arguments, callId));
      if (evades) call = await tool.prepare(input, { signal, repair: false });
    }
    const result = await tool.run(call, { signal, callId });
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
    ...(tool.isDeferred && { deferLoading: true }),
    ...{ inputGuardrails: [objectGuardrail(tool)] },
  };
}

/**
 * The value for an `Agent`'s `tools` in the OpenAI Agents SDK. They are plain objects, since the SDK's `tool` function
 * would rename them and rewrite their schemas and arguments a second time.
 */
export function toOpenAiAgents<Results, Data, Inputs = unknown>(
  tools: Toolset<Results, Data, keyof Results & string, Inputs>,
  options?: OpenAiAgentsOptions<NoInfer<Results>, Data, NoInfer<Inputs>> & { search?: false },
): OpenAiAgentsTool[];
export function toOpenAiAgents<Results, Data, Inputs = unknown>(
  tools: Toolset<Results, Data, keyof Results & string, Inputs>,
  options: OpenAiAgentsOptions<NoInfer<Results>, Data, NoInfer<Inputs>>,
): (OpenAiAgentsTool | HostedSearch)[];
export function toOpenAiAgents<Results, Data, Inputs = unknown>(
  tools: Toolset<Results, Data, keyof Results & string, Inputs>,
  { needsApproval = {}, ...options }: OpenAiAgentsOptions<NoInfer<Results>, Data, NoInfer<Inputs>> = {},
): (OpenAiAgentsTool | HostedSearch)[] {
  const shown = shownTools(tools as Toolset, options);
  const rules = rulesByTool(tools as Toolset, shown, needsApproval);
  const made = shown.map((tool) => toAgentTool(tool, rules.get(tool)));
  const search: HostedSearch = { type: "hosted_tool", name: "tool_search", providerData: { type: "tool_search" } };
  return shown.some(({ isDeferred }) => isDeferred) ? [...made, search] : made;
}
