import { ANY_VALUE, describeShape } from "../diff/describe.js";
import { declaredKeys, requiredKeys, schemasAtKey } from "../diff/members.js";
import { Shapes } from "../diff/shape.js";
import { Undecidable } from "../diff/undecidable.js";
import type { Definition } from "../model/tool.js";
import { DEFAULT_HITS } from "../runtime/toolset/search.js";
import type { Schema, Subschema } from "../schema/schema.js";
import { isObject } from "../support/json.js";
import { quote } from "../support/quote.js";
import { countOf } from "../support/wording.js";
import { exportTools } from "../targets/index.js";
import { isDeferred, proxyTools, SEARCH_TOOL, searchTool } from "../targets/search-tools.js";
import { estimateTokens } from "../tokens/estimate.js";
import { keyText, shorten } from "../validate/issue.js";
import type { Paint } from "./colour.js";
import { escapeLine } from "./escape.js";
import { displayWidth } from "./width.js";

const LONGEST_SUMMARY = 100;

export interface Listing {
  source: string;
  tools: { tool: Definition; tokens: number; defers?: boolean }[];
  budget?: number | undefined;
}

interface ListedParameter {
  label: string;
  type: string;
  description: unknown;
}

function parametersOf(input: Schema): ListedParameter[] {
  const shapes = new Shapes(input);
  const objects = shapes.of([input]).branches.filter(({ kind }) => kind === "object");
  // A root that is a union has the parameters of all its members, and requires those that every member does.
  const members = objects.map((branch) => ({ branch, keys: declaredKeys(branch), required: requiredKeys(branch) }));
  return [...new Set(members.flatMap(({ keys }) => [...keys]))].map((key) => {
    const uses = members
      .filter(({ keys }) => keys.has(key))
      .map(({ branch }): Subschema[] => schemasAtKey(branch, key));
    const types = new Set(uses.map((schemas) => describeShape(shapes.of(schemas), shapes)));
    const { default: fallback, description } = uses.flat().find(isObject) ?? ({} as Schema);
    return {
      label: `${escapeLine(keyText(key))}${members.every(({ required }) => required.has(key)) ? "" : "?"}`,
      type: `${types.has(ANY_VALUE) ? ANY_VALUE : [...types].join(" | ")}${fallback === undefined ? "" : ` = ${quote(fallback)}`}`,
      description,
    };
  });
}

function parameterLines(input: Schema, verbose: boolean, paint: Paint): string[] {
  let parameters: ListedParameter[];
  try {
    parameters = parametersOf(input);
  } catch (error) {
    if (error instanceof Undecidable) return [`  | the parameters cannot be listed: ${error.message}`];
    throw error;
  }
  const width = parameters.reduce((most, { label }) => Math.max(most, displayWidth(label)), 0);
  return parameters.map(({ label, type, description }) => {
    const note = verbose && typeof description === "string" ? `  ${paint("dim", escapeLine(description))}` : "";
    return `  - ${label}${" ".repeat(width - displayWidth(label))}  ${escapeLine(type)}${note}`;
  });
}

/** The cost with a search in front of the tools. Nothing for a list of proxies, which lacks the tools. */
function searchLine(tools: Listing["tools"], total: number): string {
  const hasSearch = tools.some(({ tool, defers }) => defers || tool.name === SEARCH_TOOL);
  const deferred = tools.filter(({ tool, defers }) => (hasSearch ? defers : isDeferred(tool)));
  if (deferred.length === 0) return "";
  const saved = deferred.reduce((sum, { tokens }) => sum + tokens, 0);
  const added = estimateTokens(exportTools([searchTool, ...proxyTools(false)], "mcp", { strict: false }).definitions);
  const hits = Math.round((saved / deferred.length) * Math.min(DEFAULT_HITS, deferred.length));
  return `With search: ~${total - saved + (hasSearch ? 0 : added)} tokens, and ~${hits} more for the hits of each search\n`;
}

/** Each tool with its parameters and cost. Odd names are quoted, so that no line can start with CI's "::error". */
export function formatListing({ source, tools, budget }: Listing, verbose: boolean, paint: Paint): string {
  const blocks = tools.map(({ tool: { name, description = "", input }, tokens }) => {
    const summary = verbose ? description : shorten(description.trim().split(/\r?\n/, 1).join(), LONGEST_SUMMARY);
    return [
      `${paint("bold", escapeLine(keyText(name) === name ? name : JSON.stringify(name)))}  ${paint("dim", `~${tokens} tokens`)}`,
      ...(summary ? [paint("dim", `  | ${escapeLine(summary)}`)] : []),
      ...parameterLines(input, verbose, paint),
    ].join("\n");
  });
  const total = tools.reduce((sum, { tokens }) => sum + tokens, 0);
  const limit = budget === undefined ? "" : `; the budget is ${budget}`;
  const footer = `${countOf(tools.length, "tool")} in ${escapeLine(source)}, ~${total} tokens (an estimate for o200k${limit})`;
  return `${[...blocks, footer].join("\n\n")}\n${searchLine(tools, total)}`;
}
