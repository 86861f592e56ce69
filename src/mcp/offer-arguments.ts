// The arguments of resources and prompts arrive as text. The toolset's repairs turn that into the declared types.
import { ResourceNotFoundError } from "@modelcontextprotocol/server";
import { matchTemplate, pathHazard, URI_EXPRESSION, type UriVariable } from "../model/uri-template.js";
import type { BoundResourceOrPrompt } from "../runtime/toolset/resources-and-prompts.js";
import { propertiesOf, requiredOf, shapeOf } from "../schema/members.js";
import type { Schema } from "../schema/schema.js";
import { literalsOf } from "../schema/types.js";
import { getOwn } from "../support/json.js";

/** The time to match a template grows faster than the address. */
const LONGEST_URI = 2048;
const LONGEST_NUMBER = 32;

/** The schemas that a value may fit, through references and unions. */
function shapesOf(schema: Schema | undefined, root: Schema): Schema[] {
  const shape = schema && shapeOf(schema, root);
  return shape ? (shape.anyOf ?? [shape]).map((branch) => shapeOf(branch, root)) : [];
}

const argumentSchemas = (input: Schema, key: string): Schema[] => shapesOf(getOwn(propertiesOf(input), key), input);

/** The schemas of an argument, or of its items if it is a list. */
const itemSchemas = (input: Schema, key: string): Schema[] =>
  argumentSchemas(input, key).flatMap((schema) => (schema.items ? shapesOf(schema.items, input) : [schema]));

const choicesIn = (schema: Schema): string[] | undefined =>
  (literalsOf(schema) ?? (schema.type === "boolean" ? [true, false] : undefined))?.map(String);

export const choicesFor = ({ input }: BoundResourceOrPrompt, key: string): string[] =>
  itemSchemas(input, key).flatMap((schema) => choicesIn(schema) ?? []);

const isList = (input: Schema, key: string): boolean =>
  argumentSchemas(input, key).some(({ type }) => type === "array");

/** Hosts send "" for a field that the user left empty. A list is JSON, or else its items with commas between them. */
export function promptArguments({ input }: BoundResourceOrPrompt, given: Record<string, string> = {}): object {
  const filled = Object.entries(given).filter(([key, text]) => text !== "" || requiredOf(input).includes(key));
  const listed = ([key, text]: [string, string]): [string, unknown] =>
    isList(input, key) && !/^\s*\[/.test(text) ? [key, text.split(",").map((item) => item.trim())] : [key, text];
  return Object.fromEntries(filled.map(listed));
}

function variableOf(input: Schema, key: string): UriVariable {
  const fits = (schema: Schema, text: string): boolean =>
    choicesIn(schema)?.includes(text) ??
    (text !== "" &&
      (schema.type === "integer" ? /^-?\d+$/.test(text) : schema.type !== "number" || !Number.isNaN(+text)));
  const schemas = itemSchemas(input, key);
  const takes = (text: string): boolean => schemas.some((schema) => fits(schema, text));
  const isShort = !isList(input, key) && schemas.every(({ type }) => type === "number" || type === "integer");
  return {
    longest: isShort ? LONGEST_NUMBER : LONGEST_URI,
    isList: isList(input, key),
    isRequired: requiredOf(input).includes(key),
    takes,
  };
}

const canonicalUri = (uri: string): string => (URL.canParse(uri) ? new URL(uri).href : uri);

export const isTemplate = ({ offer }: BoundResourceOrPrompt<"resource">): boolean => offer.uri.includes("{");

/** A fixed address ranks first, and then the template with the most text of its own. */
const rankOf = (offered: BoundResourceOrPrompt<"resource">): number =>
  isTemplate(offered) ? offered.offer.uri.replace(URI_EXPRESSION, "").length : Number.MAX_SAFE_INTEGER;

export interface FoundResource {
  offered: BoundResourceOrPrompt<"resource">;
  args: object;
  /** Set if the handler must not get these arguments. */
  refusal?: ResourceNotFoundError | undefined;
}

/** The resource at an address. If no template's types fit, one that matches without them is taken, so that validation explains the fault. */
export function findResource(
  resources: readonly BoundResourceOrPrompt<"resource">[],
  uri: string,
): FoundResource | undefined {
  const ranked = resources.toSorted((a, b) => rankOf(b) - rankOf(a));
  for (const loosened of [{}, { isRequired: false, longest: LONGEST_URI, takes: (): boolean => true }]) {
    for (const offered of ranked) {
      const { offer, fixed, input } = offered;
      if (!isTemplate(offered) && canonicalUri(offer.uri) === canonicalUri(uri)) return { offered, args: {} };
      if (!isTemplate(offered) || uri.length > LONGEST_URI) continue;
      const values = matchTemplate(offer.uri, uri, (key) => ({
        ...variableOf(fixed?.input ?? input, key),
        ...loosened,
      }));
      // An address may hold a variable that a view has fixed, but only with that value.
      const bound = fixed?.values ?? {};
      const free = values?.filter(({ name, value }) => !Object.hasOwn(bound, name) || `${bound[name]}` !== `${value}`);
      if (!free || free.some(({ name }) => Object.hasOwn(bound, name))) continue;
      const hazard = free.map(pathHazard).find(Boolean);
      const refusal = hazard
        ? new ResourceNotFoundError(uri, `Invalid address for ${offer.uri}: ${hazard}`)
        : undefined;
      return { offered, args: Object.fromEntries(free.map(({ name, value }) => [name, value])), refusal };
    }
  }
  return undefined;
}
