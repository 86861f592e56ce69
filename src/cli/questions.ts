// How `toolgen call` answers a tool's questions: from its flags, or else at the terminal.
import { createInterface } from "node:readline/promises";
import { escapeLine, escapeLines } from "../report/escape.js";
import { propertiesOf, requiredOf } from "../schema/members.js";
import type { Schema } from "../schema/schema.js";
import type { Elicitation } from "../serve/messages.js";
import { printError } from "./output.js";

type Prompt = (text: string) => Promise<string>;

const isYes = (text: string): boolean => /^y(?:es)?$/i.test(text.trim());

/** Such as `size (small | large, default "small")`. */
function describeField(key: string, field: Schema, isRequired: boolean): string {
  const { enum: values, oneOf, anyOf } = field.items ?? field;
  const choices = values ?? (oneOf ?? anyOf)?.map((option) => `${option.const} = ${option.title}`);
  const kind = choices
    ? `${field.items ? "any of " : ""}${choices.join(field.items ? ", " : " | ")}`
    : (field.format ?? field.type);
  const absence = field.default === undefined ? !isRequired && "optional" : `default ${JSON.stringify(field.default)}`;
  return escapeLine(
    `${key} (${[kind, absence].filter(Boolean).join("; ")})${field.description ? ` ${field.description}` : ""}`,
  );
}

/** The tool converts and checks the text, and asks again if it does not fit. */
function fieldValue(text: string, { type }: Schema): unknown {
  if (type === "array") return text.split(",").map((item) => item.trim());
  return type === "boolean" && /^(?:y|yes|n|no)$/i.test(text) ? isYes(text) : text;
}

async function fillIn(form: Schema, prompt: Prompt): Promise<object> {
  const filled: [string, unknown][] = [];
  for (const [key, field] of Object.entries(propertiesOf(form))) {
    const text = await prompt(`${describeField(key, field, requiredOf(form).includes(key))}: `);
    if (text !== "") filled.push([key, fieldValue(text, field)]);
  }
  return Object.fromEntries(filled);
}

/** Ctrl+C and Ctrl+D decline. */
async function atTerminal(dialogue: (prompt: Prompt) => Promise<object | undefined>): Promise<object | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<undefined>((resolve) => terminal.on("close", () => resolve(undefined)));
  try {
    return await Promise.race([closed, dialogue((text) => terminal.question(text)).catch(() => undefined)]);
  } finally {
    terminal.close();
  }
}

/** The function gives what the user filled in, or undefined if they decline. It throws if nobody can answer. */
export function createAnswerer({
  yes,
  answer = [],
}: {
  yes?: boolean;
  answer?: object[];
}): (question: Elicitation) => Promise<object | undefined> {
  const unused = [...answer];
  return async ({ message, url, requestedSchema: form = {} }) => {
    const fields = Object.entries(propertiesOf(form));
    const given = fields.length > 0 ? unused.shift() : yes && url === undefined ? {} : undefined;
    if (given) return given;
    const text = url === undefined ? message : `${message}\n${url}`;
    if (process.stdin.isTTY && process.stderr.isTTY) {
      printError(escapeLines(text));
      return atTerminal(async (prompt) =>
        fields.length > 0 ? fillIn(form, prompt) : isYes(await prompt("Go on? [y/N] ")) ? {} : undefined,
      );
    }
    const lines = fields.map(([key, field]) => `\n- ${describeField(key, field, requiredOf(form).includes(key))}`);
    const how = fields.length > 0 ? `add --answer with a JSON object of:${lines.join("")}` : "add --yes to confirm.";
    throw new Error(
      `The tool asks: ${text}\nThere is no terminal to answer at, so ${url === undefined ? how : "open that page and call again."}`,
    );
  };
}
