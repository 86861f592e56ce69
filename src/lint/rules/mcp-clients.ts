// What makes MCP's official clients refuse a tool or a whole list, beyond what the rules for any schema report.
import type { Definitions, Entry } from "../../definitions/read-definitions.js";
import type { Complain, Problem, Report } from "../../model/finding.js";
import type { Tool } from "../../model/tool.js";
import { appendPointer } from "../../schema/pointer.js";
import type { Schema } from "../../schema/schema.js";
import type { Visit } from "../../schema/walk.js";
import { getOrInsert } from "../../support/groups.js";
import { canonicalText, getOwn, isBoolean, isObject, isText } from "../../support/json.js";
import { quote } from "../../support/quote.js";
import { anchorOf, type JsonNode } from "../../syntax/jsonc.js";
import { type Locate, locator } from "../../syntax/locator.js";
import type { Subject } from "../subject.js";

type Fields = Record<string, [wanted: string, fits: (value: unknown) => boolean]>;

const TEXT_FIELD: Fields[string] = ["a string", isText];
const HINT_FIELD: Fields[string] = ["true or false", isBoolean];
const choiceField = (...values: unknown[]): Fields[string] => [
  `one of ${values.map(quote).join(", ")}`,
  (value) => values.includes(value),
];

const ANNOTATION_FIELDS: Fields = {
  title: TEXT_FIELD,
  readOnlyHint: HINT_FIELD,
  destructiveHint: HINT_FIELD,
  idempotentHint: HINT_FIELD,
  openWorldHint: HINT_FIELD,
};
const ICON_FIELDS: Fields = {
  src: TEXT_FIELD,
  mimeType: TEXT_FIELD,
  sizes: ['an array of strings, such as ["48x48"]', (value) => Array.isArray(value) && value.every(isText)],
  theme: choiceField("light", "dark"),
};
const EXECUTION_FIELDS: Fields = { taskSupport: choiceField("required", "optional", "forbidden") };
const OPTIONAL_KEYS = ["title", "description", "outputSchema", "annotations", "icons", "execution", "_meta"];

const WHOLE_LIST = "MCP's official clients refuse the whole list of tools";

/** Only a warning, since a list saved from Python's objects has nulls that the server does not send. */
function reportNull(key: string, pointer: string, report: Complain): void {
  report("unportable-schema", pointer, `if "${key}" is sent as null, ${WHOLE_LIST}`, `leave "${key}" out`);
}

function checkFields(object: Record<string, unknown>, fields: Fields, owner: string, report: Complain): void {
  for (const [key, [wanted, fits]] of Object.entries(fields)) {
    const value = getOwn(object, key);
    const pointer = appendPointer(owner, key);
    if (value === undefined || fits(value)) continue;
    if (value === null && key !== "src") reportNull(key, pointer, report);
    else report("unknown-shape", pointer, `"${key}" is ${quote(value)}, so ${WHOLE_LIST}`, `write ${wanted}`);
  }
}

/** The result of a JSON-RPC reply to tools/list. It is what a server really sent, unlike a list saved from objects. */
function listResultOf(reply: JsonNode | undefined): JsonNode | undefined {
  const result = reply?.members?.has("jsonrpc") ? reply.members.get("result") : undefined;
  return result?.members?.has("tools") ? result : undefined;
}

export function checkReplyEnvelope({ node, parts }: Entry, report: Complain): void {
  if (!parts.input || node.members?.has("inputSchema") || !listResultOf(node.parent?.parent?.parent)) return;
  const message = `in a reply to tools/list, this definition has no "inputSchema", so ${WHOLE_LIST}`;
  report("unportable-schema", "/input", message, "send the definition as convert --target mcp writes it");
}

export function reportRefusedCursors({ documents, text, file }: Definitions): Report[] {
  let locate: Locate | undefined;
  return documents.flatMap((reply): Report | [] => {
    const cursor = listResultOf(reply)?.members?.get("nextCursor");
    if (!cursor || isText(cursor.value)) return [];
    locate ??= locator(text, file);
    const message = `"nextCursor" is ${quote(cursor.value)}, so ${WHOLE_LIST}`;
    const hint = "send a string, and on the last page leave the key out";
    return { rule: "unportable-schema", message, hint, ...locate(anchorOf(cursor)) };
  });
}

/** The keys of an MCP definition that a Tool does not keep. */
export function checkMcpEntry({ node: { value }, bare }: Entry, report: Complain): void {
  if (bare || !isObject(value)) return;
  for (const key of OPTIONAL_KEYS) if (value[key] === null) reportNull(key, "", report);
  if (isObject(value.execution)) checkFields(value.execution, EXECUTION_FIELDS, "/execution", report);
  else if (value.execution !== null) checkFields(value, { execution: ["an object", isObject] }, "", report);
}

export function checkHostParts({ tool, report }: Subject): void {
  checkFields({ ...tool.annotations }, ANNOTATION_FIELDS, "/annotations", report);
  for (const [at, icon] of (tool.icons ?? []).entries()) {
    const pointer = appendPointer("/icons", at);
    if (isObject(icon) && icon.src !== undefined) checkFields(icon, ICON_FIELDS, pointer, report);
    else report("unknown-shape", pointer, `the icon has no "src", so ${WHOLE_LIST}`, 'write {"src": "https://..."}');
  }
}

const HEADER_KEYWORD = "x-mcp-header";
/** A token of RFC 9110. */
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_TYPES: unknown[] = ["string", "integer", "boolean"];

function isPlainProperty({ keyword, parent }: Visit): boolean {
  return keyword === "properties" && parent !== undefined && (!parent.parent || isPlainProperty(parent));
}

export function checkHeaders({ input, generated, report }: Subject): void {
  const taken = new Set<string>();
  for (const node of input.nodes) {
    const { [HEADER_KEYWORD]: name, type } = node.schema;
    if (name === undefined) continue;
    const refuse = (fault: string, hint: string): void => {
      const message = `"${HEADER_KEYWORD}" ${fault}, so MCP's clients leave the tool out over HTTP`;
      report("unsupported-schema", appendPointer(node.pointer, HEADER_KEYWORD), message, hint);
    };
    if (!isText(name) || !HEADER_NAME.test(name)) {
      refuse(`is ${quote(name)}, which is no name of an HTTP header`, "use letters, digits and hyphens");
    } else if (!isPlainProperty(node)) {
      refuse('is not on a property that "properties" alone lead to', "move it out of any list, union or shared type");
    } else if (!HEADER_TYPES.includes(type)) {
      const hint = `give the property just one of these types${generated ? "" : ' under "type"'}, or remove the header`;
      refuse("is on a property that is no string, integer or boolean", hint);
    } else if (taken.has(name.toLowerCase())) refuse(`repeats ${quote(name)}`, "name each header differently");
    else taken.add(name.toLowerCase());
  }
}

/** Clients keep one compiled schema for each `$id`, for all the tools of a server. */
export function findSharedOutputIds(tools: readonly Tool[]): Problem[] {
  const firsts = new Map<string, { name: string; text: string }>();
  return tools.flatMap(({ name, output = {} as Schema }, index): Problem | [] => {
    if (!isText(output.$id)) return [];
    const text = canonicalText(output);
    const first = getOrInsert(firsts, output.$id, () => ({ name, text }));
    if (first.text === text) return [];
    const message = `${quote(first.name)} has another output schema with this "$id", and MCP's official clients check both tools' results against one of them`;
    return { rule: "unsupported-schema", index, pointer: "/output/$id", message, hint: 'remove "$id"' };
  });
}
