import type { JSX } from "preact";
import { parseOrUndefined } from "../../../support/json.js";
import type { ResultPart, RunOutcome } from "../../api.js";
import { Code } from "../parts/code.js";
import { Notice } from "../parts/notice.js";

/** Indented, if the text is exactly what JSON would write. Any other text may mean its spacing or its digits. */
function asJson(text: string): string | undefined {
  const value = parseOrUndefined(text);
  return JSON.stringify(value) === text ? JSON.stringify(value, null, 2) : undefined;
}

function Part({ part, isError }: { part: ResultPart; isError: boolean }): JSX.Element {
  const { role, uri, mimeType = "", text, data, blob } = { ...part, ...part.resource };
  const bytes = data ?? blob;
  const json = text === undefined ? undefined : asJson(text);
  const caption = [role, uri, mimeType].filter(Boolean).join(" · ");
  const source = (type: string): string => `data:${type};base64,${bytes}`;
  // Shown as an image, an SVG can run no script and load nothing.
  const [, kind] = /^(image|audio)\/[\w.+-]+$/.exec(mimeType) ?? [];
  return (
    <div class={isError ? "part failed" : "part"}>
      {caption && <p class="muted mono">{caption}</p>}
      {text !== undefined ? (
        <Code text={json ?? text} language={json ? "json" : undefined} what={isError ? "the error" : "the result"} />
      ) : bytes === undefined ? (
        <Code text={JSON.stringify(part, null, 2)} language="json" what="the link" />
      ) : kind === "image" ? (
        <img src={source(mimeType)} alt="What the call returned" />
      ) : kind === "audio" ? (
        // biome-ignore lint/a11y/useMediaCaption: a tool sends no captions
        <audio controls src={source(mimeType)} />
      ) : (
        <a download="result" href={source("application/octet-stream")}>
          Save the file
        </a>
      )}
    </div>
  );
}

export function OutcomeParts({
  outcome: { isError, parts, structured, repairs = [] },
}: {
  outcome: RunOutcome;
}): JSX.Element {
  return (
    <>
      {repairs.map(({ path, message }, at) => (
        <Notice key={at} kind="warning">{`Repaired ${path || "the arguments"}: ${message}`}</Notice>
      ))}
      {parts.map((part, at) => (
        <Part key={at} part={part} isError={isError} />
      ))}
      {structured !== undefined && (
        <div class="part">
          <p class="muted">Structured content</p>
          <Code text={JSON.stringify(structured, null, 2)} language="json" what="the structured content" />
        </div>
      )}
      {parts.length === 0 && structured === undefined && <p class="muted">It returned nothing.</p>}
    </>
  );
}
