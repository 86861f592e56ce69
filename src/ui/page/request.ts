import { useEffect, useMemo, useState } from "preact/hooks";
import type { PageApi } from "../api.js";

type RequestOf<Route extends keyof PageApi> = Parameters<PageApi[Route]>[0];

export const UNREACHABLE = "toolgen is not running. Start `toolgen ui` again, and open the address that it prints.";

/** Throws the server's own words for a refusal. The address is relative, and so carries the secret. */
export async function postJson(route: string, body: object, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(route, { method: "POST", body: JSON.stringify(body), signal }).catch(() => undefined);
  if (!response?.ok) throw new Error(response ? await response.text() : UNREACHABLE);
  return response;
}

export async function askServer<Route extends keyof PageApi>(
  route: Route,
  request: RequestOf<Route>,
  signal?: AbortSignal,
): Promise<ReturnType<PageApi[Route]>> {
  return (await postJson(route, request, signal)).json();
}

export interface Reply<Value> {
  /** The last one that came, which stays on the screen while the next is awaited. */
  value?: Value;
  error?: string;
  /** Whether it answers the present request. */
  isFresh: boolean;
}

/** Asks again whenever a member of the request changes, or `version` does, once typing has paused for `delayMs`. */
export function useReply<Route extends keyof PageApi>(
  route: Route,
  request: RequestOf<Route> | undefined,
  { delayMs = 120, version }: { delayMs?: number; version?: unknown } = {},
): Reply<ReturnType<PageApi[Route]>> {
  const asked = useMemo(() => ({ request }), [version, !request, ...Object.values(request ?? {})]);
  const [reply, setReply] = useState<{ to?: object; value?: ReturnType<PageApi[Route]>; error?: string }>({});
  useEffect(() => {
    if (!asked.request) return setReply({ to: asked });
    const { request: sent } = asked;
    const outdated = new AbortController();
    const send = async (): Promise<void> => {
      const answer = await askServer(route, sent, outdated.signal).then(
        (value) => ({ value }),
        (error: Error) => ({ error: error.message }),
      );
      if (!outdated.signal.aborted) setReply({ to: asked, ...answer });
    };
    const timer = setTimeout(send, reply.value === undefined ? 0 : delayMs);
    return () => {
      clearTimeout(timer);
      outdated.abort();
    };
  }, [asked]);
  return { ...reply, isFresh: reply.to === asked };
}
