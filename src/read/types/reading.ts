import type { Docs } from "../doc/docs.js";
import { editableLocationOf } from "../location.js";
import { merged } from "../merged.js";
import { isJavaScript, type ts } from "../typescript.js";
import { type Complain, type Draft, PLACEHOLDER, type Site, subjectOf } from "./draft.js";
import type { Written } from "./leaf.js";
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
  /** The user compiles without strictNullChecks. */
  laxNulls: boolean;
  /** Says that a type could not be worked out, which a wider load may mend. */
  doubt(): void;
}

/** The reading of one tool's arguments or result. */
export interface Reading extends Services {
  side: "input" | "output";
  complain: Complain;
  read(type: ts.Type, written: Written, site: Site): Draft;
}

/** Reports a type that JSON cannot carry, and gives a placeholder so that the rest is still checked. */
export function unsupported(reading: Reading, site: Site, what: string, instead?: string): Draft {
  const removal =
    reading.side === "input"
      ? "leave it out with Omit or Pick, or make it optional and mark it @ignore"
      : "return plain data, or leave it out of the return type";
  reading.complain(
    "unsupported-type",
    site,
    `${subjectOf(site)} ${what}`,
    instead ? `${instead}; or ${removal}` : removal,
  );
  return PLACEHOLDER;
}

export function unresolved(reading: Reading, site: Site, missing: ts.Node): Draft {
  const { cause, hint } = reading.unresolved.explain(missing);
  reading.doubt();
  const at = editableLocationOf(missing) ?? site.at;
  reading.complain("unresolved-type", { ...site, at }, `the type of ${subjectOf(site)} is not known: ${cause}`, hint);
  return PLACEHOLDER;
}

export function untyped(reading: Reading, site: Site, what: string): Draft {
  const consequence =
    reading.side === "input" ? "the model is not told what to send" : "callers are not told what to expect";
  const hint =
    "give it a precise type; if any JSON is really meant, add `@toolgen-ignore untyped-value` to its comment";
  reading.complain("untyped-value", site, `${subjectOf(site)} ${what}, so ${consequence}`, hint);
  return {};
}

/** Whether the user's own compiler infers `any` where strict reading infers `null` or `never[]`. */
export function infersAny({ laxNulls }: Reading, written: Written, { declaration }: Site): boolean {
  const file = declaration?.getSourceFile();
  return (
    written.length === 0 && file !== undefined && !file.isDeclarationFile && (laxNulls || isJavaScript(file.fileName))
  );
}

/** The site of an element, a record's value or a property. */
export function below(site: Site, path: string): Site {
  return merged(site, { path, depth: site.depth + 1 });
}
