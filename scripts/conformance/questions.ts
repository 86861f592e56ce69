// The tools with which the suite has the server ask the user.
import { acceptedContent, type InputRequiredResult, inputRequired } from "@modelcontextprotocol/server";
import type { Ask, Int, ToolContext } from "toolgen";

/**
 * Ask for an account's details.
 * @tool test_elicitation
 * @param message - What to say to the user.
 */
export async function account(message: string, ask: Ask<{ username: string; email: string }>): Promise<string> {
  return `The answer: ${JSON.stringify(await ask(message))}`;
}

interface Profile {
  /** @default "John Doe" */
  name?: string;
  /** @default 30 */
  age?: Int;
  /** @default 95.5 */
  score?: number;
  /** @default "active" */
  status?: "active" | "inactive" | "pending";
  /** @default true */
  verified?: boolean;
}

/**
 * Show a form whose every field has a default.
 * @tool test_elicitation_sep1034_defaults
 */
export async function defaults(ask: Ask<Profile>): Promise<string> {
  return `The answer: ${JSON.stringify(await ask("Is this profile right?"))}`;
}

/**
 * Run once the user agrees.
 * @tool test_input_required_result_request_state
 * @confirm
 */
export function confirmed(): string {
  return "state-ok";
}

/**
 * Refuse a yes whose state was changed.
 * @tool test_input_required_result_tampered_state
 * @confirm
 */
export function untampered(): string {
  return "The state was whole.";
}

/**
 * Ask one question after another.
 * @tool test_input_required_result_multi_round
 */
export async function twoRounds(askName: Ask<{ name: string }>, askColour: Ask<{ color: string }>): Promise<string> {
  const person = await askName("What is your name?");
  const favourite = await askColour("Which colour do you like?");
  return `${person?.name} likes ${favourite?.color}.`;
}

/**
 * Report progress, and then ask whether to go on.
 * @tool test_streaming_elicitation
 */
export async function streaming(ask: Ask<{ proceed: boolean }>, { progress }: ToolContext): Promise<string> {
  progress(1, 2);
  return (await ask("Go on?"))?.proceed ? "Went on." : "Stopped.";
}

// The next two cannot use `Ask`. The suite dictates one question's key and answers it before it is asked, and it wants
// the deprecated `enumNames` in the other.

/**
 * Greet the user by name.
 * @tool test_input_required_result_elicitation
 */
export function greet({ inputResponses }: ToolContext): string | InputRequiredResult {
  const name = acceptedContent(inputResponses, "user_name")?.name;
  if (typeof name === "string") return `Hello, ${name}!`;
  const user_name = inputRequired.elicit({
    message: "What is your name?",
    requestedSchema: { type: "object", properties: { name: { type: "string" } }, required: ["name"] },
  });
  return inputRequired({ inputRequests: { user_name } });
}

/**
 * Offer every kind of choice that a form has.
 * @tool test_elicitation_sep1330_enums
 */
export function choices({ inputResponses }: ToolContext): string | InputRequiredResult {
  if (inputResponses) return `The answer: ${JSON.stringify(acceptedContent(inputResponses, "choices"))}`;
  const numbered = (word: string): string[] => [1, 2, 3].map((number) => `${word}${number}`);
  const titled = numbered("value").map((value) => ({ const: value, title: value.toUpperCase() }));
  const choices = inputRequired.elicit({
    message: "Choose.",
    requestedSchema: {
      type: "object",
      properties: {
        untitledSingle: { type: "string", enum: numbered("option") },
        titledSingle: { type: "string", oneOf: titled },
        legacyEnum: { type: "string", enum: numbered("opt"), enumNames: numbered("Option ") },
        untitledMulti: { type: "array", items: { type: "string", enum: numbered("option") } },
        titledMulti: { type: "array", items: { anyOf: titled } },
      },
    },
  });
  return inputRequired({ inputRequests: { choices } });
}
