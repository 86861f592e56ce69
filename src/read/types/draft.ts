import type { RuleName } from "../../model/rules.js";
import type { Location } from "../../model/tool.js";
import type { Schema } from "../../schema/schema.js";
import type { ValueDoc } from "../doc/value-doc.js";
import { merged } from "../merged.js";
import type { ts } from "../typescript.js";
import type { Initial } from "./constant.js";

export const NOTES: unique symbol = Symbol("notes");

/** What is known about a node beyond its keywords. */
export interface Notes {
  /** The node stands for this array, object or union, which is inlined or referred to once all of them are known. */
  shared?: Shared;
  /** The parameter or property. */
  at?: Location | undefined;
  /** The named type, for when it stands in `$defs` away from any use. */
  declaredAt?: Location;
  /** Where each keyword was written. */
  keywords?: Record<string, Location>;
  ignore?: string[];
  inheritedDescription?: boolean;
  /** Lines that follow the description, such as the comments of enum members. */
  addenda?: string[];
  /** The type could not be read, which has been reported. */
  placeholder?: true;
}

/** A schema under construction. Its children are drafts too. */
export type Draft = Schema & { [NOTES]?: Notes };

export interface Shared {
  /** The type's own name, if it has one. */
  name: string | undefined;
  /** Where it was first met. */
  path: string;
  /** Unset while it is being read. */
  draft?: Draft;
}

export const PLACEHOLDER: Draft = { [NOTES]: { placeholder: true } };

export function withNotes(draft: Draft, notes: Notes): Draft {
  const copy = merged(draft);
  copy[NOTES] = merged(draft[NOTES] ?? {}, notes);
  return copy;
}

/** A node with the type that it stands for laid in its place. */
export function expandedOnce(draft: Draft): Draft {
  const outer = draft[NOTES];
  const meant = outer?.shared?.draft;
  if (!meant) return draft;
  const inner = meant[NOTES] ?? {};
  const notes = merged(inner, outer);
  notes.shared = inner.shared;
  if (inner.addenda && outer.addenda) notes.addenda = [...inner.addenda, ...outer.addenda];
  if (inner.keywords && outer.keywords) notes.keywords = merged(inner.keywords, outer.keywords);
  const node = merged(meant, draft);
  node[NOTES] = notes;
  return node;
}

/** As `expandedOnce`, until the node is a type of its own or one that is still being read. */
export function expanded(draft: Draft): Draft {
  const once = expandedOnce(draft);
  return once === draft ? draft : expanded(once);
}

/** Whether the type could not be read, which has been reported. */
export function isPlaceholder({ [NOTES]: notes }: Draft): boolean {
  return notes?.placeholder === true || (notes?.shared?.draft !== undefined && isPlaceholder(notes.shared.draft));
}

/** What a tool's own comment and parameter list say about a value, or about the properties inside it. */
export interface Override {
  docs: ValueDoc[];
  /** There is an initializer, whether or not it is constant. */
  optional?: boolean;
  initial?: Initial | undefined;
  /** The value was not read, so the properties inside it are not known. */
  skipped?: boolean;
  /** The `@param` that names it. */
  namedAt?: Location;
  inside: Map<string, Override>;
  /** The keys met where `inside` was looked up. */
  keysSeen: Set<string>;
}

/** The place in a signature that is being read. */
export interface Site {
  /** As a caller writes it: `filter.labels[]`. */
  path: string;
  /** The nearest place that the user can edit. */
  at: Location;
  /** The nearest declaration. */
  declaration: ts.Node | undefined;
  ignored: readonly string[];
  depth: number;
  override?: Override | undefined;
  /** The other place, in a complaint about two. */
  other?: Location | undefined;
}

export type Complain = (rule: RuleName, site: Site, message: string, hint: string) => void;

export function subjectOf({ path }: Site): string {
  return path === "" ? "the value" : `\`${path}\``;
}
