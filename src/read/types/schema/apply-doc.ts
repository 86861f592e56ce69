import type { Location } from "../../../model/tool.js";
import { canonicalText, type Json } from "../../../support/json.js";
import { findIssues } from "../../../validate/check-value.js";
import type { Tag } from "../../doc/comment.js";
import { deprecationNote } from "../../doc/prose.js";
import { namesLimit, namesValueIn } from "../../doc/schema-tag.js";
import { CONSTRAINT_TAGS } from "../../doc/tag-names.js";
import { parseTagJson, unfenced } from "../../doc/tag-value.js";
import type { ValueDoc } from "../../doc/value-doc.js";
import { locationAt } from "../../location.js";
import { isInstalled, ts } from "../../typescript.js";
import { constantOf } from "../constant.js";
import type { Services } from "../context.js";
import { type Draft, expanded, META, type ReportProblem, type Site, withMeta } from "../draft.js";
import { literalValue } from "../kinds.js";
import { valueNamed } from "../symbols.js";
import { constrain, mismatchError, parseConstraint, type TagError } from "./constraints.js";

export interface DocContext {
  doc: ValueDoc;
  site: Site;
  report: ReportProblem;
  /**
   * The comment comes from another declaration, such as an overridden property, so a tag that does not apply is no
   * error.
   */
  inherited: boolean;
}

function tagLocation({ doc }: DocContext, tag: Tag): Location | undefined {
  return isInstalled(doc.file.fileName) ? undefined : locationAt(doc.file, tag.position);
}

/**
 * Reports an invalid tag, unless it is in an installed package, which the user cannot edit. A tag that was written
 * for another declaration or another generator is reported as not applied.
 */
export function reportTag(use: DocContext, tag: Tag, { message, hint }: TagError): void {
  const at = tagLocation(use, tag);
  if (!at) return;
  const [site, isLimit] = [{ ...use.site, at }, CONSTRAINT_TAGS.has(tag.name)];
  if (use.doc.isIndirect || tag.spelling)
    use.report("unapplied-tag", site, `${message}, so it is not applied`, hint, isLimit);
  else use.report("invalid-tag", site, message, hint);
}

/** `@maximum MAX_PAGE` stands for the constant's value. */
function withConstant({ checker, requestWiderLoad }: Services, tag: Tag, file: ts.SourceFile): Tag {
  if (!namesLimit(tag.name, tag.text) || !namesValueIn(file, tag.text)) return tag;
  const symbol = valueNamed(checker, tag.text, file)?.symbol;
  const { initializer } = (symbol?.valueDeclaration ?? {}) as Partial<ts.VariableDeclaration>;
  const isFixed = symbol?.valueDeclaration && ts.getCombinedNodeFlags(symbol.valueDeclaration) & ts.NodeFlags.Const;
  const value =
    (symbol && literalValue(checker.getTypeOfSymbol(symbol))) ??
    (isFixed && initializer ? constantOf(checker, initializer) : undefined);
  if (typeof value !== "number") requestWiderLoad();
  return typeof value === "number" ? { ...tag, text: String(value) } : tag;
}

/** Applies each constraint tag of a comment to the alternatives of its type: `@minimum` to numbers, and so on. */
export function applyConstraints(services: Services, alternatives: readonly Draft[], use: DocContext): Draft[] {
  let result = [...alternatives];
  for (const tag of use.doc.tags) {
    const constraint = CONSTRAINT_TAGS.has(tag.name)
      ? parseConstraint(withConstant(services, tag, use.doc.file))
      : undefined;
    if (!constraint) continue;
    if ("message" in constraint) {
      reportTag(use, tag, constraint);
      continue;
    }
    const narrowed = result.map((draft) => constrain(draft, constraint, tag, tagLocation(use, tag)));
    if (!narrowed.some(Boolean) && !use.inherited) reportTag(use, tag, mismatchError(tag, constraint, result[0] ?? {}));
    result = result.map((draft, index) => narrowed[index] ?? draft);
  }
  return result;
}

function acceptsString(draft: Draft): boolean {
  const node = expanded(draft);
  return node.type === "string" || (node.anyOf ?? []).some(acceptsString);
}

