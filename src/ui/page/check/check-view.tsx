import { undo } from "@codemirror/commands";
import type { EditorView } from "@codemirror/view";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { TargetName } from "../../../model/target-names.js";
import { countOf } from "../../../support/wording.js";
import type { CheckedText, Dialect, PageApi } from "../../api.js";
import { Code, CopyButton } from "../parts/code.js";
import { DialectPicker, Tokens } from "../parts/dialect.js";
import { FindingList, Findings, tally } from "../parts/findings.js";
import { Notice, Words } from "../parts/notice.js";
import { Tabs } from "../parts/tabs.js";
import { askServer, type Reply, useReply } from "../request.js";
import { kept } from "../state.js";
import { jumpTo, type Place, replaceText, TextDiff, TextEditor } from "./editor.js";

/** It has faults of structure and of description, some of which can be fixed automatically. */
const EXAMPLE_TEXT = `{
  "type": "function",
  "function": {
    "name": "find_trains",
    "description": "Use it to find trains. Returns their times.",
    "strict": true,
    "parameters": {
      "type": "object",
      "properties": {
        "origin": { "type": "string", "description": "A station's name." },
        "destination": { "type": "string" },
        "seats": { "type": "int", "description": "How many travel." },
        "fare": { "type": "string", "description": "The fare." }
      },
      "required": ["origin", "destination", "seats"]
    }
  }
}
`;

const TABS = ["Findings", "Fix", "Convert"] as const;

/** For a larger text, the fix is worked out only when it is asked for. */
const LARGEST_FIXED_AHEAD = 100_000;

const text = kept("text", EXAMPLE_TEXT);
const rulesOf = kept<{ target: TargetName | ""; strict: boolean }>("rules", { target: "", strict: false });
const convertTo = kept<Dialect>("convert", { target: "anthropic", strict: false });

type Jump = (place: Place) => void;

/** The server decodes it, so that a file reads the same here as on the command line. */
async function textOfFile(file: File): Promise<string> {
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsDataURL(file);
  });
  if (reader.error) throw new Error(`${file.name} cannot be read. Choose one file, not a folder.`);
  return askServer("decode", { name: file.name, base64: String(reader.result).split(";base64,")[1] ?? "" });
}

function FixPane({
  fix,
  onApply,
}: {
  fix: Reply<ReturnType<PageApi["fix"]>>;
  onApply(text: string): void;
}): JSX.Element {
  const { value, error, isFresh } = fix;
  if (error) return <Notice kind="warning">{error}</Notice>;
  if (!isFresh) return <p class="muted">Working out the fix…</p>;
  if (!value || value.text === text.value) {
    return (
      <p class="muted">
        There is nothing to fix mechanically.{value && " What is left needs your own words or choices."}
      </p>
    );
  }
  return (
    <>
      <div class="controls">
        <button type="button" class="primary" onClick={() => onApply(value.text)}>
          Apply the fix
        </button>
        <CopyButton text={value.text} what="the fixed text" />
        <span class="muted">It leaves {tally(value.findings) || "no finding"}.</span>
      </div>
      <TextDiff before={text.value} after={value.text} />
    </>
  );
}

function ConvertPane({ onJump }: { onJump: Jump }): JSX.Element {
  const { value, error, isFresh } = useReply("convert", { text: text.value, ...convertTo.value });
  const choose = (dialect: Dialect): void => {
    convertTo.value = dialect;
  };
  return (
    <div class="stack" aria-busy={!isFresh}>
      <div class="card-head">
        <DialectPicker label="Convert to" value={convertTo.value} onChange={choose} />
        {value?.definition && <Tokens tokens={value.definition.tokens} />}
      </div>
      {error && <Notice kind="error">{error}</Notice>}
      {value && !value.definition && <Notice kind="error">It cannot be converted until these errors are fixed.</Notice>}
      {value && value.findings.length > 0 && <FindingList findings={value.findings} onJump={onJump} />}
      {value?.definition && <Code text={value.definition.json} language="json" what="the converted definitions" />}
    </div>
  );
}

function Summary({ checked: { tools, targets, tokens } }: { checked: CheckedText }): JSX.Element {
  return (
    <span class="muted" role="status">
      {countOf(tools, "tool")}
      {tools > 0 && (
        <>
          {` for ${targets.join(", ")}, `}
          <Tokens tokens={tokens} />
        </>
      )}
    </span>
  );
}

