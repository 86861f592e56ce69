import { expect, test } from "vitest";
import { start, textOf } from "../support/mcp.js";
import { bin, makeProject } from "../support/project.js";

test("an integer that reading the message rounded never reaches the handler", async () => {
  const source = `/**
 * Delete a row.
 * @tool
 * @param id - The row's number.
 */
export function del(id: number): string { return "deleted " + id; }`;
  const server = start([bin, "serve", "--cwd", makeProject({ "del.ts": source })]);
  server.send(
    '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"del","arguments":{"id":9007199254740993}}}',
  );
  const { result } = await server.answerTo(1);
  expect([result.isError, textOf(result)]).toEqual([true, expect.stringContaining("id: too large to hold exactly")]);
});
