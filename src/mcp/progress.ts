import type { ServerContext } from "@modelcontextprotocol/server";
import type { Progress } from "../runtime/types.js";

/** Sending ends on a later turn, so the reports of a loop that never awaits all stay in memory until it does. */
const MOST_UNFINISHED = 1000;
const INTERVAL_BEYOND_MS = 100;

/** Undefined if the call did not ask for progress. */
export function progressReporter({ mcpReq }: ServerContext): ((progress: Progress) => void) | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let unfinished = 0;
  let lastSent = 0;
  const finish = (): number => unfinished--;
  return (progress) => {
    if (unfinished >= MOST_UNFINISHED && Date.now() - lastSent < INTERVAL_BEYOND_MS) return;
    unfinished++;
    lastSent = Date.now();
    // Sending fails if the client has gone, which must not fail the handler.
    mcpReq.notify({ method: "notifications/progress", params: { progressToken, ...progress } }).then(finish, finish);
  };
}
