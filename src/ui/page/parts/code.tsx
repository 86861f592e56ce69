import { jsonLanguage } from "@codemirror/lang-json";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { parser as javascript } from "@lezer/javascript";
import type { ComponentChild, JSX } from "preact";
import { useMemo, useState } from "preact/hooks";

const PARSERS = { json: jsonLanguage.parser, ts: javascript.configure({ dialect: "ts" }) };

/** Above this, colours would take longer than they are worth. */
const LARGEST_HIGHLIGHTED = 60_000;
/** A browser takes seconds to lay out a megabyte. */
const LARGEST_SHOWN = 100_000;
const COPIED_SHOWN_MS = 1500;

function highlighted(text: string, language: keyof typeof PARSERS | undefined): ComponentChild {
  if (!language || text.length > LARGEST_HIGHLIGHTED) return text;
  const lines: ComponentChild[][] = [[]];
  const put = (code: string, classes: string): unknown =>
    lines.at(-1)?.push(classes ? <span class={classes}>{code}</span> : code);
  const endLine = (): void => {
    put("\n", "");
    lines.push([]);
  };
  highlightCode(text, PARSERS[language].parse(text), classHighlighter, put, endLine);
  // A line that wraps goes on below its own indentation.
  return text.split("\n").map((line, at) => (
    <span key={at} class="line" style={{ "--indent": `${line.search(/\S|$/) + 2}ch` }}>
      {lines[at]}
    </span>
  ));
}

/** `what` completes its label: "Copy the definition". */
export function CopyButton({ text, what }: { text: string; what: string }): JSX.Element {
  const [said, say] = useState("");
  const copy = async (): Promise<void> => {
    say(
      await navigator.clipboard.writeText(text).then(
        () => "Copied",
        () => "Not allowed",
      ),
    );
    setTimeout(() => say(""), COPIED_SHOWN_MS);
  };
  return (
    <button type="button" class="small copy" aria-live="polite" onClick={copy}>
      {said || "Copy"}
      <span class="unseen"> {what}</span>
    </button>
  );
}

interface CodeProps {
  text: string;
  language?: keyof typeof PARSERS | undefined;
  /** A noun, such as "the definition". */
  what: string;
}

export function Code({ text, language, what }: CodeProps): JSX.Element {
  const parts = useMemo(() => highlighted(text.slice(0, LARGEST_SHOWN), language), [text, language]);
  return (
    <div class="code">
      <CopyButton text={text} what={what} />
      {/* biome-ignore lint/a11y: the keyboard must be able to scroll it */}
      <pre tabIndex={0} role="group" aria-label={what}>
        {parts}
      </pre>
      {text.length > LARGEST_SHOWN && (
        <p class="muted">Only the start is shown. Copy takes all {text.length.toLocaleString("en")} characters.</p>
      )}
    </div>
  );
}
