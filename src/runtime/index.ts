export type { DefinitionFor, MessagesFor, ReplyFor, TargetName } from "../targets/index.js";
export type { Issue } from "../validate/issue.js";
export {
  type AdapterOptions,
  type AiSdkTool,
  type OpenAiAgentsTool,
  type StandardToolSchema,
  toAiSdk,
  toLangChain,
  toOpenAiAgents,
  toStandardSchema,
} from "./adapters/index.js";
export type { ToolsetData } from "./data.js";
export type { DataOf, Encoded, InstancesFor, ResultOf } from "./module-types.js";
export { createToolset } from "./toolset.js";
export type {
  CallError,
  CallOptions,
  CallResult,
  CheckOptions,
  DefinitionOptions,
  ErrorKind,
  Middleware,
  Presentation,
  Progress,
  Repair,
  RespondOptions,
  ToolCall,
  Toolset,
  ToolsetOptions,
} from "./types.js";
