import {
  type CompleteRequest,
  type GetPromptRequest,
  INTERNAL_ERROR,
  INVALID_PARAMS,
  ProtocolError,
  ResourceNotFoundError,
} from "@modelcontextprotocol/server";
import type { Caller } from "../api/caller.js";
import type { ResourceOrPrompt } from "../model/resource-or-prompt.js";
import type {
  BoundResourceOrPrompt,
  ResourcePart,
  ResourcesAndPrompts,
} from "../runtime/toolset/resources-and-prompts.js";
import { route } from "../runtime/toolset/search.js";
import type { Toolset } from "../runtime/toolset-types.js";
import { propertiesOf, requiredOf, shapeOf } from "../schema/members.js";
import { quote } from "../support/quote.js";
import { suggestChoice } from "../support/wording.js";
import { SEARCH_TOOL } from "../targets/search-tools.js";
import { choicesFor, findResource, isTemplate, promptArguments } from "./offer-arguments.js";
import type { Peer } from "./peer.js";
import { masksErrors, runCall, scopeRefusal } from "./run-call.js";
import { cacheHintFor, missingScope, type Served, toolsFor } from "./served.js";
import { listedFor, type Method } from "./tool-methods.js";

/** The specification's limit. */
const MOST_COMPLETIONS = 100;

const INFERRED_TYPES: Readonly<Record<string, string>> = { text: "text/plain", object: "application/json" };

export function ofKind<Kind extends ResourceOrPrompt["kind"]>(
  tools: Toolset,
  kind: Kind,
): BoundResourceOrPrompt<Kind>[] {
  return (tools.internal.offers?.list() ?? []).filter(
    ({ offer }) => offer.kind === kind,
  ) as BoundResourceOrPrompt<Kind>[];
}

function listingOf({ offer: { name }, title, description, icons, _meta }: BoundResourceOrPrompt): object {
  return {
    name,
    ...(title && { title }),
    ...(description && { description }),
    ...(icons && { icons }),
    ...(_meta && { _meta }),
  };
}

function resourceListing(offered: BoundResourceOrPrompt<"resource">): object {
  const { uri, mimeType = INFERRED_TYPES[offered.binding.result] } = offered.offer;
  return { [isTemplate(offered) ? "uriTemplate" : "uri"]: uri, ...listingOf(offered), ...(mimeType && { mimeType }) };
}

function promptListing(offered: BoundResourceOrPrompt): object {
  const { input } = offered;
  const parameters = Object.entries(propertiesOf(input)).map(([name, schema]) => {
    const description = schema.description ?? shapeOf(schema, input).description;
    return { name, ...(description && { description }), required: requiredOf(input).includes(name) };
  });
  return { ...listingOf(offered), arguments: parameters };
}

function listing(member: string, list: (tools: Toolset) => object[]): Method {
  return async (served, params, peer) => ({
    ...cacheHintFor(served),
    [member]: list(await listedFor(served, params, peer)),
  });
}

const findPrompt = (tools: Toolset, name: unknown): BoundResourceOrPrompt | undefined =>
  ofKind(tools, "prompt").find(({ offer }) => offer.name === name);

/** The tool, resource or prompt that a request is about, if the toolset has it. The request has not been checked yet. */
export function namedBy(
  tools: Toolset,
  { method, params = {} }: { method: string; params?: Record<string, unknown> | undefined },
  search = false,
): Pick<BoundResourceOrPrompt, "scopes"> | undefined {
  const { type, name, uri } = (params.ref ?? {}) as Record<string, unknown>;
  if (method === "tools/call" && search) {
    const routed = params.name === SEARCH_TOOL ? {} : route(tools, String(params.name), params.arguments);
    return "name" in routed ? tools.internal.find(String(routed.name)) : {};
  }
  if (method === "tools/call") return tools.internal.find(String(params.name));
  if (method === "prompts/get") return findPrompt(tools, params.name);
  if (method === "resources/read") return findResource(ofKind(tools, "resource"), String(params.uri))?.offered;
  if (method !== "completion/complete") return undefined;
  return type === "ref/prompt"
    ? findPrompt(tools, name)
    : ofKind(tools, "resource").find(({ offer }) => offer.uri === uri);
}

