// A project that uses `@schema` with each library, and in each way.

export const packages = ["zod", "zod-3", "valibot", "@valibot/to-json-schema", "arktype"];

/** One schema in each library: a limit, a description, a default, a transform, a refinement, a Date and a flag. */
export const ORDERS = {
  zod4: `import { z } from "zod";
    export const Order = z.object({
      /** The item's code. */ code: z.string().regex(/^[a-z]+$/i),
      euros: z.number().max(500).describe("The price.").transform((euros) => euros * 100),
      count: z.int().refine((count) => count !== 13, "is unlucky").default(1),
      due: z.date().optional(),
    });
    export type Order = z.infer<typeof Order>;`,
  mini: `import * as z from "zod/mini";
    export const Order = z.object({
      /** The item's code. */ code: z.string().check(z.regex(/^[a-z]+$/i)),
      euros: z.pipe(z.number().check(z.maximum(500)).register(z.globalRegistry, { description: "The price." }), z.transform((euros) => euros * 100)),
      count: z._default(z.int().check(z.refine((count) => count !== 13, "is unlucky")), 1),
      due: z.optional(z.date()),
    });
    export type Order = z.infer<typeof Order>;`,
  vali: `import * as v from "valibot";
    export const Order = v.object({
      /** The item's code. */ code: v.pipe(v.string(), v.regex(/^[a-z]+$/i)),
      euros: v.pipe(v.number(), v.maxValue(500), v.description("The price."), v.transform((euros) => euros * 100)),
      count: v.optional(v.pipe(v.number(), v.integer(), v.check((count) => count !== 13, "is unlucky")), 1),
      due: v.optional(v.date()),
    });
    export type Order = v.InferOutput<typeof Order>;`,
  ark: `import { type } from "arktype";
    export const Order = type({
      /** The item's code. */ code: /^[a-z]+$/i,
      euros: type("number <= 500").describe("The price.").pipe((euros) => euros * 100),
      count: type("number.integer").narrow((count, context) => count !== 13 || context.reject({ message: "is unlucky" })).default(1),
      "due?": "Date",
    });
    export type Order = typeof Order.infer;`,
};

const tools = `
import { z } from "zod";
import * as v from "valibot";
import { z as z3 } from "zod-3";
import * as all from "./zod4.js";
${Object.keys(ORDERS)
  .map((name) => `import { Order as ${name}Order } from "./${name}.js";`)
  .join("\n")}
export const received: unknown[] = [];
${Object.keys(ORDERS)
  .map(
    (name) =>
      `/** Orders. @tool @schema ${name}Order */ export function ${name}(order: ${name}Order) { received.push(order); }`,
  )
  .join("\n")}

export const Old = z3.object({ /** Words. */ text: z3.string().max(3).transform((text) => text.length), size: z3.number().default(5) });
/** Counts.
 * @tool
 * @schema Old
 */
export function old(input: z3.infer<typeof Old>) { received.push(input); }

export const Tree = z.object({ label: z.string().min(1), get children() { return z.array(Tree).optional(); } });
export const Twice = z.number().max(10).transform((n) => n * 2).prefault(4);
/** Plants.
 * @tool
 * @param tree - What to plant. @schema Tree
 * @param depth - How deep. @minimum 1 @schema Twice
 * @param order - @schema all.Order
 */
export function plant(tree: z.infer<typeof Tree>, depth: number, order?: all.Order, note = "none") { received.push([tree, depth, order, note]); }
/** Grows. @tool @schema Tree */
export function grow(tree: z.infer<typeof Tree>) {}

export const runs = { count: 0 };
export const Slow = v.objectAsync({ user: v.pipeAsync(v.string(), v.checkAsync(async (user) => {
  runs.count++;
  if (user === "crash") throw new Error("no database");
  if (user === "stuck") await new Promise(() => {});
  return user !== "taken";
}, "is taken"), v.toUpperCase()) });
/** Signs up. @tool @schema Slow */
export function slow(input: v.InferOutput<typeof Slow>) { return input.user; }

export const Shapes = z.object({
  id: z.string().default(() => Math.random().toString(36)),
  day: z.string().default(() => new Date().toISOString().slice(0, 10)),
  short: z.string().min(1).default(""),
  tags: z.set(z.string()).optional(),
  big: z.bigint().optional(),
  when: z.coerce.date().optional(),
  pair: z.tuple([z.string(), z.number()]).optional(),
  scores: z.record(z.enum(["a", "b"]), z.number()).optional(),
  maybe: z.string().min(2).nullable().optional(),
  kind: z.discriminatedUnion("k", [z.object({ k: z.literal("a"), /** Of a. */ n: z.number() }), z.object({ k: z.literal("b"), /** Of b. */ n: z.string() })]).optional(),
});
/** Shapes. @tool @schema Shapes */
export function shapes(input: z.infer<typeof Shapes>) { received.push(input); }
export const Both = v.intersect([v.object({ a: v.pipe(v.string(), v.isoDateTime()) }), v.object({ b: v.number() })]);
/** Joins. @tool @schema Both */
export function both(input: v.InferOutput<typeof Both>) {}

export const Words = z.array(z.string()).min(1);
/** Says. @tool
 * @param words - @schema Words */
export function say(...words: string[]) { return words.join(" "); }
/** Orders again. @schema zod4Order */
function inner(order: zod4Order) { return order.euros; }
const logged = <Args extends unknown[], Result>(run: (...args: Args) => Result) => (...args: Args) => run(...args);
/** @tool */ export const wrapped = logged(inner);

interface Page { /** Rows to give. @maximum 20 */ size: number }
export const PageSchema = z.object({ size: z.int().transform((size) => size + 1).optional() });
/** Pages. @tool @schema PageSchema */
export function page({ size = 7 }: Partial<Page>) { return size; }

interface Album { /** @default "all" */ audience?: string }
export const Patch = z.object({ /** @default 3 */ columns: z.number().optional(), audience: z.string(), tags: z.array(z.string()).default([]) }).partial();
/** Edits. @tool @schema Patch */
export function patch(changes: Partial<Album>) { received.push(changes); }
`;

export const schemaProject = {
  ...Object.fromEntries(Object.entries(ORDERS).map(([name, text]) => [`${name}.ts`, text])),
  "tools.ts": tools,
};
