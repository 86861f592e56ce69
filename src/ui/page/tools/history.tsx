import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Code } from "../parts/code.js";
import { OutcomeParts } from "./outcome.js";
import { type PageRun, runs } from "./runs.js";

const LONGEST_ARGUMENTS = 200;

function statusOf({ outcome, wasCancelled }: PageRun): [words: string, kind: string] {
  if (!outcome) return ["running", "info"];
  return wasCancelled ? ["cancelled", "warning"] : outcome.isError ? ["error", "error"] : ["ok", "ok"];
}

const durationText = (ms: number): string => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);

function Running({ run: { progress } }: { run: PageRun }): JSX.Element {
  const { progress: done, total, message } = progress ?? {};
  const count = done !== undefined && (total ? `${done} of ${total}` : `${done}`);
  return (
    <div class="running">
      {total ? (
        <progress key="known" aria-label="Progress" value={done} max={total} />
      ) : (
        <progress aria-label="Progress" />
      )}
      <span class="muted">{[count, message].filter(Boolean).join(" · ") || "Waiting for the handler…"}</span>
    </div>
  );
}

function Entry({
  run,
  isLatest,
  onReuse,
}: {
  run: PageRun;
  isLatest: boolean;
  onReuse(run: PageRun): void;
}): JSX.Element {
  const [isOpen, setOpen] = useState(isLatest);
  const [words, kind] = statusOf(run);
  const box = useRef<HTMLDetailsElement>(null);
  const parts = useMemo(() => run.outcome && <OutcomeParts outcome={run.outcome} />, [run.outcome]);
  // Below a long form, a new call's result would be out of sight.
  const isNew = useRef(!run.outcome).current;
  useLayoutEffect(() => {
    if (isNew) box.current?.scrollIntoView({ block: "nearest" });
  }, [run.outcome]);
  return (
    <details ref={box} class="run" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class={`badge ${kind}`} role={isLatest ? "status" : undefined}>
          {words}
        </span>
        <code>{run.json.slice(0, LONGEST_ARGUMENTS)}</code>
        <span class="muted">
          {run.durationMs !== undefined && `${durationText(run.durationMs)} · `}
          {run.started.toLocaleTimeString()}
        </span>
      </summary>
      {isOpen && (parts ?? <Running run={run} />)}
      {isOpen && run.outcome && run.json !== "{}" && (
        <div class="part">
          <p class="muted">Arguments</p>
          <Code text={run.json} language="json" what="the arguments" />
        </div>
      )}
      {isOpen && run.outcome && (
        <button type="button" class="link" onClick={() => onReuse(run)}>
          Put these arguments in the form
        </button>
      )}
    </details>
  );
}

export function RunHistory({ itemKey, onReuse }: { itemKey: string; onReuse(run: PageRun): void }): JSX.Element | null {
  const own = runs.value.filter(({ key }) => key === itemKey);
  if (own.length === 0) return null;
  return (
    <section class="card" aria-label="Results">
      <div class="card-head">
        <h2>Results</h2>
        <span class="muted">as the model would read them</span>
      </div>
      {own.map((run, at) => (
        // A new key folds an entry away once a newer one has come.
        <Entry key={`${run.id} ${at === 0}`} run={run} isLatest={at === 0} onReuse={onReuse} />
      ))}
    </section>
  );
}
