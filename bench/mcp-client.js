import { spawn } from "node:child_process";
import { once } from "node:events";
import readline from "node:readline";

/** Starts a server and opens MCP over stdio. It does no more than frame JSON, so that the server is what is measured. */
export async function connect(args) {
  const child = spawn(process.execPath, args, { stdio: "pipe" });
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
  });
  const waiting = new Map();
  const closed = once(child, "close").then(([code]) => {
    for (const { reject } of waiting.values())
      reject(new Error(`${args.join(" ")} ended with ${code} before it answered\n${log}`));
  });
  readline.createInterface({ input: child.stdout }).on("line", (line) => {
    const { id, result, error } = JSON.parse(line);
    if (error) waiting.get(id)?.reject(new Error(error.message));
    else waiting.get(id)?.resolve(result);
    waiting.delete(id);
  });
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let lastId = 0;
  const request = (method, params) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject });
      send({ id: lastId, method, params });
    });
  const clientInfo = { name: "bench", version: "1.0.0" };
  await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  send({ method: "notifications/initialized" });
  return {
    request,
    call: (name, args) => request("tools/call", { name, arguments: args }),
    close: () => {
      child.kill();
      return closed;
    },
  };
}
