import { isToolContent, type ToolContent, textContent } from "../../api/content.js";
import { withoutPrivateKeys } from "../../schema/walk.js";
import { isObject, isText, type JsonObject } from "../../support/json.js";
import { joinText, type Piece } from "../../targets/exchange.js";
import { SEARCH_TOOL, searchTool } from "../../targets/search-tools.js";
import { isData, type Returned } from "../call/respond.js";
import type { NamedInput } from "../inputs.js";
import type { Encoded } from "../module-types.js";
import { ErrorResult } from "../results/present.js";
import type { BoundTool } from "../toolset/handlers.js";
import { findDeferred } from "../toolset/search.js";
import type { Toolset, ToolTraits } from "../toolset-types.js";
import type { CallError, CallResult, RunOptions } from "../types.js";
import { AiSdkInput, type ExecuteOptions } from "./ai-sdk-input.js";
import { type AdapterOptions, type ShownTool, shownTools } from "./shown.js";
import { type StandardToolSchema, standardIssues, standardSchema } from "./standard-schema.js";

// biome-ignore lint/suspicious/noExplicitAny: A part's form depends on the SDK's version, and must fit each one's types.
type AiSdkPart = any;

interface AiSdkDefinition<Input> {
  description: string;
  inputSchema: StandardToolSchema<Input>;
  strict?: boolean;
  inputExamples?: { input: Input & JsonObject }[];
  toModelOutput(result: { output: unknown }): { type: "text" | "json" | "content"; value: AiSdkPart };
}

/** Fits `Tool` in the AI SDK 6 and 7. For a generator, `execute` gives an `AsyncIterable`. */
export interface AiSdkTool<Value = unknown, Input = Record<string, unknown>, Result = Promise<Value>>
  extends AiSdkDefinition<Input> {
  execute(input: unknown, options?: ExecuteOptions): Result;
}

/** Without `execute`, the SDK leaves the call to the application. */
interface DeclaredAiSdkTool<Value, Input> extends AiSdkDefinition<Input> {
  outputSchema: StandardToolSchema<Value>;
}

/** Only version 7 knows a "file" part. It takes the older parts too, but warns that they are deprecated. */
function toAiSdkPart(piece: Piece, knowsFileParts: boolean): AiSdkPart {
  if (piece.type === "text") return piece;
  const { data, mimeType: mediaType } = piece;
  if (knowsFileParts) return { type: "file", data: { type: "data", data }, mediaType };
  return { type: mediaType.startsWith("image/") ? "image-data" : "file-data", data, mediaType };
}

const BLOCK_TYPES: readonly unknown[] = ["text", "image", "audio", "resource_link"];

/** A chat's earlier results come back from the browser as JSON, without the symbol that marks content. */
function isStoredContent(output: unknown): output is ToolContent {
  if (!isObject(output) || output.kind !== "toolgen/content" || !Array.isArray(output.blocks)) return false;
  return output.blocks.every(
    (block) =>
      isObject(block) && (block.type === "resource" ? isObject(block.resource) : BLOCK_TYPES.includes(block.type)),
  );
}

/** The SDK stores an output and converts it again on later turns, so what the model reads has to be part of it. */
function toStoredOutput({ value, content }: Returned): unknown {
  // Data that only looks like content is wrapped too, or it would be taken for content then.
  const isLookalike = isStoredContent(value) && !isToolContent(value);
  const blocks = content ?? (isLookalike ? textContent(JSON.stringify(value)).blocks : undefined);
  return blocks ? { kind: "toolgen/content", blocks, value } : value;
}

/** The SDK shows the model the message of what is thrown, so the handler's own error must say what ours does. */
function outputOf(result: CallResult): unknown {
  if (result.ok) return toStoredOutput(result);
  const { cause, message, kind }: CallError = result.error;
  const wasThrown = kind === "handler-error" && cause !== undefined && !(cause instanceof ErrorResult);
  if (wasThrown && cause instanceof Error && cause.message === message) throw cause;
  throw new Error(message, { cause: wasThrown ? cause : result.error });
}

/** Each yield, and then the result. The SDK makes each a preliminary output, and repeats the last as the final one. */
async function* outputsOf(run: (onYield: RunOptions["onYield"]) => Promise<CallResult>): AsyncGenerator<unknown> {
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  // A write waits for its reader, and rejects once the reader has left, which ends the handler.
  const result = run((yielded) => writer.write(toStoredOutput(yielded))).finally(() => writer.close().catch(() => {}));
  let last: unknown = writer;
  for await (last of readable) yield last;
  const output = outputOf(await result);
  if (last === writer || JSON.stringify(output) !== JSON.stringify(last)) yield output;
}

