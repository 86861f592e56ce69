import fs from "node:fs";
import path from "node:path";
import { isRuleName, rules } from "../model/rules.js";
import { targetNames } from "../model/target-names.js";
import type { Schema } from "../schema/schema.js";
import { getOwn } from "../support/json.js";
import { anchorOf, type JsonNode } from "../syntax/jsonc.js";
import { findIssues } from "../validate/check-value.js";
import { type Issue, type Path, pathText } from "../validate/issue.js";
import type { GenerateOptions } from "./options.js";
import { packageFolder } from "./version.js";

/** Keys that people guess, often because a flag has that name. */
const ADVICE_FOR_KEY: Readonly<Record<string, string>> = {
  out: 'write "outputs": [{ "file": "tools.json" }]',
  target: 'write "outputs": [{ "file": "tools.json", "target": "anthropic" }]',
  targets: 'write "outputs": [{ "file": "tools.json", "target": "anthropic" }]',
  tsconfig: "did you mean project?",
  paths: "did you mean include?",
  files: "did you mean include?",
  ignore: "did you mean exclude?",
};

function configSchema(): Schema & { properties: Record<"project" | "exclude" | "strict" | "maxWarnings", Schema> } {
  return JSON.parse(fs.readFileSync(path.join(packageFolder, "config.schema.json"), "utf8"));
}

/** The validator's message, with the advice that a schema cannot hold. */
function describeMistake({ path: key, message }: Issue): string {
  const advice = getOwn(ADVICE_FOR_KEY, key);
  if (advice) return `${key}: unknown; ${advice}`;
  const rule = /^rules\.(.*)/.exec(key)?.[1] ?? "";
  if (isRuleName(rule) && rules[rule].fixed)
    return `${rule} is always an error: no truthful output exists while it fires`;
  // The schema's only pattern is that of a path. It catches "src\tools", which is valid JSON with a tab in it.
  return `${key || "the configuration"}: ${message.replace(/a string matching .*/, "a path, with / between its folders")}`;
}

/** The node that an issue is about. For a missing key, that is the object which lacks it. */
function nodeOfIssue(issue: Issue, node: JsonNode, parent?: Path): JsonNode {
  for (const [key, child] of node.members ?? node.children?.entries() ?? []) {
    const prefix = pathText({ parent, key });
    if (`${issue.path}.`.startsWith(`${prefix}.`) || issue.path.startsWith(`${prefix}[`)) {
      return nodeOfIssue(issue, child, { parent, key });
    }
  }
  return node;
}

/** Every way in which a parsed value breaks a schema, each at its place in the text. */
export function findMistakes(
  root: JsonNode,
  schema: Schema,
  describe: (issue: Issue) => string = ({ path, message }) => (path ? `${path}: ${message}` : message),
): { offset: number; message: string }[] {
  return findIssues(root.value, schema, schema).map((issue) => ({
    offset: anchorOf(nodeOfIssue(issue, root)),
    message: describe(issue),
  }));
}

/** Every way in which a parsed configuration breaks config.schema.json. */
export function checkConfig(root: JsonNode): { offset: number; message: string }[] {
  return findMistakes(root, configSchema(), describeMistake);
}

/** Every mistake in the options of an exported function, which plain JavaScript may call too. */
export function checkOptions(options: unknown, properties: Record<string, Schema>, required: string[] = []): string[] {
  const schema: Schema = {
    properties: { options: { type: "object", properties, required, additionalProperties: false } },
  };
  return findIssues({ options }, schema, schema).map(describeMistake);
}

export function checkGenerateOptions(options: unknown): string[] {
  const { project: file, exclude: paths, strict: boolean, maxWarnings } = configSchema().properties;
  const properties: Record<keyof GenerateOptions, Schema> = {
    ...{ cwd: file, config: file, project: file, out: file, module: file, paths },
    ...{ strict: boolean, check: boolean, cache: boolean, full: boolean },
    target: { enum: [...targetNames] },
    maxWarnings,
  };
  return checkOptions(options, properties);
}
