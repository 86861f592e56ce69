import type { Report } from "../../model/finding.js";
import { listText } from "../../validate/issue.js";
import { editableLocationOf } from "../location.js";
import { PLACEHOLDER } from "../types/draft.js";
import { type InputDraft, noArguments } from "./input.js";
import type { Signature } from "./signature.js";

/**
 * A parameter such as a database client has no JSON form, and an error for each of its methods would bury the cure.
 * Gives `reports` with one error for each such parameter, and takes the parameter's members out of `input`.
 */
export function oneErrorPerParameter(reports: Report[], { parameters }: Signature, input: InputDraft): Report[] {
  let merged = reports;
  for (const [position, binding] of input.parameters.entries()) {
    if (binding.kind !== "named" && binding.kind !== "spread") continue;
    const name = binding.kind === "named" ? binding.name : (parameters[position]?.name ?? "name");
    const isInside = ({ path = "" }: Report): boolean => binding.kind === "spread" || path.split(/[.[]/)[0] === name;
    const faults = merged.filter((report) => isInside(report) && report.rule === "unsupported-type");
    const classes = merged.filter((report) => isInside(report) && report.rule === "class-as-data");
    const inject = `if the application supplies \`${name}\`, write \`@param ${name} - @inject\``;
    const [first, second] = faults;
    if (!first || !second) {
      for (const report of [...faults, ...classes]) report.hint = `${report.hint}; ${inject}`;
      continue;
    }
    const members = [...new Set(faults.map(({ path }) => `\`${path ?? name}\``))];
    const lead = members.length > 1 ? `\`${name}\` has no JSON form, because of ${listText(members, "and")}: ` : "";
    const summary: Report = {
      ...first,
      ...editableLocationOf(parameters[position]?.declaration),
      ...(binding.kind === "named" && { path: name }),
      message: lead + first.message,
      hint: `${inject}; otherwise ${first.hint}`,
    };
    if (binding.kind === "spread") delete summary.path;
    const isNoise = (report: Report): boolean =>
      isInside(report) && /^(?:unsupported-type|class-as-data|untyped-value)$/.test(report.rule);
    merged = [...merged.filter((report) => !isNoise(report)), summary];
    if (binding.kind === "spread") input.draft = noArguments();
    else input.draft.properties = { ...input.draft.properties, [name]: PLACEHOLDER };
  }
  return merged;
}
