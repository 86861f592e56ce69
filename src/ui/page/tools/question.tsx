import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ANSWER_REFUSED } from "../../../model/form.js";
import { propertiesOf } from "../../../schema/members.js";
import type { Elicitation } from "../../../serve/messages.js";
import { Members } from "../form/field.js";
import { Refusal } from "../form/issues.js";
import { blankOf } from "../form/shape.js";
import { activeRun, answerQuestion, type PageRun } from "./runs.js";

function Question({ run, question }: { run: PageRun; question: Elicitation }): JSX.Element {
  const { message, url, requestedSchema: form = {} } = question;
  const dialog = useRef<HTMLDialogElement>(null);
  const sent = message.includes(ANSWER_REFUSED) ? run.answer : undefined;
  const [value, setValue] = useState(() => sent ?? blankOf(form, form) ?? {});
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const hasFields = Object.keys(propertiesOf(form)).length > 0;
  const close = (content: unknown): void => {
    // Closing gives the focus back to where it was.
    dialog.current?.close();
    answerQuestion(run, content as object | undefined);
  };
  return (
    <dialog ref={dialog} aria-labelledby="asker" aria-describedby="question" onCancel={() => close(undefined)}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          close(value);
        }}
      >
        <h2 id="asker">
          <code>{run.key}</code> asks
        </h2>
        <p id="question" class="prose">
          {message}
        </p>
        {url !== undefined && (
          <p class="mono">
            {/^https?:\/\//i.test(url) ? (
              <a href={url} target="_blank" rel="noreferrer">
                {url}
              </a>
            ) : (
              url
            )}
          </p>
        )}
        {hasFields && (
          <Refusal.Provider value={sent && { sent, message }}>
            <Members
              name="the form"
              path={undefined}
              shape={form}
              root={form}
              value={value as Record<string, unknown>}
              onChange={(next) => setValue(next as object)}
            />
          </Refusal.Provider>
        )}
        {/* Decline comes first, so that a second press of Enter confirms nothing. */}
        <div class="controls end">
          <button type="button" onClick={() => close(undefined)}>
            Decline
          </button>
          <button type="submit" class="primary">
            {hasFields ? "Answer" : "Confirm"}
          </button>
        </div>
      </form>
    </dialog>
  );
}

export function QuestionDialog(): JSX.Element | null {
  const run = activeRun.value;
  return run?.question ? <Question key={run.question.id} run={run} question={run.question} /> : null;
}
