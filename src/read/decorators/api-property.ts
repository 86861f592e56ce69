import { isKnownFormat } from "../../schema/formats.js";
import { isWellFormed, keywordInfo } from "../../schema/keywords.js";
import { patternOfRegExp } from "../../schema/regexp.js";
import { getOwn, isText } from "../../support/json.js";
import { COUNT_LIMITS, NUMBER_LIMITS } from "../doc/tag-names.js";
import type { Services } from "../types/context.js";
import { type Argument, argumentOf, isOptions, NOT_CONSTANT } from "./arguments.js";
import type { LibraryDecorator } from "./resolve.js";
import { oneOfValues, type Requirement, translateValidator } from "./validators.js";

const LIMIT_OPTIONS: readonly string[] = [...NUMBER_LIMITS, ...COUNT_LIMITS, "uniqueItems", "pattern", "format"];

/** Options that repeat what the field's type says, or that only arrange an OpenAPI document. */
const RESTATING_OPTIONS = new Set([
  ...["isArray", "items", "properties", "additionalProperties", "oneOf", "anyOf", "allOf"],
  ...["enumName", "enumSchema", "title", "link", "externalDocs", "readOnly", "examples"],
]);

/** Options that say something only with this value. */
const TELLING_VALUES: Readonly<Record<string, unknown>> = {
  type: "integer",
  required: false,
  nullable: true,
  writeOnly: true,
};

export function isApiProperty({ library, name }: LibraryDecorator): boolean {
  return library === "@nestjs/swagger" && /^ApiProperty(?:Optional)?$/.test(name);
}

/** The options of `@ApiProperty` that say more than the type does. Undefined if they are not known. */
export function apiOptions(
  services: Services,
  { args: [first] }: LibraryDecorator,
): Record<string, Argument> | undefined {
  const options = first ? argumentOf(services, first) : {};
  if (!isOptions(options)) return undefined;
  const tells = ([key, value]: [string, Argument]): boolean =>
    value !== undefined && !RESTATING_OPTIONS.has(key) && value === (getOwn(TELLING_VALUES, key) ?? value);
  return Object.fromEntries(Object.entries(options).filter(tells));
}

/** What an option such as `maxLength` or `enum` asks of the value. */
export function apiRequirement(option: string, given: Argument): Requirement | undefined {
  if (option === "enum") return oneOfValues(given);
  if (option === "type") return translateValidator("IsInt", [])?.requirement;
  const value = option === "pattern" && isText(given) ? patternOfRegExp(given, "") : given;
  if (!LIMIT_OPTIONS.includes(option) || value === undefined || !isWellFormed(option, value)) return undefined;
  if (option === "format")
    return isKnownFormat(String(value))
      ? {
          type: /^(?:int\d+|float|double)$/.test(String(value)) ? "number" : "string",
          keywords: { format: String(value) },
        }
      : undefined;
  const isFlag = typeof value === "boolean" && option !== "uniqueItems";
  return isFlag ? undefined : { type: keywordInfo(option).type as Requirement["type"], keywords: { [option]: value } };
}

export function isJsonArgument(value: Argument): boolean {
  if (value === NOT_CONSTANT || value === undefined || value instanceof RegExp) return false;
  return typeof value !== "object" || value === null || Object.values(value).every(isJsonArgument);
}
