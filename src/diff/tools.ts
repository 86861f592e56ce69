import { extrasOf } from "../definitions/portable.js";
import type { Entry } from "../definitions/read-definitions.js";
import { placeInTool } from "../model/locate.js";
import type { Tool } from "../model/tool.js";
import { appendPointer } from "../schema/pointer.js";
import type { Schema } from "../schema/schema.js";
import { getOrInsert, groupBy } from "../support/groups.js";
import { canonicalText, getOwn } from "../support/json.js";
import { quote } from "../support/quote.js";
import { type JsonNode, numbersIn } from "../syntax/jsonc.js";
import { type Part, targets } from "../targets/index.js";
import type { Change, ChangeKind } from "./change.js";
import type { Effect, PlacedDifference, SchemaSide } from "./difference.js";
import { explain } from "./explain.js";
import { ComparisonGraph } from "./graph.js";
import { compareNote } from "./notes.js";
import { pathOf, pointerFinder } from "./place.js";
import { Shapes } from "./shape.js";
import { Undecidable } from "./undecidable.js";
import { compareUnionFields } from "./union-fields.js";

/** Narrowing an input or widening an output breaks callers. */
function kindOfEffect(effect: Effect, side: SchemaSide): ChangeKind {
  if (effect === "wording") return "wording";
  return effect === "shifts" || effect === (side === "input" ? "narrows" : "widens") ? "breaking" : "compatible";
}

/** Adds the breaks that a union hides, unless one is already listed at that place or above it. */
function explainOutput(graph: ComparisonGraph): PlacedDifference[] {
  const found = explain(graph);
  const placeOf = ({ steps }: Pick<PlacedDifference, "steps">): string => JSON.stringify(steps);
  const broken = new Set(found.filter(({ effect }) => kindOfEffect(effect, "output") === "breaking").map(placeOf));
  const hidden = compareUnionFields(graph).filter(
    ({ steps }) => !steps.some((_, at) => broken.has(placeOf({ steps: steps.slice(0, at + 1) }))),
  );
  const places = new Set(hidden.map(placeOf));
  // If the change is already listed as harmless, keep its more exact message and make it breaking.
  const restored = new Set<string>();
  const listed = found.map((one): PlacedDifference => {
    if (!one.isWideningExcused || !places.has(placeOf(one))) return one;
    restored.add(placeOf(one));
    return { ...one, effect: "widens" };
  });
  return [...listed, ...hidden.filter((one) => !restored.has(placeOf(one)))];
}

function compareSchemas(before: Schema, after: Schema, side: SchemaSide): PlacedDifference[] {
  if (canonicalText(before) === canonicalText(after)) return [];
  try {
    const graph = new ComparisonGraph(before, after, side);
    return side === "input" ? explain(graph) : explainOutput(graph);
  } catch (error) {
    if (!(error instanceof Undecidable)) throw error;
    if (new Shapes(before).fingerprint(before) === new Shapes(after).fingerprint(after)) {
      return [{ effect: "wording", message: "wording changed", steps: [] }];
    }
    return [{ effect: "shifts", message: `changed, and the effect cannot be decided: ${error.message}`, steps: [] }];
  }
}

const SAMPLE_KEYWORDS = new Set(["default", "example", "examples"]);

function isInSample({ key, parent }: JsonNode): boolean {
  if (parent === undefined) return false;
  return (SAMPLE_KEYWORDS.has(key ?? "") && parent.key !== "properties") || isInSample(parent);
}

/** For each parsed number, the different texts that round to it. */
function encodingsOf(numbers: readonly JsonNode[]): Map<unknown, Set<string>> {
  const spellings = new Map<unknown, Set<string>>();
  for (const { value, rounded } of numbers) getOrInsert(spellings, value, () => new Set()).add(rounded ?? `${value}`);
  return spellings;
}

/** Changes in digits that reading loses, which the comparison of schemas cannot see. */
function compareRounded(was: JsonNode | undefined, is: JsonNode | undefined): PlacedDifference[] {
  const [before, after] = [numbersIn(was), numbersIn(is)];
  return [false, true].flatMap((isSample) => {
    const isWanted = (node: JsonNode): boolean => isInSample(node) === isSample;
    const has = encodingsOf(after.filter(isWanted));
    return [...encodingsOf(before.filter(isWanted))].flatMap(([value, olds]): PlacedDifference[] => {
      const [was, is] = [olds, has.get(value) ?? olds].map((texts) => [...texts].sort().join(" and "));
      if (was === is) return [];
      const message = `a number changed from ${was} to ${is}`;
      if (isSample) return [{ effect: "neutral", message, steps: [] }];
      return [{ effect: "shifts", message: `${message}, which has too many digits to compare`, steps: [] }];
    });
  });
}

const SIDES: readonly SchemaSide[] = ["input", "output"];

type ChangeDetails = Omit<Change, "kind" | "tool" | "line" | "column">;

function changeAt(tool: Tool, pointer: string, kind: ChangeKind, about: ChangeDetails): Change {
  const { line, column } = placeInTool(tool, pointer);
  const given = Object.entries(about).filter(([, value]) => value !== undefined);
  return { kind, tool: tool.name, ...(Object.fromEntries(given) as typeof about), line, column };
}

