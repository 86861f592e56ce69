import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { getOrInsert } from "../../../support/groups.js";
import { getOwn, isObject } from "../../../support/json.js";
import type { ItemDetail } from "../../api.js";
import { parseExactly } from "../exact-json.js";
import { FormName, Members, setAside } from "../form/field.js";
import { Refusal } from "../form/issues.js";
import { blankOf } from "../form/shape.js";
import { Notice } from "../parts/notice.js";
import { Tabs } from "../parts/tabs.js";
import { UndoButtons, UndoStack } from "../parts/undo.js";
import { kept, project } from "../state.js";
import { RunHistory } from "./history.js";
import { activeRun, runs, startRun } from "./runs.js";

type Arguments = Record<string, unknown>;
type Typed = { args: Arguments; raw?: string | undefined };

/** What was typed for each item. `raw` is there while it is edited as JSON; `args` is then the last that parsed. */
const typed = kept<Record<string, Typed>>("arguments", {});
const undoStacks = new Map<string, UndoStack<Typed>>();

const VERBS = { tool: "Call", resource: "Read", prompt: "Get" };

function parseArguments(text: string): Arguments | string {
  try {
    const value = parseExactly(text);
    return isObject(value) ? value : 'The arguments must be one object, such as {"name": "value"}.';
  } catch (error) {
    return `This is not JSON yet. ${(error as Error).message}`;
  }
}

export function TryIt({ item: { key, kind, input, viewNote } }: { item: ItemDetail }): JSX.Element {
  const blank = useMemo(() => (blankOf(input, input) ?? {}) as Arguments, [input]);
  const { args = blank, raw } = getOwn(typed.value, key) ?? {};
  const stack = getOrInsert(undoStacks, key, () => new UndoStack<Typed>());
  const store = (next: Typed): void => {
    typed.value = { ...typed.value, [key]: next };
  };
  const keep = (next: Arguments, text: string | undefined): void => {
    stack.record({ args, raw });
    store({ args: next, raw: text });
  };
  const last = runs.value.find((run) => run.key === key);
  const refusal = useMemo(
    () =>
      last?.outcome?.isError
        ? { sent: parseExactly(last.json), message: last.outcome.parts[0]?.text ?? "" }
        : undefined,
    [last],
  );
  const show = (next: Arguments, asJson: boolean): void =>
    keep(next, asJson ? JSON.stringify(next, null, 2) : undefined);
  // New boxes, since the old ones may hold what is no value yet, such as half a date.
  const [edition, setEdition] = useState(0);
  const replace = (json: string): void => {
    const next = parseExactly(json) as Arguments;
    keep(next, raw === undefined ? undefined : json);
    setAside.clear();
    setEdition(edition + 1);
  };
  const typeJson = (text: string): void => {
    const next = parseArguments(text);
    keep(isObject(next) ? next : args, text);
  };
  const parsed = raw === undefined ? args : parseArguments(raw);
  const running = activeRun.value;
  const status = project.value?.status;
  const canRun = !running && isObject(parsed) && (status === "ready" || status === "loading");
  const submit = (event: Event): void => {
    event.preventDefault();
    if (canRun) void startRun({ key, json: raw ?? JSON.stringify(args) });
  };
  const isEmpty =
    JSON.stringify(args) === "{}" && !input.additionalProperties && Object.keys(input.properties ?? {}).length === 0;
  return (
    <>
      <form class="card" aria-label="Arguments" onSubmit={submit}>
        <div class="card-head">
          <h2>Try it</h2>
          <Tabs
            label="How to enter the arguments"
            names={["Form", "JSON"]}
            value={raw === undefined ? "Form" : "JSON"}
            onChange={(name) => (isObject(parsed) ? show(args, name === "JSON") : keep(args, raw))}
          />
        </div>
        {viewNote && <Notice kind="warning">{viewNote}</Notice>}
        {raw !== undefined ? (
          <textarea
            class="mono raw"
            aria-label="Arguments as JSON"
            spellcheck={false}
            value={raw}
            onInput={(event) => typeJson(event.currentTarget.value)}
            onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit(event)}
          />
        ) : isEmpty ? (
          <p class="muted">It takes no arguments.</p>
        ) : (
          <Refusal.Provider value={refusal}>
            <FormName.Provider value={key}>
              <Members
                key={edition}
                name="the arguments"
                path={undefined}
                shape={input}
                root={input}
                value={args}
                onChange={(next) => show(next as Arguments, false)}
              />
            </FormName.Provider>
            <p class="muted">An empty box is left out. Times are typed in your zone. Shift+Enter starts a new line.</p>
          </Refusal.Provider>
        )}
        {typeof parsed === "string" && <Notice kind="warning">{parsed}</Notice>}
        <div class="controls actions">
          {/* Not `disabled`, which would take the focus away. */}
          <button type="submit" class="primary" aria-disabled={!canRun}>
            {VERBS[kind]} {kind}
          </button>
          {running && (
            <button type="button" onClick={running.cancel}>
              Cancel{running.key !== key && ` ${running.key}`}
            </button>
          )}
          <button type="button" class="quiet" onClick={() => replace(JSON.stringify(blank, null, 2))}>
            Reset
          </button>
          <UndoButtons stack={stack} value={{ args, raw }} onChange={store} />
          <span class="muted">
            {status === "errors" || status === "failed"
              ? "Fix the project's errors first."
              : "This runs your real handler."}
          </span>
        </div>
      </form>
      <RunHistory itemKey={key} onReuse={(run) => replace(run.json)} />
    </>
  );
}
