import { expect, test } from "vitest";
import { FORMATS } from "../../src/schema/formats.js";
import { mcpTool, only } from "../support/lint.js";
import { makeProject, toolgen } from "../support/project.js";

const findingsFor = (pattern) => only("slow-pattern", mcpTool({ seat: { type: "string", pattern } }));
const lines = ({ raw }) => raw[0].trim().split(/\n\s*/);

test.each(lines`
  ^(\w+\s?)*$
  ^(a+)+$
  ^(\w|\d)+$
  ^(\w|_|-){1,64}$
  ^(a|aa)+$
  ^((ab)+)+$
  ^(.*,)*$
  ^(.|\s)*x$
  ^([a-z0-9]+\-?)+$
  ^(\p{L}+ ?)+$
  ^(/.+)+$
  ^(?=.*\d)(\w+\s?)*$
  ^(?=(\w+\s?)*$).{8,}
  ^(\d+,?){1,50}$
  ^"(\\.|[^"])*"$
  ^([a-z]{1,20}\s?)*$
  ^(,(\d+|\w+))*$
  ^\w+([.-]?\w+)*@\w+$
`)("%s is reported", (pattern) => {
  expect(findingsFor(pattern)).toMatchObject([{ severity: "warning" }]);
});

test.each([
  ...lines`
    ^\S+@\S+\.\S+$
    ^[a-z0-9]+(-[a-z0-9]+)*$
    ^\p{L}+( \p{L}+)*$
    ^(\d{1,3}\.){3}\d{1,3}$
    ^(?=.*\d)(?=.*[a-z]).{8,}$
    ^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z]{2,}$
    ^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$
    ^\d+\.\d+\.\d+(?:-(?:0|[1-9]\d*|\d*[a-z-][\da-z-]*)(?:\.(?:0|[1-9]\d*|\d*[a-z-][\da-z-]*))*)?$
    ^"(\\.|[^"\\])*"$
    ^(\w+\b\s?)*$
    ^((["'])\w*\2,)*$
    ^(a|ab)*$
    ^(.|\s)*$
    (a+)+
    (\w|\d)+
    ^(\d+ ?){1,3}$
    ^(.{5000}x)+$
    ^(unclosed+)+(
  `,
  ...["hostname", "email", "ipv6", "json-pointer", "uri-template"].map((name) => FORMATS[name].source),
])("%s is not reported", (pattern) => {
  expect(findingsFor(pattern)).toEqual([]);
});

test("patterns for keys and in results count too, and the repeat is named", () => {
  const outputSchema = { type: "object", patternProperties: { "^x(a+)+$": { type: "string" } } };
  expect(only("slow-pattern", mcpTool({}, {}, { outputSchema }))).toMatchObject([
    { message: expect.stringContaining('"(a+)+"') },
  ]);
});

test("gen warns at the tag's line, and still succeeds", async () => {
  const cwd = makeProject({
    "tools.ts": `/**
 * A list's title.
 * @pattern ^(\\w+\\s?)*$
 */
type Title = string;
/** Rename the list. @tool */
export function rename(title: Title) {}`,
  });
  const { code, stdout } = await toolgen(["gen", "--format", "json"], { cwd });
  expect(JSON.parse(stdout).filter(({ severity }) => severity !== "info")).toMatchObject([
    { rule: "slow-pattern", line: 3 },
  ]);
  expect(code).toBe(0);
});
