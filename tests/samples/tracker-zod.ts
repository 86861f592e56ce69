import { z } from "zod";

/**
 * The tracker's schemas as a zod 4 user writes them, with the same descriptions and limits. Where zod offers a choice,
 * this takes the one with fewer tokens: z.object and not z.strictObject, and a short name for the recursive type.
 */
export function trackerInZod({ dates }) {
  const moment = () => (dates ? z.iso.datetime() : z.string());
  const number = z.int().min(1).describe("The number that the issue was given when it was created.");
  const priority = z.int().min(1).max(5).describe("How soon the issue needs work; lower is more urgent.");
  const category = z.enum(["bug", "feature", "chore"]).describe("What sort of work the issue is.");
  const status = z.enum(["open", "closed"]).describe("Whether work on the issue remains.");

  const draft = z.object({
    title: z.string().min(1).max(120).describe("One line that says what is wrong or wanted."),
    category,
    body: z.string().describe("Details, in Markdown.").optional(),
    priority: priority.default(3),
    due: moment().describe("When the work must be finished.").optional(),
  });
  const issue = z.object({
    number,
    title: z.string(),
    category,
    body: z.string().optional(),
    priority,
    due: moment().optional(),
    status,
    assignee: z.string().optional(),
    comments: z.array(z.object({ text: z.string(), written: moment() })),
    created: moment(),
  });
  const filter = z
    .union([
      z.object({ match: z.literal("status"), status }),
      z.object({ match: z.literal("category"), category }),
      z.object({
        match: z.literal("assignee"),
        assignee: z.string().nullable().describe("A user name, or null for issues that nobody has taken."),
      }),
      z.object({
        match: z.literal("text"),
        text: z.string().describe("Text that the title or the body contains, in any letter case."),
      }),
      z.object({ match: z.literal("due"), before: moment().describe("Issues due before this moment match.") }),
      z.object({
        match: z.enum(["all", "any"]).describe("Whether every condition must hold, or one is enough."),
        get filters() {
          return z.array(filter).min(1).describe("The conditions to combine.");
        },
      }),
      z.object({
        match: z.literal("not"),
        get filter() {
          return filter.describe("The condition that must not hold.");
        },
      }),
    ])
    .meta({ id: "Filter", description: "A condition on issues. Conditions nest through `all`, `any` and `not`." });
  const action = z
    .union([
      z.object({ kind: z.literal("close") }),
      z.object({
        kind: z.literal("assign"),
        assignee: z
          .string()
          .min(1)
          .nullable()
          .describe("The user name of the person who takes the issue, or null for nobody."),
      }),
      z.object({ kind: z.literal("comment"), text: z.string().min(1).describe("What to say, in Markdown.") }),
    ])
    .describe("One change to an issue.");

  const search = z.object({
    filter: filter.describe("The condition; without one, every issue matches.").optional(),
    order: z
      .enum(["newest", "priority", "due"])
      .default("newest")
      .describe("What comes first: the latest filed, the most urgent or the soonest due."),
    limit: z.int().min(1).max(100).default(20).describe("The most issues to return."),
  });
  return {
    create_issue: { inputSchema: draft, outputSchema: issue },
    erase_comments: { inputSchema: z.object({ number }), outputSchema: z.object({ erased: z.int() }) },
    get_issue: { inputSchema: z.object({ number }), outputSchema: issue },
    import_issues: {
      inputSchema: z.object({ drafts: z.array(draft).min(1).max(100).describe("The issues to save, in order.") }),
      outputSchema: z.object({ numbers: z.array(number) }),
    },
    search_issues: { inputSchema: search, outputSchema: z.object({ issues: z.array(issue), total: z.int() }) },
    update_issue: { inputSchema: z.object({ number, action }), outputSchema: issue },
  };
}
