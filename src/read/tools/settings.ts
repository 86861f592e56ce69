import { isTargetName, targetNames } from "../../model/target-names.js";
import { ALWAYS_LOAD, type Annotations, type Definition, type Location, type Origin } from "../../model/tool.js";
import { isObject, type JsonObject } from "../../support/json.js";
import { closest } from "../../support/suggest.js";
import type { Tag } from "../doc/comment.js";
import { CONSTRAINT_TAGS, HINT_TAGS, VALUE_TAGS } from "../doc/tag-names.js";
import { exactText, parseTagJson, unfenced } from "../doc/tag-value.js";
import { locationAt, locationOf } from "../location.js";
import { constantOf } from "../types/constant.js";
import { parseFlag, type TagError } from "../types/schema/constraints.js";
import type { ts } from "../typescript.js";

/** What a tool's tags and its decorator's options set. */
export interface ToolSettings
  extends Partial<Pick<Definition, "name" | "title" | "annotations" | "examples" | "strictOff" | "_meta">> {
  origins: Record<string, Origin>;
  tagErrors: (TagError & { at: Location; isWarning: boolean; isUnenforced: boolean })[];
}

const OPTION_TYPES: ReadonlyMap<string, string> = new Map([
  ["name", "string"],
  ["title", "string"],
  ["strict", "boolean"],
  ["alwaysLoad", "boolean"],
  ...HINT_TAGS.map((name): [string, string] => [name, "boolean"]),
]);

function setText(settings: ToolSettings, key: "name" | "title", value: string, at: Location): TagError | undefined {
  const before = settings[key];
  if (before !== undefined && before !== value) {
    return {
      message: `the ${key} is given twice, as ${JSON.stringify(before)} and as ${JSON.stringify(value)}`,
      hint: "keep one",
    };
  }
  settings[key] = value;
  settings.origins[`/${key}`] = at;
  return undefined;
}

function setHint(settings: ToolSettings, name: string, value: boolean, at: Location): undefined {
  settings.annotations = { ...settings.annotations, [`${name}Hint` as keyof Annotations]: value };
  settings.origins[`/annotations/${name}Hint`] = at;
}

function setStrict(settings: ToolSettings, text: string): TagError | undefined {
  const [flag, ...targets] = text.split(/[\s,]+/);
  const unknown = targets.find((target) => !isTargetName(target));
  if (flag !== "false") {
    return {
      message: "@strict only takes a tool out of strict mode",
      hint: "write `@strict false` or `@strict false anthropic`; turn strict mode on with --strict",
    };
  }
  if (unknown !== undefined) {
    const meant = closest(unknown, targetNames);
    return {
      message: `@strict names ${JSON.stringify(unknown)}, which is not a target`,
      hint: meant ? `write ${meant}` : `use one of ${targetNames.join(", ")}`,
    };
  }
  settings.strictOff = targets.length === 0 ||
    settings.strictOff === true || [...(settings.strictOff ?? []), ...targets];
  return undefined;
}

function addExample(settings: ToolSettings, tag: Tag, at: Location): TagError | undefined {
  const { text, language } = unfenced(tag.text);
  const isMeantAsJson =
    language.startsWith("json") || (language === "" && text.startsWith("{") && !text.startsWith("{@"));
  if (!isMeantAsJson) return undefined;
  const example = parseTagJson(text);
  if (!isObject(example)) {
    return {
      message: "@example is not a JSON object",
      hint: 'write the arguments as JSON, as in `@example {"text": "Draft"}`, or put code in a ```ts fence',
    };
  }
  settings.origins[`/examples/${settings.examples?.length ?? 0}`] = at;
  settings.examples = [...(settings.examples ?? []), example as JsonObject];
  return undefined;
}

function applyTag(settings: ToolSettings, tag: Tag, at: Location): TagError | undefined {
  const { name, text } = tag;
  if (name === "tool" && /\s/.test(text)) {
    return {
      message: "@tool takes one word on its line, the tool's name, and has several",
      hint: "put the description above the tag or on the lines below it",
    };
  }
  if (name === "tool") return text === "" ? undefined : setText(settings, "name", text, at);
  if (name === "title")
    return text === ""
      ? { message: "@title has no text", hint: "write it as in `@title Close an issue`" }
      : setText(settings, "title", exactText(text) ?? text, at);
  if (name === "strict") return setStrict(settings, text);
  if (name === "example") return addExample(settings, tag, at);
  if (HINT_TAGS.some((hint) => hint === name)) {
    const flag = parseFlag(tag);
    return typeof flag === "boolean" ? setHint(settings, name, flag, at) : flag;
  }
  if (!VALUE_TAGS.has(name)) return undefined;
  return {
    message: `@${name} is for a parameter or a property, and here it is on the tool`,
    hint: "move it to the end of that parameter's @param text",
  };
}

function applyOption(settings: ToolSettings, key: string, value: unknown, at: Location): TagError | undefined {
  const type = OPTION_TYPES.get(key);
  if (!type) {
    const meant = closest(key, OPTION_TYPES.keys());
    const hint = meant
      ? `write ${meant}`
      : `use ${[...OPTION_TYPES.keys()].join(", ")}; the description is the method's comment`;
    return { message: `@tool has no option ${JSON.stringify(key)}`, hint };
  }
  if (typeof value !== type)
    return {
      message: `the option ${key} needs a ${type}`,
      hint: `write ${key}: ${type === "string" ? '"..."' : "true"}`,
    };
  if (key === "name" || key === "title") return setText(settings, key, String(value), at);
  if (key === "strict") return value ? undefined : setStrict(settings, "false");
  if (key !== "alwaysLoad") return setHint(settings, key, value === true, at);
  settings._meta = { [ALWAYS_LOAD]: value === true };
  return undefined;
}

export function readSettings(
  checker: ts.TypeChecker,
  file: ts.SourceFile,
  tags: readonly Tag[],
  argument: ts.Expression | undefined,
): ToolSettings {
  const settings: ToolSettings = { origins: {}, tagErrors: [] };
  const note = (at: Location, tagError: TagError | undefined, isWarning = false, isUnenforced = false): unknown =>
    tagError && settings.tagErrors.push({ ...tagError, at, isWarning, isUnenforced });
  for (const tag of tags) {
    const at = locationAt(file, tag.position);
    note(
      at,
      applyTag(settings, tag, at),
      tag.spelling !== undefined,
      tag.spelling !== undefined && CONSTRAINT_TAGS.has(tag.name),
    );
  }
  if (argument) {
    const at = locationOf(argument);
    const options = constantOf(checker, argument);
    if (isObject(options))
      for (const [key, value] of Object.entries(options)) note(at, applyOption(settings, key, value, at));
    else
      note(at, {
        message: "the options of @tool are not a constant object, and `gen` does not run them",
        hint: 'write them in place, as in `@tool({ name: "close_issue" })`',
      });
  }
  if (settings.annotations) {
    const given = settings.annotations;
    settings.annotations = Object.fromEntries(
      HINT_TAGS.map((name) => `${name}Hint` as const)
        .filter((key) => key in given)
        .map((key) => [key, given[key]]),
    );
  }
  return settings;
}
