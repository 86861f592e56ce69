import type { ExportedValue } from "../../model/tool.js";
import type { Docs } from "../doc/docs.js";
import { editableLocationOf } from "../location.js";
import { merged } from "../merged.js";
import type { LoadedSchema, SchemaRequest } from "../schemas/messages.js";
import { isJavaScript, type ts } from "../typescript.js";
import { type Draft, describeSite, PLACEHOLDER, type ReportProblem, type Site } from "./draft.js";
import type { Order } from "./schema/order.js";
import type { WrittenType } from "./trace/leaf.js";
import type { WrittenTypes } from "./trace/written.js";
import type { UnresolvedNames } from "./unresolved.js";

/** What a tool's arguments and results need of the user's code when it runs, by name. */
export interface ToolImports {
  /** The tool's own. */
  file: ts.SourceFile;
  values: Map<string, ExportedValue>;
}

/** What is shared by every signature of one program. */
export interface Services {
  checker: ts.TypeChecker;
  written: WrittenTypes;
  order: Order;
  unresolved: UnresolvedNames;
  docs: Docs;
  isToolgen(file: string): boolean;
  /** What the constant behind a `@schema` tag gave when it was loaded. Undefined until it has been. */
  loadedSchema(value: Omit<SchemaRequest, "tsconfig">): LoadedSchema | undefined;
  /** The program has class-transformer in it. */
  mayExclude: boolean;
  /** The code passes the global object on, so an `any` may stand for a global that was not loaded. */
  mayLackGlobals: boolean;
  /** Whether any file of the project names class-transformer. */
  mentionsTransformer(): boolean;
  /** Reads a file that is no source, and makes it an input of the cache. */
  readFile(file: string): string | undefined;
  /** For a result, the groups of class-transformer that Nest's serialiser is told to expose. */
  exposedGroups?: readonly unknown[];
  /** Present while a tool's arguments are read. */
  imports?: ToolImports;
  /** The user compiles without strictNullChecks. */
  laxNulls: boolean;
  /** Signals that a type could not be resolved, perhaps because a file that it needs was not loaded. */
  requestWiderLoad(missingModule?: ts.StringLiteralLike): void;
}

/** The types of a property's values, and its symbol where it has one. */
export interface AddedProperty {
  types: ts.Type[];
  from?: [owner: ts.Type, property: ts.Symbol] | undefined;
}

/** What the values of one object type may hold besides its properties. */
export interface Additions {
  properties: Map<string, AddedProperty>;
  /** The types of the values under keys that are known only when the code runs. */
  entries: ts.Type[];
  /** It is an object literal in JavaScript, to which any code may add any key. */
  isScript?: true;
  /** A value of a declared type may be here, whose undeclared fields must not get through. */
  holdsDeclared?: true;
  /** A field that this declared type hides, and that a subtype in the same place shows. */
  hiddenField?: string;
}

/** `within` is the nearest property of an object literal that a value stands under. */
export interface InferredAdditions {
  additionsTo(type: ts.Type, within: ts.Node | undefined): Additions | undefined;
  /** Whether a declared type has additions there, and so cannot share its schema with its other uses. */
  widensUnder(within: ts.Node | undefined): boolean;
  /** The types of the returned expressions, which one `any` among them would hide. */
  readonly branches: readonly ts.Type[];
}

/** The context for reading one tool's arguments or result. */
export interface ReadContext extends Services {
  side: "input" | "output";
  /** For a result: what its values hold beyond their inferred types. */
  inferred: InferredAdditions | undefined;
  report: ReportProblem;
  /** The declarations of the parameters and properties that have been read so far. */
  met: Set<ts.Node | undefined>;
  read(type: ts.Type, written: WrittenType, site: Site): Draft;
}

/** Reports a type that JSON cannot carry, and gives a placeholder so that the rest is still checked. */
export function unsupported(context: ReadContext, site: Site, what: string, instead?: string): Draft {
  const removal =
    context.side === "input"
      ? "leave it out with Omit or Pick, or make it optional and mark it @ignore"
      : "return plain data, or leave it out of the return type";
  const hint = instead ? `${instead}; or ${removal}` : removal;
  context.report("unsupported-type", site, `${describeSite(site)} ${what}`, hint);
  return PLACEHOLDER;
}

export function unresolved(context: ReadContext, site: Site, missing: ts.Node): Draft {
  const { cause, hint, missingModule } = context.unresolved.explain(missing);
  context.requestWiderLoad(missingModule);
  const at = editableLocationOf(missing) ?? site.at;
  context.report("unresolved-type", { ...site, at }, `the type of ${describeSite(site)} is not known: ${cause}`, hint);
  return PLACEHOLDER;
}

export function untyped(context: ReadContext, site: Site, what: string): Draft {
  const consequence =
    context.side === "input" ? "the model is not told what to send" : "callers are not told what to expect";
  const hint =
    "give it a precise type; if any JSON is really meant, add `@toolgen-ignore untyped-value` to its comment";
  context.report("untyped-value", site, `${describeSite(site)} ${what}, so ${consequence}`, hint);
  return {};
}

/** Whether the user's own compiler infers `any` where strict reading infers `null` or `never[]`. */
export function infersAny({ laxNulls }: ReadContext, written: WrittenType, { declaration }: Site): boolean {
  const file = declaration?.getSourceFile();
  return (
    written.length === 0 && file !== undefined && !file.isDeclarationFile && (laxNulls || isJavaScript(file.fileName))
  );
}

/** The site of an element, a record's value or a property. */
export function childSite(site: Site, path: string): Site {
  return merged(site, { path, depth: site.depth + 1 });
}
