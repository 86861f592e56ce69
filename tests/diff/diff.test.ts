import { describe, expect, test } from "vitest";
import { diff } from "../../src/diff/diff.js";
import { shortenPatternDeadline } from "../support/deadline.js";

const text = { type: "string" };
const whole = { type: "integer" };
const plain = (properties, required = []) => ({ type: "object", properties, required });
const closed = (properties, required = []) => ({ ...plain(properties, required), additionalProperties: false });
const ref = (name) => ({ $ref: `#/$defs/${name}` });
const tagged = (kind, properties = {}) => closed({ kind: { const: kind }, ...properties }, ["kind"]);

const changesOf = (before, after) => diff(JSON.stringify(before), JSON.stringify(after)).changes;
const line = ({ kind, path, message }) => `${kind}${path ? ` ${path}` : ""}: ${message}`;
const lines = (before, after) => changesOf(before, after).map(line);
const inputs = (before, after) => lines({ name: "t", inputSchema: before }, { name: "t", inputSchema: after });
const outputs = (before, after) =>
  lines({ name: "t", inputSchema: {}, outputSchema: before }, { name: "t", inputSchema: {}, outputSchema: after });
const values = (before, after) => inputs(closed({ x: before }), closed({ x: after }));

describe("one parameter", () => {
  // Each edit widens, so it is compatible; undone, it is breaking; in a result, the other way round.
  test.each([
    [{ enum: ["a"] }, { enum: ["a", "b"] }, 'x: now accepts "b"', 'x: no longer accepts "b"'],
    [{ ...text, enum: ["a", "b"] }, text, "x: now accepts string", 'x: now accepts only "a" | "b"'],
    [text, { anyOf: [text, { type: "null" }] }, "x: now accepts null", "x: no longer accepts null"],
    [text, { ...text, nullable: true }, "x: now accepts null", "x: no longer accepts null"],
    [text, {}, "x: now accepts any value", "x: now accepts only string"],
    [whole, { type: "number" }, "x: type changed from integer to number", "x: type changed from number to integer"],
    [
      { ...whole, maximum: 5 },
      { ...whole, maximum: 9 },
      "x: maximum changed from 5 to 9",
      "x: maximum changed from 9 to 5",
    ],
    [
      { type: "number", exclusiveMinimum: 0 },
      { type: "number", minimum: 0 },
      "x: minimum changed from 0 (exclusive) to 0",
      "x: minimum changed from 0 to 0 (exclusive)",
    ],
    [
      { type: "number", multipleOf: 0.3 },
      { type: "number", multipleOf: 0.1 },
      "x: multipleOf changed from 0.3 to 0.1",
      "x: multipleOf changed from 0.1 to 0.3",
    ],
    [{ ...text, minLength: 1 }, text, "x: minLength 1 removed", "x: minLength 1 added"],
    [{ ...text, format: "email" }, text, 'x: format "email" removed', 'x: format "email" added'],
    [{ type: "array", uniqueItems: true }, { type: "array" }, "x: items may now repeat", "x: items must now be unique"],
    [
      { type: "array", items: text },
      { type: "array", items: { type: ["string", "integer"] } },
      "x[]: now accepts integer",
      "x[]: no longer accepts integer",
    ],
    [
      { type: "array", prefixItems: [text, whole] },
      { type: "array", items: [text, { type: ["integer", "null"] }] },
      "x[1]: now accepts null",
      "x[1]: no longer accepts null",
    ],
    [
      { type: "object", additionalProperties: whole },
      { type: "object", additionalProperties: { type: ["integer", "boolean"] } },
      "x.*: now accepts boolean",
      "x.*: no longer accepts boolean",
    ],
    [{ ...text, not: { const: "a" } }, text, "x: the condition in not was removed", "x: a condition in not was added"],
    [
      { oneOf: [tagged("a"), tagged("b")] },
      { oneOf: [tagged("c", { n: whole }), tagged("b"), tagged("a")] },
      'x: now accepts { kind: "c", n }',
      'x: no longer accepts { kind: "c", n }',
    ],
    [
      { anyOf: [tagged("a", { n: whole }), tagged("b")] },
      { anyOf: [tagged("b"), tagged("a", { n: { type: ["integer", "null"] } })] },
      "x.n: now accepts null",
      "x.n: no longer accepts null",
    ],
  ])("%j widened to %j", (narrow, wide, widened, narrowed) => {
    expect(values(narrow, wide)).toEqual([`compatible ${widened}`]);
    expect(values(wide, narrow)).toEqual([`breaking ${narrowed}`]);
    expect(outputs(plain({ x: narrow }), plain({ x: wide }))).toEqual([expect.stringMatching(/^breaking x/)]);
    expect(outputs(plain({ x: wide }), plain({ x: narrow }))).toEqual([expect.stringMatching(/^compatible x/)]);
  });

  test.each([
    [{ enum: ["a", "b"] }, { anyOf: [{ const: "b" }, { type: "string", const: "a" }] }],
    [{ type: ["string", "null"] }, { oneOf: [{ type: "null" }, text] }],
    [{ type: "boolean" }, { enum: [false, true] }],
    [
      { ...whole, exclusiveMinimum: 0 },
      { ...whole, minimum: 1 },
    ],
    [{ allOf: [plain({ a: text }), plain({ b: whole }, ["b"])] }, plain({ b: whole, a: text }, ["b"])],
    [{ type: "float" }, { type: "number" }],
    [
      { ...text, not: { const: "a", description: "One." } },
      { ...text, not: { const: "a", description: "Two." } },
    ],
  ])("%j is the same as %j", (one, other) => {
    expect([...values(one, other), ...values(other, one)]).toEqual([]);
  });

  test.each([
    [text, whole, "changed from string to integer"],
    [{ ...text, pattern: "^a" }, { ...text, pattern: "^a|b" }, 'pattern changed from "^a" to "^a|b"'],
    [
      { ...text, not: { const: "a" } },
      { ...text, not: { const: "b" } },
      "not changed, and its effect cannot be decided",
    ],
    [
      { $ref: "https://example.com/a" },
      { $ref: "https://example.com/b" },
      "$ref changed, and its effect cannot be decided",
    ],
    [{ type: "file" }, { type: "path" }, "type changed, and its effect cannot be decided"],
    [
      {
        oneOf: [
          { ...whole, maximum: 1 },
          { ...whole, minimum: 2 },
        ],
      },
      {
        oneOf: [
          { ...whole, maximum: 3 },
          { ...whole, minimum: 2 },
        ],
      },
      "oneOf changed, and its effect cannot be decided",
    ],
  ])("%j to %j is breaking", (before, after, message) => {
    expect(values(before, after)).toContain(`breaking x: ${message}`);
  });

  test("defaults and deprecation are shown, and descriptions are wording", () => {
    expect(
      values(
        { ...whole, default: 10, description: "Old." },
        { ...whole, default: 20, deprecated: true, description: "New." },
      ),
    ).toEqual([
      "compatible x: default changed from 10 to 20",
      "compatible x: deprecated true added",
      "wording x: description changed",
    ]);
  });
});

