import type { JsonNode } from "../disk/jsonc.js";
import { COMBINATORS } from "../schema/keywords.js";
import { isObject } from "../support/json.js";
import { type Envelope, type KeyPath, type Part, type TargetName, targetNames, targets } from "../targets/index.js";
import { type Candidate, memberAt } from "./entries.js";

export type Parts = { [part in Part]?: JsonNode };

type Layout =
  /** `target` is missing if nothing in the entry shows the provider. The entry then takes that of its neighbours. */
  | { kind: "definition"; target?: TargetName; parts: Parts; openApi?: true }
  | { kind: "schema" }
  /** A tool that the provider itself defines, such as its web search. */
  | { kind: "built-in" }
  | { kind: "unknown" };

const BARE_SCHEMA_KEYS = ["properties", "$schema", "$ref", "$defs", ...COMBINATORS];
const BUILT_IN_KEY =
  /^(?:google_?search(?:_?retrieval)?|google_?maps|code_?execution|url_?context|file_?search|computer_?use|retrieval|cache_?point|system_?tool)$/i;
const BUILT_IN_TYPE =
  /_20\d{6}$|^(?:web_search|computer|tool_search)|^(?:file_search|code_interpreter|image_generation|mcp|mcp_toolset|custom|shell|local_shell|apply_patch)$/;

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
  return {
    kind: "definition",
    target,
    parts,
    ...(isOlder && !parts.input?.members?.has("$schema") && { openApi: true }),
  };
}

/** A definition with no envelope keeps its parts at the top, under the keys that some envelope uses. */
function withoutEnvelope(node: JsonNode): Layout {
  const parts: Parts = {};
  for (const name of targetNames) Object.assign(parts, partsIn(node, targets[name].envelope));
  const listed = node.members?.get("arguments");
  if (!parts.input)
    return { kind: "definition", parts: Array.isArray(listed?.value) ? { ...parts, input: listed } : parts };
  // `{ name, parameters }` is what OpenAI's envelope holds, unless its types are in Gemini's upper case.
  const isUpperCase = parts.input.members?.get("type")?.value === "OBJECT";
  return isUpperCase ? inEnvelope(node, "gemini") : { kind: "definition", target: "openai-chat", parts };
}

export function layoutOf({ node, group }: Candidate): Layout {
  const { value } = node;
  if (!isObject(value)) return { kind: "unknown" };
  const target = group ?? targetNames.find((name) => targets[name].envelope.recognises(value));
  if (target) return inEnvelope(node, target);
  const keys = Object.keys(value);
  if (BUILT_IN_TYPE.test(typeof value.type === "string" ? value.type : "") && !("parameters" in value))
    return { kind: "built-in" };
  if (keys.length > 0 && keys.every((key) => BUILT_IN_KEY.test(key))) return { kind: "built-in" };
  if ("name" in value) return withoutEnvelope(node);
  const isSchema =
    /^(?:object|dict)$/i.test(typeof value.type === "string" ? value.type : "") ||
    BARE_SCHEMA_KEYS.some((key) => key in value);
  return { kind: isSchema ? "schema" : "unknown" };
}
