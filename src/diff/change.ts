export type ChangeKind = "breaking" | "compatible" | "wording";

/** One way in which the new definitions differ from the old. */
export interface Change {
  kind: ChangeKind;
  tool: string;
  /** Absent for a change to the tool itself, such as its description. */
  side?: "input" | "output";
  /** The argument or result field, as a caller writes it: `filter.labels[]`. */
  path?: string;
  message: string;
  /** The two versions of a changed text, where there is one. */
  before?: unknown;
  after?: unknown;
  /** In the new definitions, starting at 1. What was removed has the place of what held it. */
  line: number;
  column: number;
}

export interface DiffOptions {
  /** Names for the two inputs in the message of an error. */
  beforeName?: string | undefined;
  afterName?: string | undefined;
}

export interface DiffResult {
  /** False if any change is breaking. */
  ok: boolean;
  /** Breaking changes first, then compatible ones, then wording. */
  changes: Change[];
}
