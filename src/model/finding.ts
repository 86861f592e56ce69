import { CouldNotRun } from "../support/could-not-run.js";
import type { RuleName, Severity } from "./rules.js";
import type { Location } from "./tool.js";

interface Complaint {
  rule: RuleName;
  /** What was found and why it matters. Starts in lower case and has no closing full stop. */
  message: string;
  /** What to write instead. */
  hint?: string;
  /** A second place, such as the first use of a duplicate name. It is added to the message once paths are relative. */
  other?: Location;
}

/** How a check tells of a problem at a pointer into the tool that it is checking. */
export type Complain = (rule: RuleName, pointer: string, message: string, hint?: string) => void;

/** What a check says about a list of definitions. It knows nothing of files. */
export interface Problem extends Complaint {
  /** The tool's position in the list that was checked. */
  index: number;
  /** JSON Pointer into that tool, as in `Tool.origins`. */
  pointer: string;
}

/** Reporting many more would fill Node's default heap. */
const MOST_PROBLEMS = 750_000;

/** Adds the complaints about the tool at `index` to `problems`. */
export function collectInto(problems: Problem[], index: number): Complain {
  return (rule, pointer, message, hint) => {
    if (problems.push({ rule, index, pointer, message, hint }) <= MOST_PROBLEMS) return;
    throw new CouldNotRun("one list of tools has more than 750,000 findings; split it into several files");
  };
}

/** A complaint at its place in a file, before the configuration has given it a severity. */
export interface Report extends Complaint, Location {
  tool?: string;
  /** The argument or result field, as a caller writes it: `filter.labels[]`. */
  path?: string;
  /** A guard or a limit would not hold, which is an error whatever the rule's own severity. */
  isUnenforced?: true;
}

/** One result of checking. `file` is relative to the working folder; `line` and `column` start at 1. */
export interface Finding extends Omit<Report, "other" | "isUnenforced"> {
  severity: Severity;
}
