import type { Schema } from "../../schema/schema.js";
import { isObject } from "../../support/json.js";
import { extendDescription, inWords } from "../words.js";

/** Patterned keys become additional properties, with the patterns in words. */
export function withoutPatternProperties(node: Schema): Schema {
  const { patternProperties, ...rest } = node;
  const patterns = isObject(patternProperties) ? Object.entries(patternProperties) : [];
  if (patterns.length === 0) return node;
  const others = node.additionalProperties ?? true;
  const members = [...patterns.map(([, value]) => value), ...(isObject(others) ? [others] : [])];
  const keys = patterns.map(([pattern]) => `/${pattern}/`).join(" or ");
  const sentence =
    others === false
      ? `${node.properties ? "Other keys" : "Keys"} must match ${keys}.`
      : inWords("patternProperties", patternProperties);
  return {
    ...rest,
    additionalProperties: others === true ? true : members.length === 1 ? members[0] : { anyOf: members },
    description: extendDescription(node.description, [sentence ?? ""]),
  };
}
