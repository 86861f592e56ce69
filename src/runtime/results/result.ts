import { type ContentBlock, isToolContent, mixedContent, type ToolContent } from "../../api/content.js";
import { isToolResult, type ToolResult } from "../../api/tool-result.js";
import type { ResultForm, ResultReading } from "../../model/tool.js";
import { ANYTHING, type Schema } from "../../schema/schema.js";
import { groupBy } from "../../support/groups.js";
import { isEmptyObject, isObject, type Json, type JsonObject } from "../../support/json.js";
import { Checker } from "../../validate/check-value.js";
import type { Issue } from "../../validate/issue.js";
import { validationIssues } from "../../validate/validator.js";
import { pendingWorkIn } from "../arguments/natives.js";
import type { BoundTool } from "../toolset/handlers.js";
import type { CallResult, Presentation } from "../types.js";
import { type Attachments, type EncodeOptions, encode, NO_FIELDS, PendingResult } from "./encode.js";
import { Exclusions, storageIn } from "./exclusions.js";
import { BLOCK, RESULT, RESULT_MEMBERS } from "./mcp-forms.js";
import { ErrorResult, present } from "./present.js";

/** What a call gives, besides its repairs. */
export type Outcome = Omit<Extract<CallResult, { ok: true }>, "ok" | "repairs">;

/** How one value is read, and what has been found wrong with it. */
interface Reading extends ResultReading, EncodeOptions {
  output: Schema | undefined;
  faults: Issue[];
}

const STRING_RESULT: Schema = { type: "string" };
const MOST_WARNINGS = 50;

/** The work is done by now, so what does not fit is noted, and never thrown. */
function checked(value: unknown, schema: Schema, encoding: EncodeOptions & { faults: Issue[] }): Json | undefined {
  const checker = new Checker(schema);
  const encoded = encode(value, checker, encoding);
  encoding.faults.push(...validationIssues(encoded, checker));
  return encoded;
}

/** A client would refuse the whole result for one bad block, so that one is sent as its JSON. */
export function checkedBlocks(blocks: unknown, faults: Issue[]): ContentBlock[] {
  return [blocks ?? []].flat().map((block, at) => {
    const found: Issue[] = [];
    const encoded = checked(block, BLOCK, { faults: found });
    if (found.length === 0) return encoded as ContentBlock;
    faults.push(...found.map(({ path, message }) => ({ path: `content[${at}]${path && `.${path}`}`, message })));
    const json = encode(block, new Checker(ANYTHING), { faults: [] }) ?? null;
    return { type: "text", text: typeof json === "string" ? json : JSON.stringify(json) };
  });
}

function checkedMembers(
  members: object,
  { faults, exclusions }: Pick<Reading, "faults" | "exclusions">,
): Omit<Presentation, "content"> {
  const { _meta, ...rest } = checked(members, RESULT_MEMBERS, { faults, exclusions }) as JsonObject;
  return isObject(_meta) ? { ...rest, _meta } : rest;
}

const contentOf = (blocks: unknown, faults: Issue[]): Outcome => ({
  value: mixedContent({ kind: "toolgen/content", blocks: checkedBlocks(blocks, faults) }),
});

/** Clients of the 2025 revisions take only an object as structured content. */
const asStructured = (value: unknown): JsonObject => (isObject(value) ? value : { result: value }) as JsonObject;

/** The content that was inside a value, each part after its label. A union's branch that was not taken has none. */
function attached(value: unknown, attachments: Attachments, faults: Issue[]): ContentBlock[] {
  const json = JSON.stringify(value);
  const kept = [...attachments].filter(([, label]) => json.includes(`"${label}"`));
  return kept.flatMap(([{ blocks }, text]) => [{ type: "text" as const, text }, ...checkedBlocks(blocks, faults)]);
}

/** Cuts data down to its declared fields, and checks it. */
function fromData(returned: unknown, reading: Reading, content?: ContentBlock[]): Outcome {
  const { result: kind, output, shape, forms, exclusions, faults } = reading;
  if (typeof returned === "function") throw new PendingResult(undefined, "a function");
  if (kind === "none") {
    const pending = isObject(returned) && pendingWorkIn(returned, false);
    if (pending) throw new PendingResult(undefined, pending);
    return { value: undefined, ...(content && { content }) };
  }
  const schema = kind === "text" ? STRING_RESULT : (output ?? shape ?? (forms ? NO_FIELDS : ANYTHING));
  const encoding = { attachments: new Map(), exclusions, faults };
  const data = kind === "wrapped" ? { result: returned } : returned;
  // An unpublished schema may be incomplete, so only what it made the encoder drop is a fault.
  const encoded = kind === "open" ? encode(data, new Checker(schema), encoding) : checked(data, schema, encoding);
  const value = kind === "wrapped" ? (encoded as JsonObject).result : encoded;
  if (encoding.attachments.size === 0) return content ? { value, content } : { value };
  const lead = content ?? present({ ok: true, value, repairs: [] }, kind).content;
  return { value, content: [...lead, ...attached(value, encoding.attachments, faults)] };
}

function fromToolResult({ value, content, meta }: ToolResult<unknown>, reading: Reading): Outcome {
  const mcp = checkedMembers({ _meta: meta }, reading);
  const outcome = fromData(value, reading, content && checkedBlocks(content, reading.faults));
  const hasNoSchema = !reading.output && outcome.value !== undefined;
  if (hasNoSchema) mcp.structuredContent = asStructured(outcome.value);
  return hasNoSchema || mcp._meta ? { ...outcome, mcp } : outcome;
}

