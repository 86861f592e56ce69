import type { JSX } from "preact";
import type { Dialect, ItemDetail, ProjectState } from "../../api.js";
import { Code } from "../parts/code.js";
import { DialectPicker, Tokens } from "../parts/dialect.js";
import { Findings } from "../parts/findings.js";
import { Notice } from "../parts/notice.js";
import { useReply } from "../request.js";
import { kept } from "../state.js";
import { TryIt } from "./try.js";

/** Without a choice, that of the project's first output. */
const chosenDialect = kept<Dialect | null>("dialect", null);

function Heading({
  item: { name, title, kind, annotations = {}, place, uri, description },
}: {
  item: ItemDetail;
}): JSX.Element {
  return (
    <div class="item-head">
      <div class="controls">
        <h1 class="mono">{name}</h1>
        {kind !== "tool" && <span class="badge info">{kind}</span>}
        {annotations.readOnlyHint && <span class="badge ok">read-only</span>}
        {annotations.destructiveHint && <span class="badge error">destructive</span>}
        {annotations.idempotentHint && <span class="badge">idempotent</span>}
        <span class="muted mono place">{place}</span>
      </div>
      {(title || uri) && (
        <p>
          {title && <strong>{title} </strong>}
          {uri && <code>{uri}</code>}
        </p>
      )}
      <p class={description ? "prose" : "muted"}>{description || "It has no description."}</p>
    </div>
  );
}

export function ItemPane({ itemKey: key, state }: { itemKey: string; state: ProjectState }): JSX.Element | null {
  const dialect = chosenDialect.value ?? state.dialect;
  const { value: item, error } = useReply("item", { key, ...dialect }, { delayMs: 0, version: state });
  if (error) return <Notice kind="error">{error}</Notice>;
  if (!item) return null;
  const choose = (next: Dialect): void => {
    chosenDialect.value = next;
  };
  return (
    // Until the chosen item has come, the form of the one before must not be sent.
    <div key={item.key} class="item" inert={item.key !== key}>
      <Heading item={item} />
      <div class="columns">
        <div class="stack">
          <TryIt item={item} />
        </div>
        <div class="stack">
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
          <section class="card short" aria-label="Findings" tabIndex={0}>
            <h2>Findings</h2>
            <Findings findings={item.findings} ofOneTool />
          </section>
          {item.kind === "tool" && (
            <section class="card" aria-label="Definition">
              <div class="card-head">
                <h2>Definition {item.definition && <Tokens tokens={item.definition.tokens} />}</h2>
                <DialectPicker value={dialect} onChange={choose} />
              </div>
              {item.definition ? (
                <Code text={item.definition.json} language="json" what="the definition" />
              ) : (
                <p class="muted">There is none until the errors are fixed.</p>
              )}
            </section>
          )}
        </div>
      </div>
    </div>
  );
}