const LOOKS_LIKE_CODE = /^["'[{]|\n|\w\(.*\)|\$\{|;$| = /;
/** Text that is not taken as an unquoted `@default`: a sentence, `DEFAULT_LIMIT` or `process.env.X`. */
const NOT_A_VALUE = /\s|^[A-Z]+(?:_[A-Z\d]+)+$|^process\./;

/** The value of `@default` or `@example`: JSON, or for a string type also `'quoted'` or unquoted text. */
function tagValue(tag: Tag, draft: Draft): Json | undefined {
  const text = unfenced(tag.text).text.replace(/^`([^`]*)`$/, "$1");
  const { type, enum: listed } = expanded(draft);
  const json = parseTagJson(text);
  const isText = listed?.includes(text) || (tag.name === "example" && type === "string" && typeof json === "number");
  if (isText) return text;
  if (json !== undefined || text === "" || !acceptsString(draft)) return json;
  const isBare = !LOOKS_LIKE_CODE.test(text) && !(tag.name === "default" && NOT_A_VALUE.test(text));
  return /^'([^']*)'$/.exec(text)?.[1] ?? (isBare ? text : undefined);
}

/** A value from a package's or an inherited comment is used only if it is a valid scalar, since it is often prose. */
function isUsable(use: DocContext, tag: Tag, value: Json, draft: Draft): boolean {
  return (!use.inherited && tagLocation(use, tag) !== undefined) || isValidScalar(tag, value, draft);
}

function isValidScalar(tag: Tag, value: Json, draft: Draft): boolean {
  const node = expanded(draft);
  const isLiteral = typeof value !== "string" || /^["'`]/.test(tag.text) || node.enum !== undefined;
  const isSimple = (node.anyOf ?? [node]).every(
    (member) => member.type !== undefined && member.type !== "object" && member.type !== "array",
  );
  return isLiteral && isSimple && findIssues(value, node, node).length === 0;
}

const ANNOTATION_TAGS: ReadonlySet<string> = new Set(["default", "example", "deprecated"]);

/** Applies `@default`, `@example` and `@deprecated`. */
export function applyAnnotations(start: Draft, use: DocContext): Draft {
  if (!use.doc.tags.some(({ name }) => ANNOTATION_TAGS.has(name))) return start;
  let draft = start;
  const examples: Json[] = [];
  const keywords = { ...draft[META]?.keywords };
  for (const tag of use.doc.tags) {
    if (tag.name === "deprecated") {
      const extraLines = [...(draft[META]?.extraLines ?? []), ...(tag.text === "" ? [] : [deprecationNote(tag.text)])];
      draft = withMeta({ ...draft, deprecated: true }, { extraLines });
    }
    if (tag.name !== "default" && tag.name !== "example") continue;
    const value = tagValue(tag, draft);
    if (value === undefined && tag.name === "default" && tag.text !== "undefined" && !use.inherited) {
      reportTag(use, tag, {
        message: `@default has the value ${JSON.stringify(tag.text)}, which is not JSON`,
        hint: 'write JSON, as in `@default 10` or `@default "a b"`; if it is not a fixed value, say so in the description instead',
      });
    }
    if (value === undefined || tag.text === "undefined" || !isUsable(use, tag, value, draft)) continue;
    const at = tagLocation(use, tag);
    if (at) keywords[tag.name === "default" ? "default" : `examples/${examples.length}`] = at;
    if (tag.name === "example") examples.push(value);
    draft = tag.name === "default" ? { ...draft, default: value } : { ...draft, examples };
  }
  return draft === start ? draft : withMeta(draft, { keywords });
}

/** Applies JSDoc's `[name=value]`. It is often prose or code, so it counts only where it is a valid value. */
export function applyBracketedDefault(
  draft: Draft,
  use: DocContext,
  member: "required" | "optional" | "initialized",
): Draft {
  const tag = use.doc.bracketedDefault;
  if (!tag || tag.text === "undefined" || (member === "initialized" && draft.default === undefined)) return draft;
  const value = tagValue(tag, draft);
  const refuse = (why: string, hint: string): Draft => {
    reportTag(use, tag, { message: `the default ${tag.text} in brackets ${why}`, hint });
    return draft;
  };
  if (
    draft.default !== undefined &&
    (member === "initialized" || use.doc.tags.some(({ name }) => name === "default"))
  ) {
    if (value === undefined || canonicalText(value) === canonicalText(draft.default)) return draft;
    return refuse(`differs from the default ${JSON.stringify(draft.default)}`, "remove one, or make them agree");
  }
  if (member === "required") return refuse("is for a value that is required", "make the value optional with `?`");
  const node = expanded(draft);
  const isValid = (json: Json): boolean =>
    typeof json === "object" ? findIssues(json, node, node).length === 0 : isValidScalar(tag, json, draft);
  if (value === undefined || !isValid(value))
    return refuse(
      "is not a JSON value of this type",
      'write JSON, as in `[limit=10]` or `[sort="new"]`, or move it to the text',
    );
  const at = tagLocation(use, tag);
  return withMeta({ ...draft, default: value }, { keywords: { ...draft[META]?.keywords, ...(at && { default: at }) } });
}
