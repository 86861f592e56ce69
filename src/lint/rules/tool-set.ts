import type { Problem } from "../../model/finding.js";
import { placeInTool } from "../../model/locate.js";
import type { Tool } from "../../model/tool.js";
import { getOrInsert } from "../../support/groups.js";
import { quote } from "../../support/quote.js";
import { textOf } from "../subject.js";
import { FILLER, wordsOf } from "../words.js";

const MOST_TOOLS = 40;

/** Each tool whose key an earlier tool has too, with the first such tool. An empty key matches nothing. */
function repeatsBy(
  tools: readonly Tool[],
  keyOf: (tool: Tool) => string,
): { tool: Tool; index: number; first: Tool }[] {
  const firsts = new Map<string, number>();
  return tools.flatMap((tool, index) => {
    const key = keyOf(tool);
    const first = getOrInsert(firsts, key, () => index);
    return key === "" || first === index ? [] : { tool, index, first: tools[first] as Tool };
  });
}

export function findDuplicateTools(tools: readonly Tool[], generated: boolean): Problem[] {
  return repeatsBy(tools, ({ name }) => name).map(({ index, first }) => ({
    rule: "duplicate-tool",
    index,
    pointer: "/name",
    message: `another tool is already named ${quote(first.name)}`,
    hint: generated ? 'give one of them another name with "@tool other_name"' : "rename or remove one of them",
    other: placeInTool(first, "/name"),
  }));
}

export function findTooManyTools(tools: readonly Tool[]): Problem[] {
  if (tools.length <= MOST_TOOLS) return [];
  const message = `there are ${tools.length} tools; past ${MOST_TOOLS}, a model has many to confuse and all cost tokens`;
  const hint = "merge tools that differ in one argument, or offer only those that a task needs";
  return [{ rule: "too-many-tools", index: MOST_TOOLS, pointer: "", message, hint }];
}

const SYNONYMS = new Map(
  [
    "get gets retrieve retrieves fetch fetches return returns obtain obtains",
    "list lists",
    "search searches find finds",
    "create creates make makes",
    "delete deletes remove removes",
    "update updates modify modifies edit edits change changes",
    "run runs execute executes",
    "information info details",
  ].flatMap((group) => group.split(" ").map((word): [string, string] => [word, group])),
);
/** They give a direction, so "to Celsius" and "from Celsius" must stay apart. */
const KEPT_FILLER = new Set(["to", "value", "field"]);

/** Equal for descriptions that differ only in case, punctuation, filler and synonyms. Order and signs are kept. */
function gistOf(description: string): string {
  const words = wordsOf(description).filter((word) => KEPT_FILLER.has(word) || !FILLER.has(word));
  const signs = description.match(/[\p{Sm}\p{Sc}\p{So}%#*^]|(?<= )[/-](?= )/gu) ?? [];
  return [...words.map((word) => SYNONYMS.get(word) ?? word), ...signs].join(" ");
}

/** Descriptions are looked up by their gist and never compared in pairs, so the time is linear. */
export function findSimilarDescriptions(tools: readonly Tool[]): Problem[] {
  const repeats = repeatsBy(tools, ({ description }) => gistOf(textOf(description) ?? ""));
  return repeats
    .filter(({ tool, first }) => tool.name !== first.name)
    .map(({ index, first }) => ({
      rule: "similar-descriptions",
      index,
      pointer: "/description",
      message: `the description says the same as that of ${quote(first.name)}, so a model cannot choose between them`,
      hint: "say in each what sets it apart, and when to use the other",
      other: placeInTool(first, "/description"),
    }));
}
