import type { Ask } from "../../api/ask.js";
import { ToolError } from "../../api/tool-error.js";
import { ANSWER_REFUSED, ARGUMENT_PLACEHOLDER, requestedSchemaOf } from "../../model/form.js";
import type { Schema } from "../../schema/schema.js";
import { getOwn, isObject, type JsonObject } from "../../support/json.js";
import { quote, quoteWithin } from "../../support/quote.js";
import { countOf } from "../../support/wording.js";
import { Checker } from "../../validate/check-value.js";
import { keyText } from "../../validate/issue.js";
import { visibleJson } from "../arguments/bind.js";
import { decode } from "../arguments/decode.js";
import { DEFAULT_LIMITS } from "../arguments/limits.js";
import { encodeWhole } from "../results/encode.js";
import type { BoundTool } from "../toolset/handlers.js";
import { type Failure, issueLines, stoppedFor } from "./failure.js";
import type { Lifetime } from "./lifetime.js";

const MOST_ATTEMPTS = 3;
const LONGEST_VALUE_SHOWN = 2000;

/** The user agrees to all of a value, so one that is cut says how much is missing. */
function show(value: unknown): string {
  const shown = quoteWithin(LONGEST_VALUE_SHOWN, value);
  const missing = (JSON.stringify(value)?.length ?? 0) - LONGEST_VALUE_SHOWN;
  const total = Array.isArray(value) ? `${countOf(value.length, "item")} in all; ` : "";
  return missing > 0 ? `${shown} (${total}${countOf(missing, "more character")} not shown)` : shown;
}

/** The model wrote the values, so each is quoted on one line, where it cannot pass for part of the question. */
function confirmationText(tool: BoundTool, args: Record<string, unknown>): string {
  const { name, title, binding, input } = tool;
  if (binding.confirm) {
    const values = encodeWhole(args, new Checker(tool.fixed?.input ?? input));
    const inside = (outer: unknown, key: string): unknown => (isObject(outer) ? getOwn(outer, key) : undefined);
    return binding.confirm.replace(ARGUMENT_PLACEHOLDER, (_, path: string) =>
      show(path.split(".").reduce(inside, values)),
    );
  }
  const sent = Object.entries(visibleJson(tool, args));
  return [`Run ${title ?? name}?`, ...sent.map(([key, value]) => `${keyText(key)}: ${show(value)}`)].join("\n");
}

/** Asks whether a call may run. It gives the failure unless the answer is yes, and throws if there is no answer. */
export async function refusalOf(
  tool: BoundTool,
  args: Record<string, unknown>,
  lifetime: Lifetime,
): Promise<Failure | undefined> {
  const schema = { type: "object", properties: {} };
  const message = confirmationText(tool, args);
  const answer = await lifetime.ask({ kind: "confirm", tool: tool.name, message, schema });
  if (answer === true) return undefined;
  if (answer)
    throw new ToolError(`The tool ${tool.name} did not run: onAsk must answer a confirmation with true or false.`);
  const why = `The user did not confirm the call, so ${tool.name} did not run. Do not repeat it unless they ask.`;
  return stoppedFor("declined", why);
}

/** What a parameter of type `Ask<Form>` is given. An answer that does not fit is asked for again, with the reason. */
export function askFor(tool: BoundTool, form: Schema, lifetime: Lifetime): Ask<unknown> {
  async function ask(message: string): Promise<unknown> {
    let faults = "";
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const answer = await lifetime.ask({
        kind: "form",
        tool: tool.name,
        message: `${message}${faults && `\n\n${ANSWER_REFUSED}${faults}`}`,
        schema: requestedSchemaOf(form) as JsonObject,
      });
      if (!answer) return undefined;
      const decoding = { strictSchema: undefined, repair: true, isTyped: true, limits: DEFAULT_LIMITS };
      const checked = decode({ name: tool.name, input: form }, answer, decoding);
      if (checked.ok) return checked.value;
      faults = issueLines(checked.error.issues);
    }
    throw new ToolError(`The user's answer to ${quote(message)} did not fit, ${MOST_ATTEMPTS} times:${faults}`);
  }
  return (message) => {
    const answer = ask(message);
    // A handler that asks twice at once may end at the first question, and never await the second.
    answer.catch(() => {});
    return answer;
  };
}
