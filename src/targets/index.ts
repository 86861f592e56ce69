export { checkAsWritten } from "./check-set.js";
export { type Envelope, type KeyPath, type Part, readPath } from "./envelope.js";
export { exportTools, strictSpelling } from "./export.js";
export { isTargetName, type TargetName, targetNames } from "./names.js";
export { type DefinitionFor, type MessagesFor, type ReplyFor, targets } from "./registry.js";
