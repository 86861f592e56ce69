import type { RuleName } from "../../model/rules.js";
import type { Location } from "../../model/tool.js";
import type { Schema } from "../../schema/schema.js";
import type { Tag } from "../doc/comment.js";
import type { ValueDoc } from "../doc/value-doc.js";
import { merged } from "../merged.js";
import type { ts } from "../typescript.js";
import type { DefaultValue } from "./constant.js";

export const META: unique symbol = Symbol("notes");

/** Data about a draft that is not part of the schema. */
export interface DraftMeta {
  /** The draft refers to this array, object or union. `finish` later inlines it or writes a `$ref`. */
  shared?: SharedType;
  /** Where the parameter or property is declared. */
  at?: Location | undefined;
  /** Where the named type is declared. Findings about its entry in `$defs` point here. */
  declaredAt?: Location;
  /** Where each keyword was written. */
  keywords?: Record<string, Location>;
  /** The tags that have narrowed it, also those that a stricter one has since overtaken. */
  limitedBy?: readonly Tag[];
  ignore?: string[];
  inheritedDescription?: boolean;
  describedAt?: Location | undefined;
  /** Lines that follow the description, such as the comments of enum members. */
  extraLines?: string[];
  /** The type could not be read, which has been reported. */
  placeholder?: true;
  /** On a property: no written type was found for its value. */
  isUntraced?: true;
  /** A user's library judges the value, and these are the keywords that toolgen still enforces. */
  enforces?: string[] | undefined;
}

/** A schema under construction. Its children are drafts too. */
export type Draft = Schema & { [META]?: DraftMeta };

export interface SharedType {
  /** The type's own name, if it has one. */
  name: string | undefined;
  /** The path of its first use, such as `filter.labels[]`. */
  path: string;
  /** Unset while it is being read. */
  draft?: Draft;
  /** It was met too deep in other types to be read in place. */
  wasDeferred?: true;
}

export const PLACEHOLDER: Draft = { [META]: { placeholder: true } };

export function withMeta(draft: Draft, meta: DraftMeta): Draft {
  const copy = merged(draft);
  copy[META] = merged(draft[META] ?? {}, meta);
  return copy;
}

/** Inlines the shared type that a draft refers to. The draft's own keywords win. */
export function expandedOnce(draft: Draft): Draft {
  const outer = draft[META];
  const target = outer?.shared?.draft;
  if (!target) return draft;
  const inner = target[META] ?? {};
  const meta = merged(inner, outer);
  meta.shared = inner.shared;
  if (inner.extraLines && outer.extraLines) meta.extraLines = [...inner.extraLines, ...outer.extraLines];
  if (inner.keywords && outer.keywords) meta.keywords = merged(inner.keywords, outer.keywords);
  const node = merged(target, draft);
  node[META] = meta;
  return node;
}

/** Repeats `expandedOnce` until the draft is no reference, or refers to a type that is still being read. */
export function expanded(draft: Draft): Draft {
  const once = expandedOnce(draft);
  return once === draft ? draft : expanded(once);
}

/** Whether the type could not be read, which has been reported. */
export function isPlaceholder({ [META]: meta }: Draft): boolean {
  return meta?.placeholder === true || (meta?.shared?.draft !== undefined && isPlaceholder(meta.shared.draft));
}

/** An `anyOf` with no other keyword, whose members can move into an enclosing union. */
export function isAnyOfOnly(draft: Draft): boolean {
  return draft.anyOf !== undefined && Object.keys(draft).length === 1;
}

/** What `@param` tags and destructuring defaults add to one argument, or to the properties inside it. */
export interface Override {
  docs: ValueDoc[];
  /** There is an initializer, whether or not it is constant. */
  optional?: boolean;
  defaultValue?: DefaultValue | undefined;
  /** The value was not read, so the properties inside it are not known. */
  skipped?: boolean;
  /** Where its `@param` tag is. */
  namedAt?: Location;
  inside: Map<string, Override>;
  /** The property names that the type really has, to report a `@param` that names none of them. */
  keysSeen: Set<string>;
}

/** The place in a signature that is being read. */
export interface Site {
  /** As a caller writes it: `filter.labels[]`. */
  path: string;
  /** Where to report a problem: the nearest location outside installed packages. */
  at: Location;
  /** The nearest declaration. */
  declaration: ts.Node | undefined;
  /** In a result, the nearest property of an object literal. */
  within?: ts.Node | undefined;
  /** The pipes of NestJS get this value, as JSON. */
  isPiped?: boolean | undefined;
  ignored: readonly string[];
  /** The levels since the last property that was met for the first time. Only a type without end keeps adding to it. */
  depth: number;
  /** The tags that are written on this value itself. */
  restated?: readonly Tag[] | undefined;
  override?: Override | undefined;
  /** The second location of a problem that has two, such as a duplicate name. */
  other?: Location | undefined;
}

export type ReportProblem = (rule: RuleName, site: Site, message: string, hint: string, isUnenforced?: boolean) => void;

export function describeSite({ path }: Site): string {
  return path === "" ? "the value" : `\`${path}\``;
}
