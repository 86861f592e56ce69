// The Build view: a draft becomes a tool for the rules and the targets, and the function that `gen` reads as that tool.

import { writeTools } from "../import/write-tools.js";
import { checkTools } from "../lint/check.js";
import { type RuleSettings, settleFindings } from "../lint/findings.js";
import { type Complain, collectInto, type Finding, type Problem } from "../model/finding.js";
import { locateProblems } from "../model/locate.js";
import type { Tool } from "../model/tool.js";
import { appendPointer } from "../schema/pointer.js";
import type { Schema } from "../schema/schema.js";
import { hasType } from "../schema/types.js";
import { survivesReading } from "../support/decimal.js";
import { type Json, parseOrUndefined } from "../support/json.js";
import { quote } from "../support/quote.js";
import { tidied } from "../support/wording.js";
import { exportTools } from "../targets/index.js";
import type { Dialect, PageApi } from "./api.js";
import { type DraftParameter, itemTypeOf, type ToolDraft, takesValues } from "./draft.js";
import { forBuild } from "./hints.js";
import { showDefinition } from "./show-definition.js";

/** A row of the form, with its values read. */
interface Parameter extends DraftParameter {
  literals: Json[];
}

/** The brackets around a list, as in `[a, b]` or a line of code, even if one is missing. */
const BRACKETS = /^\s*\[([^[\]]*)\][\s,;]*$|^\s*[[(]\s*(["'`“‘\d-].*?)(?:\s*[\])][\s,;]*)?$/s;
const OTHER_QUOTES = /^(?:'.*'|`.*`|“.*”|‘.*’)$/s;
/** A string in any kind of quotes, or anything up to the next comma or line break. */
const VALUE = /(?:"(?:[^"\\]|\\.)*"|'[^']*'|`[^`]*`|“[^”]*”|‘[^’]*’)(?=\s*(?:[,|\n]|$))|[^,|\s][^,\n]*/g;

function described(text: string): { description?: string } {
  const description = tidied(text);
  return description === "" ? {} : { description };
}

function valuesOf(parameter: DraftParameter, refuse: (message: string, hint: string) => void): Json[] {
  const type = itemTypeOf(parameter);
  const texts = takesValues(parameter) ? (parameter.values.replace(BRACKETS, "$1$2").match(VALUE) ?? []) : [];
  const values = texts.flatMap((typed): Json[] => {
    const text = typed.trim().replace(OTHER_QUOTES, (quoted) => JSON.stringify(quoted.slice(1, -1)));
    const parsed = parseOrUndefined(text);
    if (hasType(parsed, type) && (type === "string" || survivesReading(text))) return [parsed as Json];
    if (type === "string" && !/^["'`“‘]|["'`”’][\])]$/.test(text)) return [text];
    const exactly = /^-?[\d.]{16,}$/.test(text) ? " that JSON holds exactly" : "";
    if (type === "string")
      refuse(`the value ${quote(text)} has a stray quote or bracket`, "correct it, or put it in double quotes");
    else refuse(`the value ${quote(text)} is no ${type}${exactly}`, "correct it, or choose the type string");
    return [];
  });
  return [...new Set(values)];
}

/** The rows that have a name, less what no function could declare. */
function parametersOf({ parameters }: ToolDraft, complain: Complain): Parameter[] {
  const named = new Map<string, Parameter>();
  for (const parameter of parameters) {
    const name = parameter.name.trim();
    const pointer = appendPointer("/input/properties", name);
    const refuse = (message: string, hint: string): void => complain("invalid-schema", pointer, message, hint);
    if (named.has(name))
      complain(
        "duplicate-parameter",
        pointer,
        `two parameters are named ${quote(name)}`,
        "rename or remove one of them",
      );
    else if (name !== "") named.set(name, { ...parameter, name, literals: valuesOf(parameter, refuse) });
  }
  // In the order of a JSON object, which has whole numbers first.
  const ordered = Object.values(Object.fromEntries(named));
  // `gen` says this once, where it first reads the type `unknown`.
  const untyped = ordered.find((parameter) => itemTypeOf(parameter) === "object");
  if (untyped)
    complain(
      "untyped-value",
      `${appendPointer("/input/properties", untyped.name)}${untyped.type === "array" ? "/items" : ""}/additionalProperties`,
      "its values have no type, so the model is not told what to send",
      "give it a precise type in the function",
    );
  return ordered;
}

function schemaOf(parameter: Parameter): Schema {
  const { literals, description } = parameter;
  const type = itemTypeOf(parameter);
  const [only] = literals;
  const values = literals.length > 1 ? { enum: literals } : only === undefined ? {} : { const: only };
  const limits = type === "object" ? { additionalProperties: {} } : values;
  return parameter.type === "array"
    ? { type: "array", ...described(description), items: { type, ...limits } }
    : { type, ...described(description), ...limits };
}

export function buildDraft(
  draft: ToolDraft,
  { target, strict }: Dialect,
  rules?: RuleSettings,
): ReturnType<PageApi["build"]> {
  const problems: Problem[] = [];
  const name = draft.name.trim();
  const parameters = parametersOf(draft, collectInto(problems, 0));
  const properties = Object.fromEntries(parameters.map((parameter) => [parameter.name, schemaOf(parameter)]));
  const required = parameters.filter((parameter) => parameter.required).map((parameter) => parameter.name);
  const tool: Tool = {
    name,
    ...described(draft.description),
    input: { type: "object", properties, ...(required.length > 0 && { required }), additionalProperties: false },
    origins: { "": { file: "<stdin>", line: 1, column: 1 } },
  };
  const exported = exportTools([tool], target, { strict });
  problems.push(...checkTools([tool], { generated: true, targets: [target] }), ...exported.problems);
  const settled = (some: readonly Problem[]): Finding[] =>
    settleFindings(locateProblems(some, [tool]), { cwd: process.cwd(), rules }).map(forBuild);
  const about = (part: string): Finding[] =>
    settled(problems.filter(({ pointer }) => `${pointer || "/description"}/`.startsWith(`${part}/`)));
  const flags = `${target === "mcp" ? "" : ` --target ${target}`}${strict ? " --strict" : ""}`;
  return {
    definition: showDefinition(exported.definitions[0] ?? {}),
    source: `${flags && `// Run: npx --no toolgen gen${flags}\n\n`}${writeTools([tool])}`,
    findings: settled(problems),
    marks: {
      name: about("/name"),
      description: about("/description"),
      rows: draft.parameters.map((row) => about(appendPointer("/input/properties", row.name.trim()))),
    },
  };
}
