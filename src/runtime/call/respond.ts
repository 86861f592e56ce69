import { type ContentBlock, isToolContent } from "../../api/content.js";
import { isObject, isText, type Json, type JsonObject, parseOrUndefined } from "../../support/json.js";
import { mapLimited } from "../../support/map-limited.js";
import type { Answer, Exchange, Piece, RequestedCall } from "../../targets/exchange.js";
import { isTargetName, type MessagesFor, type ReplyFor, type TargetName, targets } from "../../targets/index.js";
import { SEARCH_TOOL } from "../../targets/search-tools.js";
import { NO_RESULT } from "../results/present.js";
import { unknownTargetMessage } from "../toolset/definitions.js";
import { foundText, type Routed, route } from "../toolset/search.js";
import type { Toolset } from "../toolset-types.js";
import type { CallOptions, ListingOptions, RespondOptions } from "../types.js";

const DEFAULT_CONCURRENCY = 8;
/** Several providers refuse an empty result. */
const NO_OUTPUT = "Done. The tool gave no output.";

const text = (content: string): Piece => ({ type: "text", text: content.toWellFormed() });

/** As providers want it: `image/jpeg` for `Image/JPG`. */
const mediaType = (written: string): string => written.toLowerCase().replace("image/jpg", "image/jpeg");

function toPiece(block: ContentBlock): Piece {
  switch (block.type) {
    case "text":
      return text(block.text);
    case "image":
    case "audio":
      return { type: "media", mimeType: mediaType(block.mimeType), data: block.data };
    case "resource": {
      const { resource } = block;
      if ("text" in resource) return text(`${resource.uri}:\n${resource.text}`);
      const { uri, blob, mimeType = "application/octet-stream" } = resource;
      return { type: "media", mimeType: mediaType(mimeType), data: blob, uri };
    }
    case "resource_link":
      return text(JSON.stringify(block));
  }
}

export const isData = (value: unknown): value is Json => value !== undefined && !isText(value) && !isToolContent(value);

/** What a call gave. */
export type Returned = { value: unknown; content?: readonly ContentBlock[]; notice?: string | undefined };

/** The result of a call to `name` as a model is shown it. It is never empty. */
export function piecesOf(tools: Toolset, name: string, { value, content, notice }: Returned): Piece[] {
  const blocks = content ?? (isToolContent(value) ? value.blocks : undefined);
  const isMiss = value === undefined && tools.internal.find(name)?.binding.result !== "none";
  const plain = isData(value) ? JSON.stringify(value) : isMiss ? NO_RESULT : String(value ?? "");
  const filled = (blocks?.map(toPiece) ?? [text(plain)]).filter(
    (piece) => piece.type !== "text" || piece.text.trim() !== "",
  );
  return [...(filled.length > 0 ? filled : [text(NO_OUTPUT)]), ...(notice ? [text(notice)] : [])];
}

/** What the model is told of a call that must not run. Undefined for one that may. */
function reasonNotToRun({ name, state, arguments: args }: RequestedCall): string | undefined {
  // JSON text that parses is whole. An object may not be, since SDKs parse cut-off text leniently.
  const isWholeText = state === "cut-off" && typeof args === "string" && parseOrUndefined(args) !== undefined;
  if (state === "whole" || isWholeText) return undefined;
  return state === "discarded"
    ? `The call to ${name} did not run, because the reply that held it did not end normally. Call it again if it is still needed.`
    : `The call to ${name} was cut off before its arguments were complete, so it did not run. Call it again, with shorter arguments if you can.`;
}

/** The entries of tools for a provider that defers them itself. */
function entriesOf(tools: Toolset, names: string[], { target, strict }: CallOptions): JsonObject[] {
  const entries = tools.view({ names }).definitions(target, { strict }) as JsonObject[];
  return names.map((name) => ({ ...entries.find((entry) => entry.name === name), defer_loading: true }));
}

/** Undefined for a valid call to a declared tool, which the application answers. */
async function answer(
  tools: Toolset,
  request: RequestedCall,
  { search, ...options }: CallOptions & ListingOptions & { target: TargetName },
): Promise<Answer | undefined> {
  if (request.isSearch && !search) return undefined;
  const failed = (message: string): Answer => ({ call: request, failed: true, pieces: [text(message)] });
  const reason = reasonNotToRun(request);
  if (reason !== undefined) return failed(reason);
  const defers = targets[options.target].searchEntry !== undefined;
  const isRouted = search && (!defers || request.name === SEARCH_TOOL);
  const routed: Routed = isRouted
    ? route(tools, request.name, request.arguments)
    : { name: request.name, args: request.arguments };
  if ("error" in routed) return failed(routed.error.message);
  if ("found" in routed) {
    const found = defers ? entriesOf(tools, routed.found, options) : undefined;
    return { call: request, failed: false, pieces: [text(foundText(tools, routed.found))], found };
  }
  const { name, args, isProxied } = routed;
  // Gemini leaves the arguments out when there are none, which should not count as a repair.
  const result = await tools.call(name, args ?? {}, {
    ...options,
    ...(isProxied && { strict: false }),
    callId: request.id,
  });
  if (!result.ok) return result.error.reason === "no-handler" ? undefined : failed(result.error.message);
  const { value, content, notice } = result;
  return {
    call: request,
    failed: false,
    pieces: piecesOf(tools, name, result),
    ...(!content && !notice && isData(value) && { value }),
  };
}

/**
 * Runs the tool calls of a provider's reply. Gives the results only, not the reply itself, and nothing if there is no
 * call. A failed call is a result too: this rejects only when it is used wrongly.
 */
export async function respond<T extends TargetName>(
  tools: Toolset,
  target: T,
  reply: ReplyFor<T>,
  { concurrency = DEFAULT_CONCURRENCY, ...options }: RespondOptions = {},
): Promise<MessagesFor<T>> {
  if (!isTargetName(target)) throw new TypeError(unknownTargetMessage(target));
  if (!(concurrency === Infinity || (Number.isInteger(concurrency) && concurrency >= 1)))
    throw new TypeError(`The option concurrency must be a whole number from 1, but it is ${String(concurrency)}.`);
  const exchange = targets[target].exchange as Exchange<unknown, unknown>;
  const requests = isObject(reply) ? exchange.calls(reply) : undefined;
  if (requests === undefined) {
    const advice = "await the request, and for a stream pass its final result";
    throw new TypeError(`For the target ${target}, respond takes ${exchange.expects}; ${advice}.`);
  }
  const answered = await mapLimited(requests, concurrency, (request) => answer(tools, request, { ...options, target }));
  const answers = answered.filter((one) => one !== undefined);
  return (answers.length === 0 ? [] : exchange.messages(answers)) as MessagesFor<T>;
}
