// The arguments of resources and prompts arrive as text. The toolset's repairs turn that into the declared types.
import { UriTemplate } from "@modelcontextprotocol/server";
import { splitQuery, URI_EXPRESSION } from "../model/offer.js";
import type { Offered } from "../runtime/offers.js";
import { propertiesOf, requiredOf, shapeOf } from "../schema/members.js";
import type { Schema } from "../schema/schema.js";
import { literalsOf } from "../schema/types.js";
import { getOwn } from "../support/json.js";

/** A template is matched by a regular expression, which a longer address could keep busy. */
const LONGEST_URI = 2048;

type Given = [key: string, value: string | string[]];

/** The schemas that a value may fit, through references and unions. */
function shapesOf(schema: Schema | undefined, root: Schema): Schema[] {
  const shape = schema && shapeOf(schema, root);
  return shape ? (shape.anyOf ?? [shape]).map((branch) => shapeOf(branch, root)) : [];
}

const argumentSchemas = ({ input }: Offered, key: string): Schema[] =>
  shapesOf(getOwn(propertiesOf(input), key), input);

/** The values of a union of literals, or of the items of a list of them. */
export function choicesFor(offered: Offered, key: string): string[] {
  return argumentSchemas(offered, key)
    .flatMap((schema) => (schema.items ? shapesOf(schema.items, offered.input) : [schema]))
    .flatMap((schema) => literalsOf(schema) ?? (schema.type === "boolean" ? [true, false] : []))
    .map(String);
}

const isListArgument = (offered: Offered, key: string): boolean =>
  argumentSchemas(offered, key).some(({ type }) => type === "array");

/** Hosts send "" for a field that the user left empty. A list is JSON, or else its items with commas between them. */
export function promptArguments(offered: Offered, given: Record<string, string> = {}): object {
  const filled = Object.entries(given).filter(([key, text]) => text !== "" || requiredOf(offered.input).includes(key));
  const listed = ([key, text]: [string, string]): Given =>
    isListArgument(offered, key) && !/^\s*\[/.test(text)
      ? [key, text.split(",").map((item) => item.trim())]
      : [key, text];
  return Object.fromEntries(filled.map(listed));
}

const canonicalUri = (uri: string): string => (URL.canParse(uri) ? new URL(uri).href : uri);

/** The variables in an address, still percent-encoded. */
function matchTemplate(template: string, uri: string): Given[] | undefined {
  if (!UriTemplate.isTemplate(template)) return canonicalUri(template) === canonicalUri(uri) ? [] : undefined;
  if (uri.length > LONGEST_URI) return undefined;
  const { path, query } = splitQuery(template);
  // The SDK would want every variable of a query, in order, and would take a query for part of the path.
  const [address = "", search] = path.includes("?") ? [uri] : uri.split(/\?(.*)/s);
  const variables = search && query.length === 0 ? null : new UriTemplate(path).match(address);
  const pairs = (search ? search.split("&") : []).map((pair) => pair.split(/=(.*)/s));
  if (!variables || pairs.some(([key = ""]) => !query.includes(key))) return undefined;
  const valuesOf = (name: string): string[] => pairs.flatMap(([key, value]) => (key === name && value ? value : []));
  return [
    ...Object.entries(variables),
    ...query.flatMap((name): Given[] => (valuesOf(name).length > 0 ? [[name, valuesOf(name)]] : [])),
  ];
}

function resourceArguments(offered: Offered<"resource">, uri: string): object | undefined {
  const variables = matchTemplate(offered.offer.uri, uri)?.map(([key, value]): Given => {
    const text = [value].flat().join(",");
    return [key, isListArgument(offered, key) ? text.split(",").map(decodeURIComponent) : decodeURIComponent(text)];
  });
  // An address may hold a variable that a view has fixed, but only with that value.
  const fixed = offered.fixed?.values ?? {};
  if (variables?.some(([key, value]) => Object.hasOwn(fixed, key) && String(fixed[key]) !== String(value)))
    return undefined;
  return variables && Object.fromEntries(variables.filter(([key]) => !Object.hasOwn(fixed, key)));
}

/** A fixed address ranks first, and then the template with the most text of its own. */
function rankOf({ offer: { uri } }: Offered<"resource">): number {
  return UriTemplate.isTemplate(uri) ? uri.replace(URI_EXPRESSION, "").length : Number.MAX_SAFE_INTEGER;
}

/** The resource at an address, with the arguments that the address holds. */
export function findResource(
  resources: readonly Offered<"resource">[],
  uri: string,
): { offered: Offered<"resource">; args: object } | undefined {
  for (const offered of resources.toSorted((a, b) => rankOf(b) - rankOf(a))) {
    try {
      const args = resourceArguments(offered, uri);
      if (args) return { offered, args };
    } catch (error) {
      // A stray % names nothing.
      if (!(error instanceof URIError)) throw error;
    }
  }
  return undefined;
}
