import { expect } from "vitest";
import { textOf } from "../support/mcp.js";

/** A module with one documented tool, whose body is `body`. */
export function toolModule(name, body, { imports = "", returns = "string" } = {}) {
  return `${imports}
/**
 * Run the ${name} step.
 * @tool
 */
export function ${name}(): ${returns} { ${body} }
`;
}

/** Path aliases, either kind of decorator, a default export, and a class that counts its instances. */
export function projectFiles({ type, legacy }) {
  return {
    "package.json": { name: "shop", version: "2.0.0", type },
    "tsconfig.json": {
      compilerOptions: {
        target: "esnext",
        module: "nodenext",
        strict: true,
        experimentalDecorators: legacy,
        paths: { "@lib/*": ["./src/lib/*"] },
      },
      include: ["src"],
    },
    "src/lib/state.ts": "export const state = { made: 0 };",
    "src/lib/late.ts": `export const word = "late";`,
    "src/counter.ts": `
import { tool, ToolError } from "toolgen";
import { state } from "@lib/state.js";
let style = "";
function spy(...args: unknown[]): void { style = typeof args[1] === "string" ? "legacy" : "standard"; }
export class Counter {
  private readonly id = ++state.made;
  /** Say which instance answers, and how it was decorated. */
  @tool @spy identify(): string { return this.id + " " + style; }
  /** Turn the caller away. */
  @tool() refuse(): void { throw new ToolError("no " + this.id); }
  /** Give the class's own name. */
  @tool static describe(): string { return this.name; }
}`,
    "src/made.ts": `
import { state } from "@lib/state.js";
/**
 * Count the instances so far.
 * @tool made
 */
export default async function (): Promise<string> { return state.made + " " + (await import("@lib/late.js")).word; }`,
  };
}

/** A project that needs all of its setup: an instance, a service, middleware, data and the arguments. */
export const shopWithSetup = {
  "package.json": { name: "shop", version: "2.0.0", type: "module" },
  "toolgen.config.json": { include: ["src"], setup: "setup.ts" },
  "src/shop.ts": `
import { tool, type ToolContext } from "toolgen";
console.log("while loading");
setInterval(() => {}, 1000);
export class Shop {
  constructor(private readonly db: string) {}
  /** Name the database and the user. */
  @tool describe({ data }: ToolContext<{ user: string }>): string { return this.db + " " + data.user; }
  /** Close the shop for good. */
  @tool close(): void {}
}
export class Till {
  private count = 0;
  /** Count the rings, and forget to await a promise. */
  @tool ring(): string { Promise.reject(new Error("forgotten")); return String(++this.count); }
}`,
  "src/stock.ts": `
import { z } from "zod";
export const Sku = z.string().regex(/^[A-Z]+$/).refine((sku) => sku !== "GONE", "is no longer sold");
export function createStock(count: number) {
  return {
    /**
     * Tell how many of an article are left.
     * @tool
     * @param sku - The article's code. @schema Sku
     * @param user - @inject
     */
    left(sku: string, user: string): string { return count + " " + sku + " for " + user; },
  };
}`,
  "setup.ts": `
import { ToolError } from "toolgen";
import type { Setup } from "toolgen/mcp";
import { Shop } from "./src/shop.js";
import { createStock } from "./src/stock.js";
export default (async ({ args }) => ({
  instructions: "Be brief.",
  instances: [new Shop(args.join("+"))],
  services: { createStock: createStock(7) },
  data: ({ request }) => ({ user: request?.headers.get("x-user") ?? "local" }),
  middleware: (call, next) => {
    if (call.name === "close") throw new ToolError("Not today.");
    return next();
  },
})) satisfies Setup;`,
};

/** Checks a server of `shopWithSetup` that was given the arguments `--db main`. */
export async function expectShop({ client, call }, user) {
  expect(client.getServerVersion()).toEqual({ name: "shop", version: "2.0.0" });
  expect(textOf(await call("describe"))).toBe(`--db+main ${user}`);
  expect(await call("close")).toMatchObject({ isError: true, content: [{ text: "Not today." }] });
  expect(textOf(await call("left", { sku: "AB" }))).toBe(`7 AB for ${user}`);
  expect(textOf(await call("left", { sku: "GONE" }))).toContain("is no longer sold");
  // The rejection that the first call left floating did not end the process.
  const first = Number(textOf(await call("ring")));
  expect(textOf(await call("ring"))).toBe(String(first + 1));
}
