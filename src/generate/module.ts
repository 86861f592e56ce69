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
  /** It is stored beside its sources, and so can fall behind them. */
  checksSources?: boolean;
}

/** The source of the module that `gen --module` writes. A JavaScript file gets the same without types. */
export function renderModule(tools: readonly SourceTool[], options: RenderOptions): string {
  const { file, strict, importExtension, checksSources } = options;
  const imports = new Imports();
  const isTyped = !/\.[cm]?jsx?$/.test(file);
  const references = tools.filter(({ binding }) => isTyped || !binding.declared).map((tool) => refer(tool, imports));
  const schemas = tools
    .filter(({ handler }) => handler.schemas)
    .map((tool) => `${objectKey(tool.name)}: [${referToSchemas(tool, imports).join(", ")}],`);
  const typed = isTyped ? moduleTypes(references) : undefined;
  const head = [
    MODULE_HEADER,
    ...(typed ? [`import type { ${typed.imported.join(", ")} } from "toolgen/runtime";`] : []),
    'import { createToolset } from "toolgen/runtime";',
    ...imports.statements(file, importExtension),
  ];
  const handlers = block(
    references
      .filter(({ tool }) => !tool.binding.declared)
      .map((reference) => {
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
    `const data${typed ? ": ToolsetData" : ""} = ${dataLiteral(tools, strict, checksSources ? file : undefined)};`,
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}
