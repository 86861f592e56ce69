export { type AiSdkTool, toAiSdk } from "./ai-sdk.js";
export { toLangChain } from "./langchain.js";
export { type OpenAiAgentsTool, toOpenAiAgents } from "./openai-agents.js";
export type { AdapterOptions } from "./options.js";
export { type StandardToolSchema, toStandardSchema } from "./standard-schema.js";
