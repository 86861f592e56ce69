export type { DefinitionFor, MessagesFor, ReplyFor, TargetName } from "../targets/index.js";
export type { Issue } from "../validate/issue.js";
export { type AiSdkTool, toAiSdk } from "./adapters/ai-sdk.js";
export type { ApprovalRules } from "./adapters/approval.js";
export { toInterruptOn, toLangChain } from "./adapters/langchain.js";
export { type OpenAiAgentsTool, toOpenAiAgents } from "./adapters/openai-agents.js";
export type { AdapterOptions } from "./adapters/shown.js";
export { type StandardToolSchema, toStandardSchema } from "./adapters/standard-schema.js";
export type { ToolCall } from "./inputs.js";
export type * from "./module-types.js";
export type { ToolsetData } from "./toolset/data.js";
export { createToolset } from "./toolset/toolset.js";
export type * from "./toolset-types.js";
export type * from "./types.js";
// Modules of format 2 import this name.
export type { ToolsetOptions as ModuleOptions } from "./types.js";
