export { isTargetName, type TargetName, targetNames } from "../model/target-names.js";
export { checkAsWritten } from "./check-set.js";
export { type Envelope, type KeyPath, type Part, readPath } from "./envelope.js";
export { exportTools, strictSchemaFor } from "./export.js";
export { type DefinitionFor, type MessagesFor, type ReplyFor, targets } from "./registry.js";
