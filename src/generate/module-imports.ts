import path from "node:path";
import { posixPath } from "../disk/files.js";
import type { ExportedValue, Handler } from "../model/tool.js";
import type { ReadResult } from "../read/options.js";
import { compareText } from "../support/json.js";
import { isIdentifier, stringLiteral } from "./module-literal.js";

/** The types of "toolgen/runtime" that a module may import. */
export const RUNTIME_TYPES: readonly string[] = `
  DataOf FinalValueOf InputOf InstancesFor Middleware ParameterOf ResultOf ServiceOf Takes Toolset ToolsetData
  ToolsetOptions YieldOf YieldsOf
`
  .trim()
  .split(/\s+/);

/** Words that cannot name an import, and the names that the generated module declares or relies on. */
const TAKEN = `
  arguments await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof undefined var void while with yield
  exports module require Object Promise Record
  createToolset ${RUNTIME_TYPES.join(" ")} createTools data handlers options Given
  ToolData ToolInputs ToolInstances ToolMiddleware ToolName ToolResults ToolServices Tools Traits ViewableTools
`
  .trim()
  .split(/\s+/);

function specifier(file: string, from: string, extension: ReadResult["importExtension"]): string {
  const relative = posixPath(path.relative(path.dirname(from), file));
  const written = relative.replace(/\.([cm]?)([jt])sx?$/, (whole, flavour: string, language: string) => {
    if (extension === "ts") return whole;
    // Without its extension, an .mts or .cts file is not found.
    if (extension === "none" && flavour === "") return "";
    return language === "j" ? whole : `.${flavour}js`;
  });
  return written.startsWith("../") ? written : `./${written}`;
}

function nameForDefault({ file, method, exportPath }: Handler): string {
  if (exportPath.length === 1 && method && isIdentifier(method.className) && method.className !== "default") {
    return method.className;
  }
  const words = path
    .parse(file)
    .name.split(/[^A-Za-z0-9]+/)
    .filter(Boolean);
  return words.map((word, index) => (index === 0 ? word : word.charAt(0).toUpperCase() + word.slice(1))).join("");
}

/** Gives each imported export a local name of its own. */
export class Imports {
  /** By absolute path, or by the specifier of a package. */
  private readonly files = new Map<string, Map<string, string>>();
  /** For each name in use, the next number to try after it. */
  private readonly used = new Map(TAKEN.map((name) => [name, 2]));

  /** The local names that are needed when the module runs. A `declare`d function has only a type. */
  private readonly values = new Set<string>();

  localName(handler: Handler & ExportedValue, isTypeOnly = false): string {
    const [exported = "default"] = handler.exportPath;
    const source = handler.specifier ?? handler.file;
    const locals = this.files.get(source) ?? new Map<string, string>();
    this.files.set(source, locals);
    const local = locals.get(exported) ?? this.claim(exported === "default" ? nameForDefault(handler) : exported);
    locals.set(exported, local);
    if (!isTypeOnly) this.values.add(local);
    return local;
  }

  private claim(preferred: string): string {
    const base = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(preferred) ? preferred : "imported";
    let [name, number] = [base, this.used.get(base) ?? 2];
    while (this.used.has(name)) name = `${base}${number++}`;
    this.used.set(name, 2).set(base, number);
    return name;
  }

  statements(from: string, extension: ReadResult["importExtension"]): string[] {
    const sources = [...this.files].map(([file, locals]) => ({
      source: path.isAbsolute(file) ? specifier(file, from, extension) : file,
      locals,
    }));
    return sources
      .sort((a, b) => compareText(a.source, b.source))
      .map(({ source, locals }) => {
        const isBare = this.values.has(locals.get("default") ?? "");
        const named = [...locals]
          .filter(([exported]) => exported !== "default" || !isBare)
          .sort(([a], [b]) => compareText(a, b))
          .map(([exported, local]) => {
            const name =
              exported === local ? local : `${isIdentifier(exported) ? exported : stringLiteral(exported)} as ${local}`;
            return this.values.has(local) ? name : `type ${name}`;
          });
        const list = named.join(", ").length > 80 ? `{\n  ${named.join(",\n  ")},\n}` : `{ ${named.join(", ")} }`;
        const clauses = [isBare && locals.get("default"), named.length > 0 && list].filter(Boolean);
        // The registry of class-transformer is in a file that has no types.
        const lead = source === "class-transformer/cjs/storage.js" ? "// @ts-ignore\n" : "";
        return `${lead}import ${clauses.join(", ")} from ${stringLiteral(source)};`;
      });
  }
}
