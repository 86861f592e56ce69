import {
  type CompleteRequest,
  type CompleteResult,
  type GetPromptResult,
  INTERNAL_ERROR,
  INVALID_PARAMS,
  type InputRequiredResult,
  ProtocolError,
  type ReadResourceResult,
  ResourceNotFoundError,
  type ServerContext,
  UriTemplate,
} from "@modelcontextprotocol/server";
import type { Offer } from "../model/offer.js";
import type { Offered, Offers, ResourcePart } from "../runtime/offers.js";
import type { CallResult } from "../runtime/types.js";
import { propertiesOf, requiredOf, shapeOf } from "../schema/members.js";
import { quote } from "../support/quote.js";
import { suggestChoice } from "../support/wording.js";
import { callerOf } from "./caller.js";
import { cacheHintFor, sourceFor } from "./caller-view.js";
import { choicesFor, findResource, promptArguments } from "./offer-arguments.js";
import type { ToolsOptions } from "./options.js";
import { Round } from "./rounds.js";
import { logWarnings, type ToolSource } from "./source.js";
import { callOptionsFor, type ProtocolServer, refuseCursor, scopeRefusal } from "./tool-handlers.js";

/** The specification's limit. */
const MOST_COMPLETIONS = 100;

const INFERRED_TYPES: Readonly<Record<string, string>> = { text: "text/plain", object: "application/json" };

function ofKind<Kind extends Offer["kind"]>(offers: Offers | undefined, kind: Kind): Offered<Kind>[] {
  return (offers?.list() ?? []).filter(({ offer }) => offer.kind === kind) as Offered<Kind>[];
}

function listingOf({ offer: { name }, title, description, icons, _meta }: Offered): { name: string } {
  return {
    name,
    ...(title && { title }),
    ...(description && { description }),
    ...(icons && { icons }),
    ...(_meta && { _meta }),
  };
}

function resourceListing(offered: Offered<"resource">): { name: string } {
  const mimeType = offered.offer.mimeType ?? INFERRED_TYPES[offered.binding.result];
  return { ...listingOf(offered), ...(mimeType && { mimeType }) };
}

function promptListing(offered: Offered): { name: string; arguments: { name: string }[] } {
  const { input } = offered;
  const parameters = Object.entries(propertiesOf(input)).map(([name, schema]) => {
    const description = schema.description ?? shapeOf(schema, input).description;
    return { name, ...(description && { description }), required: requiredOf(input).includes(name) };
  });
  return { ...listingOf(offered), arguments: parameters };
}

const isTemplate = ({ offer }: Offered<"resource">): boolean => UriTemplate.isTemplate(offer.uri);

const findPrompt = (offers: Offers | undefined, name: unknown): Offered | undefined =>
  ofKind(offers, "prompt").find(({ offer }) => offer.name === name);

/** The resource or prompt that a request is about, if it is one of these. The request has not been checked yet. */
export function offerNamedBy(
  offers: Offers | undefined,
  method: string,
  params: Record<string, unknown> = {},
): Offered | undefined {
  const { type, name, uri } = (params.ref ?? {}) as Record<string, unknown>;
  if (method === "prompts/get") return findPrompt(offers, params.name);
  if (method === "resources/read") return findResource(ofKind(offers, "resource"), String(params.uri))?.offered;
  if (method !== "completion/complete") return undefined;
  return type === "ref/prompt"
    ? findPrompt(offers, name)
    : ofKind(offers, "resource").find(({ offer }) => offer.uri === uri);
}

function complete(
  offers: Offers | undefined,
  params: CompleteRequest["params"],
  context: ServerContext,
): CompleteResult {
  const { ref, argument } = params;
  const offered = offerNamedBy(offers, "completion/complete", params);
  if (!offered)
    throw new ProtocolError(INVALID_PARAMS, `Nothing to complete for ${quote("uri" in ref ? ref.uri : ref.name)}`);
  const refusal = scopeRefusal(context, offered.scopes);
  if (refusal) throw new ProtocolError(INTERNAL_ERROR, refusal);
  const typed = argument.value.toLowerCase();
  const values = choicesFor(offered, argument.name).filter((choice) => choice.toLowerCase().startsWith(typed));
  return {
    completion: {
      values: values.slice(0, MOST_COMPLETIONS),
      total: values.length,
      hasMore: values.length > MOST_COMPLETIONS,
    },
  };
}

