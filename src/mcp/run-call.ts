import {
  type InputRequiredResult,
  ResourceNotFoundError,
  UrlElicitationRequiredError,
} from "@modelcontextprotocol/server";
import { isToolError } from "../api/tool-error.js";
import { failure, issueLines } from "../runtime/call/failure.js";
import type { LifetimeOptions } from "../runtime/call/lifetime.js";
import type { BoundTool } from "../runtime/toolset/handlers.js";
import type { CallResult } from "../runtime/types.js";
import type { Call } from "./conversation.js";
import type { Peer } from "./peer.js";
import { runRound } from "./rounds.js";
import { missingScope, type Served } from "./served.js";

export const masksErrors = ({ tools, options }: Served, { caller }: Peer): boolean =>
  options.maskErrors ?? tools.internal.maskErrors ?? caller.request !== undefined;

export function scopeRefusal({ caller }: Peer, scopes: readonly string[] | undefined): string | undefined {
  const missing = missingScope(caller, scopes);
  return missing && `This needs the scope ${missing}, which the caller's token lacks.`;
}

/** Logs an error that the caller may not read, and gives the words that lead from their failure to the log. */
function logMasked(name: string, error: unknown): string {
  // These two are thrown to give an answer of the protocol's.
  if (error instanceof UrlElicitationRequiredError || error instanceof ResourceNotFoundError) return "";
  const id = crypto.randomUUID();
  console.error("toolgen: %s failed, with error id %s:", name, id, error);
  return ` The server's log has the cause, under error id ${id}.`;
}

/** Runs a tool, a resource or a prompt for one request, with what the server gives each call. */
export async function runCall(
  served: Served,
  peer: Peer,
  { name, scopes, fixed }: Pick<BoundTool, "name" | "scopes" | "fixed">,
  args: unknown,
  call: Call,
): Promise<CallResult | InputRequiredResult> {
  const [{ options }, { caller }] = [served, peer];
  const refusal = scopeRefusal(peer, scopes);
  if (refusal) return failure("handler-error", refusal);
  const mask = masksErrors(served, peer) && ((error: unknown): string => logMasked(name, error));
  const settings: LifetimeOptions = { caller, mask, dropsCancelled: true };
  try {
    if (options.data) settings.data = await options.data(caller);
    if (options.request) settings.request = await options.request(caller);
  } catch (error) {
    // Such an error may name a credential or a database, so it is masked everywhere.
    const masked = (): string => `The server could not identify the caller.${logMasked("the `data` function", error)}`;
    return failure("handler-error", isToolError(error) ? error.message : masked());
  }
  const result = await runRound(served, peer, [name, args ?? {}, fixed?.values], (given) =>
    call({ ...settings, ...given }),
  );
  // A server's developer reads its log, and never sees a call's result.
  if (!("resultType" in result) && result.ok && result.warnings)
    console.error(`toolgen: the result of ${name} does not fit its return type:${issueLines(result.warnings)}`);
  return result;
}
