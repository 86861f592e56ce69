import { type ContentBlock, isToolContent, mixedContent, type ToolContent } from "../api/content.js";
import { isToolResult, type ToolResult } from "../api/tool-result.js";
import type { ResultForm } from "../model/tool.js";
import { ANYTHING, type Schema } from "../schema/schema.js";
import { isObject, type Json, type JsonObject } from "../support/json.js";
import { Checker } from "../validate/check-value.js";
import type { Issue } from "../validate/issue.js";
import { validationIssues } from "../validate/validator.js";
import type { StoredTool } from "./data.js";
import { type Attachments, encode, holdsMisplacedObject, NO_FIELDS } from "./encode.js";
import { Exclusions } from "./exclusions.js";
import { CALL_TOOL_RESULT } from "./mcp-forms.js";
import { ErrorResult, present } from "./present.js";
import type { CallResult, Presentation } from "./types.js";

/** What a call gives, besides its repairs. */
export type Outcome = Omit<Extract<CallResult, { ok: true }>, "ok" | "repairs">;

/** Thrown for a result that does not fit its return type. */
export class UnfitResult extends Error {
  constructor(readonly issues: Issue[]) {
    super("unfit result");
  }
}

const STRING_RESULT: Schema = { type: "string" };

function checked(value: Json | undefined, checker: Checker): Json | undefined {
  const issues = validationIssues(value, checker);
  if (issues.length > 0) throw new UnfitResult(issues);
  return value;
}

function checkedMcpResult(result: unknown): Presentation {
  const checker = new Checker(CALL_TOOL_RESULT);
  return checked(encode(result, checker), checker) as unknown as Presentation;
}

export const checkedBlocks = (content: unknown): ContentBlock[] => checkedMcpResult({ content }).content;

/** Clients of the 2025 revisions take only an object as structured content. */
const asStructured = (value: unknown): JsonObject => (isObject(value) ? value : { result: value }) as JsonObject;

/** The content that was inside a value, each part after its label. A union's branch that was not taken has none. */
function attached(value: unknown, attachments: Attachments): ContentBlock[] {
  const json = JSON.stringify(value);
  return [...attachments].flatMap(([content, label]): ContentBlock[] => {
    if (!json.includes(`"${label}"`)) return [];
    return [{ type: "text", text: label }, ...checkedBlocks(content.blocks)];
  });
}

/** Cuts data down to its declared fields, and checks it. */
function fromData(returned: unknown, { binding, output }: StoredTool, content?: ContentBlock[]): Outcome {
  const kind = binding.result;
  if (kind === "none") return { value: undefined, ...(content && { content }) };
  const declared = output ?? binding.shape ?? (binding.forms ? NO_FIELDS : ANYTHING);
  const checker = new Checker(kind === "text" ? STRING_RESULT : declared);
  const attachments: Attachments = new Map();
  const exclusions = binding.excluded && new Exclusions(binding.excluded);
  const encoded = encode(kind === "wrapped" ? { result: returned } : returned, checker, attachments, exclusions);
  // A shape has gaps, so it is held against a result only where the alternative is to lose an object in silence.
  if (kind !== "open" || holdsMisplacedObject(encoded)) checked(encoded, checker);
  const value = kind === "wrapped" ? (encoded as JsonObject).result : encoded;
  if (attachments.size === 0) return content ? { value, content } : { value };
  const lead = content ?? present({ ok: true, value, repairs: [] }, kind).content;
  return { value, content: [...lead, ...attached(value, attachments)] };
}

function fromToolResult(result: ToolResult<unknown>, tool: StoredTool): Outcome {
  const { content, ...mcp } = checkedMcpResult({ content: result.content ?? [], _meta: result.meta });
  const outcome = fromData(result.value, tool, result.content && content);
  const hasNoSchema = !tool.output && outcome.value !== undefined;
  if (hasNoSchema) mcp.structuredContent = asStructured(outcome.value);
  return hasNoSchema || mcp._meta ? { ...outcome, mcp } : outcome;
}

function fromMcpResult(returned: unknown): Outcome {
  const value = checkedMcpResult(returned);
  const { content, ...mcp } = value;
  if (mcp.structuredContent !== undefined) mcp.structuredContent = asStructured(mcp.structuredContent);
  // A provider is sent content alone, so the data must be there too.
  const isBare = content.length === 0 && mcp.structuredContent;
  const shown: ContentBlock[] = isBare ? [{ type: "text", text: JSON.stringify(mcp.structuredContent) }] : content;
  if (value.isError) throw new ErrorResult({ content: shown, ...mcp });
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
  mcp: (value) => isObject(value) && ("content" in value || !("type" in value)),
  // `invoke` has dealt with such a value already.
  input: () => false,
  contents: (value) => isObject(value) && Array.isArray(value.contents),
  blocks: (value) => Array.isArray(value) || isObject(value),
};

/** Whether a value fits the plain data in the return type, and so is data whatever else it looks like. */
function isDeclaredData(returned: unknown, { binding: { result, shape }, output }: StoredTool): boolean {
  const schema = output ?? shape;
  if (!schema) return false;
  const checker = new Checker(schema);
  return checker.fits(encode(result === "wrapped" ? { result: returned } : returned, checker, new Map()), schema);
}

/** The form of a value that no helper made. Only the return type can allow one, so data cannot pass itself off. */
function declaredForm(returned: unknown, tool: StoredTool): ResultForm | undefined {
  const form = tool.binding.forms?.find((declared) => LOOKS[declared](returned));
  return form && !isDeclaredData(returned, tool) ? form : undefined;
}

/** Turns what a handler returned into a call's result. It throws if that is a failure, or does not fit its type. */
export function encodeResult(returned: unknown, tool: StoredTool): Outcome {
  const kind = tool.binding.result;
  if (kind === "text" && typeof returned === "string") return { value: returned };
  if (kind === "none" && !tool.binding.forms) return { value: undefined };
  if (isToolResult(returned)) return fromToolResult(returned, tool);
  if (kind === "open" && (isToolContent(returned) || isListOf(returned, isToolContent))) {
    const value = isToolContent(returned) ? returned : mixedContent(...returned);
    // Untyped code can give a helper anything, such as a null title.
    checkedBlocks(value.blocks);
    return { value };
  }
  switch (declaredForm(returned, tool)) {
    case "result":
      return fromToolResult(returned as ToolResult<unknown>, tool);
    case "content": {
      const blocks = checkedBlocks(mixedContent(...([returned].flat() as ToolContent[])).blocks);
      return { value: mixedContent({ kind: "toolgen/content", blocks }) };
    }
    case "blocks": {
      const content = checkedBlocks([returned].flat());
      return { value: Array.isArray(returned) ? content : content[0], content };
    }
    case "contents": {
      const { contents } = returned as { contents: unknown[] };
      const blocks = checkedBlocks(contents.map((resource) => ({ type: "resource", resource })));
      return { value: mixedContent({ kind: "toolgen/content", blocks }) };
    }
    case "mcp":
      return fromMcpResult(returned);
    default:
      return fromData(returned, tool);
  }
}
