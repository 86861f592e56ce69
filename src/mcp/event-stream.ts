/** With this many events unread, the client gets no more progress notifications until it catches up. */
const MOST_UNREAD_EVENTS = 2000;
const NO_LIMIT = 2 ** 30;
const PROGRESS_EVENT = /^event: message\ndata: \{"jsonrpc":"2\.0","method":"notifications\/progress"/;

const isProgress = (event: Uint8Array): boolean =>
  PROGRESS_EVENT.test(new TextDecoder().decode(event.subarray(0, 100)));

/**
 * The SDK queues events however slowly the client reads. This passes them on, less the progress that the client is too
 * slow for. `onEnd` is called once the response is whole, or the client has hung up.
 */
export function forwardEvents(
  response: Response,
  { method, signal }: Request,
  onEnd?: (hungUp: boolean) => void,
): Response {
  if (!response.body || !response.headers.get("content-type")?.startsWith("text/event-stream")) {
    onEnd?.(false);
    return response;
  }
  const transform = (event: Uint8Array, queue: TransformStreamDefaultController<Uint8Array>): void => {
    const unread = NO_LIMIT - (queue.desiredSize ?? 0);
    if (unread < MOST_UNREAD_EVENTS || !isProgress(event)) queue.enqueue(event);
  };
  // Node sends the headers with the first bytes, and a stream of notifications may have none for a long time.
  const start = (queue: TransformStreamDefaultController<Uint8Array>): void => {
    if (method === "GET") queue.enqueue(new TextEncoder().encode(": open\n\n"));
  };
  const { readable, writable } = new TransformStream({ start, transform }, undefined, { highWaterMark: NO_LIMIT });
  response.body.pipeTo(writable, { signal }).then(
    () => onEnd?.(false),
    () => onEnd?.(true),
  );
  return new Response(readable, response);
}
