import type { TargetName } from "../../targets/index.js";
import type { CallOptions } from "../types.js";

/** The options of every call that the framework makes. The signal comes from the framework. */
export interface AdapterOptions<Data = unknown> extends Omit<CallOptions<Data>, "signal" | "target"> {
  /** The provider behind the framework, whose rules and strict mode apply. The default is "openai-responses". */
  target?: TargetName | undefined;
}
