import http from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** Plays OpenAI's Responses API on this machine: it asks for `calls`, as `[name, args]`, and then says "Done." */
export async function responsesServer(calls) {
  const requests = [];
  const asked = calls.map(([name, args], at) => ({
    type: "function_call",
    id: `f${at}`,
    call_id: `c${at}`,
    name,
    arguments: typeof args === "string" ? args : JSON.stringify(args),
    status: "completed",
  }));
  const content = [{ type: "output_text", text: "Done.", annotations: [] }];
  const said = [{ type: "message", id: "m", role: "assistant", status: "completed", content }];
  const server = http.createServer(async (request, response) => {
    const output = requests.push(await json(request)) === 1 ? asked : said;
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ id: `r${requests.length}`, object: "response", status: "completed", output }));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  const outputs = () =>
    requests[1].input.filter(({ type }) => type === "function_call_output").map(({ output }) => output);
  return { baseURL: `http://127.0.0.1:${server.address().port}/v1`, requests, outputs };
}
