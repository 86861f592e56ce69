import type { SourceTool } from "../model/tool.js";
import { MODULE_HEADER, type ReadResult } from "../read/options.js";
import { dataLiteral } from "./module-data.js";
import { moduleTypes, statedParameters } from "./module-declarations.js";
import { Imports } from "./module-imports.js";
import { block, objectKey } from "./module-literal.js";
import { refer, referToSchemas } from "./module-reference.js";

interface RenderOptions {
  /** Absolute path of the module. */
  file: string;
  strict: boolean;
  importExtension: ReadResult["importExtension"];
  /** Flags chose its sources, so a later run without them cannot tell which tools it should hold. */
  isPartial?: boolean;
}

export const PARTIAL_NOTE = "// Its sources were chosen on the command line.";

/** The source of the module that `gen --module` writes. A JavaScript file gets the same without types. */
export function renderModule(tools: readonly SourceTool[], options: RenderOptions): string {
  const { file, strict, importExtension, isPartial } = options;
  const imports = new Imports();
  const references = tools.map((tool) => refer(tool, imports));
  const schemas = tools
    .filter(({ handler }) => handler.schemas)
    .map((tool) => `${objectKey(tool.name)}: [${referToSchemas(tool, imports).join(", ")}],`);
  const typed = /\.[cm]?jsx?$/.test(file) ? undefined : moduleTypes(references);
  const head = [
    MODULE_HEADER,
    ...(isPartial ? [PARTIAL_NOTE] : []),
    ...(typed ? [`import type { ${typed.imported.join(", ")} } from "toolgen/runtime";`] : []),
    'import { createToolset } from "toolgen/runtime";',
    ...imports.statements(file, importExtension),
  ];
  const handlers = block(
    references.map((reference) => {
      const entry = reference.handler + (typed ? statedParameters(reference) : "");
      return reference.tool.name === entry ? `${entry},` : `${objectKey(reference.tool.name)}: ${entry},`;
    }),
  );
  // The table is built inside the function, so a handler's file may itself import this module.
  const body = [
    `const handlers = ${handlers};`,
    `return createToolset${typed ? "<ToolResults, ToolData, ToolInputs, Traits>" : ""}(data, handlers, options${schemas.length > 0 ? `, ${block(schemas)}` : ""});`,
  ];
  const sections = [
    head.join("\n"),
    typed?.declarations,
    `export function createTools${typed?.signature ?? "(options = {})"} ${block(body)}`,
    `const data${typed ? ": ToolsetData" : ""} = ${dataLiteral(tools, strict)};`,
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}
