import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { PageApi } from "../api.js";
import { configuration } from "./state.js";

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
): Promise<ReturnType<PageApi[Route]>> {
  return (await postJson(route, request)).json();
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
  { delayMs = 120, version = configuration.value }: { delayMs?: number; version?: unknown } = {},
): Reply<ReturnType<PageApi[Route]>> {
  const asked = useMemo(() => ({ request }), [version, !request, ...Object.values(request ?? {})]);
  const [reply, setReply] = useState<{ to?: object; value?: ReturnType<PageApi[Route]>; error?: string }>({});
  // One at a time: the server finishes whatever it was sent, so the keys typed into a large text would pile up.
  const last = useRef(Promise.resolve());
  useEffect(() => {
    if (!asked.request) return setReply({ to: asked });
    const { request: sent } = asked;
    let isOutdated = false;
    const send = async (): Promise<void> => {
      if (isOutdated) return;
      const answer = await askServer(route, sent).then(
        (value) => ({ value }),
        (error: Error) => ({ error: error.message }),
      );
      if (!isOutdated) setReply({ to: asked, ...answer });
    };
    const enqueue = (): void => {
      last.current = last.current.then(send);
    };
    const timer = setTimeout(enqueue, reply.value === undefined ? 0 : delayMs);
    return () => {
      clearTimeout(timer);
      isOutdated = true;
    };
  }, [asked]);
  return { ...reply, isFresh: reply.to === asked };
}