function fromMcpResult(returned: Record<string, unknown>, { envelope, output, exclusions, faults }: Reading): Outcome {
  const cut = envelope ? encode(returned, new Checker(envelope), { exclusions, faults }) : returned;
  const { content: blocks, isError: _, ...members } = cut as Record<string, unknown>;
  const content = checkedBlocks(blocks, faults);
  const mcp = checkedMembers(members, { faults, exclusions: envelope ? undefined : exclusions });
  const value = { content, ...mcp, ...(returned.isError === false && { isError: false }) };
  if (mcp.structuredContent !== undefined) mcp.structuredContent = asStructured(mcp.structuredContent);
  // A provider is sent content alone, so the data must be there too.
  const isBare = content.length === 0 && mcp.structuredContent;
  const shown: ContentBlock[] = isBare ? [{ type: "text", text: JSON.stringify(mcp.structuredContent) }] : content;
  if (returned.isError) throw new ErrorResult({ content: shown, ...mcp, isError: true });
  if (output) faults.push(...validationIssues(mcp.structuredContent, new Checker(output)));
  return { value, content: shown, mcp };
}

function isListOf(value: unknown, isContent: (part: unknown) => boolean): value is (ToolContent | string)[] {
  return (
    Array.isArray(value) && value.some(isContent) && value.every((part) => typeof part === "string" || isContent(part))
  );
}

const hasKind = (value: unknown, kind: string): boolean => isObject(value) && value.kind === kind;
const looksLikeContent = (value: unknown): boolean => hasKind(value, "toolgen/content");

const LOOKS: Readonly<Record<ResultForm, (value: unknown) => boolean>> = {
  result: (value) => hasKind(value, "toolgen/result"),
  content: (value) => looksLikeContent(value) || isListOf(value, looksLikeContent),
  mcp: (value) =>
    isObject(value) && (value.isError === true || Array.isArray(value.content ?? (value.structuredContent && []))),
  // `invoke` has dealt with such a value already.
  input: () => false,
  contents: (value) => isObject(value) && Array.isArray(value.contents),
  blocks: (value) => Array.isArray(value) || isObject(value),
};

/** Whether a value fits the plain data in the return type, and so is data whatever else it looks like. */
function isDeclaredData(returned: unknown, { result, shape, output, forms }: Reading): boolean {
  const schema = result === "open" ? shape : output;
  if (!schema) return false;
  const fails = forms?.includes("mcp") && isObject(returned) && returned.isError === true;
  // Beside `any`, a value is MCP's result if it is a valid one.
  if (isEmptyObject(schema) && forms?.includes("mcp")) return !fails && !new Checker(RESULT).fits(returned, RESULT);
  const checker = new Checker(schema);
  const data = result === "wrapped" ? { result: returned } : returned;
  const encoded = encode(data, checker, { attachments: new Map(), faults: [] });
  // Any object fits a type whose fields are all optional, and a failure may share its `content` with one.
  const isBare = isObject(encoded) && Object.keys(encoded).every((key) => fails && key === "content");
  return checker.fits(encoded, schema) && !isBare;
}

/** The form of a value that no helper made. Only the return type can allow one, so data cannot pass itself off. */
function declaredForm(returned: unknown, reading: Reading): ResultForm | undefined {
  const form = reading.forms?.find((declared) => LOOKS[declared](returned));
  return form && !isDeclaredData(returned, reading) ? form : undefined;
}

function outcomeOf(returned: unknown, reading: Reading): Outcome {
  const { faults } = reading;
  if (isToolResult(returned)) return fromToolResult(returned, reading);
  const isContent = reading.result === "open" && (isToolContent(returned) || isListOf(returned, isToolContent));
  switch (isContent ? "content" : declaredForm(returned, reading)) {
    case "result":
      return fromToolResult(returned as ToolResult<unknown>, reading);
    case "content":
      return contentOf(mixedContent(...([returned].flat() as ToolContent[])).blocks, faults);
    case "blocks": {
      const content = checkedBlocks(returned, faults);
      return { value: Array.isArray(returned) ? content : content[0], content };
    }
    case "contents": {
      const blocks = (returned as { contents: unknown[] }).contents.map((resource) => ({ type: "resource", resource }));
      return contentOf(blocks, faults);
    }
    case "mcp":
      return fromMcpResult(returned as Record<string, unknown>, reading);
    default:
      return fromData(returned, reading);
  }
}

/** Turns what a handler returned into a call's result. It throws for a failure, and for work that was not done. */
export function encodeResult(
  returned: unknown,
  { binding, output, imports }: Pick<BoundTool, "binding" | "output" | "imports">,
): Outcome {
  const { result, shape, forms, envelope, excluded } = binding;
  if (result === "text" && typeof returned === "string") return { value: returned.toWellFormed() };
  const faults: Issue[] = [];
  const storage = storageIn(imports);
  const exclusions = (storage ?? excluded) && new Exclusions(storage, excluded);
  const outcome = outcomeOf(returned, { result, shape, forms, envelope, output, exclusions, faults });
  if (faults.length === 0) return outcome;
  // The first fault at a place is the cause of any others there.
  outcome.warnings = [...groupBy(faults, ({ path }) => path).values()]
    .slice(0, MOST_WARNINGS)
    .flatMap(([one]) => one ?? []);
  return outcome;
}

/** Undefined for a value that is a failure or has no type to cut it down. The final result has the last word on those. */
export function encodeYield(yielded: unknown, { binding: { yields }, imports }: BoundTool): Outcome | undefined {
  try {
    return yields && encodeResult(yielded, { binding: { ...yields, parameters: [] }, imports });
  } catch {
    return undefined;
  }
}
