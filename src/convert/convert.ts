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

/** Reports built-in tools, and keys of a definition that no target has a place for. */
function reportUnread({ written, builtIns, text }: ReturnType<typeof readPortably>, file: string): Report[] {
  const locate = locator(text, file);
  const common = { rule: "dropped-on-convert", hint: "add it to the result by hand if the target takes it" } as const;
  return [
    ...builtIns.map((place) => ({ ...common, message: "a provider's built-in tool is left out", ...place })),
    ...written.flatMap(({ tool, extras }) =>
      extras.map((extra) => ({
        ...common,
        message: `${quote(extra.key)} is left out, as it is not a part that targets share`,
        tool: tool.name,
        ...locate(anchorOf(extra)),
      })),
    ),
  ];
}

/** Numbers with more digits than JavaScript keeps, in the parts that the target carries. */
function reportRounded({ written, text }: ReturnType<typeof readPortably>, file: string, target: TargetName): Report[] {
  const locate = locator(text, file);
  const carried = Object.keys(targets[target].envelope.paths) as Part[];
  return written.flatMap(({ tool, entry }) =>
    carried
      .flatMap((part) => numbersIn(entry.parts[part], text))
      .filter(({ isRounded }) => isRounded)
      .map(
        ({ node, text: number }): Report => ({
          rule: "dropped-on-convert",
          message: `${number} cannot be kept exactly, and becomes ${JSON.stringify(node.value)}`,
          hint: "correct it in the result by hand, or take such values as strings",
          tool: tool.name,
          ...locate(node.start),
        }),
      ),
  );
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
    ...reportUnread(read, file),
    ...reportRounded(read, file, target),
  ];
  const findings = settleFindings(reports, { cwd: process.cwd(), rules });
  const ok = passes(findings);
  return { ok, definitions: ok ? definitions : [], findings };
}
