import type { Json } from "../support/json.js";
import { type DraftParameter, type ItemType, itemTypeOf } from "./draft.js";

/** A row of the form, with its values read. */
export interface Parameter extends DraftParameter {
  literals: Json[];
}

const TYPE_NAMES: Readonly<Record<ItemType, string>> = {
  string: "string",
  integer: "Int",
  number: "number",
  boolean: "boolean",
  object: "Record<string, unknown>",
};

/** Escapes what would end a comment or start a tag. */
export function commentText(text: string): string {
  const lines = text.split(/\r\n?|[\n\u2028\u2029]/).map((line) => line.trimEnd());
  return lines
    .join("\n")
    .trim()
    .replaceAll("*/", "*\\/")
    .replace(/(?<!\S)@/g, "\\@");
}

function comment(description: string, tag: string, indent: string): string[] {
  const parts = [commentText(description), tag];
  // A code fence that is never closed would hide a tag below it.
  if (/```|~~~/.test(description)) parts.reverse();
  const text = parts.join("\n").trim();
  const lines = text.split("\n");
  if (lines.length === 1) return text === "" ? [] : [`${indent}/** ${text} */`];
  return ["/**", ...lines.map((line) => ` * ${line}`.trimEnd()), " */"].map((line) => indent + line);
}

function typeText(parameter: Parameter): string {
  const { literals, type } = parameter;
  const item = literals.map((value) => JSON.stringify(value)).join(" | ") || TYPE_NAMES[itemTypeOf(parameter)];
  return type !== "array" ? item : literals.length > 1 ? `(${item})[]` : `${item}[]`;
}

/** The words that cannot name a function in a module. */
const RESERVED = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof var void while with yield Error Int`.split(/\s+/),
);

function functionName(toolName: string): string {
  const camel = toolName.replace(/[^A-Za-z\d]+(.?)/g, (_separator, next: string) => next.toUpperCase());
  return /^[A-Za-z]/.test(camel) && !RESERVED.has(camel)
    ? camel
    : `run${camel.replace(/^./, (first) => first.toUpperCase())}`;
}

/** The parameters are the properties of one object, where they may have any name and be optional in any order. */
export function writeFunction(name: string, description: string, parameters: readonly Parameter[]): string {
  const members = parameters.flatMap((parameter) => {
    const key = /^[A-Za-z_$][\w$]*$/.test(parameter.name) ? parameter.name : JSON.stringify(parameter.name);
    const member = `  ${key}${parameter.required ? "" : "?"}: ${typeText(parameter)};`;
    const tag = parameter.type === "integer" && parameter.literals.length > 0 ? "@integer" : "";
    return [...comment(parameter.description, tag, "  "), member];
  });
  const usesInt = parameters.some(
    (parameter) => itemTypeOf(parameter) === "integer" && parameter.literals.length === 0,
  );
  return [
    ...(usesInt ? ['import type { Int } from "toolgen";', ""] : []),
    ...comment(description, `@tool ${commentText(name)}`, ""),
    `export async function ${functionName(name)}(${members.length > 0 ? `args: {\n${members.join("\n")}\n}` : ""}): Promise<string> {`,
    '  throw new Error("Not implemented");',
    "}",
    "",
  ].join("\n");
}
