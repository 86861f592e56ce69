import { type ContentBlock, isToolContent } from "../api/content.js";
import { isObject, type Json } from "../support/json.js";
import { mapLimited } from "../support/map-limited.js";
import type { Answer, Exchange, Piece, RequestedCall } from "../targets/exchange.js";
import { isTargetName, type MessagesFor, type ReplyFor, type TargetName, targets } from "../targets/index.js";
import { unknownTargetMessage } from "./definitions.js";
import { parseOrUndefined } from "./json-text.js";
import { NO_RESULT } from "./present.js";
import type { CallOptions, RespondOptions, Toolset } from "./types.js";

type Runner = Pick<Toolset, "call" | "present">;

const DEFAULT_CONCURRENCY = 8;
/** Several providers refuse an empty result. */
const NO_OUTPUT = "Done. The tool gave no output.";

const text = (content: string): Piece => ({ type: "text", text: content });

function toPiece(block: ContentBlock): Piece {
  switch (block.type) {
    case "text":
      return text(block.text);
    case "image":
    case "audio":
      return { type: "media", mimeType: block.mimeType, data: block.data };
    case "resource": {
      const { resource } = block;
      if ("text" in resource) return text(`${resource.uri}:\n${resource.text}`);
      const { uri, blob, mimeType = "application/octet-stream" } = resource;
      return { type: "media", mimeType, data: blob, uri };
    }
    case "resource_link":
      return text(JSON.stringify(block));
  }
}

function isData(value: unknown): value is Json {
  return value !== undefined && typeof value !== "string" && !isToolContent(value);
}

/** What a call gave. */
export type Returned = { value: unknown; content?: readonly ContentBlock[] };

/** The result of a call to `name` as a model is shown it. It is never empty. */
export function piecesOf(tools: Pick<Toolset, "present">, name: string, { value, content }: Returned): Piece[] {
  if (!content && isData(value)) return [text(JSON.stringify(value))];
  const blocks = content ?? (isToolContent(value) ? value.blocks : undefined);
  // Only a tool that is declared to return nothing is presented with no content.
  const isMiss =
    !blocks && value === undefined && tools.present(name, { ok: true, value, repairs: [] }).content.length > 0;
  const pieces = blocks?.map(toPiece) ?? [text(isMiss ? NO_RESULT : String(value ?? ""))];
  const filled = pieces.filter((piece) => piece.type !== "text" || piece.text.trim() !== "");
  return filled.length > 0 ? filled : [text(NO_OUTPUT)];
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

async function answer(tools: Runner, request: RequestedCall, options: CallOptions): Promise<Answer> {
  const { name, arguments: args } = request;
  const failed = (message: string): Answer => ({ call: request, failed: true, pieces: [text(message)] });
  const reason = reasonNotToRun(request);
  if (reason !== undefined) return failed(reason);
  // Gemini leaves the arguments out when there are none, which should not count as a repair.
  const result = await tools.call(name, args ?? {}, options);
  if (!result.ok) return failed(result.error.message);
  const { value, content } = result;
  return {
    call: request,
    failed: false,
    pieces: piecesOf(tools, name, result),
    ...(!content && isData(value) && { value }),
  };
}

/**
 * Runs the tool calls of a provider's reply. Gives the results only, not the reply itself, and nothing if there is no
 * call. A failed call is a result too: this rejects only when it is used wrongly.
 */
export async function respond<T extends TargetName>(
  tools: Runner,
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
  const answers = await mapLimited(requests, concurrency, (request) => answer(tools, request, { ...options, target }));
  return (answers.length === 0 ? [] : exchange.messages(answers)) as MessagesFor<T>;
}
