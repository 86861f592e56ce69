import type { SourceTool } from "../model/tool.js";
import { MODULE_HEADER, type ReadResult } from "../read/options.js";
import { dataLiteral } from "./module-data.js";
import { Imports } from "./module-imports.js";
import { isIdentifier, objectKey, stringLiteral, typeKey } from "./module-literal.js";

interface ModuleOptions {
  /** Absolute path of the module. */
  file: string;
  strict: boolean;
  importExtension: ReadResult["importExtension"];
}

/** How the module refers to one tool's function. */
interface Reference {
  tool: SourceTool;
  /** Its entry in the table of handlers. */
  handler: string;
  type: string;
  /** For an instance method: the class as an expression, and the type of its instances. */
  instance?: [string, string];
}

const access = (local: string, keys: string[]): string =>
  local + keys.map((key) => (isIdentifier(key) ? `.${key}` : `[${stringLiteral(key)}]`)).join("");

function typeOf(local: string, keys: string[]): string {
  if (keys.every(isIdentifier)) return `typeof ${access(local, keys)}`;
  return `(typeof ${local})${keys.map((key) => `[${stringLiteral(key)}]`).join("")}`;
}

function refer(tool: SourceTool, imports: Imports): Reference {
  const local = imports.localName(tool.handler);
  const { method, exportPath } = tool.handler;
  const keys = exportPath.slice(1);
  if (method && !method.static) {
    // `InstanceType` would refuse a class whose constructor is not public.
    const instance: [string, string] = [access(local, keys), typeOf(local, [...keys, "prototype"])];
    const handler = `{ class: ${instance[0]}, method: ${stringLiteral(method.name)} }`;
    return { tool, handler, type: typeOf(local, [...keys, "prototype", method.name]), instance };
  }
  if (method) keys.push(method.name);
  const key = keys.at(-1);
  const handler =
    key === undefined ? local : `{ owner: ${access(local, keys.slice(0, -1))}, key: ${stringLiteral(key)} }`;
  return { tool, handler, type: typeOf(local, keys) };
}

const block = (lines: string[]): string =>
  lines.length === 0 ? "{}" : `{\n${lines.map((line) => `  ${line}\n`).join("")}}`;

function dataTypes(references: Reference[]): string[] {
  return references.flatMap(({ tool, type }) =>
    tool.binding.parameters.flatMap(({ kind }, position) => (kind === "context" ? `DataOf<${type}, ${position}>` : [])),
  );
}

function typedFactory(references: Reference[]): { imported: string[]; declarations: string; signature: string } {
  const results = references.map(({ tool, type }) => `${typeKey(tool.name)}: ResultOf<${type}>;`);
  const contexts = dataTypes(references);
  const instances = new Map(references.flatMap(({ instance }) => (instance ? [instance] : [])));
  const declarations = [
    `/** Each tool's name, with the \`value\` of a successful call. */\nexport type ToolResults = ${block(results)};`,
    "export type ToolName = keyof ToolResults;",
    `/** What the handlers expect in \`ToolContext.data\`. */\nexport type ToolData = ${contexts.join(" &\n  ") || "unknown"};`,
    "export type Tools = Toolset<ToolResults, ToolData>;",
  ];
  const imported = [
    contexts.length > 0 && "DataOf",
    instances.size > 0 && "InstancesFor",
    results.length > 0 && "ResultOf",
  ];
  let signature = "(options: ToolsetOptions<ToolData> = {}): Tools";
  if (instances.size > 0) {
    const members = [...instances].map(([name, type]) => `${typeKey(name)}: ${type};`);
    declarations.push(`/** The classes whose methods are tools. */\nexport interface ToolInstances ${block(members)}`);
    signature =
      "<Given extends readonly object[] = []>(\n  options: ToolsetOptions<ToolData> & InstancesFor<ToolInstances, Given>,\n): Tools";
  }
  return {
    imported: [...imported.filter((name) => name !== false), "Toolset", "ToolsetData", "ToolsetOptions"],
    declarations: declarations.join("\n\n"),
    signature,
  };
}

/** The source of the module that `gen --module` writes. A JavaScript file gets the same without types. */
export function renderModule(tools: readonly SourceTool[], { file, strict, importExtension }: ModuleOptions): string {
  const imports = new Imports();
  const references = tools.map((tool) => refer(tool, imports));
  const typed = /\.[cm]?jsx?$/.test(file) ? undefined : typedFactory(references);
  const head = [
    MODULE_HEADER,
    ...(typed ? [`import type { ${typed.imported.join(", ")} } from "toolgen/runtime";`] : []),
    'import { createToolset } from "toolgen/runtime";',
    ...imports.statements(file, importExtension),
  ];
  const handlers = block(
    references.map(({ tool, handler }) =>
      tool.name === handler ? `${handler},` : `${objectKey(tool.name)}: ${handler},`,
    ),
  );
  // The table is built inside the function, so a handler's file may itself import this module.
  const body = [
    `const handlers = ${handlers.replaceAll("\n", "\n  ")};`,
    `return createToolset${typed ? "<ToolResults, ToolData>" : ""}(data, handlers, options);`,
  ];
  const sections = [
    head.join("\n"),
    typed?.declarations,
    `export function createTools${typed?.signature ?? "(options = {})"} ${block(body)}`,
    `const data${typed ? ": ToolsetData" : ""} = ${dataLiteral(tools, strict)};`,
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}
