// Other tools use these tag names too, such as TypeDoc's @group, so one that cannot be read is only a warning, unless it is a guard.
import { type Access, ALWAYS_LOAD, type Definition, type Icon, type Location } from "../../model/tool.js";
import { isObject, type JsonObject } from "../../support/json.js";
import { closest } from "../../support/suggest.js";
import type { Comment, Tag } from "../doc/comment.js";
import { commentOf } from "../doc/find-comment.js";
import { SERVER_TAGS } from "../doc/tag-names.js";
import { parseTagJson, unfenced } from "../doc/tag-value.js";
import { locationAt, locationOf } from "../location.js";
import type { ReportProblem, Site } from "../types/draft.js";
import { parseFlag, type TagError } from "../types/schema/constraints.js";
import { ts } from "../typescript.js";
import type { Mark } from "./marks.js";

export type ServerSettings = Access & Pick<Definition, "icons" | "_meta">;

/** Such a tag after a sentence, as in `Close an issue. @group issues`. A lost @scope is a risk, so any will do. */
const TAG_IN_PROSE = /(?:[.!?}][ \t]+@(group|meta|icon)|[ \t]@(scope))[ \t]+\S(?!.*[.!?][ \t]*$)/gm;
/** The characters that OAuth allows in a scope (RFC 6749, 3.3). */
const SCOPE = /^[!#-[\]-~]+$/;

const firstLine = ({ text }: Tag): string => text.split("\n", 1)[0]?.trim() ?? "";

function addNames(settings: Access, key: keyof Access, words: string[]): string[] {
  const names = words.map((word) => word.trim()).filter((word) => word !== "");
  if (names.length > 0) settings[key] = [...new Set([...(settings[key] ?? []), ...names])];
  return names;
}

function addGroups(settings: Access, tag: Tag): TagError | undefined {
  if (addNames(settings, "groups", firstLine(tag).split(",")).length > 0) return undefined;
  return { message: "@group names no group", hint: "write it as in `@group issues`" };
}

/** Every word counts, on later lines too: to drop one would open the tool to more callers. */
function addScopes(settings: Access, { text }: Tag): TagError | undefined {
  const scopes = addNames(settings, "scopes", text.split(/[\s,]+/));
  const odd = scopes.find((scope) => !SCOPE.test(scope));
  if (scopes.length > 0 && odd === undefined) return undefined;
  return {
    message: odd ? `@scope names ${JSON.stringify(odd)}, which no OAuth token can grant` : "@scope names no scope",
    hint: "write it as in `@scope issues:write`, without quotes",
  };
}

function addMeta(settings: ServerSettings, { text }: Tag): TagError | undefined {
  const meta = parseTagJson(unfenced(text).text);
  if (!isObject(meta)) {
    return {
      message: "@meta is not a JSON object, so it has no effect",
      hint: 'write it as in `@meta {"anthropic/alwaysLoad": true}`',
    };
  }
  const repeated = Object.keys(meta).find((key) => Object.hasOwn(settings._meta ?? {}, key));
  settings._meta = { ...settings._meta, ...(meta as JsonObject) };
  if (repeated === undefined) return undefined;
  return { message: `@meta sets ${JSON.stringify(repeated)} again, so its first value is lost`, hint: "keep one" };
}

function addIcon(settings: ServerSettings, tag: Tag): TagError | undefined {
  const [src = "", ...details] = firstLine(tag).split(/\s+/);
  const refuse = (fault: string): TagError => ({
    message: `@icon ${fault}, so it has no effect`,
    hint: "write it as in `@icon https://example.com/icon.png image/png 48x48 dark`; only the address is required",
  });
  if (!/^(?:https:\/\/|data:image\/)/i.test(src) || !URL.canParse(src)) return refuse("needs an https: or data: URL");
  const icon: Icon = { src };
  for (const word of details) {
    if (/^(?:\d+x\d+|any)$/.test(word)) icon.sizes = [...(icon.sizes ?? []), word];
    else if (!icon.mimeType && /^image\/[\w.+-]+$/.test(word)) icon.mimeType = word;
    else if (!icon.theme && (word === "light" || word === "dark")) icon.theme = word;
    else return refuse(`has no place for ${JSON.stringify(word)}`);
  }
  settings.icons = [...(settings.icons ?? []), icon];
  return undefined;
}

function addAlwaysLoad(settings: ServerSettings, tag: Tag): TagError | undefined {
  const flag = parseFlag({ ...tag, text: firstLine(tag) });
  if (typeof flag !== "boolean") return flag;
  settings._meta = { ...settings._meta, [ALWAYS_LOAD]: flag };
  return undefined;
}

const READERS = new Map([
  ["alwaysLoad", addAlwaysLoad],
  ["group", addGroups],
  ["scope", addScopes],
  ["meta", addMeta],
  ["icon", addIcon],
]);

/** The comments of the class, object, factory or namespace that a tool is declared in, outermost first. */
function outerComments({ parent }: ts.Node): Comment[] {
  if (!parent) return [];
  const isHolder = [
    ts.isClassDeclaration,
    ts.isVariableDeclaration,
    ts.isFunctionDeclaration,
    ts.isModuleDeclaration,
  ].some((is) => is(parent));
  return [...outerComments(parent), (isHolder && commentOf(parent)) || []].flat();
}

/**
 * Where `@confirm` and `@scope` are looked for, nearest first: the tool's comment, those of the functions that it wraps
 * or inherits from, and those around any of them. Wrapping a function must not take its guards away.
 */
export function guardingTags({ node, comment }: Mark, relatives: readonly ts.Node[]): Tag[] {
  const outer = [node, ...relatives].flatMap((inner) => outerComments(inner).reverse());
  return [comment, ...relatives.map((relative) => commentOf(relative)), ...outer].flatMap((one) => one?.tags ?? []);
}

/** Reads `@group`, `@scope`, `@meta`, `@icon` and `@alwaysLoad`, from the tool's comment and from those around it. */
export function readServerTags(
  { node, comment }: Mark,
  guarding: readonly Tag[],
  site: Site,
  report: ReportProblem,
  _meta?: JsonObject,
): ServerSettings {
  const settings: ServerSettings = { ...(_meta && { _meta }) };
  const place = (tag: Tag | undefined): Location =>
    tag ? locationAt(node.getSourceFile(), tag.position) : locationOf(node);
  const warn = (
    rule: "unapplied-tag" | "misspelt-tag",
    tag: Tag | undefined,
    name: string | undefined,
    { message, hint }: TagError,
  ): void => report(rule, { ...site, at: place(tag) }, message, hint, name === "scope" || name === "confirm");

  for (const { summary, tags } of [...outerComments(node), comment ?? []].flat()) {
    for (const tag of tags) {
      const fault = READERS.get(tag.name)?.(settings, tag);
      if (fault) warn("unapplied-tag", tag, tag.name, fault);
      // TSDoc's @beta is one letter from @meta, and JSDoc's @config two from @confirm.
      const meant =
        SERVER_TAGS.has(tag.name) || ["beta", "config"].includes(tag.name) ? undefined : closest(tag.name, SERVER_TAGS);
      if (meant)
        warn("misspelt-tag", tag, meant, {
          message: `@${tag.name} is not a tag, so it has no effect`,
          hint: `write @${meant}`,
        });
    }
    for (const tag of [undefined, ...tags]) {
      for (const [, other, name = other] of (tag?.text ?? summary).matchAll(TAG_IN_PROSE)) {
        const hint = "start a line with it, or put it after @tool; if it is meant as text, put it in backticks";
        warn("unapplied-tag", tag, name, {
          message: `@${name} follows other text on its line, so it is read as text`,
          hint,
        });
      }
    }
  }
  for (const tag of guarding) if (tag.name === "scope") addScopes(settings, tag);
  return settings;
}
