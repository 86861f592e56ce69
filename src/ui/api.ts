// What the page and its server tell each other. It is private to toolgen, and both halves ship together.
import type { RuleSettings } from "../lint/findings.js";
import type { Finding } from "../model/finding.js";
import type { TargetName } from "../model/target-names.js";
import type { Annotations } from "../model/tool.js";
import type { Excerpt } from "../report/code-frame.js";
import type { Progress, Repair } from "../runtime/types.js";
import type { Schema } from "../schema/schema.js";
import type { Elicitation } from "../serve/messages.js";
import type { ToolDraft } from "./draft.js";

export interface ShownFinding extends Finding {
  excerpt?: Excerpt | undefined;
}

export interface Dialect {
  target: TargetName;
  strict: boolean;
}

/** A tool, a resource or a prompt in the list. */
export interface ListedItem {
  /** A tool's name, or an offer's key. */
  key: string;
  kind: "tool" | "resource" | "prompt";
  name: string;
  /** As the source has it, with its class or object. */
  functionName: string;
  description: string;
  errors: number;
  warnings: number;
}

export interface ProjectState {
  name: string;
  /** Only a project that is `ready` takes calls. */
  status: "loading" | "ready" | "empty" | "errors" | "failed";
  /** Why it `failed`. */
  failure?: string;
  items: ListedItem[];
  /** Those that belong to no item. */
  findings: ShownFinding[];
  /** That of the first output. */
  dialect: Dialect;
  rules?: RuleSettings | undefined;
}

export interface ShownDefinition {
  json: string;
  tokens: number;
}

export interface ItemDetail extends ListedItem {
  title?: string | undefined;
  annotations?: Annotations | undefined;
  /** `file:line`. */
  place: string;
  uri?: string | undefined;
  /** Without what the setup's view binds. */
  input: Schema;
  /** What that view does to the tool. */
  viewNote?: string | undefined;
  findings: ShownFinding[];
  /** Only a tool has one, and only if it can be written truthfully. */
  definition?: ShownDefinition | undefined;
}

/** Why a text could not be read at all. */
export interface Unreadable {
  message: string;
  line?: number;
  column?: number;
}

export interface CheckedText {
  unreadable?: Unreadable;
  findings: Finding[];
  tools: number;
  tokens: number;
  /** The providers whose envelopes the text is in. */
  targets: TargetName[];
}

/** One part of a result, a resource or a prompt, as MCP sends it. */
export interface ResultPart {
  /** In a prompt. */
  role?: string;
  type?: string;
  text?: string;
  mimeType?: string;
  /** Base64, under either name. */
  data?: string;
  blob?: string;
  uri?: string;
  resource?: ResultPart;
}

export interface RunOutcome {
  isError: boolean;
  parts: ResultPart[];
  /** If the parts do not simply repeat it. */
  structured?: unknown;
  repairs?: Repair[] | undefined;
}

/** One line of the reply to `run`. */
export type RunEvent = { progress: Progress } | { question: Elicitation; id: string } | { outcome: RunOutcome };

export interface RunRequest {
  key: string;
  /** The arguments as text, so that numbers reach the tool with the digits that were typed. */
  json: string;
}

interface TextRequest {
  text: string;
  /** Absent for the provider whose envelope each definition is in. */
  target?: TargetName | undefined;
  strict: boolean;
}

/** The requests that have one JSON reply. */
export interface PageApi {
  item(request: Dialect & { key: string }): ItemDetail | null;
  answer(request: { id: string; content: object | undefined }): null;
  decode(request: { name: string; base64: string }): string;
  check(request: TextRequest): CheckedText;
  fix(request: TextRequest): { text: string; findings: Finding[] };
  convert(request: Dialect & { text: string }): { definition?: ShownDefinition; findings: Finding[] };
  build(request: Dialect & { draft: ToolDraft }): {
    definition: ShownDefinition;
    source: string;
    findings: Finding[];
    marks: DraftMarks;
  };
}

/** The findings about each part of the Build form. */
export interface DraftMarks {
  name: Finding[];
  description: Finding[];
  rows: Finding[][];
}
