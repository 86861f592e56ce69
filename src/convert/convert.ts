import path from "node:path";
import { numbersIn } from "../definitions/numbers.js";
import { readPortably } from "../definitions/portable.js";
import { anchorOf } from "../disk/jsonc.js";
import { locator } from "../disk/locator.js";
import { checkTools } from "../lint/check.js";
import { settleFindings } from "../lint/findings.js";
import { withoutSlowSamples } from "../lint/slow-samples.js";
import type { Problem, Report } from "../model/finding.js";
import { locateProblems } from "../model/locate.js";
import type { RuleName } from "../model/rules.js";
import { passes } from "../model/verdict.js";
import { CouldNotRun } from "../support/could-not-run.js";
import type { JsonObject } from "../support/json.js";
import { quote } from "../support/quote.js";
import { exportTools, type Part, type TargetName, targets } from "../targets/index.js";
import { checkTargetName } from "../targets/registry.js";
import { findLosses } from "./dropped.js";
import type { ConvertOptions, ConvertResult } from "./options.js";

/** The faults for which a provider refuses a request. Wording is for `lint` to judge. */
const REFUSED: ReadonlySet<RuleName> = new Set([
  "invalid-schema",
  "dangling-ref",
  "duplicate-tool",
  "duplicate-parameter",
  "unknown-required-property",
  "array-without-items",
  "empty-enum",
] as const);

/** What is lost on reading: built-in tools, keys that no target has, and digits that JavaScript does not keep. */
function reportUnread(
  { written, builtIns, text }: ReturnType<typeof readPortably>,
  file: string,
  target: TargetName,
): Report[] {
  const locate = locator(text, file);
  const rule = "dropped-on-convert";
  const hint = "add it to the result by hand if the target takes it";
  const reports: Report[] = builtIns.map((place) => ({
    rule,
    message: "a provider's built-in tool is left out",
    hint,
    ...place,
  }));
  for (const { tool, entry, extras } of written) {
    for (const extra of extras) {
      const message = `${quote(extra.key)} is left out, as it is not a part that targets share`;
      reports.push({ rule, message, hint, tool: tool.name, ...locate(anchorOf(extra)) });
    }
    const carried = Object.keys(targets[target].envelope.paths) as Part[];
    for (const { node, text: number, isRounded } of carried.flatMap((part) => numbersIn(entry.parts[part], text))) {
      if (!isRounded) continue;
      const message = `${number} cannot be kept exactly, and becomes ${JSON.stringify(node.value)}`;
      const hint = "correct it in the result by hand, or take such values as strings";
      reports.push({ rule, message, hint, tool: tool.name, ...locate(node.start) });
    }
  }
  return reports;
}

/** Rewrites definitions in any envelope for one target. Throws if `source` is not JSON or is past a size limit. */
export function convert(source: Uint8Array | string, options: ConvertOptions): ConvertResult {
  const { target, strict = false, rules } = options;
  checkTargetName(target);
  if (strict && !targets[target].strict) throw new CouldNotRun(`${target} has no strict mode. Leave out --strict.`);
  const file = options.file === undefined ? "<stdin>" : path.resolve(options.file);
  const read = readPortably(source, file);
  const { tools, problems: slow } = withoutSlowSamples(read.written.map(({ tool }) => tool));
  const { definitions, problems } = exportTools(tools, target, { strict });

  const { group, paths } = targets[target].envelope;
  const entries = group === undefined ? definitions : definitions.flatMap((all) => all[group] as JsonObject[]);
  const refused = new Set(problems.filter(({ rule }) => rule !== "dropped-on-convert").map(({ index }) => index));
  const named = new Set([...slow, ...problems].map(({ index, pointer }) => `${index} ${pointer}`));
  const losses = read.written.flatMap((written, index): Problem[] => {
    // A tool that strict mode refuses is exported unchanged, so there is nothing to compare it with.
    if (strict && refused.has(index)) return [];
    const found = findLosses(written, entries[index] as JsonObject, target, strict);
    return found
      .filter(({ pointer }) => !named.has(`${index} ${pointer}`))
      .map((loss) => ({ ...loss, rule: "dropped-on-convert", index }));
  });
  const sent = paths.output ? tools : tools.map((tool) => ({ ...tool, output: undefined }));
  const faults = checkTools(sent, { generated: false, targets: [target] }).filter(({ rule }) => REFUSED.has(rule));
  const reports = [
    ...read.reports,
    ...locateProblems([...faults, ...slow, ...problems, ...losses], tools),
    ...reportUnread(read, file, target),
  ];
  const findings = settleFindings(reports, { cwd: process.cwd(), rules });
  const ok = passes(findings);
  return { ok, definitions: ok ? definitions : [], findings };
}
