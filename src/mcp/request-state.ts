import {
  createRequestStateCodec,
  INVALID_PARAMS,
  ProtocolError,
  type RequestStateCodec,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { canonicalText } from "../support/json.js";
import { callerKey, callerOf } from "./caller.js";

const KEY_BYTES = 32;
/** Lets a server's own `requestState.verify` tell our states from its own. */
const STATE_PREFIX = "toolgen.";

export type StateKey = string | Uint8Array;

/** Made on first use, since some edge runtimes give no random numbers while a module loads. */
let processKey: Uint8Array | undefined;

export function checkStateKey(key: unknown): void {
  if (key === undefined || ((typeof key === "string" || key instanceof Uint8Array) && key.length >= KEY_BYTES)) return;
  throw new TypeError(
    `stateKey must be a secret of at least ${KEY_BYTES} bytes, such as the output of: openssl rand -hex 32`,
  );
}

/** Signs what a client keeps for us between rounds. It is good for one caller and one request, for ten minutes. */
export class SignedState<State> {
  private readonly codec: RequestStateCodec<State>;

  /** `request` is the name and the arguments. */
  constructor(
    private readonly context: ServerContext,
    request: unknown,
    key: StateKey | undefined,
  ) {
    processKey ??= crypto.getRandomValues(new Uint8Array(KEY_BYTES));
    const bind = (): string => canonicalText([callerKey(callerOf(context)), request]);
    this.codec = createRequestStateCodec({ key: key ?? processKey, bind });
  }

  async sign(state: State): Promise<string> {
    return STATE_PREFIX + (await this.codec.mint(state, this.context));
  }

  async verify(text: unknown): Promise<State> {
    const signed = typeof text === "string" && text.startsWith(STATE_PREFIX) ? text.slice(STATE_PREFIX.length) : "";
    return this.codec.verify(signed, this.context).catch(() => {
      // The SDK's own refusal, which does not say what was wrong.
      throw new ProtocolError(INVALID_PARAMS, "Invalid or expired requestState", { reason: "invalid_request_state" });
    });
  }
}
