import fc from "fast-check";
import { afterEach, describe, expect, it, vi } from "vitest";
import { painterFor } from "../../src/cli/output.js";
import { codeFrame, splitLines } from "../../src/report/code-frame.js";
import { withoutColour } from "../../src/report/colour.js";
import { escapeLine, escapeLines, safeJson } from "../../src/report/escape.js";
import { formatFindings } from "../../src/report/findings.js";
import { displayWidth } from "../../src/report/width.js";
import { makeProject } from "../support/project.js";

const finding = {
  rule: "missing-parameter-description",
  severity: "warning",
  message: "text has no description",
  hint: "add a comment:\n/** The text. */",
  tool: "trim",
  path: "text",
  file: "src/a.ts",
  line: 2,
  column: 16,
};
const info = { rule: "vague-name", severity: "info", message: "vague", file: "src/a.ts", line: 1, column: 1 };
const cwd = makeProject({ "src/a.ts": "\uFEFF// one\r\n\tfunction trim(text: string) {}\r\n" });
const format = (findings, options) => formatFindings(findings, { cwd, ...options }, withoutColour);

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe("formats", () => {
  it("text has the place, a frame and the fix, and sums up info", () => {
    expect(format([info, finding], { maxWarnings: 0 }).split("\n")).toEqual([
      "src/a.ts:2:16 warning text has no description [missing-parameter-description]",
      "  2 |   function trim(text: string) {}",
      "    |                 ^^^^",
      "  in: trim > text",
      "  fix: add a comment:",
      "     | /** The text. */",
      "",
      "1 warning (the limit is 0)",
      "1 info finding (--verbose to show)",
      "",
    ]);
    expect(format([info], { verbose: true })).toContain("src/a.ts:1:1 info vague [vague-name]\n  1 | // one\n");
  });

  it("takes the frame of standard input from the caller, and does without one for a lost file", () => {
    expect(format([{ ...finding, file: "<stdin>" }], { sources: { "<stdin>": "a\nb" } })).toContain("  2 | b\n");
    expect(format([{ ...finding, file: "constructor" }])).not.toContain("^");
  });

  it("json holds the contract's keys and no other", () => {
    const parsed = JSON.parse(format([{ extra: 1, ...finding }, info], { format: "json" }));
    expect(parsed).toEqual([finding, info]);
    expect(format([], { format: "json" })).toBe("[]\n");
  });

  it("github gives one command a finding, with the path from the checkout's root", () => {
    vi.stubEnv("GITHUB_WORKSPACE", "/checkout");
    const hostile = { ...finding, file: "a,b.ts", tool: "x::y", message: "100%\r\n::error::boom" };
    expect(format([hostile, { ...info, file: "<stdin>" }], { format: "github", cwd: "/checkout/app" })).toBe(
      "::warning file=app/a%2Cb.ts,line=2,col=16,title=missing-parameter-description in x%3A%3Ay > text::" +
        "100%25%0A::error::boom%0Afix: add a comment:%0A/** The text. */\n::notice title=vague-name::vague\n",
    );
  });

  it("lets no part of a finding control the terminal or start a line", () => {
    const text = "\x1b[2J\x9b\u202e\u2028\r\n::error::x";
    const all = { ...finding, message: text, hint: text, tool: text, path: text, file: text, line: 1 };
    for (const name of ["text", "json", "github"]) {
      const printed = format([all], { format: name, sources: { [text]: text } });
      expect(printed.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e\u2028]/u);
      expect(printed).not.toMatch(/^\s*::error::x/m);
    }
  });
});

describe("code frames", () => {
  it.each([
    ["\t\tname: 1", "name", 4, 4],
    ['"日本語": name', "name", 10, 4],
    ["f(名前)", "名前", 2, 4],
    ['"👨‍👩‍👧 e\u0301" name', "name", 7, 4],
    ["\x1b\u202e name", "name", 13, 4],
    ['{"a \\" b": 1}', '"a', 1, 8],
    ["* @minimun 1", "@", 2, 8],
  ])("mark the token in %j", (line, token, indent, width) => {
    expect(codeFrame(line, line.indexOf(token) + 1).carets).toBe(" ".repeat(indent) + "^".repeat(width));
  });

  it("show only the neighbourhood in a minified file", () => {
    const line = `${'"😀",'.repeat(200_000)}"here",${'"😀",'.repeat(200_000)}`;
    const { code, carets } = codeFrame(line, line.indexOf('"here"') + 1);
    expect(code).toMatch(/^\.\.\.[^\\]{80,110}\.\.\.$/);
    expect(carets).toBe(`${" ".repeat(displayWidth(code.slice(0, code.indexOf('"here"'))))}^^^^^^`);
  });

  it("count lines as each parser does", () => {
    expect(splitLines("a\u2028b\r\nc\rd", "a.ts")).toEqual(["a", "b", "c", "d"]);
    expect(splitLines("a\u2028b\r\nc", "a.json")).toEqual(["a\u2028b", "c"]);
  });
});

describe("escaping", () => {
  it("keeps ordinary scripts, and line breaks where asked", () => {
    expect(escapeLine("می\u200cخواهم 日本 👨‍👩‍👧")).toBe("می\u200cخواهم 日本 👨‍👩‍👧");
    expect(escapeLine("a\nb\u{e0041}")).toBe("a\\nb\\udb40\\udc41");
    expect(escapeLines("a\r\n\tb\rc")).toBe("a\n\tb\\rc");
  });

  it("never changes a JSON value", () => {
    const text = fc.string({
      unit: fc.oneof(
        fc.constantFrom("\\", "\x7f", "\u202e", "\ud800", "\u{e0001}"),
        fc.string({ unit: "binary", maxLength: 1 }),
      ),
    });
    fc.assert(
      fc.property(text, (value) => JSON.parse(safeJson([value]))[0] === value),
      { seed: 1 },
    );
  });
});

it.each([
  [true, "", "\x1b[31mx\x1b[39m"],
  [true, "1", "x"],
  [false, "", "x"],
])("colours with isTTY %s and NO_COLOR=%s", (isTTY, noColour, expected) => {
  vi.stubEnv("TERM", "xterm");
  vi.stubEnv("NO_COLOR", noColour);
  vi.spyOn(process, "stderr", "get").mockReturnValue({ isTTY });
  expect(painterFor("stderr")("red", "x")).toBe(expected);
});
