import path from "node:path";
import type { Disk } from "../../disk/disk.js";
import type { Report } from "../../model/finding.js";
import type { ExportedValue, SourceTool } from "../../model/tool.js";
import { quote } from "../../support/quote.js";
import { isJavaScript, ts, withSlashes } from "../typescript.js";
import { hostOn } from "./tsconfig.js";

const NODE_RULES = { module: ts.ModuleKind.NodeNext, moduleResolution: ts.ModuleResolutionKind.NodeNext };

/**
 * Reports the files that the generated module cannot import. In an ES module, Node reads an import as a URL and needs
 * `c%23` for `c#`, while TypeScript and bundlers read it as a path. No spelling suits both.
 */
export function importPathReports(disk: Disk, module: string, tools: readonly SourceTool[]): Report[] {
  const reports = new Map<string, Report>();
  for (const { handler } of tools) {
    for (const { file, specifier } of [handler, ...(handler.schemas ?? [])] as ExportedValue[]) {
      const names = specifier ? [] : path.posix.relative(path.posix.dirname(module), withSlashes(file)).split("/");
      const name = names.find((part) => /[#%?]/.test(part));
      if (name === undefined || reports.has(file)) continue;
      reports.set(file, {
        rule: "unimportable-path",
        message: `Node cannot load the generated module: it imports through ${quote(name)}, and an import is a URL, in which #, % and ? are special`,
        hint: "rename it, or put the module inside that folder; if only a bundler loads the module, turn this rule off",
        file,
        line: 1,
        column: 1,
      });
    }
  }
  // JavaScript is written with `import` whatever package.json says. TypeScript is compiled to suit it.
  const isEsModule = (): boolean =>
    isJavaScript(module) ||
    ts.getImpliedNodeFormatForFile(module, undefined, hostOn(disk), NODE_RULES) === ts.ModuleKind.ESNext;
  return reports.size > 0 && isEsModule() ? [...reports.values()] : [];
}
