export type { DefinitionFor, MessagesFor, ReplyFor, TargetName } from "../targets/index.js";
export type { Issue } from "../validate/issue.js";
export { type AiSdkTool, toAiSdk } from "./adapters/ai-sdk.js";
export type { ApprovalRules } from "./adapters/approval.js";
export { toInterruptOn, toLangChain } from "./adapters/langchain.js";
export { type OpenAiAgentsTool, toOpenAiAgents } from "./adapters/openai-agents.js";
export type { AdapterOptions } from "./adapters/shown.js";
export { type StandardToolSchema, toStandardSchema } from "./adapters/standard-schema.js";
export type { ToolsetData } from "./data.js";
export type { ToolCall } from "./inputs.js";
export type {
  DataOf,
  Encoded,
  FinalValueOf,
  InputOf,
  InstancesFor,
  ParameterOf,
  ResultOf,
  ServiceOf,
  Takes,
  YieldOf,
  YieldsOf,
} from "./module-types.js";
export { createToolset } from "./toolset.js";
export type { Toolset, ToolTraits, ViewableToolset, ViewOptions } from "./toolset-types.js";
export type {
  CallError,
  CallOptions,
  CallResult,
  CheckOptions,
  DefinitionOptions,
  ErrorKind,
  Middleware,
  PreparedCall,
  Presentation,
  Progress,
  Question,
  Repair,
  RespondOptions,
  RunOptions,
  ToolsetOptions,
  // Modules of format 2 import this name.
  ToolsetOptions as ModuleOptions,
  UserAnswer,
} from "./types.js";
