import { canonicalText, isObject, type JsonObject } from "../../support/json.js";
import { invalidArguments, issueOf } from "../call/failure.js";
import type { CallResult, CheckOptions, PreparedCall } from "../types.js";
import type { ShownTool } from "./shown.js";

/** What the AI SDK passes to `execute`. */
export interface ExecuteOptions {
  abortSignal?: AbortSignal | undefined;
  toolCallId?: string;
  messages?: readonly { content: unknown }[];
  context?: unknown;
  experimental_context?: unknown;
}

/** For arguments that a check has already decoded from strict mode. */
const AS_CHECKED: CheckOptions = { strict: false, repair: false };

const TRANSFORMED_TWICE = {
  path: "",
  message:
    "the application replaced them after the tool's schema or class had run, and it would change or refuse them a second time",
};

/** When a run resumes, the approval request in its history holds what the model sent. */
function sentBeforeApproval({ messages = [], toolCallId }: ExecuteOptions): unknown {
  const isRequest = (part: unknown): boolean =>
    isObject(part) && part.type === "tool-approval-request" && part.toolCallId === toolCallId;
  const request = messages.flatMap(({ content }) => content).findLast(isRequest);
  return isObject(request) ? request.inputSchemaInput : undefined;
}

/** The arguments of a valid call as JSON. A `@schema` may have made something that has no such form. */
function jsonOf(name: string, call: PreparedCall): CallResult<JsonObject> {
  try {
    return call.ok ? { ok: true, value: call.json, repairs: [] } : { ok: false, error: call.error };
  } catch (thrown) {
    return invalidArguments(name, [issueOf(thrown)]);
  }
}

/**
 * The SDK gives what `validate` returns to approval rules, to the conversation and then to `execute`. So that is the
 * handler's arguments as JSON, and `execute` goes back from it to the prepared call.
 */
export class AiSdkInput {
  private readonly prepared = new WeakMap<object, { call: PreparedCall; text: string }>();
  private hasValidated = false;

  constructor(
    private readonly tool: ShownTool,
    private readonly hasSchemas: boolean,
  ) {}

  async validate(sent: unknown): Promise<CallResult<JsonObject>> {
    const { tool } = this;
    this.hasValidated = true;
    const call = await tool.prepare(sent);
    // The SDK also validates a stored chat, which holds our own output. That passes here, but never runs.
    const stored = !call.ok && tool.strict ? await tool.prepare(sent, AS_CHECKED) : undefined;
    const result = jsonOf(tool.name, stored && this.gives(stored, sent) ? stored : call);
    if (result.ok) this.prepared.set(result.value, { call, text: canonicalText(result.value) });
    if (result.ok || call.ok) return result;
    // The call ends here. Middleware may reword the failure, but a success would be taken for valid arguments.
    const answer = await tool.run(call, {});
    if (answer.ok || answer.error.message === result.error.message) return result;
    return { ok: false, error: { ...answer.error, issues: [] } };
  }

  async callFor(input: unknown, options: ExecuteOptions): Promise<PreparedCall> {
    const { tool } = this;
    const known = this.prepared.get(input as object);
    this.prepared.delete(input as object);
    if (known?.text === canonicalText(input)) return known.call;
    // A history may come from a browser, so it is believed only if it leads to the approved arguments.
    const sent = sentBeforeApproval(options);
    const resumed = sent === undefined ? undefined : await tool.prepare(sent);
    if (resumed && this.gives(resumed, input)) return resumed;
    // The application has changed the arguments, or calls the tool itself.
    const call = await tool.prepare(input, AS_CHECKED);
    const mayBeSchemaOutput = this.hasSchemas && (this.hasValidated || Boolean(options.messages?.length));
    if (!mayBeSchemaOutput || this.gives(call, input)) return call.ok ? call : tool.prepare(input);
    const refusal = invalidArguments(tool.name, [TRANSFORMED_TWICE]);
    return { ...refusal, run: async () => refusal };
  }

  private gives(call: PreparedCall, input: unknown): boolean {
    const json = jsonOf(this.tool.name, call);
    return json.ok && canonicalText(json.value) === canonicalText(input);
  }
}
