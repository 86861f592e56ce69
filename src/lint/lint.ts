import { type Definitions, type Entry, readDefinitions } from "../definitions/read-definitions.js";
import { inputPath } from "../disk/files.js";
import { collectInto, type Finding, type Problem } from "../model/finding.js";
import { locateProblems } from "../model/locate.js";
import type { Tool } from "../model/tool.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { getOrInsert, groupBy } from "../support/groups.js";
import { checkAsWritten, type TargetName, targets } from "../targets/index.js";
import { checkTargetName } from "../targets/registry.js";
import { checkTools } from "./check.js";
import { type RuleSettings, settleFindings } from "./findings.js";
import { applyFixes } from "./fix/apply-fixes.js";
import { keywordMover } from "./moved-keywords.js";
import { defers, reportDeferral } from "./rules/deferral.js";
import { asksForStrict, checkEnvelope } from "./rules/envelope.js";
import { reportRefusedCursors } from "./rules/mcp-clients.js";
import type { Subject } from "./subject.js";

export interface LintOptions {
  /** What findings call the input. Nothing is read from it or written to it. Default: `<stdin>`. */
  file?: string;
  /** Whose rules apply. Default: the provider whose envelope each definition is in. */
  target?: TargetName;
  /** Hold every definition to strict mode, not only those with `"strict": true`. */
  strict?: boolean;
  /** Make the mechanical repairs first, and give the result as `fixed`. */
  fix?: boolean;
  /** Severities, as under `rules` in the configuration. */
  rules?: RuleSettings;
}

export interface LintResult {
  /** With `fix`, what remains, at its place in `fixed`. */
  findings: Finding[];
  /** With `fix`: the whole text, changed or not. */
  fixed?: string;
}

/** Repairs settle in three rounds; the limit only rules out a loop. */
const MOST_ROUNDS = 5;
const FEWEST_SHARING = 3;

/** False for a problem in a part that the file does not have: the name of a bare schema, or a missing input schema. */
function concerns(entry: Entry, { pointer }: Problem): boolean {
  if (!entry.parts.input && pointer.startsWith("/input")) return false;
  return !entry.bare || !/^\/(?:name|description)$/.test(pointer);
}

/** A root of `"type": "dict"` is one mistake, though it breaks a provider's rule too. So is a fault that Ajv also finds. */
function withoutEchoes(problems: readonly Problem[]): Problem[] {
  const atRootType = problems.filter(({ pointer }) => pointer === "/input/type");
  const misnamed = new Set(atRootType.filter(({ rule }) => rule === "invalid-schema").map(({ index }) => index));
  const echoes = new Set(atRootType.filter(({ rule, index }) => rule === "invalid-root-schema" && misnamed.has(index)));
  const isFault = ({ rule, pointer }: Problem): boolean =>
    /^(?:invalid-schema|dangling-ref|empty-enum)$/.test(rule) && pointer.startsWith("/output");
  const faulty = new Set(problems.filter(isFault).map(({ index }) => index));
  const isAjvEcho = ({ rule, pointer, index }: Problem): boolean =>
    rule === "unsupported-schema" && pointer === "/output" && faulty.has(index);
  return problems.filter((problem) => !echoes.has(problem) && !isAjvEcho(problem));
}

/** Checks the tools that one request offers. */
function checkList(entries: readonly Entry[], options: LintOptions): Problem[] {
  const targetOf = (entry: Entry): TargetName => options.target ?? entry.target;
  const isStrict = (entry: Entry | undefined): boolean =>
    options.strict === true || (entry !== undefined && asksForStrict(entry));
  const problems: Problem[] = [];
  const listed = entries.map((entry, index) => ({ ...entry, index }));
  for (const entry of listed)
    checkEnvelope(entry, targetOf(entry), isStrict(entry), collectInto(problems, entry.index));

  const run = (group: typeof listed, check: (tools: Tool[]) => Problem[]): void => {
    for (const problem of check(group.map(({ tool }) => tool))) {
      const entry = group[problem.index];
      if (entry && concerns(entry, problem)) problems.push({ ...problem, index: entry.index });
    }
  };
  const byTarget = groupBy(listed, targetOf);
  const movesOf = (index: number): Subject["moves"] => {
    const entry = listed[index] as Entry;
    return keywordMover(entry.tool.input, targetOf(entry), isStrict(entry));
  };
  run(listed, (together) => checkTools(together, { generated: false, targets: [...byTarget.keys()], movesOf }));
  for (const [target, group] of byTarget) {
    const deferred = targets[target].searchEntry ? group.filter(defers).length : 0;
    run(group, (together) => checkAsWritten(together, target, (index) => isStrict(group[index]), deferred));
  }
  return withoutEchoes(problems);
}

