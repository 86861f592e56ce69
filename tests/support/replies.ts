import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A server on the loopback interface that gives the replies in turn and keeps the requests. */
export async function serve(replies, protocol = http) {
  const requests = [];
  const server = protocol.createServer(async (request, response) => {
    requests.push(await json(request));
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify(replies[requests.length - 1]));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
