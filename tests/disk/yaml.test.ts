import { expect, test } from "vitest";
import { anchorOf, nodeAt } from "../../src/syntax/jsonc.js";
import { parseJsonOrYaml, parseYaml } from "../../src/syntax/yaml.js";

const values = (text) => parseYaml(text, "a.yaml").documents.map(({ value }) => value);

test.each([
  ["scalars", "a: [1, -2.5, 0x10, true, ~, '1', x y]\nb:\n", [{ a: [1, -2.5, 16, true, null, "1", "x y"], b: null }]],
  [
    "dates and YAML 1.1's words as text",
    "%YAML 1.1\n---\n[2024-01-02, no, on, 12:30]",
    [["2024-01-02", "no", "on", "12:30"]],
  ],
  ["keys as they are written", "1.0: a\nnull: b\ntrue: c\n", [{ "1.0": "a", null: "b", true: "c" }]],
  ["several documents, without the empty ones", "---\n---\na: 1\n...\n---\n- b\n---\n# end\n", [{ a: 1 }, ["b"]]],
  ["nothing but a comment", "# none\n", []],
  ["lone CRs", "a: |\r  x\r  y\rb: 1\r", [{ a: "x\ny\n", b: 1 }]],
  ["a pair in a flow list", "- [a: 1, {b}]", [[[{ a: 1 }, { b: null }]]]],
  ["the latest anchor of a name", "- &a [&a 1]\n- *a\n- &a {b: 2}\n- *a", [[[1], 1, { b: 2 }, { b: 2 }]]],
  [
    "merge keys, where own keys and then earlier sources win",
    "- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {x: 3, <<: [*a, *b], z: 3, '<<': 4}",
    [
      [
        { x: 1, y: 1 },
        { y: 2, z: 2 },
        { x: 3, y: 1, z: 3, "<<": 4 },
      ],
    ],
  ],
])("reads %s", (_, text, expected) => {
  expect(values(text)).toEqual(expected);
});

test("__proto__ is a key like any other", () => {
  expect(JSON.stringify(values("__proto__: {a: 1}"))).toBe('[{"__proto__":{"a":1}}]');
});

test("nodes have their places, and an alias has a tree of its own", () => {
  const text = "base: &b\n  n: 9007199254740993\nuse: *b\nuse: *b\n";
  const { documents, repeatedKeys } = parseYaml(text, "a.yaml");
  const [written, repeated] = ["base", "use"].map((key) => nodeAt(documents[0], [key, "n"]));
  expect(text.slice(anchorOf(written), written.end)).toBe("n: 9007199254740993");
  expect(repeated.rounded).toBe("9007199254740993");
  expect(repeated.original).toBe(written);
  expect(repeated.parent.key).toBe("use");
  expect(repeatedKeys.map(({ again }) => anchorOf(again))).toEqual([text.lastIndexOf("use")]);
});

const bomb = Array.from({ length: 12 }, (_, n) => `- &a${n + 1} [${`*a${n},`.repeat(9)}]`).join("\n");

test.each([
  ["a: 1\nb: Note: this", 'a.yaml:2:4: not valid YAML: text that holds ": " needs quotes'],
  ["a:\n\tb: 1", "a.yaml:2:1: not valid YAML: this line is indented with a tab"],
  ['a: "x', 'a.yaml:1:6: not valid YAML: missing closing "quote'],
  ["a: {{ name }}", "a.yaml:1:5: not valid YAML: a key must be text"],
  ["a: -.inf", "a.yaml:1:4: JSON has no number -.inf"],
  ["a: .nan", "a.yaml:1:4: JSON has no number .nan"],
  ["a: !include b.yaml", 'a.yaml:1:4: the YAML tag "!include" has no meaning in JSON'],
  ["a: &x 1\n---\nb: *x", 'a.yaml:3:4: the alias "*x" has no anchor above it'],
  ["a: &x [*x]", 'a.yaml:1:8: the alias "*x" stands inside its own anchor'],
  [`a: ${"x".repeat(2 ** 24)}`, "a.yaml: the YAML is larger than 16 MiB"],
  ["<<: 1", "a.yaml:1:5: the merge key << takes a mapping"],
  [`- &a0 ${"x".repeat(9999)}\n${bomb}`, "the aliases repeat more than 64 MiB"],
  [`${"- ".repeat(20_000)}x`, "nested more than 256 levels deep"],
  [`a: ${"[".repeat(20_000)}`, "nested more than 256 levels deep"],
  [`- &a ${"[".repeat(200)}${"]".repeat(200)}\n- ${"[".repeat(200)}*a${"]".repeat(200)}`, "nested more than 256"],
])("refusal %#", (text, message) => {
  expect(() => values(text)).toThrow(message);
});

test.each(["# note\n\n- a", "a: 1", "---\n{a: 1}", '"a":\n- 1', "  größe: 1"])("%j is taken for YAML", (text) => {
  expect(parseJsonOrYaml(text, "a").documents.map(({ value }) => value)).toEqual(values(text));
});

test.each(['{"a": None}', "[{a: 1}]", '# note\n{"a": b}', '"tools": [None]', '"a": 1,\n"b": 2'])(
  "%j is broken JSON, and not YAML",
  (text) => {
    expect(() => parseJsonOrYaml(text, "a")).toThrow("not valid JSON");
  },
);