function toAiSdkTool(tool: ShownTool, stored: BoundTool | undefined): object {
  const { binding, output, schemas } = stored as BoundTool;
  const { description, schema, strict, examples } = tool;
  const input = new AiSdkInput(tool, schemas !== undefined || binding.hasClasses === true);
  /** By the call's input. A notice is for the model, and would change the type of the output that the application reads. */
  const notices = new WeakMap<object, string>();
  let knowsFileParts = false;
  const validate = async (sent: unknown): Promise<object> => {
    const result = await input.validate(sent);
    return result.ok ? { value: result.value } : { issues: standardIssues(result.error) };
  };
  const run = async (args: unknown, options: ExecuteOptions, onYield?: RunOptions["onYield"]): Promise<CallResult> => {
    // Version 6 calls this key `experimental_context`.
    knowsFileParts = "context" in options;
    const call = await input.callFor(args, options);
    const result = await tool.run(call, { signal: options.abortSignal, callId: options.toolCallId, onYield });
    if (result.ok && result.notice) notices.set(Object(args), result.notice);
    return result;
  };
  const execute = (args: unknown, options: ExecuteOptions = {}): unknown =>
    binding.yields ? outputsOf((onYield) => run(args, options, onYield)) : run(args, options).then(outputOf);
  // The SDK takes a tool's output type from this. The answer is the application's own, so it passes as it is.
  const outputSchema = standardSchema(
    (value) => ({ value }),
    () => withoutPrivateKeys((binding.result === "object" && output) || {}),
  );
  return {
    description,
    // The SDK asks for draft 7, but passes the schema on to the provider, so it gets the provider's form. It may edit it.
    inputSchema: standardSchema(validate, () => structuredClone(schema)),
    ...(strict !== undefined && { strict }),
    ...(tool.isDeferred && { deferLoading: true }),
    ...(examples && { inputExamples: examples.map((example) => ({ input: example })) }),
    ...(binding.declared ? { outputSchema } : { execute }),
    toModelOutput: ({ input: args, output: value }: { input?: object; output: unknown }) => {
      const [notice, content] = [notices.get(args as object), isStoredContent(value) ? value.blocks : undefined];
      if (!notice && !content && isData(value)) return { type: "json", value };
      const pieces = tool.pieces({ value, notice, content });
      if (pieces.every(({ type }) => type === "text")) return { type: "text", value: joinText(pieces) };
      return { type: "content", value: pieces.map((piece) => toAiSdkPart(piece, knowsFileParts)) };
    },
  };
}

/** What the SDK's `toolSearch({ search })` makes, with our ranking. Version 6 defers nothing, and runs `execute`. */
function toAiSdkSearch(tools: Toolset): object {
  if (tools.internal.find(SEARCH_TOOL))
    throw new Error(`With search, the name ${SEARCH_TOOL} is toolgen's own; rename the tool.`);
  const validate = (value: unknown): object =>
    isText(Object(value).query) ? { value } : { issues: [{ path: ["query"], message: "missing; use a string" }] };
  return {
    type: "function",
    description: `${searchTool.description} A match can be called on the next step.`,
    inputSchema: standardSchema(validate, () => structuredClone(searchTool.input)),
    execute: ({ query }: { query: string }) => findDeferred(tools, query),
    [Symbol.for("vercel.ai.toolSearch")]: true,
    [Symbol.for("vercel.ai.toolSearch.search")]: ({ query }: { query: string }) =>
      tools.search(query, { limit: Infinity }),
  };
}

type StoredOutput<Value, Name, Traits extends ToolTraits> = string extends Traits["withContent"]
  ? Value
  : Name extends Traits["withContent"]
    ? Value | (ToolContent & { value: Value })
    : Value;

type ToolFor<Name extends string, Value, Input, Traits extends ToolTraits> = Traits extends {
  yields: Record<Name, infer Yielded>;
}
  ? AiSdkTool<Value | Yielded, Input, AsyncIterable<Value | Yielded>>
  : Name extends (Traits extends { declared: infer Declared } ? Declared : never)
    ? DeclaredAiSdkTool<Value, Input>
    : AiSdkTool<Value, Input>;

/** The value for `tools` in the AI SDK's `generateText`, `streamText` and agents. */
export function toAiSdk<Results, Data, Traits extends ToolTraits = ToolTraits, Inputs = unknown>(
  tools: Toolset<Results, Data, keyof Results & string, Inputs, Traits>,
  options: AdapterOptions<Data> = {},
): {
  [Name in keyof Results]: ToolFor<
    Name & string,
    StoredOutput<Results[Name], Name, Traits>,
    Encoded<NamedInput<Inputs, Name>>,
    Traits
  >;
} {
  const { find } = tools.internal;
  const shown = shownTools(tools as Toolset, options);
  const entries = shown.map((tool) => [tool.name, toAiSdkTool(tool, find(tool.name))]);
  if (shown.some(({ isDeferred }) => isDeferred)) entries.push([SEARCH_TOOL, toAiSdkSearch(tools as Toolset)]);
  return Object.fromEntries(entries);
}