describe("the list of parameters", () => {
  test.each([closed, plain])("an optional one may be added, a required one may not", (object) => {
    const before = object({ a: text });
    expect(inputs(before, object({ a: text, b: whole }))).toEqual(["compatible b: optional parameter added"]);
    expect(inputs(object({}), before)).toEqual(["compatible a: optional parameter added"]);
    expect(inputs(before, object({ a: text, b: whole }, ["b"]))).toEqual(["breaking b: required parameter added"]);
    expect(inputs(before, object({ a: text }, ["a"]))).toEqual(["breaking a: now required"]);
    expect(inputs(object({ a: text }, ["a"]), before)).toEqual(["compatible a: now optional"]);
    expect(inputs(before, object({}))).toEqual(["breaking a: parameter removed"]);
  });

  test("declaring a key narrows an object that invited any key", () => {
    const expected = ["breaking x.b: now accepts only integer", "compatible x.b: optional property added"];
    expect(values({ type: "object" }, plain({ b: whole }))).toEqual(expected);
    const open = (properties) => ({ ...plain(properties), additionalProperties: true });
    expect(values(open({ a: text }), open({ a: text, b: whole }))).toEqual(expected);
  });

  test("closing an object is breaking", () => {
    expect(inputs(plain({ a: text }), closed({ a: text }))).toEqual([
      "breaking: undeclared parameters are no longer allowed",
    ]);
  });

  test("keys that objects inherit are keys like any other", () => {
    const odd = JSON.parse('{"__proto__": {"type": "string"}, "constructor": {"type": "string"}}');
    expect(inputs(closed(odd), closed({}))).toEqual([
      "breaking __proto__: parameter removed",
      "breaking constructor: parameter removed",
    ]);
  });
});

