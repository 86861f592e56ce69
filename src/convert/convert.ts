import { extrasOf, type PortableDefinitions, readPortably } from "../definitions/portable.js";
import type { Entry } from "../definitions/read-definitions.js";
import { inputPath } from "../disk/files.js";
import { checkTools } from "../lint/check.js";
import { type RuleSettings, settleFindings } from "../lint/findings.js";
import { defers, reportDeferral } from "../lint/rules/deferral.js";
import { withoutSlowSamples } from "../lint/rules/samples.js";
import type { Finding, Problem, Report } from "../model/finding.js";
import { locateProblems } from "../model/locate.js";
import { rules as catalogue, type RuleName } from "../model/rules.js";
import { passes } from "../model/verdict.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { groupBy } from "../support/groups.js";
import type { JsonObject } from "../support/json.js";
import { quote } from "../support/quote.js";
import { anchorOf, numbersIn } from "../syntax/jsonc.js";
import { locator } from "../syntax/locator.js";
import { exportTools, type Part, type TargetName, targets } from "../targets/index.js";
import { checkTargetName } from "../targets/registry.js";
import { findLosses } from "./dropped.js";

export interface ConvertOptions {
  target: TargetName;
  /** Write the definitions in the target's strict mode. */
  strict?: boolean | undefined;
  /** What findings call the input. Nothing is read from it or written to it. Default: `<stdin>`. */
  file?: string | undefined;
  /** Severities, as under `rules` in the configuration. */
  rules?: RuleSettings | undefined;
}

export interface ConvertResult {
  /** False if any finding is an error. */
  ok: boolean;
  /** The target's list of tools. Empty unless `ok`. */
  definitions: JsonObject[];
  /** What the target refuses, and under `dropped-on-convert` what was left out. */
  findings: Finding[];
}

/** The faults for which a provider refuses a request. Wording is for `lint` to judge. */
const REFUSED: ReadonlySet<RuleName> = new Set([
  "invalid-schema",
  "dangling-ref",
  "duplicate-tool",
  "duplicate-parameter",
  "unknown-required-property",
  "array-without-items",
  "empty-enum",
  "unknown-shape",
  "unsupported-schema",
] as const);

/** The provider's own keys, if the input is already in its envelope. They and its built-in tools then stay. */
function ownKeysOf({ entries }: PortableDefinitions, target: TargetName): readonly string[] | undefined {
  return entries.every((entry) => entry.target === target) ? targets[target].envelope.ownKeys : undefined;
}

/** What is lost on reading: built-in tools, keys that no target has, and digits that JavaScript does not keep. */
function reportUnread(read: PortableDefinitions, file: string, target: TargetName): Report[] {
  const { variants, builtIns, text } = read;
  const kept = ownKeysOf(read, target);
  const locate = locator(text, file);
  const rule = "dropped-on-convert";
  const hint = "add it to the result by hand if the target takes it";
  const message = "a provider's built-in tool is left out";
  const reports: Report[] = kept ? [] : builtIns.map((place) => ({ rule, message, hint, ...place }));
  const carried = Object.keys(targets[target].envelope.paths) as Part[];
  for (const entry of variants) {
    const namespace = entry.node.parent?.parent;
    if (namespace?.members?.get("type")?.value === "namespace") {
      const message = "the namespace is left out, and its tools are listed on their own";
      reports.push({ rule, message, hint, ...locate(anchorOf(namespace)) });
    }
    for (const extra of extrasOf(entry).filter(({ key = "" }) => !kept?.includes(key))) {
      const message = `${quote(extra.key)} is left out, as it is not a part that targets share`;
      reports.push({ rule, message, hint, tool: entry.tool.name, ...locate(anchorOf(extra)) });
    }
    for (const { rounded, value, start } of carried.flatMap((part) => numbersIn(entry.parts[part]))) {
      if (rounded === undefined) continue;
      const message = `${rounded} cannot be kept exactly, and becomes ${JSON.stringify(value)}`;
      const hint = "correct it in the result by hand, or take such values as strings";
      reports.push({ rule, message, hint, tool: entry.tool.name, ...locate(start) });
    }
  }
  return reports;
}

/** Rewords `duplicate-tool` where the two definitions come from different requests, each of which may be valid alone. */
function explainClashes(problems: readonly Problem[], entries: readonly Entry[]): Problem[] {
  const byName = groupBy(entries, ({ tool }) => tool.name);
  return problems.map((problem) => {
    const { tool, list, bare } = entries[problem.index] as Entry;
    if (problem.rule !== "duplicate-tool" || bare || byName.get(tool.name)?.[0]?.list === list) return problem;
    const message = `the requests in this file define ${quote(tool.name)} in different ways, and one list can hold only one`;
    return { ...problem, message, hint: "make them agree, or convert the requests one at a time" };
  });
}

/** Rewrites definitions in any envelope for one target. Throws if `source` cannot be parsed or is past a size limit. */
export function convert(source: Uint8Array | string, options: ConvertOptions): ConvertResult {
  const { target, strict = false, rules } = options;
  checkTargetName(target);
  if (strict && !targets[target].strict) throw new CouldNotRun(`${target} has no strict mode. Leave out --strict.`);
  const file = inputPath(options.file);
  const read = readPortably(source, file);
  const { tools, problems: slow } = withoutSlowSamples(read.tools);
  const ownKeys = ownKeysOf(read, target);
  const deferred = ownKeys ? read.entries.filter(defers).length : 0;
  const { definitions, problems } = exportTools(tools, target, { strict, deferred });
  for (const [at, { node }] of read.entries.entries())
    for (const key of ownKeys ?? []) {
      const value = node.members?.get(key)?.value;
      if (value !== undefined && value !== null) (definitions[at] as JsonObject)[key] = value;
    }
  // A cache point counts by its place in the list.
  const listed = [...definitions];
  for (const { node } of ownKeys ? read.builtIns.toReversed() : [])
    listed.splice(read.entries.filter((entry) => entry.node.start < node.start).length, 0, node.value as JsonObject);

  const { group, paths } = targets[target].envelope;
  const exported = group === undefined ? definitions : definitions.flatMap((all) => all[group] as JsonObject[]);
  const refused = new Set(
    problems.filter(({ rule }) => catalogue[rule].severity === "error").map(({ index }) => index),
  );
  const named = new Set([...slow, ...problems].map(({ index, pointer }) => `${index} ${pointer}`));
  const losses: Problem[] = [];
  for (const [index, entry] of read.entries.entries()) {
    // A tool that strict mode refuses is exported unchanged, so there is nothing to compare it with.
    if (strict && refused.has(index)) continue;
    findLosses(entry, exported[index] as JsonObject, target, strict, (pointer, message, hint) => {
      if (!named.has(`${index} ${pointer}`)) losses.push({ rule: "dropped-on-convert", index, pointer, message, hint });
    });
  }
  const sent = paths.output ? tools : tools.map((tool) => ({ ...tool, output: undefined }));
  const faults = checkTools(sent, { generated: false, targets: [target] }).filter(({ rule }) => REFUSED.has(rule));
  const reports = [
    ...read.reports,
    ...locateProblems([...explainClashes(faults, read.entries), ...slow, ...problems, ...losses], tools),
    ...reportUnread(read, file, target),
    ...(ownKeys ? reportDeferral(read) : []),
  ];
  const findings = settleFindings(reports, { cwd: process.cwd(), rules });
  const ok = passes(findings);
  return { ok, definitions: ok ? listed : [], findings };
}
