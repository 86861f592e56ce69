// What a call asks of its client, and the answers. How a question travels is for `rounds.ts` to say.
import {
  type ElicitRequestFormParams,
  type InputRequest,
  type InputRequests,
  type InputRequiredResult,
  type InputResponseView,
  inputRequired,
  inputResponse,
  MissingRequiredClientCapabilityError,
  UrlElicitationRequiredError,
} from "@modelcontextprotocol/server";
import type { LogLevel, McpClient, Root } from "../api/client.js";
import { ToolError } from "../api/tool-error.js";
import { type Failure, stoppedFor, unansweredFailure } from "../runtime/call/failure.js";
import type { LifetimeOptions } from "../runtime/call/lifetime.js";
import { encode } from "../runtime/results/encode.js";
import type { CallError, CallResult, Question, UserAnswer } from "../runtime/types.js";
import { ANYTHING } from "../schema/schema.js";
import { Checker } from "../validate/check-value.js";
import type { Peer } from "./peer.js";

/** How often a handler may return `inputRequired` to a 2025 client, as in the SDK. A 2026 client counts for itself. */
const MOST_ROUNDS = 8;

/** What the client has answered so far. */
export interface Transcript {
  /** Each request, as JSON, with its answer. A question whose wording has changed since is asked anew. */
  answers: [request: string, answer: InputResponseView][];
  /** What a handler that returns the SDK's `inputRequired` has stored, and been told. */
  own: Pick<LifetimeOptions, "inputResponses" | "requestState">;
  /** The user was sent to a page, and would not go. */
  isRefused?: boolean;
}

/** Requests for the client, from `ask` or `roots`, from a handler's result, or from the error that it threw. */
export interface Asked {
  from: "context" | "result" | "error";
  requests: InputRequests;
}

export type Call = (options: LifetimeOptions) => Promise<CallResult>;

/** Adds the client's responses to the transcript. False if they do not answer what was asked. */
export function record(transcript: Transcript, { from, requests }: Asked, responses: Peer["responses"]): boolean {
  if (from === "result") transcript.own.inputResponses = responses;
  else if (from === "error") {
    const views = Object.keys(requests).map((key) => inputResponse(responses, key));
    transcript.isRefused = views.some((view) => view.kind === "elicit" && view.action !== "accept");
  } else {
    const view = inputResponse(responses, "question");
    if (view.kind !== (requests.question?.method === "roots/list" ? "roots" : "elicit")) return false;
    transcript.answers.push([JSON.stringify(requests.question), view]);
  }
  return true;
}

export class Conversation {
  private readonly used = new Set<number>();
  private turn: Promise<unknown> | undefined;
  private roots: Promise<Root[]> | undefined;
  /** Neither the handler nor middleware can hide a question that got no answer, whatever they made of that. */
  private unanswered: Failure | Error | undefined;

  /** `put` resolves once the answer is in the transcript. `peer` is that of the latest request. */
  constructor(
    public peer: Peer,
    readonly transcript: Transcript,
    private readonly put: (asked: Asked) => Promise<void>,
  ) {}

  /** Makes the call, and again only if the handler ended by asking for that. */
  async run(call: Call, signal: AbortSignal): Promise<CallResult> {
    for (let round = 0; !this.transcript.isRefused; round++) {
      this.used.clear();
      const result = await call({
        signal,
        client: this.client(),
        onProgress: (progress) => this.peer.onProgress?.(progress),
        onAsk: (question) => this.ask(question),
        ...this.transcript.own,
      });
      if (this.unanswered instanceof Error) throw this.unanswered;
      const asked = result.ok || this.unanswered ? undefined : this.askedBy(result.error);
      if (!asked) return this.unanswered ?? result;
      try {
        if (this.peer.send && round === MOST_ROUNDS) throw new Error(`it has asked ${MOST_ROUNDS} times already`);
        await this.inTurn(() => this.put(asked));
      } catch (error) {
        return stoppedFor("unanswered", `The call needs input from the client, but ${(error as Error).message}.`);
      }
    }
    return stoppedFor("declined", "The user did not open the page that the call needs.");
  }

  private client(): McpClient | undefined {
    const { client, capabilities } = this.peer;
    const log: McpClient["log"] = (level, data) => this.log(level, data).catch(() => {});
    return client && { ...client, capabilities, log, roots: () => this.listRoots() };
  }

  private async listRoots(): Promise<Root[] | undefined> {
    if (!this.peer.capabilities.roots) return undefined;
    this.roots ??= this.answerTo(inputRequired.listRoots()).then(
      (view) => (view as { roots: Root[] }).roots,
      (error: Error) => Promise.reject(new ToolError(`The call needs the client's roots, but ${error.message}.`)),
    );
    return this.roots;
  }

  /** It fails if the client has gone, which must not fail the handler. */
  private async log(level: LogLevel, data: unknown): Promise<void> {
    await this.peer.client?.log(level, encode(data, new Checker(ANYTHING), { faults: [] }) ?? null);
  }

  /** A person takes one question at a time. After one that failed no more are put, unless the handler can do without it. */
  private inTurn<Value>(step: () => Promise<Value>, isOptional = false): Promise<Value> {
    const done = this.turn ? this.turn.then(step) : step();
    this.turn = isOptional ? done.catch(() => {}) : done;
    return done;
  }

  private answerTo(question: InputRequest): Promise<InputResponseView> {
    const [{ answers }, key] = [this.transcript, JSON.stringify(question)];
    const find = (): number => answers.findIndex(([asked], at) => asked === key && !this.used.has(at));
    return this.inTurn(async () => {
      if (find() < 0) await this.put({ from: "context", requests: { question } });
      const at = find();
      this.used.add(at);
      return answers[at]?.[1] ?? Promise.reject(new Error("the client's reply is no answer"));
    }, question.method === "roots/list");
  }

  private async ask(question: Question): Promise<UserAnswer> {
    const { capabilities, send } = this.peer;
    try {
      if (!capabilities.elicitation || (capabilities.elicitation.url && !capabilities.elicitation.form)) {
        // The 2026 revision has an error for this case.
        const requiredCapabilities = { elicitation: { form: {} } };
        if (!send) this.unanswered ??= new MissingRequiredClientCapabilityError({ requiredCapabilities });
        throw new Error("this client does not support elicitation");
      }
      const requestedSchema = question.schema as ElicitRequestFormParams["requestedSchema"];
      const view = await this.answerTo(inputRequired.elicit({ message: question.message, requestedSchema }));
      return (
        view.kind === "elicit" && view.action === "accept" && (question.kind === "confirm" || (view.content ?? {}))
      );
    } catch (error) {
      this.unanswered ??= unansweredFailure(question, `it must ask the user, and ${(error as Error).message}`);
      throw error;
    }
  }

  /** What a handler asked through the SDK. Undefined for any other failure. */
  private askedBy({ reason, cause }: CallError): Asked | undefined {
    if (reason === "input-required" && cause) {
      const { inputRequests = {}, requestState } = cause as InputRequiredResult;
      this.transcript.own = { requestState };
      return { from: "result", requests: inputRequests };
    }
    if (!(cause instanceof UrlElicitationRequiredError)) return undefined;
    if (this.peer.send) throw cause;
    // The 2026 revision has no such error, and sends the same pages as questions.
    const pages = cause.elicitations.map(({ message, url }, at) => [
      `page${at}`,
      inputRequired.elicitUrl({ message, url }),
    ]);
    return { from: "error", requests: Object.fromEntries(pages) };
  }
}
