// TypeScript's own JSDoc parser ends the text at any " @word", keeps the hyphen of @param and runs link labels together.
import { firstNameIn, schemaNameAfter } from "./schema-tag.js";
import {
  intendedTag,
  isUnsupportedTag,
  KNOWN_TAGS,
  ownSpelling,
  SERVER_TAGS,
  TAG_ALIASES,
  TERSE_TAGS,
} from "./tag-names.js";

export interface Tag {
  name: string;
  /** Everything up to the next tag, with its line breaks. */
  text: string;
  /** The offset of the `@` in the file. */
  position: number;
  /** Something else comes before it on its line. */
  midLine: boolean;
  /** How it is written, if that is another tool's way, such as `TJS-minimum`. */
  spelling?: string | undefined;
}

export interface MisspeltTag {
  written: string;
  /** Undefined for a limit that toolgen has no tag for. */
  intended: string | undefined;
  /** For `@schema`, why it is not taken as the tag. */
  fault?: string;
  position: number;
}

export interface Comment {
  summary: string;
  /** The offset of its first word in the file. */
  position: number;
  tags: Tag[];
  misspeltTags: MisspeltTag[];
  /** The value in `@property [name=value]`. */
  bracketedDefault?: Tag | undefined;
}

const LINE_BREAK = /\r\n?|\n/;
const FIRST_MARGIN = /^\**\s*/;
const MARGIN = /^\s*(?:\*+(?: |$)|\*(?!\*))?/;
const FENCE_LINE = /^\s*(?:```|~~~)(?!.*```)/;
/** Matches a tag, or a span in which `@` is plain text: inline code, an inline tag or a quoted string. */
const TAG_TOKEN = /`[^`]*`|\{@[^{}]*\}|"(?:[^"\\]|\\.)*"|(?<!\S)@([A-Za-z][\w-]*)(?![^\s{])/g;
const QUOTING_TAGS = new Set(["example", "default", "meta"]);

const isInsideSentence = (before: string, after: string): boolean =>
  /[\p{L},] +$/u.test(before) && /^ +\p{Ll}/u.test(after);

/** Parses the text between a comment's opening and closing marks, which starts at `offset` in its file. */
export function parseComment(body: string, offset: number, namesValue: (name: string) => boolean): Comment {
  const position = offset + Math.max(0, body.search(/[^\s*]/));
  if (!/[@\r\n`~]/.test(body))
    return { summary: `${body.replace(FIRST_MARGIN, "").trimEnd()}\n`, position, tags: [], misspeltTags: [] };
  const summary: Tag = { name: "", text: "", position: offset, midLine: false };
  const comment: Comment = { summary: "", position, tags: [], misspeltTags: [] };
  let current = summary;
  let fenced = false;

  const readLine = (line: string, start: number): void => {
    let taken = 0;
    for (let token = TAG_TOKEN.exec(line); token; token = TAG_TOKEN.exec(line)) {
      // In prose a `"` may be unpaired, as in `5" disk`, so it does not start a string.
      if (token[0].startsWith('"') && !QUOTING_TAGS.has(current.name)) TAG_TOKEN.lastIndex = token.index + 1;
      const written = token[1];
      if (written === undefined) continue;
      const position = start + token.index;
      const midLine = token.index > line.search(/\S/);
      if (written === "schema") {
        const rest = line.slice(TAG_TOKEN.lastIndex);
        const named = schemaNameAfter(rest);
        if (named === undefined || !namesValue(named)) {
          const isInSentence = /[\p{L}\p{N}],?\s+$/u.test(line.slice(taken, token.index));
          const fault = named
            ? `names ${named}, which is no value in this file`
            : namesValue(firstNameIn(rest) ?? "") && "is followed by more than a name";
          if (fault && !isInSentence) comment.misspeltTags.push({ written, intended: undefined, position, fault });
          // Like any unknown tag, it is prose in the middle of a line. At the start of one, it and its text are dropped.
          if (midLine) continue;
          current = { name: "", text: "", position, midLine };
          comment.tags.push(current);
          continue;
        }
      }
      const translated = ownSpelling(written, line.slice(TAG_TOKEN.lastIndex));
      const name = translated ?? (midLine ? written : (TAG_ALIASES.get(written) ?? written));
      const isUnsupported = !translated && isUnsupportedTag(written);
      const intended = KNOWN_TAGS.has(name) || isUnsupported ? undefined : intendedTag(written);
      if (intended || isUnsupported) comment.misspeltTags.push({ written, intended, position });
      const isChained = SERVER_TAGS.has(name) && TERSE_TAGS.has(current.name) && current.position >= start;
      // To take a `@confirm` for text would run the tool unasked, so it is text only between two words of a sentence.
      const isGuard =
        name === "confirm" && !isInsideSentence(line.slice(0, token.index), line.slice(TAG_TOKEN.lastIndex));
      if (midLine && !KNOWN_TAGS.has(name) && !isChained && !isGuard) continue;
      current.text += line.slice(taken, token.index);
      current = { name, text: "", position, midLine };
      if (translated) current.spelling = written;
      comment.tags.push(current);
      taken = TAG_TOKEN.lastIndex;
    }
    current.text += line.slice(taken);
  };

  let index = 0;
  for (const raw of body.split(LINE_BREAK)) {
    const margin = (index === 0 ? FIRST_MARGIN : MARGIN).exec(raw)?.[0].length ?? 0;
    const line = raw.slice(margin).trimEnd();
    const isFence = FENCE_LINE.test(line);
    if (fenced || isFence || !line.includes("@")) current.text += line;
    else readLine(line, offset + index + margin);
    // `@example` may open a fence on its own line.
    if (isFence || (!fenced && line.includes("`") && /^\s*@\w+\s+```\w*$/.test(line))) fenced = !fenced;
    current.text += "\n";
    index += raw.length + (body.startsWith("\r\n", index + raw.length) ? 2 : 1);
  }
  comment.summary = summary.text;
  return comment;
}

/** What `@inheritDoc` or `{@inheritDoc Store.save}` names: "" for the overridden member, undefined without the tag. */
export function inheritDocOf(comment: Comment | undefined): string | undefined {
  const texts = [comment?.summary ?? "", ...(comment?.tags ?? []).map(({ name, text }) => `\n@${name}${text}`)];
  const found = /(?:^|[\s{])@inheritDoc\b(?:[ \t]+(?:\{@link\s+)?([\w$.#]+)(?:\(\))?[ \t]*(?=\}|$))?/im.exec(
    texts.join(""),
  );
  return found ? (found[1] ?? "") : undefined;
}
