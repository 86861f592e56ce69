import type { InstanceOptions, ToolsetOptions } from "../runtime/types.js";
import type { AccessOptions, ServeOptions } from "./options.js";

/** The options of `createTools` and of the server. Where to listen is for the command line to say. */
export interface SetupOptions<Data = unknown>
  extends ToolsetOptions<Data>,
    InstanceOptions,
    Omit<ServeOptions<Data>, "handleSignals">,
    AccessOptions {}

export interface SetupContext {
  /** The words after `--` for `serve` and `call`. For a bundle, all its arguments but `--http` and `--host`. */
  args: string[];
}

/** The default export of the module that the configuration's `setup` names. */
export type Setup<Data = unknown> = (context: SetupContext) => SetupOptions<Data> | Promise<SetupOptions<Data>>;
