import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { toolsFrom } from "../support/from-source.js";
import { read, TSCONFIG } from "../support/read.js";

const HEAD = `
interface User { name: string }
interface Admin extends User { role: string }
const user = (): User => ({ name: "Sam", role: "secret", hash: "secret" }) as User;
const admin = (): Admin => ({ name: "Kim", role: "owner", hash: "secret" }) as Admin;
const record = (): Record<string, number> => ({ tea: 4, milk: 1 });
const done = { kept: 1 };
const partly = { kept: 2, note: "Short." };
const either = (first: boolean) => { if (first) return partly; return done; };
`;
const [sam, kim] = [{ name: "Sam" }, { name: "Kim", role: "owner" }];
const [done, partly] = [{ kept: 1 }, { kept: 2, note: "Short." }];
const prices = { tea: 4, milk: 1 };

/** A body, and its result when `first` is true. */
const bodies = [
  ["return { id: 1, ...record() };", { id: 1, ...prices }],
  [
    "const inner = { id: 1, ...record() }; return { rows: [{ ...inner, more: 2 }] };",
    { rows: [{ id: 1, more: 2, ...prices }] },
  ],
  ["return Object.freeze({ id: 1, ...record() });", { id: 1, ...prices }],
  ["const { id, ...rest } = { id: 1, at: 2, ...record() }; return rest;", { at: 2, ...prices }],
  ["const { kept, ...rest } = either(first); return rest;", { note: "Short." }],
  ["const key = String(first); return { ...done, [key]: 1 };", { kept: 1, true: 1 }],
  ["const users: Record<string, User> = { a: user() }; return { id: 1, ...users };", { id: 1, a: sam }],
  ["return { id: 1, ...user() };", { id: 1, ...sam }],
  ["if (first) return partly; return done;", partly],
  ["return { inner: first ? partly : done };", { inner: partly }],
  ["return (first ? partly : undefined) ?? done;", partly],
  ["return [done, partly];", [done, partly]],
  ["return [done].concat([partly]);", [done, partly]],
  ["const rows = [done]; rows.push(partly); return { rows };", { rows: [done, partly] }],
  ["const rows = []; rows.push(done); rows.push(partly); return rows;", [done, partly]],
  ["let row = done; if (first) row = partly; return row;", partly],
  ["return { ...either(first), id: 1 };", { ...partly, id: 1 }],
  ["return Promise.all([true, false].map(async (one) => either(one)));", [partly, done]],
  ["const { inner } = { inner: either(first) }; return inner;", partly],
  ["const a = { inner: partly }; const b = { inner: done }; return first ? a : b;", { inner: partly }],
  ["const out = { kept: 1 }; Object.assign(out, { more: 2 }); return out;", { kept: 1, more: 2 }],
  ["const out = { kept: 1 }; (out as any).more = user(); return out;", { kept: 1, more: sam }],
  ["if (first) return { ...user(), late: 1 }; return user();", { ...sam, late: 1 }],
  ['const key = (first ? "name" : "nick") as "name" | "nick"; return { ...user(), [key]: "K" };', { name: "K" }],
  [
    'const key = (first ? "nick" : "name") as "name" | "nick"; return { ...user(), [key]: "K" };',
    { ...sam, nick: "K" },
  ],
  [
    'const next = { ...admin() }; next[(first ? "role" : "name") as keyof Admin] = "R"; return next;',
    { ...kim, role: "R" },
  ],
  ['return ["x"].reduce((sum, key) => ({ ...sum, [key]: 1 }), { total: 2 });', { total: 2, x: 1 }],
  ["return [user()].reduce((all, one) => ({ ...all, [one.name]: one }), {});", { Sam: sam }],
  ["return Promise.resolve(user()).catch(() => ({}));", sam],
  ['const all = new Map([["a", done]]); all.set("b", partly); return [...all.values()];', [done, partly]],
  ['const guest = { name: "" }; if (first) return user(); return guest;', sam],
  ["if (first) return user(); return {};", sam],
  ['const { message } = new Error("No."); return first ? { ...user(), message } : user();', { ...sam, message: "No." }],
  [
    'const shop = { name: "Tea", plan: 2 }; return first ? { ...user(), plan: shop.plan } : user();',
    { ...sam, plan: 2 },
  ],
  ["if (first) return { ...user(), note: partly.note }; return user();", { ...sam, note: partly.note }],
  ["if (first) return { ...user(), job: admin().role }; return user();", { ...sam, job: kim.role }],
  ["const kept: { kept: number } = partly; return kept;", { kept: 2 }],
  ["return partly as { kept: number };", { kept: 2 }],
  ["const wide = first ? admin() : user(); return { name: wide.name };", { name: "Kim" }],
];

