import { propertiesOf, requiredOf } from "../../schema/members.js";
import { compilePattern } from "../../schema/patterns.js";
import type { Schema } from "../../schema/schema.js";
import { mapChildren, schemaNodes } from "../../schema/walk.js";
import { getOrInsert } from "../../support/groups.js";
import { getOwn } from "../../support/json.js";
import { Checker, findIssues } from "../../validate/check-value.js";
import type { Issue } from "../../validate/issue.js";
import { mapValue } from "../../validate/map-value.js";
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

/** Clients take no number for a multiple once the quotient is written with an exponent. */
const HUGE_QUOTIENT = 1e21;

const published = new WeakMap<Schema, { schema: Schema; hasMultiples: boolean }>();

/** Why a client would refuse structured content. `fits` says that it is known to fit `output`. */
export function clientIssues(value: unknown, output: Schema, fits: boolean): Issue[] {
  const { schema, hasMultiples } = getOrInsert(published, output, () => {
    const schema = toClientSchema(output);
    return { schema, hasMultiples: schemaNodes(schema).some((node) => node.schema.multipleOf) };
  });
  const issues = fits ? [] : findIssues(value, schema, schema);
  if (issues.length > 0 || !hasMultiples) return issues;
  return mapValue(value, new Checker(schema), (part, place, walk) => {
    if (
      typeof part === "number" &&
      place.parts.some(({ multipleOf }) => multipleOf && Math.abs(part / multipleOf) >= HUGE_QUOTIENT)
    )
      walk.fault(place.path, "multipleOf", `got ${part}, which is too large to check as a multiple`);
    return walk.members(part, place);
  }).issues;
}