test.each([closed, plain])("a result may gain a field, and may not lose one", (object) => {
  const before = object({ a: text }, ["a"]);
  expect(outputs(before, object({ a: text, b: whole }, ["a", "b"]))).toEqual(["compatible b: field added"]);
  expect(outputs(object({ a: text, b: whole }, ["a"]), before)).toEqual(["breaking b: field removed"]);
  expect(outputs(before, object({ a: text }))).toEqual(["breaking a: may now be absent"]);
  expect(outputs(before, undefined)).toEqual(["breaking: schema removed"]);
});

describe("references", () => {
  const tree = (name, label) => ({
    ...closed({ root: ref(name) }),
    $defs: { [name]: closed({ children: { type: "array", items: ref(name) }, label }) },
  });

  test("renaming or inlining a definition changes nothing", () => {
    expect(inputs(tree("Node", text), tree("Tree", text))).toEqual([]);
    expect(inputs({ ...closed({ x: ref("Id") }), $defs: { Id: text } }, closed({ x: text }))).toEqual([]);
  });

  test("a change in a recursive type is found, at its line", () => {
    const [before, after] = [tree("Node", text), tree("Tree", { ...text, maxLength: 9 })].map((inputSchema) =>
      JSON.stringify([{ name: "t", inputSchema }], null, 2),
    );
    const { ok, changes } = diff(before, after);
    expect(ok).toBe(false);
    expect(changes[0]).toMatchObject({ side: "input", path: "root.label", message: "maxLength 9 added" });
    expect(after.split("\n")[changes[0].line - 1]).toContain('"label"');
  });

  test("a type that doubles at each of 60 levels is compared once", () => {
    const doubling = (leaf) => {
      const $defs = { L60: leaf };
      for (let level = 0; level < 60; level++)
        $defs[`L${level}`] = closed({ a: ref(`L${level + 1}`), b: ref(`L${level + 1}`) });
      return { ...closed({ x: ref("L0") }), $defs };
    };
    const changes = inputs(doubling(text), doubling(whole));
    expect(changes.length).toBeLessThanOrEqual(2);
    expect(changes[0]).toMatch(/^breaking x(\.a){60}: changed from string to integer$/);
  });

  test("a change behind a condition's reference is not missed", () => {
    const banned = (value) => ({ ...closed({ x: { not: ref("Banned") } }), $defs: { Banned: value } });
    for (const [before, after] of [
      [{ const: 1 }, { const: 2 }],
      [false, true],
    ]) {
      expect(inputs(banned(before), banned(after))).toEqual([
        "breaking x: not changed, and its effect cannot be decided",
      ]);
    }
  });

  test("a schema that cannot be worked out is breaking, unless only its wording changed", () => {
    const circular = (member) => ({ ...closed({ x: ref("A") }), $defs: { A: { anyOf: [ref("A"), member] } } });
    expect(inputs(circular(text), circular(whole))).toEqual([
      "breaking: changed, and the effect cannot be decided: a $ref leads back to itself",
    ]);
    expect(inputs(circular(text), circular({ ...text, description: "New." }))).toEqual(["wording: wording changed"]);
    const exploding = (limit) => ({
      allOf: Array.from({ length: 40 }, (_, at) => ({ anyOf: [{ required: [`a${at}`] }, { maxProperties: limit }] })),
    });
    expect(inputs(exploding(1), exploding(2))).toEqual([
      expect.stringContaining("cannot be decided: a union has more than"),
    ]);
  });

  test("an enum spelt as 900 constants gives the one change", () => {
    const many = (count) => ({ anyOf: Array.from({ length: count }, (_, at) => ({ const: `v${at}` })) });
    expect(values(many(900), many(901))).toEqual(['compatible x: now accepts "v900"']);
  });

  test("a union of 300 tagged objects gives the one change", () => {
    const many = (count) => ({ anyOf: Array.from({ length: count }, (_, at) => tagged(`k${at}`, { n: whole })) });
    expect(values(many(300), many(301))).toEqual(['compatible x: now accepts { kind: "k300", n }']);
  });
});

