import { isUnread, readPortably } from "../definitions/portable.js";
import type { Entry } from "../definitions/read-definitions.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { uniqueBy } from "../support/groups.js";
import { compareText } from "../support/json.js";
import type { ChangeKind, DiffOptions, DiffResult } from "./change.js";
import { compareTools } from "./tools.js";

const ORDER: Readonly<Record<ChangeKind, number>> = { breaking: 0, compatible: 1, wording: 2 };

function readEntries(source: Uint8Array | string, name: string): Entry[] {
  const { entries, reports } = readPortably(source, name);
  // What was not read could hide a break.
  const unread = reports.find(isUnread);
  if (!unread) return entries;
  const advice =
    unread.rule === "partial-list" ? `; ${unread.hint}, or delete the cursor to compare this page alone` : "";
  throw new CouldNotRun(`${name}:${unread.line}:${unread.column}: ${unread.message}${advice}`);
}

/**
 * Compares two files of definitions, each in any envelope. A change whose effect cannot be decided counts as breaking.
 * Throws if either cannot be parsed, holds something that is not a definition, or is one page of a longer list.
 */
export function diff(before: Uint8Array | string, after: Uint8Array | string, options: DiffOptions = {}): DiffResult {
  const { beforeName = "<before>", afterName = "<after>" } = options;
  const found = compareTools(readEntries(before, beforeName), readEntries(after, afterName));
  // The members of a union often change alike.
  const changes = uniqueBy(found);
  changes.sort((a, b) => ORDER[a.kind] - ORDER[b.kind] || compareText(a.tool, b.tool));
  return { ok: changes.every(({ kind }) => kind !== "breaking"), changes };
}
