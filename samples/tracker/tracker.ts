import { type Int, type ToolContext, ToolError, tool } from "toolgen";
import { type Filter, matches } from "./filter.js";
import type { Action, Category, Issue, IssueNumber, NewIssue } from "./issue.js";
import type { IssueStore } from "./store.js";

const dueTime = (issue: Issue): number => issue.due?.getTime() ?? Number.MAX_SAFE_INTEGER;

const orders = {
  newest: (a: Issue, b: Issue): number => b.number - a.number,
  priority: (a: Issue, b: Issue): number => a.priority - b.priority,
  due: (a: Issue, b: Issue): number => dueTime(a) - dueTime(b),
};

function add(issues: Issue[], { priority = 3, ...draft }: NewIssue): Issue {
  const number = (issues.at(-1)?.number ?? 0) + 1;
  const issue: Issue = { number, ...draft, priority, status: "open", comments: [], created: new Date() };
  issues.push(issue);
  return issue;
}

function find(issues: Issue[], number: IssueNumber): Issue {
  const issue = issues.find((candidate) => candidate.number === number);
  if (!issue) throw new ToolError(`There is no issue ${number}. Use search_issues to find an issue's number.`);
  return issue;
}

export class Tracker {
  constructor(private readonly store: IssueStore) {}

  /**
   * File a new issue. Use it after {@link Tracker.searchIssues} has shown that nobody reported the same thing.
   * @group filing
   * @returns The issue as saved, with its number.
   */
  @tool({ destructive: false, openWorld: false })
  createIssue(draft: NewIssue): Promise<Issue> {
    return this.store.write((issues) => add(issues, draft));
  }

  /**
   * Save a batch of issues: all of them, or none. Use it to bring in a list kept somewhere else.
   * @group filing
   * @param drafts - The issues to save, in order. @minItems 1 @maxItems 100
   * @returns The number given to each one.
   */
  @tool({ destructive: false, openWorld: false })
  importIssues(drafts: NewIssue[], context: ToolContext): Promise<{ numbers: IssueNumber[] }> {
    return this.store.write((issues) => {
      // The caller may have given up while the batch waited its turn.
      context.signal.throwIfAborted();
      return { numbers: drafts.map((draft) => add(issues, draft).number) };
    });
  }

  /**
   * Read one issue in full. Use it when you already know the number.
   * @group triage
   * @returns The issue with its comments.
   */
  @tool({ readOnly: true, openWorld: false })
  async getIssue(number: IssueNumber): Promise<Issue> {
    return find(await this.store.read(), number);
  }

  /**
   * Find the issues that meet a condition. Use it to look for duplicates or to choose what to work on.
   * @group filing, triage
   * @param filter - The condition; without one, every issue matches.
   * @param order - What comes first: the latest filed, the most urgent or the soonest due.
   * @param limit - The most issues to return. @minimum 1 @maximum 100
   * @returns The first matches, and how many there are in all.
   */
  @tool({ readOnly: true, openWorld: false })
  async searchIssues(
    filter?: Filter,
    order: "newest" | "priority" | "due" = "newest",
    limit: Int = 20,
  ): Promise<{ issues: Issue[]; total: Int }> {
    const found = (await this.store.read()).filter((issue) => !filter || matches(issue, filter));
    return { issues: found.sort(orders[order]).slice(0, limit), total: found.length };
  }

  /**
   * Close an issue, hand it to someone or comment on it. Use it to record progress.
   * @group triage
   * @returns The issue after the change.
   */
  @tool({ openWorld: false })
  updateIssue(number: IssueNumber, action: Action): Promise<Issue> {
    return this.store.write((issues) => {
      const issue = find(issues, number);
      if (action.kind === "close") issue.status = "closed";
      else if (action.kind === "comment") issue.comments.push({ text: action.text, written: new Date() });
      else if (action.assignee === null) delete issue.assignee;
      else issue.assignee = action.assignee;
      return issue;
    });
  }

  /**
   * Erase every comment on an issue, for good. Use it when someone has posted a secret.
   * @group triage
   * @confirm Erase all comments on issue {number}?
   * @returns How many comments were erased.
   */
  @tool({ destructive: true, idempotent: true, openWorld: false })
  eraseComments(number: IssueNumber): Promise<{ erased: Int }> {
    return this.store.write((issues) => ({ erased: find(issues, number).comments.splice(0).length }));
  }

  /**
   * One issue as a page, with its comments.
   * @mcpResource issues://{number}
   * @mimeType text/markdown
   * @group triage
   */
  async issuePage(number: IssueNumber): Promise<string | undefined> {
    const issue = (await this.store.read()).find((candidate) => candidate.number === number);
    const comments = issue?.comments.map(({ text }) => `- ${text}`) ?? [];
    return issue && [`# ${issue.title}`, issue.body ?? "", comments.join("\n")].filter(Boolean).join("\n\n");
  }

  /**
   * Ask for a plan of work on the open issues of one category.
   * @mcpPrompt plan_work
   * @group triage
   */
  async planWork(category: Category): Promise<string> {
    const open = (await this.store.read()).filter((issue) => issue.status === "open" && issue.category === category);
    const lines = open.sort(orders.priority).map(({ number, title }) => `${number}. ${title}`);
    return ["Propose an order of work for these issues, and give your reasons.", ...lines].join("\n");
  }
}
