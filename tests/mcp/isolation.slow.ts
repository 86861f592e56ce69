import { expect, test } from "vitest";
import { serveHttp } from "../../src/mcp/index.js";
import { clientKinds, connect } from "../support/mcp.js";
import { tenantTools, tenantView, userOf } from "../support/tenants.js";

const CALLS = 10_000;
const IN_FLIGHT_EACH = 4;

test("10,000 interleaved calls by two users never see each other's data or tools", { timeout: 900_000 }, async () => {
  const tools = tenantTools();
  const seen = { calls: 0, switches: 0, last: "" };
  const view = async (caller) => {
    if (seen.last !== userOf(caller)) seen.switches++;
    seen.last = userOf(caller);
    return tools.view(await tenantView(caller));
  };
  const server = await serveHttp(tools, { port: 0, view, data: userOf, handleSignals: false, shutdownTimeoutMs: 0 });
  let next = 0;

  async function work({ list, call }, user, other) {
    for (let id = next++; id < CALLS; id = next++) {
      if (id % 10 === 0) {
        const message = `Unknown tool "${other}_notes"; use ${user}_notes or shared.`;
        await expect(call(`${other}_notes`, { id })).rejects.toThrow(message);
      } else if (id % 10 === 1) {
        expect(await call("shared", { id, tenant: `${other}'s` })).toMatchObject({ isError: true });
      } else {
        const { structuredContent } = await call(id % 2 ? "shared" : `${user}_notes`, { id });
        expect(structuredContent).toEqual({ tenant: `${user}'s`, id, user });
      }
      seen.calls++;
      if (id % 25 !== 0) continue;
      const listed = (await list()).map(({ name, description }) => `${name}: ${description}`);
      expect(listed).toEqual([`${user}_notes: Echoes.`, `shared: Echoes for ${user}.`]);
    }
  }

  const users = [
    ["ann", "bob"],
    ["bob", "ann"],
  ];
  const callers = await Promise.all(
    clientKinds.flatMap((kind) =>
      users.map(async ([user, other]) => [
        await connect(kind, { url: server.url, headers: { "x-user": user } }),
        user,
        other,
      ]),
    ),
  );
  const workers = Array.from({ length: IN_FLIGHT_EACH }, () => callers.map((caller) => work(...caller)));
  await Promise.all(workers.flat()).finally(server.close);
  expect(seen.calls).toBe(CALLS);
  expect(seen.switches).toBeGreaterThan(CALLS / 10);
});
