import type { Int } from "toolgen";

/** The number that the issue was given when it was created. @minimum 1 */
export type IssueNumber = Int;

/** How soon the issue needs work; lower is more urgent. @minimum 1 @maximum 5 */
export type Priority = Int;

/** What sort of work the issue is. */
export type Category = "bug" | "feature" | "chore";

/** Whether work on the issue remains. */
export type Status = "open" | "closed";

export interface NewIssue {
  /** One line that says what is wrong or wanted. @minLength 1 @maxLength 120 */
  title: string;
  category: Category;
  /** Details, in Markdown. */
  body?: string;
  /** @default 3 */
  priority?: Priority;
  /** When the work must be finished. */
  due?: Date;
}

export interface Comment {
  text: string;
  written: Date;
}

export interface Issue {
  number: IssueNumber;
  title: string;
  category: Category;
  body?: string;
  priority: Priority;
  due?: Date;
  status: Status;
  assignee?: string;
  comments: Comment[];
  created: Date;
}

/** One change to an issue. */
export type Action =
  | { kind: "close" }
  | {
      kind: "assign";
      /** The user name of the person who takes the issue, or null for nobody. @minLength 1 */
      assignee: string | null;
    }
  | {
      kind: "comment";
      /** What to say, in Markdown. @minLength 1 */
      text: string;
    };
