import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { unifiedMergeView } from "@codemirror/merge";
import { Compartment, EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { JSX, RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isAboutMeaning } from "../../../model/rules.js";
import type { CheckedText } from "../../api.js";

/** The list has the rest. */
const MOST_MARKS = 2000;

/** A string, or else a bare word of YAML or of JSON inside a string. */
const TOKEN = /^(?:"(?:[^"\\]|\\.)*"?|'[^']*'?|[^\s:,[\]{}]+|.?)/;
const LONGEST_MARK = 500;

const nonce = document.querySelector<HTMLMetaElement>('meta[name="style-nonce"]')?.content ?? "";
const language = new Compartment();
const LANGUAGES = { json: json(), yaml: yaml() };

/** Only for the colours. What the text is read as is for the server to say. */
const languageOf = (text: string): Extension => LANGUAGES[/^\s*(?:[[{]|\/[/*]|$)/.test(text) ? "json" : "yaml"];

function basics(text: string, label: string): Extension {
  return [
    EditorView.cspNonce.of(nonce),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    EditorView.lineWrapping,
    lineNumbers(),
    highlightSpecialChars(),
    syntaxHighlighting(classHighlighter),
    language.of(languageOf(text)),
  ];
}

export interface Place {
  line?: number;
  column?: number;
}

function offsetOf(doc: Text, { line = 1, column = 1 }: Place): number {
  const { from, to } = doc.line(Math.min(line, doc.lines));
  return Math.min(from + column - 1, to);
}

function diagnosticsOf(doc: Text, { findings, unreadable }: CheckedText): Diagnostic[] {
  const span = (place: Place): { from: number; to: number } => {
    const from = offsetOf(doc, place);
    const [token = ""] = TOKEN.exec(doc.sliceString(from, Math.min(from + LONGEST_MARK, doc.lineAt(from).to))) ?? [];
    return { from, to: from + token.length };
  };
  if (unreadable?.line) return [{ ...span(unreadable), severity: "error", message: unreadable.message }];
  return findings.slice(0, MOST_MARKS).map((finding) => ({
    ...span(finding),
    severity: finding.severity,
    source: finding.rule,
    message: [finding.message, finding.hint].filter(Boolean).join("\n"),
    markClass: isAboutMeaning(finding.rule) ? "mark-meaning" : "mark-structure",
  }));
}

export function jumpTo(view: EditorView, place: Place): void {
  const anchor = offsetOf(view.state.doc, place);
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  view.focus();
}

/** It can be undone, as typing can. */
export function replaceText(view: EditorView, insert: string): void {
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert },
    selection: { anchor: 0 },
    scrollIntoView: true,
  });
}

interface EditorProps {
  view: RefObject<EditorView | null>;
  initial: string;
  onChange(text: string): void;
  /** Absent while the findings are about an earlier text. */
  checked: CheckedText | undefined;
}

/** The text with its undo history, which outlives a visit to another view. */
let lastState: EditorState | undefined;
const listener = new Compartment();

export function TextEditor({ view, initial, onChange, checked }: EditorProps): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const extensions = [
      basics(initial, "Definitions"),
      [history(), bracketMatching(), indentOnInput(), lintGutter()],
      keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      placeholder("Paste tool definitions here, or drop a file."),
      // Columns are counted without a byte order mark.
      EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/^\uFEFF/, "")),
      // A dropped file replaces the text, which the view around the editor sees to.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      listener.of([]),
    ];
    const state = lastState ?? EditorState.create({ doc: initial, extensions });
    const created = new EditorView({ state, parent: parent.current ?? undefined });
    const tell = EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString()));
    created.dispatch({ effects: listener.reconfigure(tell) });
    view.current = created;
    return () => {
      lastState = created.state;
      created.destroy();
    };
  }, []);
  useLayoutEffect(() => {
    if (!view.current || !checked) return;
    const { state } = view.current;
    const effects = language.reconfigure(languageOf(state.sliceDoc(0, 1000)));
    view.current.dispatch(setDiagnostics(state, diagnosticsOf(state.doc, checked)), { effects });
  }, [checked]);
  return <div ref={parent} class="editor" />;
}

export function TextDiff({ before, after }: { before: string; after: string }): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const merge = unifiedMergeView({
      original: before,
      mergeControls: false,
      collapseUnchanged: { margin: 2 },
      diffConfig: { timeout: 300 },
    });
    const extensions = [basics(after, "The fix, as a diff"), EditorState.readOnly.of(true), merge];
    const created = new EditorView({ doc: after, extensions, parent: parent.current ?? undefined });
    return () => created.destroy();
  }, [before, after]);
  return <div ref={parent} class="editor diff" />;
}
