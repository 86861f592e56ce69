import { canonicalText, isObject, type JsonObject } from "../../support/json.js";
import { UNSPELLED } from "../decode.js";
import { invalidArguments, issueOf } from "../failure.js";
import type { CallResult, CheckOptions } from "../types.js";
import type { ShownTool } from "./shown.js";

/** What the AI SDK passes to `execute`. */
export interface ExecuteOptions {
  abortSignal?: AbortSignal | undefined;
  toolCallId?: string;
  messages?: readonly { content: unknown }[];
}

/** For arguments that a check has already put into their ordinary spelling. */
const AS_CHECKED: CheckOptions = { strict: false, repair: false };

const TRANSFORMED_TWICE = {
  path: "",
  message:
    "the application replaced them after the tool's @schema had run, and it would change or refuse them a second time",
};

/** When a run resumes, the approval request in its history holds what the model sent. */
function sentBeforeApproval({ messages = [], toolCallId }: ExecuteOptions): unknown {
  const isRequest = (part: unknown): boolean =>
    isObject(part) && part.type === "tool-approval-request" && part.toolCallId === toolCallId;
  const request = messages.flatMap(({ content }) => content).findLast(isRequest);
  return isObject(request) ? request.inputSchemaInput : undefined;
}

/**
 * The SDK gives what `validate` returns to approval rules, to the conversation and then to `execute`. So that is the
 * handler's arguments as JSON, and `execute` goes back from it to what the model sent.
 */
export class AiSdkInput {
  private readonly sources = new WeakMap<object, { sent: unknown; text: string }>();
  private hasValidated = false;

  constructor(private readonly tool: ShownTool) {}

  async validate(sent: unknown): Promise<CallResult<JsonObject>> {
    this.hasValidated = true;
    let result = await this.checkAsJson(sent);
    if (!result.ok && this.tool.strict) {
      // The SDK also validates a stored chat, which holds our own output. That passes here, but never runs.
      const stored = await this.checkAsJson(sent, AS_CHECKED);
      if (isSame(stored, sent)) result = stored;
    }
    if (result.ok) {
      Object.defineProperty(result.value, UNSPELLED, { value: true });
      this.sources.set(result.value, { sent, text: canonicalText(result.value) });
      return result;
    }
    // The call ends here. Middleware may reword the failure, but a success would be taken for valid arguments.
    const answer = await this.tool.refuse(result);
    if (answer.ok || answer.error.message === result.error.message) return result;
    return { ok: false, error: { ...answer.error, issues: [] } };
  }

  async execute(input: unknown, options: ExecuteOptions): Promise<CallResult> {
    const { abortSignal } = options;
    const source = isObject(input) ? this.sources.get(input) : undefined;
    if (source && source.text === canonicalText(input)) return this.tool.call(source.sent, abortSignal);
    // A history may come from a browser, so it is believed only if it leads to the approved arguments.
    const sent = sentBeforeApproval(options);
    if (sent !== undefined && isSame(await this.checkAsJson(sent), input)) return this.tool.call(sent, abortSignal);
    // The application has changed the arguments, or calls the tool itself.
    const checked = await this.checkAsJson(input, AS_CHECKED);
    const mayBeSchemaOutput = this.tool.hasSchemas && (this.hasValidated || Boolean(options.messages?.length));
    if (mayBeSchemaOutput && !isSame(checked, input))
      return this.tool.refuse(invalidArguments(this.tool.name, [TRANSFORMED_TWICE]), abortSignal);
    return this.tool.call(input, abortSignal, checked.ok ? AS_CHECKED : {});
  }

  private async checkAsJson(args: unknown, overrides?: CheckOptions): Promise<CallResult<JsonObject>> {
    const result = await this.tool.check(args, overrides);
    try {
      return result.ok ? { ...result, value: this.tool.toJson(result.value) } : result;
    } catch (thrown) {
      return invalidArguments(this.tool.name, [issueOf(thrown)]);
    }
  }
}

function isSame(result: CallResult, input: unknown): boolean {
  return result.ok && canonicalText(result.value) === canonicalText(input);
}
