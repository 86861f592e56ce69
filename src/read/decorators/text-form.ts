import { type Draft, withMeta } from "../types/draft.js";
import { hasFlag, isPlainObject } from "../types/kinds.js";
import { ts } from "../typescript.js";

const saying = (line: string): Draft => withMeta({}, { extraLines: [line] });

/**
 * A `@Transform` that splits or parses its value wants the text that a query string would have, and not the field's type.
 * This gives what the model is told of that text.
 */
export function textFormOf(
  checker: ts.TypeChecker,
  declared: ts.Type,
  transform: ts.Node | undefined,
): Draft | undefined {
  const [code, type] = [transform?.getText() ?? "", checker.getNonNullableType(declared)];
  const item = checker.isArrayType(type) ? type.getNumberIndexType() : undefined;
  const [, , separator] = /\bvalue\??\.split\((["'`])(.+?)\1\)/.exec(code) ?? [];
  if (item && separator) return saying(`Values separated by "${separator}".`);
  if (/\btypeof value\b|\bvalue ===? true\b/.test(code)) return undefined;
  if (hasFlag(type, ts.TypeFlags.Boolean) && /\bvalue [!=]==? ["'](?:true|false)["']/.test(code))
    return { enum: ["true", "false"] };
  if (!/\bJSON\.parse\(value\b/.test(code)) return undefined;
  const keys = isPlainObject(checker, item ?? type) ? (item ?? type).getProperties().map(({ name }) => name) : [];
  return saying(
    `JSON text of ${item ? "a list" : "a value"}${keys.length > 0 ? `, with the keys ${keys.join(", ")}` : ""}.`,
  );
}