/** Unlike a tool's, a failure here has no result to travel in. */
function valueOrThrow(result: CallResult, uri?: string): unknown {
  if (result.ok) return result.value;
  const { kind, message, cause } = result.error;
  if (cause instanceof ResourceNotFoundError) throw cause;
  if (kind !== "invalid-arguments")
    throw new ProtocolError(INTERNAL_ERROR, message.replace(/^The tool (?=resource |prompt )/, "The "));
  throw uri === undefined ? new ProtocolError(INVALID_PARAMS, message) : new ResourceNotFoundError(uri, message);
}

/** Sets the handlers for resources, prompts and completions, if the toolset has any or may come to have some. */
export function setOfferHandlers(server: ProtocolServer, source: ToolSource, options: ToolsOptions): void {
  const offersFor = async (context: ServerContext): Promise<Offers | undefined> =>
    (await sourceFor(source, callerOf(context), options)).offers;
  const hint = cacheHintFor(options);
  const listed = async <Kind extends Offer["kind"]>(
    kind: Kind,
    params: { cursor?: unknown } | undefined,
    context: ServerContext,
  ): Promise<Offered<Kind>[]> => {
    refuseCursor(params);
    return ofKind(await offersFor(context), kind);
  };

  async function run(
    offers: Offers,
    { name, fixed, scopes }: Offered,
    args: object,
    context: ServerContext,
  ): Promise<CallResult | InputRequiredResult> {
    const settings = await callOptionsFor(context, options, scopes);
    if (typeof settings === "string") throw new ProtocolError(INTERNAL_ERROR, settings);
    return new Round(server, context, options.stateKey).run([name, args, fixed?.values], async (asking) => {
      const result = await offers.call(name, args, { ...settings, ...asking });
      logWarnings(name, result);
      return result;
    });
  }

  const has = (kind: Offer["kind"]): boolean =>
    source.subscribe !== undefined || ofKind(source.offers, kind).length > 0;
  const capability = source.subscribe ? { listChanged: true } : {};
  if (has("resource")) {
    server.registerCapabilities({ resources: capability, completions: {} });
    server.setRequestHandler("resources/list", async ({ params }, context) => ({
      ...hint,
      resources: (await listed("resource", params, context)).flatMap((one) =>
        isTemplate(one) ? [] : { uri: one.offer.uri, ...resourceListing(one) },
      ),
    }));
    server.setRequestHandler("resources/templates/list", async ({ params }, context) => ({
      ...hint,
      resourceTemplates: (await listed("resource", params, context))
        .filter(isTemplate)
        .map((one) => ({ uriTemplate: one.offer.uri, ...resourceListing(one) })),
    }));
    server.setRequestHandler("resources/read", async ({ params: { uri } }, context) => {
      const offers = await offersFor(context);
      const found = findResource(ofKind(offers, "resource"), uri);
      if (!offers || !found) throw new ResourceNotFoundError(uri);
      const result = await run(offers, found.offered, found.args, context);
      if ("resultType" in result) return result;
      const parts = valueOrThrow(result, uri) as ResourcePart[];
      if (parts.length === 0) throw new ResourceNotFoundError(uri);
      return { ...hint, contents: parts.map((part) => ({ uri, ...part })) } satisfies ReadResourceResult;
    });
  }
  if (has("prompt")) {
    server.registerCapabilities({ prompts: capability, completions: {} });
    server.setRequestHandler("prompts/list", async ({ params }, context) => ({
      ...hint,
      prompts: (await listed("prompt", params, context)).map(promptListing),
    }));
    server.setRequestHandler("prompts/get", async ({ params: { name, arguments: given } }, context) => {
      const offers = await offersFor(context);
      const offered = findPrompt(offers, name);
      if (!offers || !offered) {
        const names = ofKind(offers, "prompt").map(({ offer }) => offer.name);
        throw new ProtocolError(
          INVALID_PARAMS,
          `Unknown prompt ${quote(name)}. ${names.length > 0 ? suggestChoice(name, names) : ""}`.trimEnd(),
        );
      }
      const result = await run(offers, offered, promptArguments(offered, given), context);
      return "resultType" in result ? result : (valueOrThrow(result) as GetPromptResult);
    });
  }
  if (has("resource") || has("prompt"))
    server.setRequestHandler("completion/complete", async ({ params }, context) =>
      complete(await offersFor(context), params, context),
    );
}
