import { computed, signal } from "@preact/signals";
import type { Progress } from "../../../runtime/types.js";
import type { Elicitation } from "../../../serve/messages.js";
import type { RunEvent, RunOutcome, RunRequest } from "../../api.js";
import { askServer, postJson } from "../request.js";

const LONGEST_HISTORY = 100;

export interface PageRun extends RunRequest {
  id: number;
  started: Date;
  progress?: Progress;
  question?: (Elicitation & { id: string }) | undefined;
  /** The last form that was sent, for when it is asked for again. */
  answer?: object | undefined;
  /** Absent while it runs. */
  outcome?: RunOutcome;
  durationMs?: number;
  wasCancelled?: boolean;
  cancel(): void;
}

/** The newest first. */
export const runs = signal<PageRun[]>([]);
export const activeRun = computed(() => runs.value.find(({ outcome }) => !outcome));

function update(id: number, change: Partial<PageRun>): void {
  runs.value = runs.value.map((run) => (run.id === id ? { ...run, ...change } : run));
}

/** Gives each event to `onEvent`, and at last the outcome. */
async function follow(
  response: Response,
  onEvent: (event: Exclude<RunEvent, { outcome: unknown }>) => void,
): Promise<RunOutcome> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    for (const line of lines) {
      const event: RunEvent = JSON.parse(line);
      if ("outcome" in event) return event.outcome;
      onEvent(event);
    }
  }
  throw new Error("toolgen stopped before the call had ended.");
}

export async function startRun(request: RunRequest): Promise<void> {
  const controller = new AbortController();
  const id = (runs.value[0]?.id ?? 0) + 1;
  const started = new Date();
  runs.value = [
    { ...request, id, started, cancel: () => controller.abort() },
    ...runs.value.slice(0, LONGEST_HISTORY - 1),
  ];
  const outcome = await postJson("run", request, controller.signal)
    .then((response) =>
      follow(response, (event) =>
        update(id, "question" in event ? { question: { ...event.question, id: event.id } } : event),
      ),
    )
    .catch((error: Error): RunOutcome => {
      const text = controller.signal.aborted
        ? "You cancelled this call. What it had done by then stays done."
        : error.message;
      return { isError: true, parts: [{ text }] };
    });
  const durationMs = Date.now() - started.getTime();
  update(id, { outcome, durationMs, question: undefined, wasCancelled: controller.signal.aborted });
}

/** Without content, the question is declined. */
export function answerQuestion({ id, question, cancel }: PageRun, content: object | undefined): void {
  update(id, { question: undefined, answer: content });
  if (question) askServer("answer", { id: question.id, content }).catch(cancel);
}
