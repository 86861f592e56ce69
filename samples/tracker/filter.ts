import type { Category, Issue, Status } from "./issue.js";

/** A condition on issues. Conditions nest through `all`, `any` and `not`. */
export type Filter =
  | { match: "status"; status: Status }
  | { match: "category"; category: Category }
  | {
      match: "assignee";
      /** A user name, or null for issues that nobody has taken. */
      assignee: string | null;
    }
  | {
      match: "text";
      /** Text that the title or the body contains, in any letter case. */
      text: string;
    }
  | {
      match: "due";
      /** Issues due before this moment match. */
      before: Date;
    }
  | {
      /** Whether every condition must hold, or one is enough. */
      match: "all" | "any";
      /** The conditions to combine. @minItems 1 */
      filters: Filter[];
    }
  | {
      match: "not";
      /** The condition that must not hold. */
      filter: Filter;
    };

export function matches(issue: Issue, filter: Filter): boolean {
  switch (filter.match) {
    case "status":
      return issue.status === filter.status;
    case "category":
      return issue.category === filter.category;
    case "assignee":
      return (issue.assignee ?? null) === filter.assignee;
    case "text":
      return `${issue.title}\n${issue.body ?? ""}`.toLowerCase().includes(filter.text.toLowerCase());
    case "due":
      return issue.due !== undefined && issue.due < filter.before;
    case "all":
      return filter.filters.every((part) => matches(issue, part));
    case "any":
      return filter.filters.some((part) => matches(issue, part));
    case "not":
      return !matches(issue, filter.filter);
  }
}
