import { describe, expect, test } from "vitest";
import { toolsFrom } from "../support/from-source.js";

const { tools } = await toolsFrom(`
  type Change = { action: "void"; tenant: string } | { action: "rename"; tenant: string; title: string } | { action: "ping" };
  interface Tree { tenant: string; children: Tree[] }
  /** @tool @example {"change": {"action": "void", "tenant": "globex"}} */ export const union = (change: Change) => change;
  /** @tool */ export const optional = (id: number, options?: { tenant?: string; limit?: number } | null) => ({ options });
  /** @tool */ export const needed = (id: number, options?: { tenant: string; limit: number }) => ({ options });
  /** @tool */ export const defaulted = (id: number, options = { tenant: "globex", limit: 5 }) => ({ options });
  const cautious = () => ({ dryRun: true });
  /** @tool */ export const computed = (id: number, options: { tenant?: string; dryRun?: boolean } = cautious()) => 1;
  /** @tool */ export const pattern = ({ options = cautious() }: { options?: { tenant?: string; dryRun?: boolean } }) => 1;
  /** @tool */ export const open = (tenant: string, where: Record<string, unknown>) => tenant;
  /** @tool */ export const rows = (rows: { tenant: string }[]) => 1;
  /** @tool */ export const twice = (tenant: string, other: { tenant: string }) => [tenant, other.tenant];
  /** @tool */ export const tree = (id: number, root: Tree) => 1;`);
const viewOf = (name, bind = { tenant: "acme" }) => tools.view({ names: [name], bind });

describe.each([false, true])("bind reaches a property, with strict: %s", (strict) => {
  test.each([
    ["union", { change: { action: "void" } }, { action: "void", tenant: "acme" }],
    ["union", { change: { action: "rename", title: "T" } }, { action: "rename", title: "T", tenant: "acme" }],
    ["union", { change: { action: "ping" } }, { action: "ping" }],
    ["optional", { id: 1 }, { options: { tenant: "acme" } }],
    ["optional", { id: 1, options: null }, { options: { tenant: "acme" } }],
    ["optional", { id: 1, options: { limit: 2 } }, { options: { tenant: "acme", limit: 2 } }],
    ["needed", { id: 1, options: { limit: 2 } }, { options: { tenant: "acme", limit: 2 } }],
    ["defaulted", { id: 1 }, { options: { tenant: "acme", limit: 5 } }],
  ])("of %s, given %j", async (name, args, value) => {
    const view = viewOf(name);
    const call = await view.prepare(name, args, { strict });
    expect((await call.run()).value).toEqual(value);
    const shown = [
      call.json,
      view.definitions("anthropic", { strict }),
      view.definitions("mcp", { strict })[0].inputSchema,
    ];
    expect(JSON.stringify(shown)).not.toMatch(/tenant|globex|acme/);
  });
});

test.each([
  ["union", { change: { action: "void", tenant: "globex" } }, "change.tenant"],
  ["optional", { id: 1, options: { tenant: "globex" } }, "options.tenant"],
  ["needed", { id: 1 }, "options"],
  ["computed", { id: 1 }, "options"],
  ["pattern", {}, "options"],
  ["open", { where: { any: [{ tenant: "globex" }] } }, "where.any[0].tenant"],
])("the model has no way around it in %s: %j", async (name, args, path) => {
  expect((await viewOf(name).call(name, args)).error.issues).toMatchObject([{ path }]);
});

test.each(["rows", "twice", "tree"])(
  "where the model could still send it, as in %s, making the view throws",
  (name) => {
    expect(() => viewOf(name)).toThrow(`of ${name}: the model could still send tenant`);
  },
);

test("a key with its tool's name means that argument alone", async () => {
  const view = viewOf("twice", { "twice.tenant": "acme" });
  expect((await view.call("twice", { other: { tenant: "globex" } })).value).toEqual(["acme", "globex"]);
});

test("the value must fit the property", () => {
  expect(() => viewOf("union", { tenant: 1 })).toThrow("tenant: got 1; use a string");
});
