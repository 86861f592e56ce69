import type { Api } from "../api.js";
import type { EvaluateOptions } from "../types.js";
import { anthropicApi } from "./anthropic.js";
import { bedrockApi } from "./bedrock.js";
import { geminiApi } from "./gemini.js";
import { chatApi, responsesApi } from "./openai.js";

export type Provider = EvaluateOptions["target"];

export const apis: Readonly<Record<Provider, Api>> = {
  "openai-chat": chatApi,
  "openai-responses": responsesApi,
  anthropic: anthropicApi,
  gemini: geminiApi,
  bedrock: bedrockApi,
};
