import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Dialect, DraftMarks } from "../../api.js";
import type { DraftParameter, ToolDraft } from "../../draft.js";
import { Code } from "../parts/code.js";
import { DialectPicker, Tokens } from "../parts/dialect.js";
import { Findings } from "../parts/findings.js";
import { Notice } from "../parts/notice.js";
import { ignoreRepeatedClicks, UndoButtons, UndoStack } from "../parts/undo.js";
import { useReply } from "../request.js";
import { kept } from "../state.js";
import { Marks, ParameterRow } from "./parameter-row.js";

const BLANK_ROW: DraftParameter = {
  name: "",
  type: "string",
  itemType: "string",
  required: true,
  description: "",
  values: "",
};

const EXAMPLE_DRAFT: ToolDraft = {
  name: "book_table",
  description: "Reserve a table for tonight. Use it once the guest has agreed to come. Returns the booking's code.",
  parameters: [
    { ...BLANK_ROW, name: "guests", type: "integer", description: "How many people will eat." },
    {
      ...BLANK_ROW,
      name: "area",
      required: false,
      description: "Where they would like to sit.",
      values: "inside, terrace, bar",
    },
    {
      ...BLANK_ROW,
      name: "allergies",
      type: "array",
      required: false,
      description: "Foods that the kitchen must avoid.",
    },
  ],
};

const draft = kept("draft", EXAMPLE_DRAFT);
const dialect = kept<Dialect>("build-dialect", { target: "mcp", strict: false });

const stack = new UndoStack<ToolDraft>();

function store(next: ToolDraft): void {
  draft.value = next;
}

function edit(change: Partial<ToolDraft>): void {
  stack.record(draft.value);
  store({ ...draft.value, ...change });
}

/** A click that changes nothing would be a step to undo. */
function replace(next: ToolDraft): void {
  if (JSON.stringify(next) !== JSON.stringify(draft.value)) edit(next);
}

function DraftForm({ marks }: { marks: DraftMarks | undefined }): JSX.Element {
  const { name, description, parameters } = draft.value;
  const rows = useRef<HTMLDivElement>(null);
  const addButton = useRef<HTMLButtonElement>(null);
  const add = (): void => {
    edit({ parameters: [...parameters, BLANK_ROW] });
    queueMicrotask(() => rows.current?.querySelector<HTMLElement>("fieldset:last-of-type input")?.focus());
  };
  const remove = (at: number): void => {
    edit({ parameters: parameters.toSpliced(at, 1) });
    addButton.current?.focus({ preventScroll: true });
    ignoreRepeatedClicks();
  };
  return (
    <section ref={rows} class="card draft" aria-label="Tool">
      <div class="card-head">
        <h1>Build a tool</h1>
        <div class="controls">
          <UndoButtons stack={stack} value={draft.value} onChange={store} />
          <button type="button" class="small" onClick={() => replace(EXAMPLE_DRAFT)}>
            Example
          </button>
          <button type="button" class="small" onClick={() => replace({ name: "", description: "", parameters: [] })}>
            Clear
          </button>
        </div>
      </div>
      <label>
        Tool name
        <input
          class="mono"
          spellcheck={false}
          autocomplete="off"
          value={name}
          onInput={(event) => edit({ name: event.currentTarget.value })}
        />
      </label>
      <Marks findings={marks?.name} />
      <label>
        Tool description
        <textarea
          rows={2}
          placeholder="What it does, when to use it, and what it returns."
          value={description}
          onInput={(event) => edit({ description: event.currentTarget.value })}
        />
      </label>
      <Marks findings={marks?.description} />
      <h2>Parameters</h2>
      {parameters.map((parameter, at) => (
        <ParameterRow
          key={at}
          parameter={parameter}
          position={at + 1}
          findings={(marks?.rows.length === parameters.length && marks.rows[at]) || []}
          onChange={(next) => edit({ parameters: parameters.with(at, next) })}
          onRemove={() => remove(at)}
        />
      ))}
      <button ref={addButton} type="button" class="small add" onClick={add}>
        Add a parameter
      </button>
    </section>
  );
}

export function BuildView(): JSX.Element {
  const { value: built, error, isFresh } = useReply("build", { draft: draft.value, ...dialect.value }, { delayMs: 50 });
  const hasErrors = built?.findings.some(({ severity }) => severity === "error");
  const choose = (next: Dialect): void => {
    dialect.value = next;
  };
  return (
    <div class="pane builder" aria-busy={!isFresh}>
      <DraftForm marks={built?.marks} />
      <section class="card" aria-label="Definition">
        <div class="card-head">
          <h2>Definition {built && <Tokens tokens={built.definition.tokens} />}</h2>
          <DialectPicker value={dialect.value} onChange={choose} />
        </div>
        {built && <Code text={built.definition.json} language="json" what="the definition" />}
      </section>
      <div class="stack">
        {error && <Notice kind="error">{error}</Notice>}
        <section class="card" aria-label="Findings">
          <h2>Findings</h2>
          {built && <Findings findings={built.findings} ofOneTool />}
        </section>
        <section class="card" aria-label="Function">
          <h2>
            Function{" "}
            <span class="muted">
              {hasErrors ? "for gen, once the errors are fixed" : "from which gen writes the definition"}
            </span>
          </h2>
          {built && <Code text={built.source} language="ts" what="the function" />}
        </section>
      </div>
    </div>
  );
}
