import { propertiesOf, requiredOf } from "../../schema/members.js";
import { compilePattern } from "../../schema/patterns.js";
import type { Schema } from "../../schema/schema.js";
import { mapChildren } from "../../schema/walk.js";
import { getOwn } from "../../support/json.js";
import { moveIntoWords } from "../words.js";

/** The keywords under which a client can refuse a result that we accept. */
const MISJUDGED: Record<string, (argument: never) => boolean> = {
  // Clients divide in binary, where 19.99 is no multiple of 0.01.
  multipleOf: (step: number) => !Number.isInteger(step),
  // Clients refuse a URL on a private network, base64 without padding and, in a browser, a lenient expression.
  format: (name: string) => ["url", "byte", "regex"].includes(name),
  // Clients compile with the `u` flag only.
  pattern: (source: string) => !(compilePattern(source) as RegExp).unicode,
};

/** Clients find `constructor` or `valueOf` on every object, but match patterns against its own keys only. */
function withInheritedKeysAsPatterns(node: Schema): Schema {
  const entries = Object.entries(propertiesOf(node));
  const moved = entries.filter(([key]) => key in Object.prototype && !requiredOf(node).includes(key));
  if (moved.length === 0) return node;
  const patterns = Object.fromEntries(moved.map(([key, member]) => [`^${key}$`, member]));
  return {
    ...node,
    properties: Object.fromEntries(entries.filter((entry) => !moved.includes(entry))),
    patternProperties: { ...node.patternProperties, ...patterns },
  };
}

/** An output schema for MCP's official clients, which check each result against it with a validator of their own. */
export function toClientSchema(schema: Schema): Schema {
  const node = withInheritedKeysAsPatterns(mapChildren(schema, toClientSchema));
  return moveIntoWords(node, (keyword) => getOwn(MISJUDGED, keyword)?.(node[keyword] as never) === true);
}