export function CheckView(): JSX.Element {
  const view = useRef<EditorView | null>(null);
  const picker = useRef<HTMLInputElement>(null);
  const [tab, setTab] = useState<(typeof TABS)[number]>("Findings");
  const [fileError, setFileError] = useState<string>();
  const isBlank = text.value.trim() === "";
  const request = { text: text.value, target: rulesOf.value.target || undefined, strict: rulesOf.value.strict };
  const { value: checked, error, isFresh } = useReply("check", isBlank ? undefined : request);
  const wantsFix = tab === "Fix" || text.value.length <= LARGEST_FIXED_AHEAD;
  const fix = useReply("fix", wantsFix && isFresh && checked?.findings.length ? request : undefined);
  const isFixable = fix.isFresh && fix.value !== undefined && fix.value.text !== text.value;
  const unreadable = checked?.unreadable;

  const replace = (next: string): void => {
    if (view.current) replaceText(view.current, next);
    view.current?.focus();
    setTab("Findings");
  };
  const jump: Jump = (place) => view.current && jumpTo(view.current, place);
  const open = (file: File | undefined): unknown =>
    file && textOfFile(file).then(replace, ({ message }: Error) => setFileError(message));
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") open(event.dataTransfer.files[0]);
  };
  const onChange = (next: string): void => {
    text.value = next;
    setFileError(undefined);
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keyboard has "Open a file"
    <div class="split" onDragOver={onDrag} onDrop={onDrag}>
      <section class="card" aria-label="Input">
        <div class="card-head">
          <h1>Check definitions</h1>
          <div class="controls">
            <input
              ref={picker}
              type="file"
              hidden
              onChange={({ currentTarget }) => {
                open(currentTarget.files?.[0]);
                currentTarget.value = "";
              }}
            />
            <button type="button" class="small" onClick={() => view.current && undo(view.current)}>
              Undo
            </button>
            <button type="button" class="small" onClick={() => picker.current?.click()}>
              Open a file
            </button>
            <button type="button" class="small" onClick={() => replace(EXAMPLE_TEXT)}>
              Example
            </button>
            <button type="button" class="small" onClick={() => replace("")}>
              Clear
            </button>
            <CopyButton text={text.value} what="the text" />
          </div>
        </div>
        {fileError && <Notice kind="error">{fileError}</Notice>}
        <TextEditor view={view} initial={text.value} onChange={onChange} checked={isFresh ? checked : undefined} />
        <div class="card-head">
          <DialectPicker
            label="Rules of"
            unset="its own provider"
            value={rulesOf.value}
            onChange={(next) => {
              rulesOf.value = next;
            }}
          />
          {checked && !unreadable && <Summary checked={checked} />}
        </div>
      </section>
      <section class="card scrolls" aria-label="Report" aria-busy={!isFresh}>
        <div class="card-head">
          <h2 class="unseen">Report</h2>
          <Tabs label="What to show" names={TABS} value={tab} onChange={setTab} />
          {isFixable && tab === "Findings" && (
            <button type="button" class="small primary" onClick={() => setTab("Fix")}>
              See the fix
            </button>
          )}
        </div>
        {isBlank ? (
          <p class="muted">
            Paste a definition in any provider's envelope, a list of them, a whole request, a server's reply or a bare
            schema, as JSON, JSON Lines or YAML. It does not leave this machine.
          </p>
        ) : error ? (
          <Notice kind="error">{error}</Notice>
        ) : unreadable ? (
          <Notice kind="error">
            <strong>This text cannot be read: </strong>
            <Words text={unreadable.message} />{" "}
            {unreadable.line && (
              <button type="button" class="link" onClick={() => jump(unreadable)}>
                line {unreadable.line}
              </button>
            )}
          </Notice>
        ) : tab === "Fix" ? (
          <FixPane fix={{ ...fix, isFresh: isFresh && fix.isFresh }} onApply={replace} />
        ) : tab === "Convert" ? (
          <ConvertPane onJump={jump} />
        ) : (
          checked && <Findings findings={checked.findings} onJump={jump} ofOneTool={checked.tools === 1} />
        )}
      </section>
    </div>
  );
}