describe("an inferred result", async () => {
  const source = bodies.map(([body], at) => `/** @tool */ export async function t${at}(first: boolean) { ${body} }`);
  const { tools, tool, reports } = await toolsFrom(`${HEAD}${source.join("\n")}`);

  test.each(bodies.map((row, at) => [...row, `t${at}`]))(
    "keeps what it writes, and no more: %s",
    async (_, value, name) => {
      expect(await tools.call(name, { first: true })).toEqual({ ok: true, value, repairs: [] });
    },
  );

  test("publishes a field that only one branch has as optional", () => {
    const { output } = tool[`t${bodies.findIndex(([body]) => body.startsWith("if (first) return partly"))}`];
    expect([output, reports]).toEqual([
      { type: "object", properties: { kept: { type: "number" }, note: { type: "string" } }, required: ["kept"] },
      [],
    ]);
  });
});

test.each([
  "return { ...user(), ...record() };",
  "return Object.assign({}, user(), record());",
  'return { ...user(), ...JSON.parse("{}") };',
  'const all = { owner: user(), ...JSON.parse("{}") }; return { all };',
  "const merge = async (more: any) => ({ ...user(), ...more }); return merge(1);",
  "if (first) return admin(); return user();",
  "if (first) return { ...admin() }; return user();",
  "if (first) return { ...user(), role: admin().role }; return user();",
  "const row = first ? admin() : undefined; return first ? { ...user(), role: row?.role } : user();",
  "const { name, role } = admin(); if (first) return { name, role }; return user();",
  'const role = admin().role! ?? ""; return first ? { ...user(), role } : user();',
  'const row = admin(); const open: Omit<Admin, "role"> = row; return first ? { ...open, role: row.role } : open;',
  "return first ? { ...user(), role: (admin().role as string) } : user();",
  "return { me: first ? admin() : user() };",
  "return [user(), ...(first ? [admin()] : [])];",
  'if (first) return user(); return { name: "", ...record() };',
  'const open = { inner: { name: "", ...record() } }; return first ? { inner: user() } : open;',
])("what is wanted cannot be told from a declared type's hidden fields, so gen stops: %s", (body) => {
  const { reports } = read(`${HEAD}/** @tool */ export function f(first: boolean) { ${body} }`);
  expect(reports.filter(({ rule }) => rule !== "untyped-value")).toMatchObject([
    { rule: "ambiguous-result", line: 10 },
  ]);
});

const OPEN = ["any", "unknown", "object", "Record<string, any>", "Record<string, unknown>", "Record<string, string>"];

test.each([
  ...OPEN.map((type) => `if (first) return user(); return raw as ${type};`),
  "return first ? { me: user() } : raw;",
  "return first ? { me: user() } : { me: raw };",
  "return first ? [user()] : (raw as any[]);",
  "return [user(), raw];",
  "return raw.me ?? user();",
  "const rows = []; rows.push(user()); rows.push(raw); return rows;",
  "const out = raw; out.me = user(); return out;",
  "return { page: { me: user() }, ...raw };",
  "return Object.assign({}, user(), raw);",
  "return Object.assign({}, done, done, done, user());",
  "return Promise.resolve(user()).catch(() => raw);",
])("a declared value that merges with an open one would be sent whole, so gen stops: %s", (body) => {
  const { reports } = read(
    `${HEAD}/** @tool */ export function f(first: boolean) { const raw = JSON.parse("{}"); ${body} }`,
  );
  expect(reports.filter(({ rule }) => rule !== "untyped-value")).toMatchObject([{ rule: "ambiguous-result" }]);
});

describe("a declared value that stays apart from an open one is cut down", async () => {
  const apart = [
    ["return { me: user(), raw };", { me: sam, raw: {} }],
    ["if (first) return user(); return { error: raw };", sam],
    ["if (first) return user(); return raw as any[];", sam],
    ["if (first) return user(); return record();", sam],
    ["const me: User = raw.me ?? user(); return { me, raw };", { me: sam, raw: {} }],
  ];
  const source = apart.map(([body], at) => `/** @tool */ export function t${at}(first: boolean) { ${body} }`);
  const { tools, reports } = await toolsFrom(`${HEAD}const raw = JSON.parse("{}");\n${source.join("\n")}`);

  test.each(apart.map((row, at) => [...row, `t${at}`]))("%s", async (_, value, name) => {
    expect(reports.filter(({ tool, rule }) => tool === name && rule !== "untyped-value")).toEqual([]);
    expect((await tools.call(name, { first: true })).value).toEqual(value);
  });
});

