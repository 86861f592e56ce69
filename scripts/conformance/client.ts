// The tools with which the suite has the server reach its client. Sampling has no member of its own, and uses the SDK.
import { setTimeout as delay } from "node:timers/promises";
import {
  type InputRequest,
  type InputRequests,
  type InputRequiredResult,
  inputRequired,
} from "@modelcontextprotocol/server";
import type { ToolContext } from "toolgen";
import { server } from "./setup.js";

type Outcome = string | InputRequiredResult;

const sample = (text: string): InputRequest =>
  inputRequired.createMessage({ messages: [{ role: "user", content: { type: "text", text } }], maxTokens: 100 });

const name = inputRequired.elicit({
  message: "What is your name?",
  requestedSchema: { type: "object", properties: { name: { type: "string" } } },
});

/** Sends the requests, and then reports their responses. */
function exchange(inputRequests: InputRequests, { inputResponses }: ToolContext): Outcome {
  const isAnswered = Object.keys(inputRequests).every((key) => inputResponses?.[key]);
  return isAnswered ? JSON.stringify(inputResponses ?? {}) : inputRequired({ inputRequests, requestState: "asked" });
}

/**
 * Pass a prompt to the client's model.
 * @tool test_sampling
 * @param prompt - What to ask it.
 */
export const sampling = (prompt: string, context: ToolContext): Outcome => exchange({ reply: sample(prompt) }, context);

/** Ask the client's model for a city. @tool test_input_required_result_sampling */
export const city = (context: ToolContext): Outcome => exchange({ reply: sample("Name a city.") }, context);

/** Ask a model that the client does not have. @tool test_missing_capability */
export const river = (context: ToolContext): Outcome => exchange({ reply: sample("Name a river.") }, context);

/** List the client's roots. @tool test_input_required_result_list_roots */
export const roots = async ({ client }: ToolContext): Promise<string> =>
  `Roots: ${JSON.stringify(await client?.roots())}`;

/** Ask for three things at once. @tool test_input_required_result_multiple_inputs */
export const three = (context: ToolContext): Outcome =>
  exchange({ name, reply: sample("Greet me."), roots: inputRequired.listRoots() }, context);

/** Ask for whatever the client can give. @tool test_input_required_result_capabilities */
export function whatever(context: ToolContext): Outcome {
  const { elicitation, sampling } = context.client?.capabilities ?? {};
  return exchange({ ...(!!elicitation && { name }), ...(!!sampling && { reply: sample("Greet me.") }) }, context);
}

/** Log three steps. @tool test_tool_with_logging */
export async function logThrice({ client }: ToolContext): Promise<string> {
  for (const step of ["started", "working", "finished"]) {
    await client?.log("info", step);
    await delay(50);
  }
  return "Logged.";
}

/** Log what a client that names no level must not get. @tool test_logging_tool */
export const logUnasked = (context: ToolContext): Promise<string> => logThrice(context);

/** Announce that the tools have changed. @tool test_trigger_tool_change */
export function toolsChanged(): string {
  server.notify?.toolsChanged();
  return "Announced.";
}

/** Announce that the prompts have changed. @tool test_trigger_prompt_change */
export function promptsChanged(): string {
  server.notify?.promptsChanged();
  return "Announced.";
}
