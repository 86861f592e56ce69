// MCP asks the user by ending a request with its questions. The client then repeats the request with the answers, and the
// handler runs again from the top. For a 2025 client, the SDK plays both parts.
import {
  type ElicitRequestFormParams,
  type InputRequests,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  PROTOCOL_VERSION_META_KEY,
  type Server,
  type ServerContext,
  UrlElicitationRequiredError,
} from "@modelcontextprotocol/server";
import { stoppedFor, unansweredFailure } from "../runtime/failure.js";
import type { CallError, CallOptions, CallResult, Question } from "../runtime/types.js";
import { SignedState, type StateKey } from "./request-state.js";

const REQUEST_KEY = "question";

/** What the earlier rounds of one request have settled. */
interface History {
  /** Each question, with its answer. A question whose wording has changed since is asked anew. */
  answers: [question: string, answer: unknown][];
  /** The question that the last round ended with. */
  asked?: string;
  /** The last round ended by sending the user to a page. */
  sentAway?: true;
  /** What a handler that uses the SDK's `inputRequired` has stored, and been told. */
  own: Pick<CallOptions, "inputResponses" | "requestState">;
}

type RoundOptions = Pick<CallOptions, "onAsk" | "inputResponses" | "requestState">;

/** One round of a request. */
export class Round {
  private history: History = { answers: [], own: {} };
  private readonly used = new Set<number>();
  private request: unknown;
  private unanswered: Question | undefined;

  constructor(
    private readonly server: Pick<Server, "getClientCapabilities">,
    private readonly context: ServerContext,
    private readonly key: StateKey | undefined,
  ) {}

  /** Gives the call's result, or else the questions that it needs answered. The state is bound to `request`: its name and arguments. */
  async run(
    request: unknown,
    call: (options: RoundOptions) => Promise<CallResult>,
  ): Promise<CallResult | InputRequiredResult> {
    this.request = request;
    const { inputResponses, requestState } = this.context.mcpReq;
    const state = requestState();
    if (state !== undefined) this.history = await this.signed().verify(state);
    if (!this.takeResponses(inputResponses))
      return stoppedFor("declined", "The user did not open the page that the call needs.");
    const result = await call({ onAsk: (question) => this.answer(question), ...this.history.own });
    // Neither the handler nor middleware can hide a question, whatever they made of its interruption.
    if (this.unanswered) return this.put(this.unanswered);
    return (!result.ok && this.passOn(result.error)) || result;
  }

  private get isLegacy(): boolean {
    const envelope: Record<string, unknown> | undefined = this.context.mcpReq.envelope;
    return envelope?.[PROTOCOL_VERSION_META_KEY] === undefined;
  }

  private signed(): SignedState<History> {
    return new SignedState(this.context, this.request, this.key);
  }

  /** False if the user was sent to a page and would not go. Only a question that the state names can be answered. */
  private takeResponses(responses: Record<string, unknown> | undefined): boolean {
    const { asked, sentAway, answers, own } = this.history;
    if (sentAway) {
      const views = Object.keys(responses ?? {}).map((key) => inputResponse(responses, key));
      return views.every((view) => view.kind !== "elicit" || view.action === "accept");
    }
    if (asked === undefined) own.inputResponses = responses;
    else {
      const view = inputResponse(responses, REQUEST_KEY);
      if (view.kind === "elicit") answers.push([asked, view.action === "accept" && (view.content ?? {})]);
    }
    return true;
  }

  private answer(question: Question): boolean | object {
    const { answers } = this.history;
    const at = answers.findIndex(([asked], index) => asked === questionKey(question) && !this.used.has(index));
    if (at < 0) {
      this.unanswered ??= question;
      throw new Error("The user has yet to answer.");
    }
    this.used.add(at);
    const answer = answers[at]?.[1] as object | false;
    return question.kind === "confirm" ? answer !== false : answer;
  }

  private put(question: Question): CallResult | Promise<InputRequiredResult> {
    // The SDK's refusal would not tell the model whether the tool ran. The 2026 revision has an error for this case.
    const capabilities = this.isLegacy ? this.server.getClientCapabilities() : undefined;
    if (capabilities && !capabilities.elicitation)
      return unansweredFailure(question, "it must ask the user, and this client does not support elicitation");
    const requestedSchema = question.schema as ElicitRequestFormParams["requestedSchema"];
    const request = inputRequired.elicit({ message: question.message, requestedSchema });
    return this.end({ [REQUEST_KEY]: request }, { asked: questionKey(question) });
  }

  /** For what a handler asked through the SDK. Undefined for any other failure. */
  private passOn({ reason, cause }: CallError): Promise<InputRequiredResult> | undefined {
    const requested = reason === "input-required" && (cause as InputRequiredResult | undefined);
    if (requested) return this.end(requested.inputRequests, { own: { requestState: requested.requestState } });
    if (!(cause instanceof UrlElicitationRequiredError)) return undefined;
    if (this.isLegacy) throw cause;
    // The 2026 revision has no such error, and sends the same pages as questions.
    const pages = cause.elicitations.map(({ message, url }, at) => [
      `page${at}`,
      inputRequired.elicitUrl({ message, url }),
    ]);
    return this.end(Object.fromEntries(pages), { sentAway: true });
  }

  private async end(inputRequests: InputRequests | undefined, next: Partial<History>): Promise<InputRequiredResult> {
    const { answers, own } = this.history;
    const requestState = await this.signed().sign({ answers, own, ...next });
    return inputRequired({ ...(inputRequests && { inputRequests }), requestState });
  }
}

function questionKey({ kind, message, schema }: Question): string {
  return JSON.stringify([kind, message, Object.keys(schema.properties ?? {})]);
}
