import { beforeAll, expect, test } from "vitest";
import { convert } from "../../src/convert/convert.js";
import { lint } from "../../src/lint/lint.js";
import { exportTools } from "../../src/targets/index.js";
import { estimateTokens } from "../../src/tokens/estimate.js";
import { read } from "../support/read.js";

const source = `
/**
 * Close an issue. Use it when the work is done. Returns nothing.
 * @tool
 * @group issues, Issue Tracking
 * @group issues
 * @scope issues:write
 *   audit
 * @meta {"ui": {"resourceUri": "ui://issue"},
 *   "note": "ask @tool @group"}
 * @meta {"anthropic/alwaysLoad": true}
 * @icon https://example.com/close.png image/png 48x48 96x96 dark
 * @icon data:image/svg+xml;base64,PHN2Zy8+
 */
export function whole() {}

/** List issues. @tool @readOnly @group issues @scope read */
export function chained(/** @group keys */ id: string) {}

/**
 * Ask the @group owner for the @scope of it. @meta is a word, and so is @icon.
 * @title Ping @group now
 * @beta
 * @tool
 */
export function prose() {}

/** @group admin
 * @scope admin */
export class Admin {
  /** Purge. @tool @scope purge */
  purge() {}
}

/** @scope billing */
export const billing = {
  /** Pay. @tool */
  pay: () => {},
};

/** Erase.
 * @scope erase
 * @group Helpers */
function erase(id: string) {}
const retry = <Args extends unknown[]>(run: (...args: Args) => void) => (...args: Args) => run(...args);
/** @tool @scope audit */
export const wrapped = retry(erase);

/** @scope vault
 * @confirm */
class Vault {
  /** Open.
   * @scope open */
  open() {}
}
/** @tool */
export const borrowed = new Vault().open;
export class Safe extends Vault {
  /** {@inheritDoc} @tool */
  override open() {}
}

/** @tool @icon https://example.com/a.png */
export const arrow = () => {};

/** @tool @title Purge @scope admin */
export function inTitle() {}

/** Purge. @group admin @tool */
export function afterSentence() {}

/**
 * @tool
 * @group
 * @scope "a"
 * @scopes admin
 * @meta about this
 * @meta {"a": 1}
 * @meta {"a": 2}
 * @icon fa-user
 * @icon http://example.com/a.png
 * @icon https://example.com/a.png large
 */
export function faulty() {}
`;

let project: ReturnType<typeof read>;
beforeAll(() => {
  project = read(source);
});
const reportsOn = (name) =>
  project.reports.filter(({ tool }) => tool === name).map(({ rule, message }) => `${rule}: ${message}`);

test("the tags give groups, scopes, _meta and icons", () => {
  expect(project.tool.whole).toMatchObject({
    groups: ["issues", "Issue Tracking"],
    scopes: ["issues:write", "audit"],
    _meta: { ui: { resourceUri: "ui://issue" }, note: "ask @tool @group", "anthropic/alwaysLoad": true },
    icons: [
      { src: "https://example.com/close.png", mimeType: "image/png", sizes: ["48x48", "96x96"], theme: "dark" },
      { src: "data:image/svg+xml;base64,PHN2Zy8+" },
    ],
  });
  expect(project.tool.chained).toMatchObject({ groups: ["issues"], scopes: ["read"], description: "List issues." });
  expect(project.tool.purge).toMatchObject({ groups: ["admin"], scopes: ["admin", "purge"] });
  expect([project.tool.pay.scopes, project.tool.arrow.icons.length]).toEqual([["billing"], 1]);
  expect(["whole", "chained", "purge"].flatMap(reportsOn)).toEqual([]);
});

test("a tool needs the scopes of the function that it wraps or inherits its comment from", () => {
  const { wrapped, borrowed, open } = project.tool;
  expect([wrapped.scopes, wrapped.groups]).toEqual([["audit", "erase"], undefined]);
  for (const tool of [borrowed, open])
    expect(tool).toMatchObject({ scopes: ["open", "vault"], binding: { confirm: "" } });
});

test("the same words in prose stay prose", () => {
  const { description, title, groups, scopes } = project.tool.prose;
  expect(description).toBe("Ask the @group owner for the @scope of it. @meta is a word, and so is @icon.");
  expect([title, groups, scopes]).toEqual(["Ping @group now", undefined, undefined]);
  expect(reportsOn("prose")).toEqual([]);
});

test("a tag that has no effect is a warning", () => {
  expect(["afterSentence", "inTitle"].flatMap(reportsOn)).toEqual([
    "unapplied-tag: @group follows other text on its line, so it is read as text",
    "unapplied-tag: @scope follows other text on its line, so it is read as text",
  ]);
  expect(reportsOn("faulty").sort()).toEqual(
    [
      "misspelt-tag: @scopes is not a tag, so it has no effect",
      "unapplied-tag: @group names no group",
      'unapplied-tag: @icon has no place for "large", so it has no effect',
      "unapplied-tag: @icon needs an https: or data: URL, so it has no effect",
      "unapplied-tag: @icon needs an https: or data: URL, so it has no effect",
      "unapplied-tag: @meta is not a JSON object, so it has no effect",
      'unapplied-tag: @meta sets "a" again, so its first value is lost',
      'unapplied-tag: @scope names "\\"a\\"", which no OAuth token can grant',
    ].sort(),
  );
});

test("only MCP's definitions hold _meta and icons, which lint and convert read back and which cost no tokens", () => {
  const { whole } = project.tool;
  const { definitions } = exportTools([whole], "mcp", { strict: false });
  const { icons, _meta, ...plain } = definitions[0];
  expect(Object.keys(plain)).toEqual(["name", "description", "inputSchema"]);
  expect([icons, _meta]).toEqual([whole.icons, whole._meta]);
  expect(estimateTokens(definitions[0])).toBe(estimateTokens(plain));
  expect(JSON.stringify(exportTools([whole], "anthropic", { strict: false }))).not.toMatch(/icon|_meta|audit/);
  const text = JSON.stringify(definitions);
  expect(lint(text, {}).findings).toEqual([]);
  expect(convert(text, { target: "mcp" })).toEqual({ ok: true, definitions, findings: [] });
});