describe("tools", () => {
  const tool = (name, more = {}) => ({
    name,
    description: `About ${name}.`,
    inputSchema: closed({ a: text }),
    ...more,
  });

  test("added, removed, renamed and reordered", () => {
    const after = [tool("d"), { ...tool("c"), name: "e" }, tool("a")];
    expect(
      changesOf([tool("a"), tool("b"), tool("c")], after).map(({ kind, tool, message }) => [kind, tool, message]),
    ).toEqual([
      ["breaking", "b", "tool removed"],
      ["breaking", "c", 'tool removed, or renamed to "e"'],
      ["compatible", "d", "tool added"],
      ["compatible", "e", "tool added"],
    ]);
  });

  test("tools that share a name are paired with their like", () => {
    const twins = [tool("a"), tool("a", { inputSchema: closed({}) })];
    expect(lines(twins, twins.toReversed())).toEqual([]);
  });

  test("annotations, vendor keys and wording are shown", () => {
    const before = tool("a", { annotations: { readOnlyHint: true }, _meta: { v: 1 } });
    const after = tool("a", { annotations: { readOnlyHint: false }, description: "New.", title: "A" });
    expect(lines(before, after)).toEqual([
      "compatible: readOnlyHint changed from true to false",
      'compatible: _meta {"v":1} removed',
      "wording: description changed",
      "wording: title added",
    ]);
    expect(changesOf(before, after)[2]).toMatchObject({ before: "About a.", after: "New." });
  });

  test("another envelope is no change, although it has no place for some parts", () => {
    const { inputSchema: schema, ...head } = { ...tool("a"), inputSchema: plain({ a: text }) };
    const mcp = {
      ...head,
      inputSchema: schema,
      title: "A",
      outputSchema: plain({ b: text }),
      annotations: { readOnlyHint: true },
    };
    for (const other of [
      { ...head, input_schema: schema },
      { type: "function", function: { ...head, parameters: schema, strict: false } },
      { toolSpec: { ...head, inputSchema: { json: schema } } },
      { functionDeclarations: [{ ...head, parameters: { type: "OBJECT", properties: { a: { type: "STRING" } } } }] },
    ]) {
      expect([...lines([mcp], { tools: [other] }), ...lines([other], [mcp])]).toEqual([]);
    }
  });

  test("an entry that is no definition stops the comparison", () => {
    expect(() => diff("[]", '[\n{"colour": 1}]', { afterName: "new.json" })).toThrow(
      /^new\.json:2:1: .*not a tool definition/,
    );
  });
});

