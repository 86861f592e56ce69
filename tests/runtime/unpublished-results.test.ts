import { expect, test } from "vitest";
import { createToolset } from "../../src/runtime/index.js";
import { toToolsetData } from "../../src/runtime/toolset/data.js";
import { read } from "../support/read.js";

const user = { name: "Sam", passwordHash: "secret" };
const sam = { name: "Sam" };

/** A return type that no output schema can describe in full, what the handler returns, what is left of that, and where it has a warning. */
const routes = [
  ["{ user: User; tables?: Table0[] }", { user, passwordHash: "secret" }, { user: sam }],
  ["{ user: User; pattern?: RegExp }", { user, passwordHash: "secret" }, { user: sam }],
  ["{ user: User; later?: Promise<string> }[]", [{ user }], [{ user: sam }]],
  ["Map<number, User>", new Map([[1, user]]), { 1: sam }],
  ["{ byId: Record<number, User>; pattern?: RegExp }", { byId: { 1: user } }, { byId: { 1: sam } }],
  ["[User, ...User[], User]", [user, user], [sam, sam]],
  ["Iterable<User>", [user], [sam]],
  ["{ byId: Map<number, User> | string }", { byId: new Map([[1, user]]) }, { byId: { 1: sam } }],
  ["User & EventTarget", user, sam],
  ["(string | ToolContent)[]", ["a"], ["a"]],
  ["{ user: User; pattern?: RegExp } | undefined", { user }, { user: sam }],
  ["User | RegExp", user, sam],
  ["User | ToolContent", user, sam],
  ["User[] | ToolContent[]", [user], [sam]],
  ["{ user: User; id: number } | { error: string } | ToolContent", { user }, { user: sam }],
  ["{ user: User | RegExp }", { user }, { user: sam }],
  ["User & { passwordHash: never }", user, sam],
  ["User & { save(): void }", user, sam],
  ["Row", { id: 1, owner: user, connection: "secret" }, { id: 1, owner: sam }],
  ["{ handle: Handle }", { handle: { key: "secret" } }, { handle: {} }],
  ["Bag", new Map([["a", 1]]), { a: 1 }],
  ["{ owner: string; pattern?: RegExp }", { owner: user }, { owner: {} }, "owner"],
  ["{ owner: User; pattern?: RegExp }", { owner: [user] }, { owner: [{}] }, "owner[0]"],
  ["User | ToolContent", [user], [{}], "[0]"],
  ["string | ToolContent", user, {}, ""],
];

const tables = Array.from(
  { length: 60 },
  (_, at) => `interface Table${at} { id: string; rows?: Table${(at + 1) % 60}[] }`,
);
const { tools: found, rules } = read({
  "node_modules/orm/index.d.ts": `export class Row { id: number; owner: { name: string }; extra?: Missing; private connection; save(): void }
export class Handle { private key; close(): void }
export class Bag extends Map<string, number> { first(): number }`,
  "tools.ts": `import type { ToolContent } from "toolgen";
import type { Bag, Handle, Row } from "orm";
interface User { name: string }
class Session { private token = "" }
/** Gives. @tool */ export function inferred() { return { session: new Session(), none: {} as Pick<User, never> }; }
${tables.join("\n")}
${routes.map(([type], at) => `/** Gives. @tool */ export function t${at}(): ${type} { throw 0; }`).join("\n")}`,
});
const handlers = Object.fromEntries(routes.map(([, returned], at) => [`t${at}`, () => returned]));
const tools = createToolset(toToolsetData(found, false), {
  ...handlers,
  inferred: () => ({ session: { token: "secret" }, none: user }),
});

test("none of these types stops the build", () => {
  expect(new Set(rules)).toEqual(new Set(["unsupported-return-type"]));
});

test("an inferred type with no public field sends none", async () => {
  expect((await tools.call("inferred", {})).value).toEqual({ session: {}, none: {} });
});

test.each(routes.map((route, at) => [route[0], route[2], route[3], `t${at}`]))(
  "%s is cut down to its declared fields",
  async (_, expected, warned, name) => {
    const result = await tools.call(name, {});
    expect(JSON.stringify(result)).not.toContain("secret");
    expect([result.value, result.warnings?.[0].path]).toEqual([expected, warned]);
  },
);
