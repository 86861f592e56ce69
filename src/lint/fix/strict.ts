import type { JsonNode } from "../../disk/jsonc.js";
import { COMBINATORS, hasAnyKeyword } from "../../schema/keywords.js";
import { propertiesOf } from "../../schema/members.js";
import type { ResolvedRef } from "../../schema/references.js";
import type { Schema } from "../../schema/schema.js";
import type { Visit } from "../../schema/walk.js";
import { addTo } from "../../support/groups.js";
import { isText } from "../../support/json.js";
import type { Checker } from "../../validate/check-value.js";
import type { Editor } from "./editor.js";
import { entangledSchemas } from "./entangled.js";

const COMBINERS = ["$ref", ...COMBINATORS];
/** Beside these, requiring a property or closing the object could refuse objects that should stay valid. */
const ENTANGLING = [...COMBINERS, "minProperties", "maxProperties"];

/** What the repairs of one schema share. */
export interface StrictRepair {
  editor: Editor;
  checker: Checker;
  /** Whether null has to be allowed around a schema, and not in it. */
  isPinned(schema: Schema): boolean;
  /** The schemas that were put into an `anyOf` for that reason. */
  wrapped: Set<Schema>;
  /** For each object, the properties that it now requires. */
  required: Map<unknown, string[]>;
}

/** The objects of a schema that are wholly described by their own keywords. */
export function selfContainedObjects(nodes: readonly Visit[], references: readonly ResolvedRef[]): Visit[] {
  const entangled = entangledSchemas(nodes, references);
  return nodes.filter(({ schema }) => !hasAnyKeyword(schema, ENTANGLING) && !entangled.has(schema));
}

/** Closes an object, unless it is free-form or a record, which could then only be empty. */
export function closeObject(editor: Editor, node: JsonNode, schema: Schema, isRoot: boolean): void {
  const properties = propertiesOf(schema);
  const extra = node.members?.get("additionalProperties");
  const takesNoArguments = isRoot && schema.properties !== undefined && !extra;
  const needsOthers =
    Array.isArray(schema.required) &&
    schema.required.some((name) => typeof name !== "string" || !Object.hasOwn(properties, name));
  if (Object.keys(properties).length === 0 && !takesNoArguments) return;
  if (needsOthers || hasAnyKeyword(schema, ["patternProperties", "propertyNames", "unevaluatedProperties"])) return;
  if (!extra) editor.append(node, false, "additionalProperties");
  else if (extra.value === true) editor.replace(extra, false);
}

/** Lets a property be null, and says whether it now can be. */
function allowNull({ editor, checker, isPinned, wrapped }: StrictRepair, node: JsonNode): boolean {
  const { members } = node;
  if (!members) return node.value === true;
  const schema = node.value as Schema;
  if (isPinned(schema)) {
    editor.wrapInList(node, "anyOf", { type: "null" });
    wrapped.add(schema);
    return true;
  }
  const takesNull = (keyword: string): boolean => checker.allows(null, { [keyword]: schema[keyword] });
  const refusing = ["type", "enum", "const", ...COMBINERS, "not"].filter((key) => members.has(key) && !takesNull(key));
  const toWrap = refusing.filter((keyword) => ["const", "$ref", "allOf"].includes(keyword));
  if (refusing.includes("not") || hasAnyKeyword(schema, ["if"]) || toWrap.length + Number(members.has("anyOf")) > 1)
    return false;
  if (refusing.includes("oneOf") && checker.allows(null, { anyOf: schema.oneOf })) return false;
  if (members.has("type") && ![schema.type].flat().every(isText)) return false;

  for (const [keyword, member] of members) {
    if (!refusing.includes(keyword)) continue;
    if (toWrap.includes(keyword)) editor.moveIntoList(member, "anyOf", { type: "null" });
    else if (keyword === "enum") editor.append(member, null);
    else if (keyword !== "type") editor.append(member, { type: "null" });
    else if (member.children) editor.append(member, "null");
    else editor.listWith(member, "null");
  }
  return true;
}

/** Draft 3 put `required: true` on the property itself. Such a property is not optional, so null must not become valid for it. */
function callsItselfRequired(property: JsonNode): boolean {
  return property.members?.get("required")?.value === true;
}

/** Lists the named properties as required, and lets each be null where it could be left out. */
export function requireProperties(repair: StrictRepair, node: JsonNode, names: ReadonlySet<string>): void {
  const { editor } = repair;
  const required = node.members?.get("required");
  if (required && !Array.isArray(required.value)) return;
  const listed = new Map(required?.children?.map((element) => [element.value, element]));
  // New names take their place in the order of the properties, the only order that OpenAI's SDK leaves unchanged.
  let added: string[] = [];
  for (const [name, property] of node.members?.get("properties")?.members ?? []) {
    const element = listed.get(name);
    if (element) {
      for (const earlier of added) editor.insertBefore(element, earlier);
      added = [];
    } else if (names.has(name) && !callsItselfRequired(property) && allowNull(repair, property)) {
      added.push(name);
      addTo(repair.required, node.value, name);
    }
  }
  if (required) for (const name of added) editor.append(required, name);
  else if (added.length > 0) editor.append(node, added, "required");
}
