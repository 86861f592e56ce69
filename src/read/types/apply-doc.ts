import type { Location } from "../../model/tool.js";
import type { Json } from "../../support/json.js";
import { findIssues } from "../../validate/check-value.js";
import type { Tag } from "../doc/comment.js";
import { deprecationNote } from "../doc/prose.js";
import { CONSTRAINT_TAGS } from "../doc/tag-names.js";
import { parseJson, unfenced } from "../doc/tag-value.js";
import type { ValueDoc } from "../doc/value-doc.js";
import { locationAt } from "../location.js";
import { isInstalled } from "../typescript.js";
import { constrain, type Fault, misfit, parseConstraint } from "./constraints.js";
import { type Complain, type Draft, expanded, NOTES, type Site, withNotes } from "./draft.js";

export interface DocUse {
  doc: ValueDoc;
  site: Site;
  complain: Complain;
  /** The comment was written for another type than the one it has reached, so a tag that does not fit is passed over. */
  borrowed: boolean;
}

function placeOf({ doc }: DocUse, tag: Tag): Location | undefined {
  return isInstalled(doc.file.fileName) ? undefined : locationAt(doc.file, tag.position);
}

/** A package's comments follow their own conventions, and the user cannot mend them. */
function reject(use: DocUse, tag: Tag, { message, hint }: Fault): void {
  const at = placeOf(use, tag);
  if (at) use.complain("invalid-tag", { ...use.site, at }, message, hint);
}

/** Applies a comment's constraint tags to those of the alternatives that they fit. */
export function applyConstraints(alternatives: readonly Draft[], use: DocUse): Draft[] {
  let result = [...alternatives];
  for (const tag of use.doc.tags) {
    const constraint = CONSTRAINT_TAGS.has(tag.name) ? parseConstraint(tag) : undefined;
    if (!constraint) continue;
    if ("message" in constraint) {
      reject(use, tag, constraint);
      continue;
    }
    const narrowed = result.map((draft) => constrain(draft, constraint, placeOf(use, tag)));
    if (!narrowed.some(Boolean) && !use.borrowed) reject(use, tag, misfit(tag, constraint, result[0] ?? {}));
    result = result.map((draft, index) => narrowed[index] ?? draft);
  }
  return result;
}

function takesText(draft: Draft): boolean {
  const node = expanded(draft);
  return node.type === "string" || (node.anyOf ?? []).some(takesText);
}

const CODE = /^["'[{]|\n|\w\(.*\)|\$\{|;$| = /;
/** The handler gets a default, so a sentence or the name of a constant must not pass for one. */
const NOT_A_VALUE = /\s|^[A-Z]+(?:_[A-Z\d]+)+$|^process\./;

/** JSON, or for a string also quoted or bare text. */
function tagValue(tag: Tag, draft: Draft): Json | undefined {
  const text = unfenced(tag.text).text.replace(/^`([^`]*)`$/, "$1");
  const { type, enum: listed } = expanded(draft);
  const json = parseJson(text);
  const isText = listed?.includes(text) || (tag.name === "example" && type === "string" && typeof json === "number");
  if (isText) return text;
  if (json !== undefined || text === "" || !takesText(draft)) return json;
  const isBare = !CODE.test(text) && !(tag.name === "default" && NOT_A_VALUE.test(text));
  return /^'([^']*)'$/.exec(text)?.[1] ?? (isBare ? text : undefined);
}

/** Only what is plainly right is taken from a package: its `@default` is often a sentence. */
function isUsable(use: DocUse, tag: Tag, value: Json, draft: Draft): boolean {
  if (!use.borrowed && placeOf(use, tag)) return true;
  const node = expanded(draft);
  const isLiteral = typeof value !== "string" || /^["'`]/.test(tag.text) || node.enum !== undefined;
  const isSimple = (node.anyOf ?? [node]).every(
    (member) => member.type !== undefined && member.type !== "object" && member.type !== "array",
  );
  return isLiteral && isSimple && findIssues(value, node, node).length === 0;
}

const ANNOTATION_TAGS: ReadonlySet<string> = new Set(["default", "example", "deprecated"]);

/** Applies `@default`, `@example` and `@deprecated`. */
export function applyAnnotations(start: Draft, use: DocUse): Draft {
  if (!use.doc.tags.some(({ name }) => ANNOTATION_TAGS.has(name))) return start;
  let draft = start;
  const examples: Json[] = [];
  const keywords = { ...draft[NOTES]?.keywords };
  for (const tag of use.doc.tags) {
    if (tag.name === "deprecated") {
      const addenda = [...(draft[NOTES]?.addenda ?? []), ...(tag.text === "" ? [] : [deprecationNote(tag.text)])];
      draft = withNotes({ ...draft, deprecated: true }, { addenda });
    }
    if (tag.name !== "default" && tag.name !== "example") continue;
    const value = tagValue(tag, draft);
    if (value === undefined && tag.name === "default" && tag.text !== "undefined" && !use.borrowed) {
      reject(use, tag, {
        message: `@default has the value ${JSON.stringify(tag.text)}, which is not JSON`,
        hint: 'write JSON, as in `@default 10` or `@default "a b"`; if it is not a fixed value, say so in the description instead',
      });
    }
    if (value === undefined || tag.text === "undefined" || !isUsable(use, tag, value, draft)) continue;
    const at = placeOf(use, tag);
    if (at) keywords[tag.name === "default" ? "default" : `examples/${examples.length}`] = at;
    if (tag.name === "example") examples.push(value);
    draft = tag.name === "default" ? { ...draft, default: value } : { ...draft, examples };
  }
  return draft === start ? draft : withNotes(draft, { keywords });
}
