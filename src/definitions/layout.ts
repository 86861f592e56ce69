import { COMBINATORS } from "../schema/keywords.js";
import { isBoolean, isObject, isText } from "../support/json.js";
import { anchorOf, type JsonNode } from "../syntax/jsonc.js";
import { type Envelope, type KeyPath, type Part, type TargetName, targetNames, targets } from "../targets/index.js";

export type Parts = { [part in Part]?: JsonNode };

/** Where an entry keeps the parts of a tool. */
export interface Layout {
  /** The provider whose envelope it is in. If nothing in the entry shows that, it takes its neighbours'. */
  target?: TargetName;
  parts: Parts;
  /** A schema with no definition around it. Its tool's name is made up, and its description is the schema's. */
  bare?: boolean;
  /** Its schemas are in the OpenAPI subset. The tool holds them as JSON Schema. */
  openApi?: boolean;
  /** Its input is the parameters by name, with no schema around them, as Bedrock Agents has it. */
  flat?: boolean;
}

const BARE_SCHEMA_KEYS = ["properties", "$schema", "$ref", "$defs", ...COMBINATORS];
/** A package has a name and a description too. */
const PACKAGE_KEYS =
  "version engines dependencies devDependencies scripts main exports contributes publisher license".split(" ");
const BUILT_IN_KEY =
  /^(?:google_?search(?:_?retrieval)?|google_?maps|code_?execution|url_?context|file_?search|computer_?use|retrieval|cache_?point|system_?tool)$/i;
const BUILT_IN_TYPE =
  /_20\d{6}$|^(?:web_search|computer|tool_search)|^(?:file_search|code_interpreter|image_generation|mcp|mcp_toolset|custom|shell|local_shell|apply_patch)$/;

/** Follows a path whose keys may be in snake case, as Python SDKs write them. */
export function memberAt(node: JsonNode | undefined, path: KeyPath): JsonNode | undefined {
  let found = node;
  for (const key of path) {
    found =
      found?.members?.get(key) ?? found?.members?.get(key.replace(/[A-Z]/g, (upper) => `_${upper.toLowerCase()}`));
  }
  return found;
}

function partsIn(node: JsonNode, { paths, alsoRead }: Envelope): Parts {
  const parts: Parts = {};
  const places = [
    ...Object.entries(alsoRead ?? {}).flatMap(([part, list]) => list.map((path) => [part, path])),
    ...Object.entries(paths),
  ];
  for (const [part, path] of places as [Part, KeyPath][]) {
    const found = memberAt(node, path);
    if (found && found.value !== null) parts[part] = found;
  }
  return parts;
}

function inEnvelope(node: JsonNode, target: TargetName): Layout {
  const { envelope } = targets[target];
  const parts = partsIn(node, envelope);
  // Gemini's older key, `parameters`, holds the OpenAPI subset and not JSON Schema.
  const isOlder = parts.input !== undefined && parts.input !== memberAt(node, envelope.paths.input);
  return { target, parts, openApi: isOlder && !parts.input?.members?.has("$schema") };
}

function isFlat(node: JsonNode): boolean {
  const parameters = [...(node.members?.get("parameters")?.members?.values() ?? [])];
  const says = (key: string, test: (value: unknown) => boolean) => (one: JsonNode) =>
    test(one.members?.get(key)?.value);
  const isOfAgent = node.members?.has("requireConfirmation") || node.parent?.parent?.key === "functionSchema";
  return (
    parameters.length > 0 &&
    parameters.every(says("type", isText)) &&
    (isOfAgent || parameters.some(says("required", isBoolean)))
  );
}

/** A definition with no envelope keeps its parts at the top, under the keys that some envelope uses. */
function withoutEnvelope(node: JsonNode): Layout {
  const parts: Parts = {};
  for (const name of targetNames) Object.assign(parts, partsIn(node, targets[name].envelope));
  const [listed, forModel, shown] = ["arguments", "modelDescription", "displayName"].map((key) =>
    node.members?.get(key),
  );
  if (forModel) Object.assign(parts, { description: forModel }, shown && { title: shown });
  if (isFlat(node)) return { target: "bedrock", parts, flat: true };
  if (!parts.input) return { parts: Array.isArray(listed?.value) ? { ...parts, input: listed } : parts };
  // `{ name, parameters }` is what OpenAI's envelope holds, unless its types are in Gemini's upper case.
  const isUpperCase = parts.input.members?.get("type")?.value === "OBJECT";
  return isUpperCase ? inEnvelope(node, "gemini") : { target: forModel ? "mcp" : "openai-chat", parts };
}

/** A built-in tool is one that the provider itself defines, such as its web search. */
export type Reading = Layout | "built-in" | "unknown";

/** `group` is given where the list itself shows the provider. */
export function layoutOf(node: JsonNode, group?: TargetName): Reading {
  const { value } = node;
  if (!isObject(value)) return "unknown";
  if (PACKAGE_KEYS.some((key) => key in value) && !withoutEnvelope(node).parts.input) return "unknown";
  const target = group ?? targetNames.find((name) => targets[name].envelope.recognises(value));
  if (target && !("modelDescription" in value)) return inEnvelope(node, target);
  const keys = Object.keys(value);
  const type = isText(value.type) ? value.type : "";
  if (BUILT_IN_TYPE.test(type) && (type === "tool_search" || !("parameters" in value))) return "built-in";
  if (keys.length > 0 && keys.every((key) => BUILT_IN_KEY.test(key))) return "built-in";
  if ("name" in value) return withoutEnvelope(node);
  const isSchema = /^(?:object|dict)$/i.test(type) || BARE_SCHEMA_KEYS.some((key) => key in value);
  return isSchema ? { parts: { input: node }, bare: true } : "unknown";
}

/** For a member of an object that is keyed by tool name. A name inside the definition wins over the key. */
export function keyedLayoutOf(node: JsonNode): Reading {
  const reading = layoutOf(node);
  if (reading === "built-in" || !node.members) return reading;
  const start = anchorOf(node);
  const name: JsonNode = { value: node.key ?? "", start, end: start, parent: node };
  const { bare, ...layout } = reading === "unknown" ? withoutEnvelope(node) : reading;
  const description = bare && node.members.get("description");
  return { ...layout, parts: { name, ...(description && { description }), ...layout.parts } };
}
