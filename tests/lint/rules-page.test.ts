import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { checkTools } from "../../src/lint/check.js";
import { settleFindings } from "../../src/lint/findings.js";
import { lint } from "../../src/lint/lint.js";
import { locateProblems } from "../../src/model/locate.js";
import { rules } from "../../src/model/rules.js";
import { Reader } from "../../src/read/reader.js";
import { bin, makeProject, repository, run } from "../support/project.js";

const SECTION =
  /^### (\S+)\n\n```(\w+)\n(?:\/\/|#) Fails(?: with (.*))?\n([\s\S]*?)\n\n(?:\/\/|#) Fixed\n([\s\S]*?)\n```/gm;

const textOf = (file) => fs.readFileSync(path.join(repository, file), "utf8").replaceAll("\r\n", "\n");
const page = textOf("tests/lint/rule-examples.md");
const examples = [...page.matchAll(SECTION)].map(([, rule, language, flags = "", failing, fixed]) => ({
  rule,
  language,
  flags,
  failing,
  fixed,
}));

const reader = new Reader();

function checkSource(code) {
  const root = makeProject({ "tools.ts": code }, { packages: ["zod", "class-validator"] });
  const { tools, reports } = reader.read({ root });
  const problems = checkTools(tools, { generated: true, targets: ["mcp"] });
  return settleFindings([...reports, ...locateProblems(problems, tools)], { cwd: root });
}

function checkJson(text, flags) {
  return lint(text, { target: /--target (\S+)/.exec(flags)?.[1], strict: flags.includes("--strict") }).findings;
}

async function runScript(script) {
  const cwd = makeProject({ "tools.ts": "/** Reserve a seat. @tool */\nexport function book() {}" });
  const env = { NODE: process.execPath, BIN: bin };
  const { code, stdout, stderr } = await run("sh", ["-c", `toolgen() { "$NODE" "$BIN" "$@"; }\n${script}`], {
    cwd,
    env,
  });
  expect(code, stderr).toBeLessThan(2);
  return [...(stdout + stderr).matchAll(/ (error|warning) .* \[([a-z-]+)\]$/gm)].map(([, severity, rule]) => ({
    severity,
    rule,
  }));
}

const checkers = {
  ts: checkSource,
  jsonc: checkJson,
  js: (code, flags) => checkJson(JSON.stringify(new Function(`return ${code}`)()), flags),
  sh: runScript,
};

describe("docs/rules.md", () => {
  test("has every rule of the catalogue, with its severity", () => {
    const lines = Object.entries(rules).map(
      ([name, { severity, fixed, summary }]) => `- \`${name}\` (${fixed ? "fatal" : severity}): ${summary}`,
    );
    expect(textOf("docs/rules.md").match(/^- `.*/gm)).toEqual(lines);
    expect(examples.map(({ rule }) => rule)).toEqual(Object.keys(rules));
  });

  test.for(examples)("$rule", async ({ rule, language, flags, failing, fixed }, { skip }) => {
    skip(language === "sh" && process.platform === "win32");
    const check = checkers[language];
    expect((await check(failing, flags)).map((finding) => finding.rule)).toContain(rule);
    const isBesideThePoint = (finding) =>
      finding.severity === "info" || finding.rule === "missing-parameter-description";
    expect(
      (await check(fixed, flags)).filter((finding) => finding.rule === rule || !isBesideThePoint(finding)),
    ).toEqual([]);
  });
});
