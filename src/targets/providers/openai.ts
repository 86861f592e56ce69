import { openaiStrict } from "../strict/dialect.js";
import type { Target } from "../target.js";
import { checkOpenAiSchema, toOpenAiSchema } from "./openai-schema.js";

/** What OpenAI's two APIs have in common. */
export const openaiRules: Omit<Target, "envelope" | "exchange" | "entry" | "extra"> = {
  label: "OpenAI",
  toolName: { pattern: /^[\w-]{1,64}$/, allowed: "1 to 64 letters, digits, _ or -" },
  refusedAtRoot: ["anyOf", "oneOf", "allOf", "enum", "not"],
  maxTools: 128,
  strict: openaiStrict,
  dialect: toOpenAiSchema,
  check: checkOpenAiSchema,
};
