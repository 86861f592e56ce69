import { isToolContent, mixedContent } from "../api/content.js";
import { ToolError } from "../api/tool-error.js";
import { ANYTHING, type Schema } from "../schema/schema.js";
import { getOwn, type JsonObject } from "../support/json.js";
import { Checker } from "../validate/check-value.js";
import type { Issue } from "../validate/issue.js";
import { validationIssues } from "../validate/validator.js";
import { encode } from "./encode.js";
import { handlerError, invalidResult, issueOf } from "./failure.js";
import { runGenerator } from "./generator.js";
import type { BoundTool } from "./handlers.js";
import type { Lifetime } from "./lifetime.js";
import type { CallResult, Repair } from "./types.js";

const STRING_RESULT: Schema = { type: "string" };

const DATA_SOURCES = "pass it as the call's data option, or under toolgen serve and call from the setup module";

function injected(tool: string, { name, optional }: { name: string; optional?: true }, data: unknown): unknown {
  const value = (data as Record<string, unknown> | undefined)?.[name];
  if (value !== undefined || optional) return value;
  throw new ToolError(`The tool ${tool} did not run: the application gave no data.${name}; ${DATA_SOURCES}.`);
}

function positional({ name, binding }: BoundTool, args: Record<string, unknown>, lifetime: Lifetime): unknown[] {
  let values: unknown[] = [];
  for (const parameter of binding.parameters) {
    if (parameter.kind === "spread") values.push(args);
    else if (parameter.kind === "context") values.push(lifetime.context());
    else if (parameter.kind === "named") values.push(getOwn(args, parameter.name));
    else if (parameter.kind === "signal") values.push(lifetime.context().signal);
    else if (parameter.kind === "inject") values.push(injected(name, parameter, lifetime.context().data));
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
    let returned = tool.handler(positional(tool, args, lifetime));
    if (tool.binding.generator) returned = runGenerator(returned, lifetime.context());
    const isThenable = typeof (returned as PromiseLike<unknown> | undefined)?.then === "function";
    return isThenable ? Promise.resolve(returned).then(finished, failed) : finished(returned);
  } catch (thrown) {
    return failed(thrown);
  }
}
