import type { Report } from "../model/finding.js";
import type { RuleName } from "../model/rules.js";
import type { Origin, Tool } from "../model/tool.js";
import { appendPointer } from "../schema/pointer.js";
import type { Schema } from "../schema/schema.js";
import { isObject, isText, type JsonObject, setOwn } from "../support/json.js";
import { quote } from "../support/quote.js";
import { anchorOf, type JsonNode, nodeAt } from "../syntax/jsonc.js";
import type { Locate } from "../syntax/locator.js";
import type { Part } from "../targets/index.js";
import type { Layout } from "./layout.js";
import { fromOpenApi } from "./open-api.js";

type ReportAt = (rule: RuleName, node: JsonNode, message: string, hint: string) => void;

const PART_FORMS: Readonly<Record<Part, [string, (value: unknown) => boolean]>> = {
  name: ["a string", isText],
  title: ["a string", isText],
  description: ["a string", isText],
  input: ["a schema object", isObject],
  output: ["a schema object", isObject],
  annotations: ["an object", isObject],
  icons: ["an array", Array.isArray],
  _meta: ["an object", isObject],
  examples: ["an array", Array.isArray],
  strict: ["true or false", (value) => typeof value === "boolean"],
};

function originOf(node: JsonNode, locate: Locate): Origin {
  const child = (key: string): Origin | undefined => {
    const inner = nodeAt(node, [key]);
    return inner && originOf(inner, locate);
  };
  return { ...locate(anchorOf(node)), child };
}

/** Reads what stands in place of a schema: Docker's `[{ name, type, desc, optional }]`, or Bedrock Agents' object by name. */
function readArgumentList(tool: Tool, list: JsonNode, locate: Locate, report: ReportAt): void {
  const properties: Record<string, Schema> = {};
  const required: string[] = [];
  tool.origins["/input"] = locate(anchorOf(list));
  for (const node of list.children ?? []) {
    const argument: JsonObject = isObject(node.value) ? node.value : {};
    const { name = node.key, desc, optional, required: isRequired, ...schema } = argument;
    // Bedrock Agents has no way to say what a list holds.
    if (list.members && schema.type === "array") schema.items ??= {};
    if (typeof name !== "string") {
      report("unknown-shape", node, "this argument has no name", 'write {"name": ..., "type": ..., "desc": ...}');
    } else if (Object.hasOwn(properties, name)) {
      const message = `another parameter is already named ${quote(name)}`;
      report("duplicate-parameter", node, message, "rename or remove one of them");
    } else {
      setOwn<Schema>(properties, name, desc === undefined ? schema : { ...schema, description: desc as string });
      if (list.members ? isRequired === true : optional !== true && isRequired !== false) required.push(name);
      const pointer = appendPointer("/input/properties", name);
      tool.origins[pointer] = originOf(node, locate);
      const description = node.members?.get("desc");
      if (description) tool.origins[`${pointer}/description`] = originOf(description, locate);
    }
  }
  tool.input = { type: "object", properties, ...(required.length > 0 && { required }) };
}

/** A part of the wrong kind is reported and left out, so that the rest is still checked. */
export function toTool(
  entry: JsonNode,
  { parts, bare, openApi, flat }: Layout,
  locate: Locate,
  reports: Report[],
): Tool {
  const name = isText(parts.name?.value) ? parts.name.value : undefined;
  const report: ReportAt = (rule, node, message, hint) =>
    reports.push({ rule, message, hint, tool: name, ...locate(anchorOf(node)) });
  const tool: Tool = { name: "", input: { type: "object", properties: {} }, origins: { "": locate(anchorOf(entry)) } };
  for (const [part, node] of Object.entries(parts) as [Part, JsonNode][]) {
    const [wanted, fits] = PART_FORMS[part];
    if ((node.key === "arguments" || flat) && part === "input") readArgumentList(tool, node, locate, report);
    else if (fits(node.value)) {
      const isOpenApi = openApi && (part === "input" || part === "output");
      if (part !== "strict")
        Object.assign(tool, { [part]: isOpenApi ? fromOpenApi(node.value as Schema) : node.value });
      tool.origins[`/${part}`] = originOf(node, locate);
    } else {
      const rule = part === "input" || part === "output" ? "invalid-schema" : "unknown-shape";
      report(rule, node, `${quote(node.key)} must be ${wanted}, not ${quote(node.value)}`, `write ${wanted}`);
    }
  }
  if (!bare) return tool;
  const { title, description } = tool.input;
  tool.name = isText(title) && /^[A-Za-z]\w{0,39}$/.test(title) ? title : "schema";
  return isText(description) ? { ...tool, description } : tool;
}
