import { suggestChoice } from "../support/wording.js";
import type { Access, Annotations } from "./tool.js";

/** Which tools to keep. A tool must pass every filter that is given. */
export interface Selection {
  names?: readonly string[] | undefined;
  /** It is in at least one of these. */
  groups?: readonly string[] | undefined;
  readOnly?: boolean | undefined;
  /** The scopes that were granted. It needs no other. */
  scopes?: readonly string[] | undefined;
}

export interface Selectable extends Access {
  name: string;
  annotations?: Annotations;
}

export function isSelected(item: Selectable, { names, groups, readOnly, scopes }: Selection): boolean {
  return (
    (!names || names.includes(item.name)) &&
    (!groups || groups.some((group) => item.groups?.includes(group))) &&
    (!readOnly || item.annotations?.readOnlyHint === true) &&
    (!scopes || !item.scopes || item.scopes.every((scope) => scopes.includes(scope)))
  );
}

export function groupsOf(items: readonly Access[]): string[] {
  return [...new Set(items.flatMap(({ groups = [] }) => groups))].sort();
}

/** What to say of a group that no tool is in. */
export function groupAdvice(group: string, known: readonly string[]): string {
  const tagging = "Put tools in it with the tag @group.";
  return (known.length > 0 && suggestChoice(group, known)) || tagging;
}
