import { isToolContent, mixedContent, type ToolContent } from "../api/content.js";
import type { ResultBinding } from "../model/tool.js";
import { ANYTHING, type Schema } from "../schema/schema.js";
import type { Json, JsonObject } from "../support/json.js";
import { Checker } from "../validate/check-value.js";
import type { Issue } from "../validate/issue.js";
import { validatorFor } from "../validate/validator.js";
import type { StoredTool } from "./data.js";
import { encode } from "./encode.js";
import { issueOf } from "./failure.js";

const TEXT: Schema = { type: "string" };

interface Outcome {
  value: Json | ToolContent | undefined;
  issues: Issue[];
}

function encodeChecked(returned: unknown, schema: Schema): { value: Json | undefined; issues: Issue[] } {
  const checker = new Checker(schema);
  const value = encode(returned, checker);
  return { value, issues: validatorFor(schema)(value, checker) ? [] : checker.issues(value, schema) };
}

function encodeOpen(returned: unknown, shape: Schema): Outcome["value"] {
  if (isToolContent(returned)) return returned;
  const isPart = (item: unknown): boolean => typeof item === "string" || isToolContent(item);
  if (Array.isArray(returned) && returned.some(isToolContent) && returned.every(isPart))
    return mixedContent(...returned);
  return encode(returned, new Checker(shape));
}

function settle(returned: unknown, binding: ResultBinding, output: Schema): Outcome {
  switch (binding) {
    case "none":
      return { value: undefined, issues: [] };
    case "text":
      return typeof returned === "string" ? { value: returned, issues: [] } : encodeChecked(returned, TEXT);
    case "open":
      return { value: encodeOpen(returned, output), issues: [] };
    case "object":
      return encodeChecked(returned, output);
    case "wrapped": {
      const { value, issues } = encodeChecked({ result: returned }, output);
      return { value: (value as JsonObject).result, issues };
    }
  }
}

/** Turns what a handler returned into a call's `value`. It never throws. */
export function settleResult(returned: unknown, { binding, output }: StoredTool): Outcome {
  try {
    return settle(returned, binding.result, output ?? binding.shape ?? ANYTHING);
  } catch (thrown) {
    return { value: undefined, issues: [issueOf(thrown)] };
  }
}
