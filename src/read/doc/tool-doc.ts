import type { DescriptionStart } from "../location.js";
import type { ts } from "../typescript.js";
import type { Comment, MisspeltTag, Tag } from "./comment.js";
import { deprecationNote, type LinkResolver, prose } from "./prose.js";
import { SHARED_TAGS, VALUE_TAGS } from "./tag-names.js";
import { bracketedDefaultTag, exactDescription, splitValue, type ValueDoc, valueDoc } from "./value-doc.js";

export interface ParamDoc extends ValueDoc {
  /** `opts.items[].name` is `["opts", "items", "name"]`. */
  path: string[];
  position: number;
}

export interface ToolDoc {
  description: string;
  start: DescriptionStart;
  /** The `Returns:` and `Deprecated:` paragraphs, which end the description if there is one. */
  closing: string[];
  params: ParamDoc[];
  /** The tags about the tool as a whole, with trimmed text. */
  tags: Tag[];
  misspeltTags: MisspeltTag[];
}

/** Takes off a leading `{Type}`, whose braces may nest. */
function withoutType(text: string): string {
  const trimmed = text.trimStart();
  if (!trimmed.startsWith("{") || trimmed.startsWith("{@")) return trimmed;
  let depth = 0;
  for (let at = 0; at < trimmed.length; at++) {
    if (trimmed[at] === "{") depth++;
    else if (trimmed[at] === "}" && --depth === 0) return trimmed.slice(at + 1).trimStart();
  }
  return trimmed;
}

const PARAM_NAME = /^(?:\[\s*((?:[^\s=[\]]|\[\])+)\s*(?:=((?:"[^"]*"|\[[^\]]*\]|[^\]])*))?\]|(?:\.\.\.)?([^\s:]+))/;
const LEADING_SEPARATOR = /^\s*(?::|[-–—](?=\s|$))?/;

/** Drops the dash or colon before the text of `@param` or `@returns`, and the indentation of its later lines. */
function tagProse(text: string): string {
  return text.replace(LEADING_SEPARATOR, "").replace(/\n[ \t]+/g, "\n");
}

function paramDoc(tag: Tag, attached: Tag[], file: ts.SourceFile, resolveLink: LinkResolver): ParamDoc {
  const text = withoutType(tag.text);
  const [whole = "", bracketed, value, plain] = PARAM_NAME.exec(text) ?? [];
  const path = (bracketed ?? plain ?? "").replaceAll("[]", "").replace(/\?$/, "").split(".");
  const summary = tagProse(text.slice(whole.length));
  return {
    ...valueDoc(
      {
        summary,
        position: tag.position,
        tags: attached,
        misspeltTags: [],
        bracketedDefault: bracketedDefaultTag(value, tag.position),
      },
      file,
      resolveLink,
    ),
    path,
    position: tag.position,
  };
}

function belongsToParam(tag: Tag): boolean {
  return VALUE_TAGS.has(tag.name) || (tag.midLine && SHARED_TAGS.has(tag.name));
}

export function toolDoc(comment: Comment | undefined, file: ts.SourceFile, resolveLink: LinkResolver): ToolDoc {
  const summary = [comment?.summary ?? ""];
  const remarks: string[] = [];
  const returns: string[] = [];
  const closing: string[] = [];
  const tags: Tag[] = [];
  const params: [Tag, Tag[]][] = [];
  let attached: Tag[] | undefined;
  for (const tag of comment?.tags ?? []) {
    if (attached && belongsToParam(tag)) {
      attached.push(tag);
      continue;
    }
    attached = tag.name === "param" ? [] : undefined;
    const [value, below] = splitValue(tag);
    if (attached) params.push([tag, attached]);
    else if (tag.name === "description") summary.push(value.text);
    else if (tag.name === "remarks") remarks.push(value.text);
    else if (tag.name === "deprecated") closing.push(deprecationNote(value.text));
    else if (tag.name === "returns") {
      const returned = tagProse(withoutType(value.text)).trim();
      if (returned !== "") returns.push(`Returns: ${returned}`);
    } else tags.push(value);
    summary.push(below);
  }
  const isDescribed = prose([...summary, ...remarks], resolveLink) !== "";
  return {
    // "Returns: ..." alone must not count as a description.
    description:
      (comment && exactDescription(comment)) ??
      (isDescribed ? prose([...summary, ...remarks, ...returns, ...closing], resolveLink) : ""),
    start: { file, position: isDescribed ? comment?.position : undefined },
    closing: [...returns, ...closing].map((paragraph) => prose([paragraph], resolveLink)),
    params: params.map(([tag, own]) => paramDoc(tag, own, file, resolveLink)),
    tags,
    misspeltTags: comment?.misspeltTags ?? [],
  };
}
