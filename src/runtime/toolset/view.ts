import { groupAdvice, groupsOf, isSelected, type Selection } from "../../model/selection.js";
import { keyLayoutOf } from "../../schema/hide.js";
import { getOwn, isBoolean, isObject, isText } from "../../support/json.js";
import { suggestChoice } from "../../support/wording.js";
import { valueText } from "../../validate/issue.js";
import { bindTool } from "../arguments/bind.js";
import type { Limits } from "../arguments/limits.js";
import type { ViewOptions } from "../toolset-types.js";
import type { BoundTool } from "./handlers.js";

export type ToolTable = ReadonlyMap<string, () => BoundTool>;

type WordKind = "tool" | "group" | "argument";

const isTextList = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const isRecord = (value: unknown): value is object => Object.prototype.toString.call(value) === "[object Object]";

const OPTION_FORMS: Readonly<Record<keyof ViewOptions, [string, (value: unknown) => boolean]>> = {
  names: ["a list of strings", isTextList],
  groups: ["a list of strings", isTextList],
  readOnly: ["true or false", isBoolean],
  scopes: ["a list of strings", isTextList],
  bind: ["an object of values, by argument", isRecord],
  describe: ["an object of strings, by tool", (value) => isRecord(value) && isTextList(Object.values(value))],
};

/** An option that was passed over would leave the view wider than was meant. */
function checkOptions(options: unknown): void {
  if (!isObject(options) || !isRecord(options) || "then" in options) {
    throw new TypeError(`A view needs an object of options, but got ${valueText(options)}.`);
  }
  for (const [key, value] of Object.entries(options)) {
    const [wanted, fits] = getOwn(OPTION_FORMS, key) ?? [];
    if (!fits)
      throw new TypeError(`A view has no option ${valueText(key)}. ${suggestChoice(key, Object.keys(OPTION_FORMS))}`);
    if (value !== undefined && !fits(value)) throw new TypeError(`The view's option ${key} must be ${wanted}.`);
  }
}

const argumentsOf = (tool: BoundTool): string[] => [...keyLayoutOf(tool.input).names];

/** All that options may call these tools, their groups and their arguments. */
function vocabularyOf(table: ToolTable): Record<WordKind, ReadonlySet<string>> {
  const tools = [...table.values()].map((open) => open());
  return {
    tool: new Set(table.keys()),
    group: new Set(groupsOf(tools)),
    argument: new Set(tools.flatMap((tool) => argumentsOf(tool).flatMap((key) => [key, `${tool.name}.${key}`]))),
  };
}

const vocabularies = new WeakMap<ToolTable, ReturnType<typeof vocabularyOf>>();

/** A word that an outer view has hidden is no mistake, since the same options must serve every caller. */
function checkWords(
  { names = [], groups = [], bind = {}, describe = {} }: ViewOptions,
  whole: ToolTable,
  visible: ToolTable,
): void {
  const known = vocabularies.get(whole) ?? vocabularyOf(whole);
  vocabularies.set(whole, known);
  const check = (option: string, kind: WordKind, words: readonly string[]): void => {
    const word = words.find((given) => !known[kind].has(given));
    if (word === undefined) return;
    const choices = [...vocabularyOf(visible)[kind]];
    let advice = choices.length > 0 ? suggestChoice(word, choices) : "";
    if (kind === "group") advice = groupAdvice(word, choices);
    if (kind === "argument" && visible.has(word)) advice = `For one tool's argument, write "${word}.argument".`;
    throw new TypeError(`Unknown ${kind} ${valueText(word)} in the view's option ${option}. ${advice}`.trimEnd());
  };
  check("names", "tool", names);
  check("groups", "group", groups);
  check("describe", "tool", Object.keys(describe));
  check("bind", "argument", Object.keys(bind));
}

/** `scopes: caller.scopes` must not offer everything to a caller who has none, so undefined counts as none there. */
export function selectionOf(options: ViewOptions): Selection {
  return "scopes" in options ? { ...options, scopes: options.scopes ?? [] } : options;
}

/** The tools of a view. `visible` are those of the toolset that it is made from, and `whole` those of the first. */
export function narrow(visible: ToolTable, whole: ToolTable, options: ViewOptions, limits: Limits): ToolTable {
  checkOptions(options);
  checkWords(options, whole, visible);
  const { names, ...selection } = selectionOf(options);
  const named = names && new Set(names);
  const table = new Map<string, () => BoundTool>();
  for (const [name, open] of visible) {
    if (named?.has(name) === false || !isSelected(open(), selection)) continue;
    const bound = options.bind ? bindTool(open(), options.bind, limits) : open();
    const description = getOwn(options.describe, name);
    const tool = description === undefined ? bound : { ...bound, description: description.toWellFormed() };
    table.set(name, () => tool);
  }
  return table;
}