describe("a union in a result", () => {
  const all = (properties) => plain(properties, Object.keys(properties));
  const small = all({ id: text });
  const large = (more) => all({ id: text, ...more });
  const either = (...members) => ({ anyOf: members });
  const breaks = (before, after) =>
    outputs(all({ r: before }), all({ r: after })).filter((one) => one.startsWith("breaking"));
  const before = either(small, large({ email: text }));

  test.each([
    [either(small, large({ phone: text })), "field removed"],
    [small, "field removed"],
    [either(small, large({ email: whole })), "changed from string to integer"],
    [either(small, large({ email: { type: ["string", "null"] } })), "may now be null"],
    [large({ email: whole }), "may now be integer"],
    [either(...before.anyOf, large({ email: whole })), "may now be integer"],
  ])("a smaller member hides no change to a field: %#", (after, message) => {
    expect(breaks(before, after)).toEqual([`breaking r.email: ${message}`]);
    expect(outputs(all({ r: before }), all({ r: after }))).not.toContain(`compatible r.email: ${message}`);
  });

  test.each([
    [(member) => all({ user: member }), "r.user.email"],
    [(items) => ({ type: "array", items }), "r[].email"],
    [(member) => ({ ...member, additionalProperties: false }), "r.email"],
  ])("nor does one that is smaller further down, or closed: %#", (wrap, path) => {
    const was = either(...before.anyOf.map(wrap));
    expect(breaks(was, wrap(small))).toEqual([`breaking ${path}: field removed`]);
    expect(breaks(was, either(wrap(small), wrap(large({ email: whole }))))).toEqual([
      `breaking ${path}: changed from string to integer`,
    ]);
  });

  test("a changed constant is a break", () => {
    const withState = (state) => either(small, large({ state: { const: state } }));
    expect(breaks(withState("a"), withState("b"))).toEqual(['breaking r.state: may now be "b"']);
  });

  test.each([
    [before, large({ email: text })],
    [before, either(small, large({ email: text, phone: text }))],
    [before, either(small, large({ email: { ...text, minLength: 1 } }))],
    [either(large({ v: text }), large({ v: whole })), large({ v: text })],
    [either(small, all({ error: text })), small],
    [either(large({ k: { const: 1 } }), large({ k: { const: 2 }, email: text })), large({ k: { const: 1 } })],
  ])("narrowing and adding stay compatible: %#", (was, is) => expect(breaks(was, is)).toEqual([]));
});

test("a pattern that never finishes on a listed value or a key is undecided", () => {
  shortenPatternDeadline();
  const [pattern, long] = ["^(a+)+$", `${"a".repeat(80)}!`];
  const undecided = [expect.stringMatching(/^breaking: .*cannot be decided: the pattern .* takes too long/)];
  expect(values({ enum: [long] }, { ...text, pattern })).toEqual(undecided);
  const keyed = (value) => ({ ...plain({ [long]: value }), patternProperties: { [pattern]: text } });
  expect(values(keyed(text), keyed(whole))).toEqual(undecided);
});

test("numbers that differ only in digits that reading loses are a change", () => {
  const file = (keywords) => `{"name":"t","inputSchema":{"properties":{"x":{${keywords}}}}}`;
  const between = (was, is) => diff(file(was), file(is)).changes.map(line);
  expect(between('"enum":[9007199254740993]', '"enum":[9007199254740992]')).toEqual([
    "breaking: a number changed from 9007199254740993 to 9007199254740992, which has too many digits to compare",
  ]);
  expect(between('"default":9007199254740993', '"default":9007199254740992')).toEqual([
    "compatible: a number changed from 9007199254740993 to 9007199254740992",
  ]);
  expect(between('"maximum":9223372036854775807', '"maximum":9223372036854775807')).toEqual([]);
  expect(between('"maximum":9223372036854775807', "")).toEqual([expect.stringMatching(/^compatible x: maximum/)]);
});
