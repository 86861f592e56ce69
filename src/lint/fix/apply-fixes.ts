import type { Definitions, Entry } from "../../definitions/read-definitions.js";
import { type JsonNode, nodeAt } from "../../disk/jsonc.js";
import type { Problem } from "../../model/finding.js";
import { COMBINATORS, hasAnyKeyword } from "../../schema/keywords.js";
import { pointerSegments, resolveRef } from "../../schema/pointer.js";
import { referencesIn } from "../../schema/references.js";
import type { Schema } from "../../schema/schema.js";
import { jsonTypeFor } from "../../schema/types.js";
import { schemaNodes, type Visit } from "../../schema/walk.js";
import { getOrInsert, groupBy } from "../../support/groups.js";
import { Checker } from "../../validate/check-value.js";
import { completeSamples, type WrittenSample } from "./complete-samples.js";
import type { Editor } from "./editor.js";
import { JsonEditor } from "./json-editor.js";
import { followWrapped, pinnedSchemas } from "./referents.js";
import { closeObject, requireProperties, type StrictRepair, selfContainedObjects } from "./strict.js";
import { YamlEditor } from "./yaml-editor.js";

const argumentsByName = new WeakMap<JsonNode, Map<unknown, JsonNode[]>>();

function nodeFor({ parts }: Entry, pointer: string): JsonNode | undefined {
  const [side, ...path] = pointerSegments(pointer);
  const schema = side === "input" || side === "output" ? parts[side] : undefined;
  if (!Array.isArray(schema?.value)) return nodeAt(schema, path);
  // A list of arguments stands for `properties`.
  const [, name, ...rest] = path;
  const byName = getOrInsert(argumentsByName, schema, () =>
    groupBy(schema.children ?? [], (argument) => argument.members?.get("name")?.value),
  );
  return name === undefined ? undefined : nodeAt(byName.get(name)?.[0], rest);
}

/** The pointer of a `type` keyword or of a name in its list, and not of a property that is named "type". */
const TYPE_POINTER = /(?<!\/properties)\/type(?:\/\d+)?$|\/properties\/properties\/type$/;

function renameTypes(editor: Editor, entry: Entry, problems: readonly Problem[]): void {
  for (const { rule, pointer } of problems) {
    const node = rule === "invalid-schema" && TYPE_POINTER.test(pointer) ? nodeFor(entry, pointer) : undefined;
    const type = jsonTypeFor(node?.value);
    if (node && type !== undefined && type !== node.value) editor.replace(node, type);
  }
}

function addItems(editor: Editor, entry: Entry, problems: readonly Problem[]): void {
  for (const { rule, pointer } of problems) {
    const node = rule === "array-without-items" ? nodeFor(entry, pointer) : undefined;
    if (node) editor.append(node, {}, "items");
  }
}

function removeNullDefaults(editor: Editor, entry: Entry, problems: readonly Problem[]): void {
  for (const { rule, pointer } of problems) {
    const node = rule === "null-default" ? nodeFor(entry, pointer) : undefined;
    if (node) editor.remove(node);
  }
}

function samplesIn(entry: Entry, nodes: readonly Visit[]): WrittenSample[] {
  const examples = (list: JsonNode | undefined, schema: Schema): WrittenSample[] =>
    list?.children?.map((example) => [example, schema]) ?? [];
  const inSchema = nodes.flatMap(({ pointer, schema }): WrittenSample[] => {
    const members = (schema.default ?? schema.examples) ? nodeFor(entry, pointer)?.members : undefined;
    return members ? [[members.get("default"), schema], ...examples(members.get("examples"), schema)] : [];
  });
  return [...examples(entry.parts.examples, entry.tool.input), ...inSchema];
}

function makeStrict(editor: Editor, entry: Entry, problems: readonly Problem[]): void {
  const optional = new Map<string, Set<string>>();
  const open = new Set<string>();
  for (const { rule, pointer } of problems) {
    if (rule === "strict-additional-properties")
      open.add(pointer.replace(/(?<!\/properties)\/additionalProperties$/, ""));
    if (rule !== "strict-optional-property") continue;
    const owner = pointer.replace(/\/properties\/[^/]*$/, "");
    getOrInsert(optional, owner, () => new Set()).add(pointerSegments(pointer).at(-1) ?? "");
  }
  // Neither a list of arguments nor the OpenAPI subset can spell a strict schema.
  if (optional.size + open.size === 0 || entry.openApi || !entry.parts.input?.members) return;
  const root = entry.tool.input;
  const nodes = schemaNodes(root, "/input");
  const references = referencesIn(nodes);
  const pinned = pinnedSchemas(references);
  const checker = new Checker(root);
  // The checker follows only pointers from the root. With other references, it cannot tell what takes null.
  const isPlain = references.every(({ from, target }) => resolveRef(root, from.schema.$ref) === target);
  const isPinned = (schema: Schema): boolean =>
    !isPlain && hasAnyKeyword(schema, ["$ref", "$dynamicRef", "not", ...COMBINATORS])
      ? true
      : pinned.has(schema) && !checker.allows(null, schema);
  // Closing one of these would make a reference to its `"additionalProperties": true` refuse every value.
  const sharingExtras = new Set(
    references.flatMap(({ target, steps }) => (target === true ? [steps.at(-2)?.value ?? root] : [])),
  );
  const repair: StrictRepair = { editor, checker, isPinned, wrapped: new Set(), required: new Map() };
  for (const { pointer, schema } of selfContainedObjects(nodes, references)) {
    const names = optional.get(pointer);
    const node = names || open.has(pointer) ? nodeFor(entry, pointer) : undefined;
    if (node && names) requireProperties(repair, node, names);
    if (node && open.has(pointer) && !sharingExtras.has(schema))
      closeObject(editor, node, schema, pointer === "/input");
  }
  completeSamples(repair, samplesIn(entry, nodes));
  followWrapped(editor, references, repair.wrapped, (pointer) => nodeFor(entry, pointer));
}

/** Until `dict` reads `object`, its other problems cannot be seen. A removal could take the place of an addition. */
const STAGES = [[renameTypes], [removeNullDefaults], [addItems, makeStrict]];

/** The text with one round of repairs: those of the first stage that has any to make. */
export function applyFixes(read: Definitions, problems: readonly Problem[]): string {
  const { text, entries, syntax } = read;
  const byTool = groupBy(problems, ({ index }) => index);
  for (const repairs of STAGES) {
    const editor = syntax === "yaml" ? new YamlEditor(read) : new JsonEditor(text);
    for (const [index, own] of byTool) for (const repair of repairs) repair(editor, entries[index] as Entry, own);
    const repaired = editor.result();
    if (repaired !== text) return repaired;
  }
  return text;
}