/** False if one of the two envelopes has no place for the part, in which case its absence is no change. */
function bothCanHold(part: Part, before: Entry, after: Entry): boolean {
  return (
    before.target === after.target || [before, after].every(({ target }) => part in targets[target].envelope.paths)
  );
}

/** MCP has two places for the name that people see. Clients show `title`, or else the annotation. */
function ownParts(tool: Tool): Tool {
  const { title = tool.title, ...hints } = tool.annotations ?? {};
  return {
    ...tool,
    title: tool.title ?? title,
    annotations: title === (tool.title ?? title) ? hints : tool.annotations,
  };
}

function compareOwnParts(before: Entry, after: Entry, placed: Entry): Change[] {
  const [old, now] = [ownParts(before.tool), ownParts(after.tool)];
  const changes: Change[] = [];
  const compare = (name: string, pointer: string, was: unknown, is: unknown): void => {
    for (const { effect, ...about } of compareNote(name, was, is)) {
      changes.push(changeAt(placed.tool, pointer, kindOfEffect(effect, "input"), about));
    }
  };
  const compareKeys = (pointer: string, was: object = {}, is: object = {}): void => {
    for (const key of new Set([...Object.keys(was), ...Object.keys(is)])) {
      compare(key, appendPointer(pointer, key), getOwn({ ...was }, key), getOwn({ ...is }, key));
    }
  };
  for (const part of ["description", "title", "examples"] as const) {
    if (bothCanHold(part, before, after)) compare(part, `/${part}`, old[part], now[part]);
  }
  if (bothCanHold("annotations", before, after)) compareKeys("/annotations", old.annotations, now.annotations);
  if (bothCanHold("strict", before, after)) compare("strict", "/strict", before.strict ?? false, after.strict ?? false);
  const extras = (entry: Entry): object => Object.fromEntries(extrasOf(entry).map(({ key, value }) => [key, value]));
  for (const part of ["icons", "_meta"] as const) {
    if (bothCanHold(part, before, after)) compare(part, `/${part}`, before.tool[part], after.tool[part]);
  }
  if (before.target === after.target) compareKeys("", extras(before), extras(after));
  return changes;
}

function compareSide(before: Entry, after: Entry, side: SchemaSide, placed: Entry): Change[] {
  const [was, is] = [before.tool[side], after.tool[side]];
  if (was === undefined || is === undefined) {
    if (was === is || !bothCanHold(side, before, after)) return [];
    const message = `schema ${is ? "added" : "removed"}`;
    return [changeAt(placed.tool, `/${side}`, is ? "compatible" : "breaking", { side, message })];
  }
  const differences = [...compareSchemas(was, is, side), ...compareRounded(before.parts[side], after.parts[side])];
  if (differences.length === 0) return [];
  const pointerOf = pointerFinder(placed === after ? is : was, `/${side}`);
  return differences.map(({ effect, steps, message, before, after: now }) => {
    const about = { side, path: pathOf(steps) || undefined, message, before, after: now };
    return changeAt(placed.tool, pointerOf(steps), kindOfEffect(effect, side), about);
  });
}

/** The changes from one version of a tool to another, at their places in `placed`. */
export function compareVersions(before: Entry, after: Entry, placed: Entry = after): Change[] {
  return compareOwnParts(before, after, placed).concat(
    ...SIDES.map((side) => compareSide(before, after, side, placed)),
  );
}

/** Pairs tools by name. Of several with one name, unchanged ones pair first and the rest in their order. */
function pairUp(olds: readonly Entry[], news: readonly Entry[]): Map<Entry, Entry> {
  const pairs = new Map<Entry, Entry>();
  const taken = new Set<Entry>();
  const whole = ({ origins: _origins, ...definition }: Tool): string => canonicalText(definition);
  for (const keyOf of [whole, (tool: Tool): string => tool.name]) {
    const unpaired = news.filter((one) => !taken.has(one)).reverse();
    const waiting = groupBy(unpaired, ({ tool }) => keyOf(tool));
    for (const old of olds.filter((one) => !pairs.has(one))) {
      const partner = waiting.get(keyOf(old.tool))?.pop();
      if (!partner) continue;
      pairs.set(old, partner);
      taken.add(partner);
    }
  }
  return pairs;
}

export function compareTools(olds: readonly Entry[], news: readonly Entry[]): Change[] {
  const pairs = pairUp(olds, news);
  const kept = new Set(pairs.values());
  const added = news.filter((version) => !kept.has(version)).map(({ tool }) => tool);
  const contentOf = ({ description, input }: Tool): string => canonicalText([description, input]);
  const newNames = new Map(added.map((tool) => [contentOf(tool), tool.name]));
  const changes = olds.flatMap((before): Change[] => {
    const after = pairs.get(before);
    if (after) return compareVersions(before, after);
    const newName = newNames.get(contentOf(before.tool));
    const message = newName === undefined ? "tool removed" : `tool removed, or renamed to ${quote(newName)}`;
    return [{ kind: "breaking", tool: before.tool.name, message, line: 1, column: 1 }];
  });
  return [...changes, ...added.map((tool) => changeAt(tool, "", "compatible", { message: "tool added" }))];
}