/** The problems of every entry. Requests that offer the same tools are checked once, and share the result. */
function findProblems(entries: readonly Entry[], options: LintOptions): Problem[] {
  const checked = new Map<string, Problem[]>();
  const lists = groupBy([...entries.entries()], ([, { list }]) => list);
  return [...lists.values()].flatMap((members) => {
    const list = members.map(([, entry]) => entry);
    const problems = getOrInsert(checked, list.map(({ identity }) => identity).join(), () => checkList(list, options));
    return problems.map((problem) => ({ ...problem, index: members[problem.index]?.[0] as number }));
  });
}

/** A problem of a definition that several requests repeat is told once, where it first shows. */
function withoutRepeats(problems: readonly Problem[], entries: readonly Entry[]): Problem[] {
  const firsts = new Map<string, number>();
  return problems.filter(({ index, rule, pointer, message }) => {
    const key = `${entries[index]?.identity} ${rule} ${pointer} ${message}`;
    return getOrInsert(firsts, key, () => index) === index;
  });
}

/** What every tool has comes from how the file was saved, so it is told once, with a count. */
function onceIfShared(problems: readonly Problem[], entries: readonly Entry[]): Problem[] {
  const count = new Set(entries.map(({ identity }) => identity)).size;
  const alike = groupBy(problems, ({ rule, pointer, message }) => `${rule} ${pointer} ${message}`);
  return [...alike.values()].flatMap(([first, ...rest]) => {
    const isShared =
      first && count >= FEWEST_SHARING && new Set([first, ...rest].map(({ index }) => index)).size >= count;
    return isShared ? { ...first, message: `${first.message} (in all ${count} tools)` } : [first ?? [], rest].flat();
  });
}

/** Checks definitions, after repairing them if asked. The findings are about `final`. */
export function review(read: Definitions, options: LintOptions): { final: Definitions; findings: Finding[] } {
  let final = read;
  const notes: Problem[] = [];
  let problems = findProblems(final.entries, options);
  for (let round = 0; options.fix && round < MOST_ROUNDS; round++) {
    const enabled = problems.filter(({ rule }) => options.rules?.[rule] !== "off");
    const fixed = applyFixes(final, enabled, options.target, notes);
    if (fixed === final) break;
    final = fixed;
    problems = findProblems(final.entries, options);
  }
  const reports = final.reports.concat(
    reportRefusedCursors(final),
    reportDeferral(final),
    locateProblems(onceIfShared(withoutRepeats([...problems, ...notes], final.entries), final.entries), final.tools),
  );
  return { final, findings: settleFindings(reports, { cwd: process.cwd(), rules: options.rules }) };
}

/** Checks tool definitions written in JSON or YAML. Throws if `source` cannot be parsed or is past a size limit. */
export function lint(source: string | Uint8Array, options: LintOptions = {}): LintResult {
  if (typeof source !== "string" && !ArrayBuffer.isView(source)) {
    throw new CouldNotRun("lint takes JSON or YAML text, or its bytes; pass parsed definitions through JSON.stringify");
  }
  if (options.target !== undefined) checkTargetName(options.target);
  const file = inputPath(options.file);
  const read = readDefinitions(source, file);
  const { final, findings } = review(read, options);
  return options.fix ? { findings, fixed: read.encoding.bom ? `\uFEFF${final.text}` : final.text } : { findings };
}
