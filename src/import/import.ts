// Writes the functions, and then has `gen` and `diff` themselves say what did not survive.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { isUnread, readPortably } from "../definitions/portable.js";
import type { Entry } from "../definitions/read-definitions.js";
import { compareVersions } from "../diff/tools.js";
import { settleFindings } from "../lint/findings.js";
import type { Finding, Report } from "../model/finding.js";
import { rules } from "../model/rules.js";
import { passes } from "../model/verdict.js";
import { Analyser, type Analysis } from "../project/analyse.js";
import { planForUse } from "../project/plan.js";
import { packageFolder } from "../project/version.js";
import { schemaNodes } from "../schema/walk.js";
import { groupBy, uniqueBy } from "../support/groups.js";
import { canonicalText, keysOf } from "../support/json.js";
import { quote } from "../support/quote.js";
import { exportTools } from "../targets/index.js";
import { freeName } from "../targets/strict/marks.js";
import { type ToolToWrite, toolWord, writeTools } from "./write-tools.js";

export interface Imported {
  /** Undefined if a definition could not be read. */
  source: string | undefined;
  count: number;
  /** Whether the definitions come back the same only under `"unknownKeys": "strip"`. */
  needsStrip: boolean;
  findings: Finding[];
}

function hasOpenObject({ tool: { input } }: Entry): boolean {
  return schemaNodes(input).some(({ schema, parent }) =>
    parent
      ? keysOf(schema.properties).length > 0 && schema.additionalProperties === undefined && parent.keyword !== "allOf"
      : schema.additionalProperties !== false && schema.$ref === undefined,
  );
}

async function analysed(source: string, needsStrip: boolean): Promise<Analysis> {
  const cwd = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "toolgen-import-")));
  const files = {
    "tools.ts": source,
    "tsconfig.json": JSON.stringify({
      compilerOptions: { strict: true, module: "nodenext", lib: ["es2022"], types: [] },
    }),
    "toolgen.config.json": JSON.stringify(needsStrip ? { unknownKeys: "strip" } : {}),
  };
  try {
    for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(cwd, name), text);
    fs.mkdirSync(path.join(cwd, "node_modules"));
    fs.symlinkSync(packageFolder, path.join(cwd, "node_modules/toolgen"), "junction");
    return await new Analyser().analyse(planForUse({ cwd, cache: false }));
  } finally {
    fs.rmSync(cwd, { recursive: true, force: true });
  }
}

/** Throws CouldNotRun if `bytes` cannot be parsed. `file` names them in findings, and `strips` is the project's setting. */
export async function importDefinitions(bytes: Uint8Array | string, file: string, strips = false): Promise<Imported> {
  const read = readPortably(bytes, file);
  const entries = uniqueBy(read.entries, ({ node }) => canonicalText(node.value));
  const needsStrip = entries.some(hasOpenObject);
  const message = "a provider's built-in tool is left out";
  const reports: Report[] = [
    ...read.reports,
    ...read.builtIns.map((at) => ({ rule: "lost-on-import" as const, message, ...at })),
  ];
  const done = (source?: string): Imported => {
    const findings = settleFindings(reports, { cwd: process.cwd() });
    return { source, count: entries.length, needsStrip, findings };
  };
  if (entries.length === 0 || !passes(done().findings.filter(isUnread))) return done();

  const taken = new Set<string>();
  const tools = entries.map(({ tool }): ToolToWrite => {
    const name = freeName(toolWord(tool.name) || "tool", (candidate) => taken.has(candidate));
    taken.add(name);
    return { ...tool, name };
  });
  const analysis = await analysed(writeTools(tools), needsStrip || strips);
  const text = JSON.stringify(exportTools(analysis.tools, "mcp", { strict: false }).definitions);
  const generated = new Map(readPortably(text, "<gen>").entries.map((entry) => [entry.tool.name, entry]));
  const errors = groupBy(
    analysis.findings.filter(({ severity }) => severity === "error"),
    ({ tool }) => tool,
  );
  for (const [at, before] of entries.entries()) {
    const tool = tools[at] as ToolToWrite;
    const after = generated.get(tool.name);
    const { line = 1, column = 1 } = before.tool.origins[""] ?? {};
    const own = errors.get(tool.name) ?? [];
    const about = (text: string) => ({ message: text, side: undefined, path: undefined, line, column });
    const changes = [
      ...(tool.name === before.tool.name ? [] : [about(`renamed from ${quote(before.tool.name)}`)]),
      ...(after
        ? compareVersions(before, { ...after, target: before.target }, before)
        : [about("gen does not find the tool")]),
      ...own.filter(({ rule }) => rules[rule].fixed).map((error) => about(`gen refuses it: ${error.message}`)),
    ];
    tool.ignored = [...new Set(own.map(({ rule }) => rule).filter((rule) => !rules[rule].fixed))];
    tool.remarks = [...groupBy(changes, (change) => change.message)].map(([what, alike]) => {
      const places = alike.flatMap(
        ({ side, path }) => [side === "output" ? "result" : "", path].filter(Boolean).join(".") || [],
      );
      return `Differs from the original${places.length > 0 ? ` at ${places.join(", ")}` : ""}: ${what}.`;
    });
    for (const { message, path, line, column } of changes) {
      const hint = message.startsWith("undeclared properties are now allowed")
        ? '"unknownKeys": "strip" publishes every object as open; the function still never gets such a key'
        : "TypeScript and its tags cannot say this; where it matters, see to it in the function";
      reports.push({ rule: "lost-on-import", message, hint, tool: tool.name, path, file, line, column });
    }
  }
  return done(writeTools(tools));
}