test.each([
  'return { id: 1, ...JSON.parse("{}") };',
  'interface Reply { content: { type: "text"; text: string }[] } return Math.random() ? ({ content: [] } as Reply) : JSON.parse("{}");',
  'const retry = <T>(run: () => T, options: User) => run(); return retry(user, { ...user(), ...JSON.parse("{}") });',
  'return [user()].map((one) => ({ ...one, ...JSON.parse("{}") })).map(({ name }) => String(name));',
  'const all = { ...user(), ...JSON.parse("{}") }; return { name: String(all.name), raw: all.raw };',
])("an any is no error where it sends no declared type: %s", (body) => {
  const { reports } = read(`${HEAD}/** @tool */ export function f() { ${body} }`);
  expect(reports.filter(({ rule }) => rule !== "untyped-value")).toEqual([]);
});

test("JavaScript keeps the keys that it adds, but not those that a JSDoc type leaves out", async () => {
  const source = `/** @returns {{ name: string }} */ const user = () => JSON.parse('{"name":"Sam","hash":"secret"}');
    const mark = (row) => { row.seen = true; };
    /** @tool */ export function added() { const out = { id: 1, rows: [{ at: 1 }] }; out.total = 2; out["a" + 1] = 3; out.rows.forEach(mark); return out; }
    /** @tool */ export function spread() { const out = { ...user() }; out.total = 2; return out; }`;
  const tsconfig = { compilerOptions: { ...TSCONFIG.compilerOptions, allowJs: true } };
  const { tools } = await toolsFrom({ "tools.js": source, "tsconfig.json": tsconfig }, { entry: "tools.js" });
  expect((await tools.call("added", {})).value).toEqual({ id: 1, rows: [{ at: 1, seen: true }], total: 2, a1: 3 });
  expect((await tools.call("spread", {})).value).toEqual({ name: "Sam", total: 2 });
});

/** Random code that gives an object. The bits of `pick` choose among its branches. */
const expression = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("1", '"a"', "user()", "admin()"),
    tie("object"),
    tie("object"),
    tie("list"),
  ),
  literal: fc
    .tuple(
      fc.dictionary(fc.constantFrom("a", "b", "c"), tie("value"), { maxKeys: 2 }),
      fc.constantFrom("", "", "", "...record(),", "...user(),"),
    )
    .map(
      ([members, spread]) =>
        `{ ${spread} id: 1, ${Object.entries(members).map(([key, value]) => `${key}: ${value}`)} }`,
    ),
  object: fc.oneof(
    { maxDepth: 3 },
    tie("literal").map((literal) => `(${literal})`),
    // Through a constant a literal is no longer fresh, and the checker merges it into its siblings.
    tie("literal").map((literal) => `(() => { const held = ${literal}; return held; })()`),
    fc.tuple(fc.nat(2), tie("object"), tie("object")).map(([bit, a, b]) => `(pick & ${1 << bit} ? ${a} : ${b})`),
    fc
      .tuple(fc.nat(2), tie("object"), tie("object"))
      .map(([bit, a, b]) => `(() => { if (pick & ${1 << bit}) return ${a}; return ${b}; })()`),
    fc
      .tuple(fc.nat(2), tie("object"), tie("object"))
      .map(([bit, a, b]) => `(() => { const [x, y] = [${a}, ${b}]; return pick & ${1 << bit} ? x : y; })()`),
  ),
  list: fc.array(tie("object"), { minLength: 1, maxLength: 2 }).map((items) => `[${items}]`),
})).object;

test("for random bodies, every key that a return statement writes arrives, and none that a declared type leaves out", async () => {
  const samples = fc.sample(fc.tuple(expression, expression), { seed: Number(process.env.SEED ?? 20), numRuns: 150 });
  const mixed = samples.map(
    ([a, b], at) => `/** @tool */ export function t${at}(pick: number) { if (pick & 8) return ${a}; return ${b}; }`,
  );
  // A record beside a declared value is refused, so most bodies get only one of the two.
  const source = mixed.map((code, at) =>
    code.replaceAll(at % 3 === 0 ? "...record()," : at % 3 === 1 ? "...user()," : "", ""),
  );
  // Here no hidden field has the name of a declared one, so the JSON of the returned value is the answer.
  const head = HEAD.replace('role: "secret", ', "");
  const { tools, exports, reports } = await toolsFrom(`${head}${source.join("\n")}`);
  const refused = new Set(reports.filter(({ rule }) => rule === "ambiguous-result").map(({ tool }) => tool));
  expect(reports.filter(({ rule }) => rule !== "ambiguous-result")).toEqual([]);
  expect(refused.size).toBeLessThan(samples.length / 3);
  for (const [at, code] of source.entries()) {
    const name = `t${at}`;
    if (refused.has(name)) expect(code).toMatch(/record\(\).*(user|admin)\(\)|(user|admin)\(\).*record\(\)/);
    for (let pick = 0; pick < 16 && !refused.has(name); pick++) {
      const value = JSON.parse(JSON.stringify(exports[name](pick), (key, part) => (key === "hash" ? undefined : part)));
      expect(await tools.call(name, { pick }), `pick ${pick} of ${code}`).toEqual({ ok: true, value, repairs: [] });
    }
  }
});
