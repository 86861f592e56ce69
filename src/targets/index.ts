export { type Envelope, type KeyPath, type Part, readPath } from "./envelope.js";
export { exportTools } from "./export.js";
export {
  type DefinitionFor,
  isTargetName,
  type MessagesFor,
  type ReplyFor,
  type TargetName,
  targetNames,
  targets,
} from "./registry.js";
