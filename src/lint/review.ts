import { type Definitions, type Entry, readDefinitions } from "../definitions/read-definitions.js";
import type { Encoding } from "../disk/encoding.js";
import type { Finding, Problem } from "../model/finding.js";
import { locateProblems } from "../model/locate.js";
import type { Tool } from "../model/tool.js";
import { groupBy } from "../support/groups.js";
import { checkAsWritten, type TargetName } from "../targets/index.js";
import { checkTools } from "./check.js";
import { type RuleSettings, settleFindings } from "./findings.js";
import { applyFixes } from "./fix/apply-fixes.js";
import { checkEnvelope } from "./rules/envelope.js";

interface ReviewOptions {
  /** Absolute path, or `<stdin>`. */
  file: string;
  cwd: string;
  target?: TargetName | undefined;
  strict?: boolean | undefined;
  fix?: boolean | undefined;
  rules?: RuleSettings | undefined;
}

interface Review {
  /** Their places are in `text`. */
  findings: Finding[];
  toolCount: number;
  /** After any repairs, and without a BOM. */
  text: string;
  encoding: Encoding;
  isChanged: boolean;
}

/** Repairs settle in two rounds; the limit only rules out a loop. */
const MOST_ROUNDS = 5;

interface ListedTool {
  index: number;
  tool: Tool;
  entry: Entry;
}

/** False for a problem in a part that the file does not have: the name of a bare schema, or a missing input schema. */
function concerns({ entry }: ListedTool, { pointer }: Problem): boolean {
  if (!entry.parts.input && pointer.startsWith("/input")) return false;
  return !entry.bare || !/^\/(?:name|description)$/.test(pointer);
}

/** A root of `"type": "dict"` is one mistake, though it breaks a provider's rule too. */
function withoutEchoes(problems: readonly Problem[]): Problem[] {
  const atRootType = problems.filter(({ pointer }) => pointer === "/input/type");
  const misnamed = new Set(atRootType.filter(({ rule }) => rule === "invalid-schema").map(({ index }) => index));
  const echoes = new Set(atRootType.filter(({ rule, index }) => rule === "invalid-root-schema" && misnamed.has(index)));
  return problems.filter((problem) => !echoes.has(problem));
}

function findProblems({ tools, entries }: Definitions, options: ReviewOptions): Problem[] {
  const members = tools.map((tool, index) => ({ index, tool, entry: entries[index] as Entry }));
  const targetOf = ({ entry }: ListedTool): TargetName => options.target ?? entry.target;
  const isStrict = (member: ListedTool | undefined): boolean =>
    options.strict === true || member?.entry.strict === true;
  const problems = members.flatMap((member) =>
    checkEnvelope(member.entry, member.index, targetOf(member), isStrict(member)),
  );

  const run = (group: readonly ListedTool[], check: (tools: Tool[]) => Problem[]): void => {
    for (const problem of check(group.map(({ tool }) => tool))) {
      const member = group[problem.index];
      if (member && concerns(member, problem)) problems.push({ ...problem, index: member.index });
    }
  };
  for (const list of groupBy(members, ({ entry }) => entry.list).values()) {
    const byTarget = groupBy(list, targetOf);
    run(list, (together) => checkTools(together, { generated: false, targets: [...byTarget.keys()] }));
    for (const [target, group] of byTarget) {
      run(group, (together) => checkAsWritten(together, target, (index) => isStrict(group[index])));
    }
  }
  return withoutEchoes(problems);
}

/** Checks JSON definitions, after repairing them if asked. It writes nothing. */
export function review(source: Uint8Array | string, options: ReviewOptions): Review {
  const original = readDefinitions(source, options.file);
  let definitions = original;
  let problems = findProblems(definitions, options);
  for (let round = 0; options.fix && round < MOST_ROUNDS; round++) {
    const text = applyFixes(
      definitions,
      problems.filter(({ rule }) => options.rules?.[rule] !== "off"),
    );
    if (text === undefined) break;
    definitions = readDefinitions(text, options.file);
    problems = findProblems(definitions, options);
  }
  const { tools, reports, text } = definitions;
  return {
    findings: settleFindings(reports.concat(locateProblems(problems, tools)), options),
    toolCount: tools.length,
    text,
    encoding: original.encoding,
    isChanged: definitions !== original,
  };
}
