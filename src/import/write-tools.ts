import type { Definition, Icon } from "../model/tool.js";
import { HINT_TAGS } from "../read/doc/tag-names.js";
import type { Schema } from "../schema/schema.js";
import { isBoolean, isObject, isText, type Json, keysOf, unicodeEscapes } from "../support/json.js";
import { findIssues } from "../validate/check-value.js";
import { comment, tagJson } from "./comment.js";
import { Names, pascalCase } from "./names.js";
import { simplify } from "./simplify.js";
import { TypeWriter } from "./write-types.js";

export interface ToolToWrite extends Definition {
  /** Lines for a comment above the function. */
  remarks?: readonly string[];
  /** Rules that the definition broke before it was imported. */
  ignored?: readonly string[];
}

/** As one word of a tag, which cannot be quoted. */
export const toolWord = (name: string): string => name.replace(/[\s\p{C}]+|\*(?=\/)|^@/gu, "_");

function iconTag({ src, mimeType, sizes, theme }: Icon): string[] {
  const words = [src, mimeType, sizes, theme].flat().filter(isText);
  const isReadable = /^(?:https:\/\/|data:image\/)/i.test(src) && words.every((word) => word === toolWord(word));
  return isReadable ? [`@icon ${words.join(" ")}`] : [];
}

function toolTags({
  name,
  title,
  annotations,
  examples = [],
  icons = [],
  _meta,
  input,
  ignored = [],
}: ToolToWrite): string[] {
  const shown = title ?? annotations?.title;
  const hints = HINT_TAGS.flatMap((hint) => {
    const value = annotations?.[`${hint}Hint`];
    return isBoolean(value) ? `@${hint}${value ? "" : " false"}` : [];
  });
  const isBare = (text: string): boolean =>
    text === text.trim() && !/^=|[\s{]@|^@|\*\/|[\p{C}\u2028\u2029]/u.test(text);
  return [
    `@tool ${toolWord(name)}`.trimEnd(),
    ...(isText(shown) && shown !== "" ? [`@title ${isBare(shown) ? shown : `= ${tagJson(shown)}`}`] : []),
    ...hints,
    ...examples.flatMap((one) =>
      isObject(one) && findIssues(one, input, input).length === 0 ? `@example ${tagJson(one)}` : [],
    ),
    ...icons.flatMap((icon) => (isObject(icon) ? iconTag(icon) : [])),
    ...(keysOf(_meta).length > 0 ? [`@meta ${tagJson(_meta as Json)}`] : []),
    ...(ignored.length > 0 ? [`@toolgen-ignore ${ignored.join(" ")} - as imported`] : []),
  ];
}

/** `gen` spreads a lone parameter only if all its properties are listed. */
function argumentsOf(input: Schema): Schema {
  const { type, properties, required, $defs } = simplify(input);
  return { type, properties, required, ...($defs && { $defs }) };
}

function resultOf(output: Schema): Schema {
  if (output.type === "object" || output.type === undefined)
    return simplify(
      output.properties || output.$ref || output.allOf ? output : { additionalProperties: true, ...output },
    );
  const { $defs, definitions, ...result } = output;
  return simplify({ properties: { result }, required: ["result"], $defs, definitions });
}

/** A module with a marked function for each definition. Every body throws until it is written. */
export function writeTools(tools: readonly ToolToWrite[]): string {
  const names = new Names();
  const sides = tools.map(({ input, output }) => [argumentsOf(input), output && resultOf(output)] as const);
  const types = new TypeWriter(names, sides.flat().filter(isObject));
  const blocks = tools.flatMap((tool, at) => {
    const [input = {}, output] = sides[at] ?? [];
    const words = pascalCase(tool.name);
    const stem = /^\D/.test(words) ? words : `Tool${words}`;
    const name = names.take(
      stem.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (start) => start.toLowerCase()),
      `run${stem}`,
    );
    const parameter = keysOf(input.properties).length > 0 ? `args: ${types.root(input, `${stem}Args`)}` : "";
    const result = output ? types.root(output, `${stem}Result`) : "string";
    const remarks = (tool.remarks ?? []).map(
      (line) => `// ${line.replace(/[@\p{C}\u2028\u2029]/gu, unicodeEscapes)}\n`,
    );
    const head = `${remarks.join("")}${comment(tool.description, toolTags(tool))}`;
    const body = `  throw new Error("${name} is not implemented");\n`;
    return [
      ...types.declarations.splice(0),
      `${head}export async function ${name}(${parameter}): Promise<${result}> {\n${body}}\n`,
    ];
  });
  return [...(types.usesInt ? ['import type { Int } from "toolgen";\n'] : []), ...blocks].join("\n");
}
