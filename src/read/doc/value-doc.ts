import type { DescriptionStart } from "../location.js";
import type { ts } from "../typescript.js";
import type { Comment, MisspeltTag, Tag } from "./comment.js";
import { type LinkResolver, prose } from "./prose.js";
import { CONSTRAINT_TAGS, ONE_LINE_TAGS, SHARED_TAGS, VALUE_TAGS } from "./tag-names.js";
import { exactText } from "./tag-value.js";

/** What a comment says about a parameter, a property or a named type. */
export interface ValueDoc extends DescriptionStart {
  description: string;
  /** The tags that apply to a value, with their text trimmed. */
  tags: Tag[];
  misspeltTags: MisspeltTag[];
  /** The value in `[name=value]`. */
  bracketedDefault?: Tag | undefined;
  /** It was written for another declaration, which this value's type passes through. A fault in it is a warning. */
  isIndirect?: true;
}

/** Splits a tag's text into its value and the prose on the lines below it. */
export function splitValue(tag: Tag): [value: Tag, below: string] {
  const { name, text } = tag;
  const isJsonBlock =
    name === "default" && /^\s*[[{]/.test(text) && !/[\]}]$/.test(text.trim().split("\n", 1)[0] ?? "");
  const lineEnd = ONE_LINE_TAGS.has(name) && !isJsonBlock ? text.indexOf("\n") : -1;
  const end = lineEnd < 0 ? text.length : lineEnd;
  return [{ ...tag, text: text.slice(0, end).trim() }, text.slice(end + 1)];
}

/** The whole description, where `@description = "..."` gives it. */
export function exactDescription({ tags }: Pick<Comment, "tags">): string | undefined {
  return exactText(tags.find(({ name }) => name === "description")?.text.trim() ?? "");
}

export function valueDoc(comment: Comment, file: ts.SourceFile, resolveLink: LinkResolver): ValueDoc {
  const paragraphs = [comment.summary];
  const tags: Tag[] = [];
  const exact = exactDescription(comment);
  for (const tag of comment.tags) {
    const [value, below] = splitValue(tag);
    if (tag.name === "description" || tag.name === "remarks") paragraphs.push(value.text);
    // TSDoc allows any prose here, so it is told to the model and never applied.
    else if (tag.name === "defaultValue") paragraphs.push(`Default: ${value.text}`);
    else if (tag.name === "deprecated") tags.push({ ...value, text: prose([value.text], resolveLink) });
    else if (VALUE_TAGS.has(tag.name) || SHARED_TAGS.has(tag.name)) tags.push(value);
    paragraphs.push(below);
  }
  const { position, misspeltTags, bracketedDefault } = comment;
  return { file, description: exact ?? prose(paragraphs, resolveLink), position, tags, misspeltTags, bracketedDefault };
}

/** What travels with a value from a property, a variable or a parameter. Its default and `@ignore` stay behind. */
export function limitsAndDescription({ file, description, position, tags, misspeltTags }: ValueDoc): ValueDoc {
  const limits = tags.filter((tag) => CONSTRAINT_TAGS.has(tag.name) || isIgnoreTag(tag));
  return { file, description, position, tags: limits, misspeltTags, isIndirect: true };
}

/** A property's comment without its limits. Unless `isSameValue`, only what it says about the key is left. */
export function withoutLimits(doc: ValueDoc, isSameValue: boolean): ValueDoc {
  if (isSameValue) return { ...doc, tags: doc.tags.filter(({ name }) => !CONSTRAINT_TAGS.has(name)) };
  const tags = doc.tags.filter((tag) => tag.name === "ignore" || tag.name === "deprecated" || isIgnoreTag(tag));
  return { file: doc.file, description: "", tags, misspeltTags: [] };
}

/** The tag that `[name=value]` stands for. */
export function bracketedDefaultTag(value: string | undefined, position: number): Tag | undefined {
  const text = value?.trim();
  return text ? { name: "default", text, position, midLine: true, spelling: "default" } : undefined;
}

export function isIgnoreTag({ name }: Tag): boolean {
  return name === "toolgen-ignore";
}

/** The words of the `@toolgen-ignore` tags, up to a dash that starts the reason. */
export function ignoredBy(tags: readonly Tag[]): string[] {
  return tags
    .filter(isIgnoreTag)
    .flatMap((tag) => (tag.text.split(/(?:^|\s)[-–—]+(?:\s|$)|:\s/, 1)[0] ?? "").split(/[\s,]+/))
    .filter((word) => word !== "");
}
