// The types that a TypeScript module declares.

import { groupsOf } from "../model/selection.js";
import type { SourceTool } from "../model/tool.js";
import { CONTENT_LABEL, type Schema } from "../schema/schema.js";
import { schemaNodes } from "../schema/walk.js";
import { getOwn } from "../support/json.js";
import { RUNTIME_TYPES } from "./module-imports.js";
import { block, stringLiteral, typeKey } from "./module-literal.js";
import type { Reference } from "./module-reference.js";

function mayHaveContent({ binding: { forms, shape }, output }: SourceTool): boolean {
  if (forms?.some((form) => form !== "content" && form !== "input")) return true;
  return schemaNodes(output ?? shape ?? {}).some(({ schema }) => schema.pattern === CONTENT_LABEL);
}

/** The source text of the module's `ToolTraits`. */
function traitsType(references: readonly Reference[]): string {
  const union = (words: string[]): string => words.map(stringLiteral).join(" | ") || "never";
  const tools = references.filter(({ tool }) => !tool.offer);
  const namesOf = (has: (tool: SourceTool) => unknown): string =>
    union(tools.flatMap(({ tool }) => (has(tool) ? tool.name : [])));
  const yields = tools.flatMap(({ tool, type }) =>
    tool.binding.yields ? `${typeKey(tool.name)}: YieldOf<${type}>;` : [],
  );
  return block([
    `group: ${union(groupsOf(references.map(({ tool }) => tool)))};`,
    `withContent: ${namesOf(mayHaveContent)};`,
    `declared: ${namesOf(({ binding }) => binding.declared)};`,
    ...(yields.length > 0 ? [`yields: ${block(yields)};`] : []),
  ]);
}

export interface ModuleTypes {
  imported: string[];
  declarations: string;
  /** Of `createTools`. */
  signature: string;
}

const parameterType = ({ tool, type }: Reference, position: number): string =>
  tool.signature?.hasOtherTypes ? "unknown" : `ParameterOf<${type}, ${position}>`;

function inputType(reference: Reference): string {
  const { input, binding, signature } = reference.tool;
  const properties = input.properties ?? {};
  // What a `@schema` gives is up to its output type, which is the parameter's, and may have other keys than its input.
  const isSchemaOutput = binding.schemas?.some(({ parameter }) => parameter === undefined);
  const hasDefault = (key: string): boolean =>
    !isSchemaOutput && (getOwn(properties, key) as Schema).default !== undefined;
  const member = (key: string, type: string): string =>
    `${typeKey(key)}${input.required?.includes(key) || hasDefault(key) ? "" : "?"}: ${type}`;
  const members: string[] = [];
  for (const [position, parameter] of binding.parameters.entries()) {
    const type = parameterType(reference, position);
    if (parameter.kind === "spread") {
      const defaulted = Object.keys(properties).filter(hasDefault).map(stringLiteral).join(" | ");
      if (!signature?.hasOtherTypes) return `InputOf<${type}${defaulted && `, ${defaulted}`}>`;
      if (isSchemaOutput) return "Record<string, unknown>";
      members.push(...Object.keys(properties).map((key) => member(key, type)));
    } else if ((parameter.kind === "named" || parameter.kind === "rest") && Object.hasOwn(properties, parameter.name)) {
      const isTuple = (getOwn(properties, parameter.name) as Schema).prefixItems !== undefined;
      members.push(member(parameter.name, parameter.kind === "named" ? type : `${isTuple ? "unknown" : type}[]`));
    }
  }
  if (members.length === 0) return "Record<never, never>";
  return members.length === 1 ? `{ ${members[0]} }` : block(members.map((line) => `${line};`));
}

function dataTypes(reference: Reference): string[] {
  return reference.tool.binding.parameters.flatMap((parameter, position) => {
    if (parameter.kind === "context") return `DataOf<${reference.type}, ${position}>`;
    if (parameter.kind !== "inject") return [];
    const type = parameterType(reference, position);
    return `{ ${typeKey(parameter.name)}${parameter.optional ? `?: ${type} | undefined` : `: ${type}`} }`;
  });
}

/** What follows a handler in the table, so that the module stops compiling once the handler's parameters change. */
export function statedParameters({ tool, type }: Reference): string {
  const types = tool.signature?.types;
  return types ? ` satisfies Takes<${type}, [${types.join(", ")}]>` : "";
}

export function moduleTypes(references: Reference[]): ModuleTypes {
  const byTool = (typeFor: (reference: Reference) => string, listed = references): string =>
    block(listed.map((reference) => `${typeKey(reference.tool.name)}: ${typeFor(reference)};`));
  const resultType = ({ tool, type }: Reference): string =>
    `${tool.binding.collects ? "YieldsOf" : tool.binding.generator ? "FinalValueOf" : "ResultOf"}<${type}>`;
  // Middleware sees resources and prompts too, but `call` does not take them.
  const tools = references.filter(({ tool }) => !tool.offer);
  const declarations = [
    `/** Each tool's name, with its arguments as the handler gets them. */\nexport type ToolInputs = ${byTool(inputType)};`,
    `/** Each tool's name, with the \`value\` of a successful call. */\nexport type ToolResults = ${byTool(resultType, tools)};`,
    "export type ToolName = keyof ToolResults;",
    `/** What the handlers expect in a call's \`data\`. */\nexport type ToolData = ${references.flatMap(dataTypes).join(" &\n  ") || "unknown"};`,
    "export type ToolMiddleware = Middleware<ToolData, ToolInputs>;",
    `type Traits = ${traitsType(references)};`,
    "export type Tools = Toolset<ToolResults, ToolData, ToolName, ToolInputs, Traits>;",
    "export type ViewableTools = Tools;",
  ];
  const options = ["ToolsetOptions<ToolData, ToolInputs>"];
  const declareOwners = (kind: "instance" | "service", name: string, comment: string, option: string): boolean => {
    const owners = new Map(references.flatMap(({ [kind]: owner }) => (owner ? [owner] : [])));
    if (owners.size === 0) return false;
    const members = [...owners].map(([key, type]) => `${typeKey(key)}: ${type};`);
    declarations.push(`/** ${comment} */\nexport interface ${name} ${block(members)}`);
    options.push(option);
    return true;
  };
  declareOwners("service", "ToolServices", "What each factory returns.", "{ services: ToolServices }");
  const instances = "InstancesFor<ToolInstances, Given>";
  const isGeneric = declareOwners("instance", "ToolInstances", "The classes whose methods are tools.", instances);
  const signature =
    options.length === 1
      ? `(options: ${options[0]} = {}): Tools`
      : `${isGeneric ? "<Given extends readonly object[] = []>" : ""}(\n  options: ${options.join(" & ")},\n): Tools`;
  // Strings are left out, since a tool's name or key may be any text.
  const code = [...declarations, signature, ...references.map(statedParameters)]
    .join()
    .replace(/"(?:[^"\\]|\\.)*"/g, "");
  const imported = RUNTIME_TYPES.filter((name) => name === "ToolsetData" || new RegExp(`\\b${name}<`).test(code));
  return { imported, declarations: declarations.join("\n\n"), signature };
}
