import { isToolContent, mixedContent } from "../api/content.js";
import type { ParameterBinding } from "../model/tool.js";
import { ANYTHING, type Schema } from "../schema/schema.js";
import { getOwn, type JsonObject } from "../support/json.js";
import { Checker } from "../validate/check-value.js";
import type { Issue } from "../validate/issue.js";
import { validationIssues } from "../validate/validator.js";
import { encode } from "./encode.js";
import { handlerError, invalidResult, issueOf } from "./failure.js";
import type { BoundTool } from "./handlers.js";
import type { Lifetime } from "./lifetime.js";
import type { CallResult, Repair } from "./types.js";

const STRING_RESULT: Schema = { type: "string" };

function positional(
  parameters: readonly ParameterBinding[],
  args: Record<string, unknown>,
  lifetime: Lifetime,
): unknown[] {
  let values: unknown[] = [];
  for (const parameter of parameters) {
    if (parameter.kind === "spread") values.push(args);
    else if (parameter.kind === "context") values.push(lifetime.context());
    else if (parameter.kind === "named") values.push(getOwn(args, parameter.name));
    else values = values.concat(getOwn(args, parameter.name) ?? []);
  }
  return values;
}

function isContentList(value: unknown): value is Parameters<typeof mixedContent> {
  return (
    Array.isArray(value) &&
    value.some(isToolContent) &&
    value.every((part) => typeof part === "string" || isToolContent(part))
  );
}

/** Turns what a handler returned into a call's `value`, and checks it against the return type. It never throws. */
function encodeResult(returned: unknown, { binding, output }: BoundTool): { value?: unknown; issues?: Issue[] } {
  const kind = binding.result;
  if (kind === "none") return {};
  if (kind === "text" && typeof returned === "string") return { value: returned };
  try {
    if (kind === "open" && isToolContent(returned)) return { value: returned };
    if (kind === "open" && isContentList(returned)) return { value: mixedContent(...returned) };
    const schema = kind === "text" ? STRING_RESULT : (output ?? binding.shape ?? ANYTHING);
    const checker = new Checker(schema);
    const value = encode(kind === "wrapped" ? { result: returned } : returned, checker);
    const issues = kind === "open" ? [] : validationIssues(value, checker);
    return { value: kind === "wrapped" ? (value as JsonObject).result : value, issues };
  } catch (thrown) {
    return { issues: [issueOf(thrown)] };
  }
}

/** Runs a handler on checked arguments. It neither throws nor rejects. */
export function invoke(
  tool: BoundTool,
  { value: args, repairs }: { value: Record<string, unknown>; repairs: Repair[] },
  lifetime: Lifetime,
  maskErrors: boolean,
): CallResult | Promise<CallResult> {
  const failed = (thrown: unknown): CallResult => handlerError(tool.name, thrown, maskErrors);
  const finished = (returned: unknown): CallResult => {
    const { value, issues } = encodeResult(returned, tool);
    return issues?.length ? invalidResult(tool.name, issues, maskErrors) : { ok: true, value, repairs };
  };
  try {
    const returned = tool.handler(positional(tool.binding.parameters, args, lifetime));
    const isThenable = typeof (returned as PromiseLike<unknown> | undefined)?.then === "function";
    return isThenable ? Promise.resolve(returned).then(finished, failed) : finished(returned);
  } catch (thrown) {
    return failed(thrown);
  }
}
