import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { countByKind } from "../../../model/resource-or-prompt.js";
import type { ProjectState } from "../../api.js";
import { Code } from "../parts/code.js";
import { FindingList, tally } from "../parts/findings.js";
import { Notice, Words } from "../parts/notice.js";
import { kept, project } from "../state.js";
import { ItemPane } from "./detail.js";
import { ItemList, searchItems } from "./list.js";

const query = kept("query", "");
const chosen = kept("item", "");

const FIRST_TOOL = `/**
 * Greet someone. Use it when they say hello.
 * @tool
 * @param name - What they like to be called.
 */
export function greet(name: string): string {
  return "Hello, " + name;
}`;

function NoTools({ state }: { state: ProjectState }): JSX.Element {
  return (
    <div class="blank">
      <h1>No tools here yet</h1>
      <p>
        Put <code>@tool</code> in the comment of an exported function. It appears here when you save the file.
      </p>
      <Code text={FIRST_TOOL} language="ts" what="the example" />
      <p>
        Or <a href="#build">build a tool in a form</a>, or <a href="#check">check a definition</a> that you already
        have.
      </p>
      {state.findings.map(({ message }, at) => (
        <p key={at} class="muted">
          <Words text={`${message.charAt(0).toUpperCase()}${message.slice(1)}.`} />
        </p>
      ))}
    </div>
  );
}

/** What keeps the project from running, and the findings that belong to no one item. */
function Troubles({ state: { status, failure, findings, items } }: { state: ProjectState }): JSX.Element {
  const showErrors = (): void => {
    query.value = "errors";
  };
  return (
    <>
      {status === "failed" && (
        <Notice kind="error">
          <strong>The project could not be loaded.</strong> It is tried again when you save.
          <pre>{failure}</pre>
        </Notice>
      )}
      {status === "errors" && (
        <Notice kind="error">
          <strong>The project has errors,</strong> so nothing can be called until they are fixed.{" "}
          {items.some(({ errors }) => errors > 0) && (
            <button type="button" class="link" onClick={showErrors}>
              List the tools that have them
            </button>
          )}
        </Notice>
      )}
      {findings.length > 0 && (
        // Warnings stay folded, or they would push every tool down.
        <details class="card folded" open={findings.some(({ severity }) => severity === "error")}>
          <summary>
            Findings in the project <span class="muted">{tally(findings)}</span>
          </summary>
          <FindingList findings={findings} />
        </details>
      )}
    </>
  );
}

function Browser({ state }: { state: ProjectState }): JSX.Element {
  const found = useMemo(() => searchItems(state.items, query.value), [state.items, query.value]);
  const selected = Math.max(
    0,
    found.findIndex(({ key }) => key === chosen.value),
  );
  const item = found[selected];
  const pane = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void pane.current?.scrollTo(0, 0), [item?.key]);
  const select = (key: string): void => {
    chosen.value = key;
  };
  const search = (text: string): void => {
    // A wider search still holds the tool that is shown, so that one stays.
    if (item && query.value.includes(text)) select(item.key);
    query.value = text;
  };
  return (
    <div class="browser">
      <section class="side" aria-label="List">
        <ItemList items={found} selected={selected} onSelect={select} query={query.value} onSearch={search} />
        <p class="muted count" role="status">
          {found.length > 0 ? countByKind(found.map(({ key }) => key)) : "Nothing matches."}
        </p>
      </section>
      <div ref={pane} class="pane stack">
        <Troubles state={state} />
        {item ? (
          <ItemPane itemKey={item.key} state={state} />
        ) : (
          <div class="blank">
            <h1>Nothing matches “{query.value}”</h1>
            <button type="button" onClick={() => search("")}>
              Clear the search
            </button>
          </div>
        )}
      </div>
    </div>
  );
}

export function ToolsView(): JSX.Element {
  const state = project.value;
  if (state?.status === "empty") return <NoTools state={state} />;
  if (state && state.items.length > 0) return <Browser state={state} />;
  const isReading = !state || state.status === "loading";
  return (
    <div class="blank">
      <h1>{isReading ? "Reading the project…" : "No tool could be read"}</h1>
      {isReading ? <progress aria-label="Reading the project" /> : <Troubles state={state} />}
    </div>
  );
}
