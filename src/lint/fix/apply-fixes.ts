import { isQuoted } from "../../definitions/quoted-json.js";
import { type Definitions, type Entry, readDefinitions } from "../../definitions/read-definitions.js";
import { attempt, inputName } from "../../disk/files.js";
import { collectInto, type Problem } from "../../model/finding.js";
import type { Schema } from "../../schema/schema.js";
import { CouldNotRun } from "../../support/could-not-run.js";
import { groupBy } from "../../support/groups.js";
import { canonicalText, isObject, type Json } from "../../support/json.js";
import { anchorOf, type JsonNode, numbersIn } from "../../syntax/jsonc.js";
import { messageAt } from "../../syntax/locator.js";
import { rewrite } from "../../syntax/rewrite.js";
import { type TargetName, targets } from "../../targets/index.js";
import { type Repairable, repairKeywords, repairStrict } from "./repair.js";

const PARTS = ["input", "output", "examples"] as const;

/** Arguments that are listed with no schema around them stand for its `properties`. */
function listedArguments({ parts: { input }, flat }: Entry): [name: string, node: JsonNode][] | undefined {
  if (flat) return [...(input?.members ?? [])];
  const nameOf = (node: JsonNode): string => String(node.members?.get("name")?.value);
  return Array.isArray(input?.value) ? input.children?.map((node) => [nameOf(node), node]) : undefined;
}

function repaired(
  entry: Entry,
  problems: readonly Problem[],
  target: TargetName,
  notes: Problem[],
): [JsonNode, Json][] {
  const { parts, tool, openApi } = entry;
  const listed = listedArguments(entry);
  const written: Repairable = Object.fromEntries(
    PARTS.flatMap((part) => (tool[part] && parts[part] ? [[part, parts[part].value]] : [])),
  );
  if (listed)
    written.input = { properties: Object.fromEntries(listed.map(([name, { value }]) => [name, value as Schema])) };
  let fixed = repairKeywords(written, problems);
  const dialect = targets[target].strict;
  // Until `dict` reads `object`, a schema's other problems cannot be seen. A list and the OpenAPI subset cannot be strict.
  const isSettled = canonicalText(fixed) === canonicalText(written) && !listed && !openApi;
  const strict = problems.find(({ rule }) => /^strict-(?!unavailable|limit)/.test(rule));
  if (isSettled && dialect && strict) fixed = repairStrict(fixed, dialect, collectInto(notes, strict.index));
  const values = PARTS.flatMap((part): [JsonNode | undefined, unknown][] =>
    part === "input" && listed
      ? listed.map(([name, node]) => [node, fixed.input?.properties?.[name]])
      : [[parts[part], fixed[part]]],
  );
  return values.filter(
    (pair): pair is [JsonNode, Json] =>
      !!pair[0]?.children && (isObject(pair[1]) || Array.isArray(pair[1])) && !isQuoted(pair[0]),
  );
}

/** One round of repairs. `notes` gains what a repair changes for the handler. */
export function applyFixes(
  read: Definitions,
  problems: readonly Problem[],
  target: TargetName | undefined,
  notes: Problem[],
): Definitions {
  const { text, entries, syntax, file } = read;
  const values = [...groupBy(problems, ({ index }) => index)].flatMap(([index, own]) => {
    const entry = entries[index] as Entry;
    return repaired(entry, own, target ?? entry.target, notes);
  });
  if (values.length === 0) return read;
  const wanted = new Map(values);
  const meant = (node: JsonNode): unknown =>
    wanted.get(node) ??
    (node.members
      ? Object.fromEntries([...node.members].map(([key, child]) => [key, meant(child)]))
      : (node.children?.map(meant) ?? node.value));
  const digits = (node: JsonNode): string => `${numbersIn(node).flatMap(({ rounded }) => rounded ?? [])}`;
  let wrong: Entry | undefined;
  // An anchor is repaired once for all its uses, unless they need different repairs.
  for (const expands of syntax === "yaml" ? [false, true] : [false]) {
    const fixed = rewrite(text, syntax, values, expands);
    const again = fixed === text ? read : attempt(() => readDefinitions(fixed, file));
    const differs = (node: JsonNode, now: JsonNode | undefined): boolean =>
      !now || canonicalText(now.value) !== canonicalText(meant(node)) || digits(now) !== digits(node);
    wrong = entries.find(({ node }, at) => differs(node, again?.entries[at]?.node));
    if (again && !wrong) return again;
  }
  const cause = "cannot repair this definition without changing something else, and changed nothing; repair it by hand";
  throw new CouldNotRun(messageAt(text, inputName(process.cwd(), file), wrong ? anchorOf(wrong.node) : 0, cause));
}
