import type { ExportedValue } from "../../model/tool.js";
import type { Docs } from "../doc/docs.js";
import { editableLocationOf } from "../location.js";
import { merged } from "../merged.js";
import type { LoadedSchema } from "../schemas/messages.js";
import { isJavaScript, type ts } from "../typescript.js";
import { type Draft, describeSite, PLACEHOLDER, type ReportProblem, type Site } from "./draft.js";
import type { WrittenType } from "./leaf.js";
import type { Order } from "./order.js";
import type { UnresolvedNames } from "./unresolved.js";
import type { WrittenTypes } from "./written.js";

/** What is shared by every signature of one program. */
export interface Services {
  checker: ts.TypeChecker;
  written: WrittenTypes;
  order: Order;
  unresolved: UnresolvedNames;
  docs: Docs;
  isToolgen(file: string): boolean;
  /** What the constant behind a `@schema` tag gave when it was loaded. Undefined until it has been. */
  loadedSchema(value: ExportedValue): LoadedSchema | undefined;
  /** The program has class-transformer in it. */
  mayExclude: boolean;
  /** The user compiles without strictNullChecks. */
  laxNulls: boolean;
  /** Signals that a type could not be resolved, perhaps because a file that it needs was not loaded. */
  requestWiderLoad(missingModule?: ts.StringLiteralLike): void;
}

/** The context for reading one tool's arguments or result. */
export interface ReadContext extends Services {
  side: "input" | "output";
  /** The result gets no schema, and is read only to learn which fields may be sent. No type is too large for that. */
  isShapeOnly: boolean;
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
