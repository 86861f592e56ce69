import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { UriTemplate } from "@modelcontextprotocol/server";
import { REPAIRS_KEY, type ToolOutcome } from "../mcp/tool-methods.js";
import type { SourceTool } from "../model/tool.js";
import { issueLines } from "../runtime/call/failure.js";
import { requiredOf } from "../schema/members.js";
import type { RequestListeners } from "../serve/tool-process.js";
import { getOwn, isText } from "../support/json.js";
import { keyText } from "../validate/issue.js";
import type { ResultPart, RunEvent, RunOutcome, RunRequest } from "./api.js";
import type { LiveProject } from "./live-project.js";

/** What any of the three methods may give. */
type AnyResult = Partial<ToolOutcome> & { contents?: ResultPart[]; messages?: { role: string; content: ResultPart }[] };

const failed = (text: string): RunOutcome => ({ isError: true, parts: [{ type: "text", text }] });

const asText = (value: unknown): string => (isText(value) ? value : JSON.stringify(value));

/** The form marks a field from a line such as `- id: reason`. */
const asIssue = (failure: string): string => failure.replace(/^(Invalid address for \S+): (\S+) /, "$1:\n- $2: ");

/** What a resource or a prompt cannot be asked for, since it takes its arguments as text. */
function refusalOf({ input, offer }: SourceTool, json: string): string | undefined {
  const args: Record<string, unknown> = offer ? JSON.parse(json) : {};
  const empty = offer?.kind === "resource" ? requiredOf(input).filter((key) => (getOwn(args, key) ?? "") === "") : [];
  const nulls = Object.keys(args).filter((key) => args[key] === null && !empty.includes(key));
  const issues = [
    ...empty.map((key) => ({ path: keyText(key), message: "missing; the address needs it" })),
    ...nulls.map((key) => ({ path: keyText(key), message: "null cannot be sent as text; leave it out" })),
  ];
  return issues.length > 0 ? `Invalid arguments for ${offer?.name}:${issueLines(issues)}` : undefined;
}

/** Resources and prompts take their arguments as text. */
function requestFor({ name, offer }: SourceTool, json: string): [method: string, params: object] {
  const mapped = <T>(convert: (value: unknown) => T): Record<string, T> =>
    Object.fromEntries(Object.entries(JSON.parse(json)).map(([key, value]) => [key, convert(value)]));
  if (!offer) return ["tools/call", { name, arguments: json }];
  if (offer.kind === "prompt") return ["prompts/get", { name: offer.name, arguments: mapped(asText) }];
  const variables = mapped((value) => (Array.isArray(value) ? value.map(asText) : asText(value)));
  return ["resources/read", { uri: new UriTemplate(offer.uri).expand(variables) }];
}

function outcomeOf({ content, contents, messages, structuredContent, isError, _meta }: AnyResult): RunOutcome {
  const parts = (content as ResultPart[]) ?? contents ?? messages?.map(({ role, content }) => ({ ...content, role }));
  const isRepeated = parts.length === 1 && parts[0]?.text === JSON.stringify(structuredContent);
  return {
    isError: isError === true,
    parts,
    structured: isRepeated ? undefined : structuredContent,
    repairs: _meta?.[REPAIRS_KEY],
  };
}

/** Runs the page's calls in the project's worker. */
export class Runner {
  private readonly questions = new Map<string, (content: object | undefined) => void>();

  constructor(private readonly project: LiveProject) {}

  /** Tells `send` of the call's progress, its questions and at last its outcome. */
  async run(request: RunRequest, signal: AbortSignal, send: (event: RunEvent) => void): Promise<void> {
    const asked: string[] = [];
    const listeners: RequestListeners = {
      signal,
      onProgress: (progress) => send({ progress }),
      onQuestion: (question) =>
        new Promise((resolve) => {
          const id = randomUUID();
          asked.push(id);
          this.questions.set(id, resolve);
          send({ question, id });
        }),
    };
    send({ outcome: await this.runNow(request, listeners) });
    for (const id of asked) this.questions.delete(id);
  }

  /** Without content, the question is declined. */
  answer(id: string, content: object | undefined): void {
    this.questions.get(id)?.(content);
  }

  private async runNow({ key, json }: RunRequest, listeners: RequestListeners): Promise<RunOutcome> {
    const { project } = this;
    const { supervisor } = project;
    project.start();
    while (project.state.status === "loading") await once(project, "change");
    // An earlier version may still be loaded, but its result would pass for that of the code on the screen.
    if (project.state.status !== "ready") return failed("Nothing was run, because the project has errors.");
    const tool = project.tools.get(key);
    if (!tool) return failed(`The project no longer has ${key}.`);
    const refusal = refusalOf(tool, json);
    if (refusal) return failed(refusal);
    await supervisor.running?.cancelled.settled(Number.POSITIVE_INFINITY);
    const failure = supervisor.running ? undefined : await supervisor.restart();
    const worker = supervisor.running;
    if (!worker) return failed(failure ?? "The tool's process ended before the call.");
    const answer = await worker.request<AnyResult>(...requestFor(tool, json), listeners);
    return "result" in answer ? outcomeOf(answer.result) : failed(asIssue(answer.failure));
  }
}
