import type { RuleName, Severity } from "./rules.js";
import type { Location } from "./tool.js";

interface Complaint {
  rule: RuleName;
  /** What was found and why it matters. Starts in lower case and has no closing full stop. */
  message: string;
  /** What to write instead. */
  hint?: string;
}

/** What a check says about a list of definitions. It knows nothing of files. */
export interface Problem extends Complaint {
  /** The tool's position in the list that was checked. */
  index: number;
  /** JSON Pointer into that tool, as in `Tool.origins`. */
  pointer: string;
}

/** A complaint at its place in a file, before the configuration has given it a severity. */
export interface Report extends Complaint, Location {
  tool?: string;
  /** The argument or result field, as a caller writes it: `filter.labels[]`. */
  path?: string;
}

/** One result of checking. `file` is relative to the working folder; `line` and `column` start at 1. */
export interface Finding extends Report {
  severity: Severity;
}