/** Of the addresses that a caller subscribes to, those whose changes it may hear of. */
export async function audibleTo(caller: Caller, served: Served, uris: readonly string[]): Promise<string[]> {
  const tools = await toolsFor(served, caller);
  if (tools === served.tools && !tools.internal.hasScopes) return [...uris];
  return uris.filter((uri) => {
    const found = findResource(ofKind(tools, "resource"), uri);
    return found ? !missingScope(caller, found.offered.scopes) : tools === served.tools;
  });
}

async function complete(served: Served, params: CompleteRequest["params"], peer: Peer): Promise<object> {
  const { ref, argument } = params;
  const offered = namedBy(await toolsFor(served, peer.caller), {
    method: "completion/complete",
    params,
  }) as BoundResourceOrPrompt;
  if (!offered)
    throw new ProtocolError(INVALID_PARAMS, `Nothing to complete for ${quote("uri" in ref ? ref.uri : ref.name)}`);
  const refusal = scopeRefusal(peer, offered.scopes);
  if (refusal) throw new ProtocolError(INTERNAL_ERROR, refusal);
  const typed = argument.value.toLowerCase();
  const values = choicesFor(offered, argument.name).filter((choice) => choice.toLowerCase().startsWith(typed));
  const total = values.length;
  return { completion: { values: values.slice(0, MOST_COMPLETIONS), total, hasMore: total > MOST_COMPLETIONS } };
}

/** Gives a question for the client, or the handler's value. Unlike a tool's, a failure has no result to travel in. */
async function run(
  served: Served,
  peer: Peer,
  offers: ResourcesAndPrompts,
  offered: BoundResourceOrPrompt,
  args: object,
  uri?: string,
): Promise<object> {
  const result = await runCall(served, peer, offered, args, (options) => offers.call(offered.name, args, options));
  if ("resultType" in result) return result;
  if (result.ok) return result.value as object;
  const { kind, message, cause } = result.error;
  if (cause instanceof ResourceNotFoundError)
    throw masksErrors(served, peer) ? new ResourceNotFoundError(uri ?? "") : cause;
  if (kind !== "invalid-arguments")
    throw new ProtocolError(INTERNAL_ERROR, message.replace(/^The tool (?=resource |prompt )/, "The "));
  throw uri === undefined ? new ProtocolError(INVALID_PARAMS, message) : new ResourceNotFoundError(uri, message);
}

async function readResource(served: Served, { uri }: { uri: string }, peer: Peer): Promise<object> {
  const tools = await toolsFor(served, peer.caller);
  const found = findResource(ofKind(tools, "resource"), uri);
  if (!found || found.refusal) throw found?.refusal ?? new ResourceNotFoundError(uri);
  const parts = await run(served, peer, tools.internal.offers as ResourcesAndPrompts, found.offered, found.args, uri);
  if (!Array.isArray(parts)) return parts;
  if (parts.length === 0) throw new ResourceNotFoundError(uri);
  return { ...cacheHintFor(served), contents: parts.map((part: ResourcePart) => ({ uri, ...part })) };
}

async function getPrompt(
  served: Served,
  { name, arguments: given }: GetPromptRequest["params"],
  peer: Peer,
): Promise<object> {
  const tools = await toolsFor(served, peer.caller);
  const offered = findPrompt(tools, name);
  if (offered)
    return run(served, peer, tools.internal.offers as ResourcesAndPrompts, offered, promptArguments(offered, given));
  const names = ofKind(tools, "prompt").map(({ offer }) => offer.name);
  const advice = names.length > 0 ? suggestChoice(name, names) : "";
  throw new ProtocolError(INVALID_PARAMS, `Unknown prompt ${quote(name)}. ${advice}`.trimEnd());
}

const resourcesIn = (tools: Toolset, templates: boolean): object[] =>
  ofKind(tools, "resource").flatMap((one) => (isTemplate(one) === templates ? resourceListing(one) : []));

export const RESOURCE_METHODS: Readonly<Record<string, Method>> = {
  "resources/list": listing("resources", (tools) => resourcesIn(tools, false)),
  "resources/templates/list": listing("resourceTemplates", (tools) => resourcesIn(tools, true)),
  "resources/read": readResource,
  "completion/complete": complete,
};

export const PROMPT_METHODS: Readonly<Record<string, Method>> = {
  "prompts/list": listing("prompts", (tools) => ofKind(tools, "prompt").map(promptListing)),
  "prompts/get": getPrompt,
  "completion/complete": complete,
};
