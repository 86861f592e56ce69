import { inputName } from "../disk/files.js";
import { placeInTool } from "../model/locate.js";
import type { Tool } from "../model/tool.js";
import { propertiesOf, schemaForItem, schemasForKey } from "../schema/members.js";
import { partsOf } from "../schema/parts.js";
import type { Schema } from "../schema/schema.js";
import { walkSchema } from "../schema/walk.js";
import { groupBy, uniqueBy } from "../support/groups.js";
import { getOwn, isObject, isText } from "../support/json.js";
import type { Case } from "./cases.js";
import type { Blame, ScoredRun } from "./score.js";
import type { SentTools } from "./sent-tools.js";
import type { EvalCase, EvalComparison, EvalRun, EvalSummary, Suspect, Verdict } from "./types.js";

/** The normal quantile for 95% confidence. */
const Z = 1.959964;

/**
 * Wilson's score interval. Runs of one case are not independent, so `cases` is the sample size however many runs there
 * are. That errs on the wide side: a case's share of passes varies no more than a single pass or fail does.
 */
export function wilsonInterval(rate: number, cases: number): [low: number, high: number] {
  const pull = (Z * Z) / cases;
  const centre = (rate + pull / 2) / (1 + pull);
  const margin = (Z * Math.sqrt((rate * (1 - rate) + pull / 4) / cases)) / (1 + pull);
  return [rate === 0 ? 0 : centre - margin, rate === 1 ? 1 : centre + margin];
}

/**
 * The two-sided p-value of an exact paired permutation test, given one whole-number difference for each case. If both
 * sides are equally good, each difference is as likely to have the other sign. With one run this is McNemar's exact test.
 */
export function signFlipTest(differences: readonly number[]): number {
  // The chance of each total of the differences that come out positive.
  let chances = [1];
  for (const size of differences.filter(Boolean).map(Math.abs)) {
    const before = chances;
    chances = Array.from(
      { length: before.length + size },
      (_, at) => ((before[at] ?? 0) + (before[at - size] ?? 0)) / 2,
    );
  }
  const observed = Math.abs(differences.reduce((sum, difference) => sum + difference, 0));
  const whole = chances.length - 1;
  return Math.min(
    1,
    chances.reduce((sum, chance, at) => sum + (Math.abs(2 * at - whole) >= observed ? chance : 0), 0),
  );
}

const SIGNIFICANCE = 0.05;
const PATH_STEP = /\[\d+\]|\["(?:[^"\\]|\\.)*"\]|[^.[]+/g;

export const countOfVerdict = (runs: readonly EvalRun[], verdict: Verdict): number =>
  runs.filter((run) => run.verdict === verdict).length;

/** The pointer of an argument such as `items[0].name`, through references and unions, as far as the schema has it. */
function pointerOf({ input }: Tool, argument: string): string {
  let nodes = [input];
  // An item is described by its list, and a record's value by the record, so only a property counts.
  let property: Schema | undefined;
  for (const step of argument.match(PATH_STEP) ?? []) {
    const [key] = step.startsWith("[") ? (JSON.parse(step) as [string | number]) : [step];
    const parts = nodes.flatMap((node) => partsOf(node, input));
    nodes = parts
      .flatMap((part) => (isText(key) ? schemasForKey(part, key) : (schemaForItem(part, key) ?? [])))
      .filter(isObject);
    if (isText(key)) property = parts.map((part) => getOwn(propertiesOf(part), key)).find(isObject) ?? property;
  }
  let found = "";
  walkSchema(input, "/input", ({ schema, pointer }) => {
    if (schema === property) found ||= pointer;
  });
  return found;
}

/** The places of the descriptions that the failures point to, each once. */
export function suspectsOf(blamed: readonly Blame[], { tools }: SentTools, cwd: string): Suspect[] {
  const suspects = blamed.flatMap((blame): Suspect | [] => {
    const tool = tools.get(blame.tool);
    if (!tool) return [];
    const pointer = pointerOf(tool, blame.argument ?? "");
    const place = tool.origins[pointer]?.describedAt ?? placeInTool(tool, `${pointer}/description`);
    return { ...blame, ...place, file: inputName(cwd, place.file) };
  });
  return uniqueBy(suspects);
}

export function uncoveredTools(cases: readonly Case[], { tools }: SentTools): string[] {
  const covered = new Set(cases.flatMap(({ calls }) => calls.map(({ tool }) => tool)));
  return [...tools.keys()].filter((name) => !covered.has(name));
}

/** By how many runs a case got better. The server's errors say nothing about the definitions, so they are left out: NaN if all are. */
export function gainOf({ runs, before = [] }: Pick<EvalCase, "runs" | "before">): number {
  const share = (side: readonly EvalRun[]): number =>
    countOfVerdict(side, "pass") / (side.length - countOfVerdict(side, "error"));
  const gain = share(runs) - share(before);
  return Math.sign(gain) * Math.max(1, Math.round(Math.abs(gain) * runs.length));
}

/** `gains` are those of the cases that can be compared. */
export function compareRuns(cases: readonly EvalCase[], gains: readonly number[], ref: string): EvalComparison {
  const before = cases.flatMap((one) => one.before ?? []);
  const pValue = signFlipTest(gains);
  // The cases that are left out may hold the losses.
  const hasFallen =
    countOfVerdict(
      cases.flatMap(({ runs }) => runs),
      "pass",
    ) < countOfVerdict(before, "pass");
  const isFalseGain = hasFallen && gains.reduce((sum, gain) => sum + gain, 0) > 0;
  return {
    ref,
    passRate: countOfVerdict(before, "pass") / before.length,
    better: gains.filter((gain) => gain > 0).length,
    worse: gains.filter((gain) => gain < 0).length,
    skipped: cases.length - gains.length,
    pValue,
    significant: pValue < SIGNIFICANCE && !isFalseGain,
  };
}

type Scores = Pick<EvalSummary, "cases" | "runs" | "passed" | "passRate" | "interval" | "verdicts" | "confused">;

export function summariseRuns(scored: readonly ScoredRun[], cases: number): Scores {
  const verdicts: Record<Verdict, number> = {
    pass: 0,
    "wrong-tool": 0,
    "wrong-arguments": 0,
    "invalid-arguments": 0,
    "no-call": 0,
    "unwanted-call": 0,
    "broken-call": 0,
    error: 0,
  };
  for (const { run } of scored) verdicts[run.verdict]++;
  const pairs = groupBy(
    scored.flatMap(({ confused }) => confused),
    (pair) => JSON.stringify(pair),
  );
  const confused = [...pairs.values()]
    .map(([[expected, called] = ["", ""], ...others]) => ({ expected, called, runs: others.length + 1 }))
    .sort((a, b) => b.runs - a.runs);
  const passRate = verdicts.pass / scored.length;
  const interval = wilsonInterval(passRate, cases);
  return { cases, runs: scored.length, passed: verdicts.pass, passRate, interval, verdicts, confused };
}
