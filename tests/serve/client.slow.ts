// What a handler can ask of its client, under `serve` and in a bundle.
import path from "node:path";
import { describe, expect, test } from "vitest";
import { clientKinds, connect, eventually, start, startHttp, textOf } from "../support/mcp.js";
import { bin, makeProject, toolgen, writeFiles } from "../support/project.js";
import { expectChanges, expectRootsAndLogs, studioFiles } from "../support/studio.js";

const cwd = makeProject(studioFiles);
const bundle = path.join(makeProject(), "server.mjs");
await toolgen(["bundle", "--out", bundle], { cwd });
const { output } = start([bundle, "--http", "0", "--host", "127.0.0.1"]);

const places = {
  "serve on stdio": { args: [bin, "serve", "--cwd", cwd] },
  "serve on HTTP": { url: (await startHttp(cwd)).url },
  "a bundle on stdio": { args: [bundle] },
  "a bundle on HTTP": { url: await eventually(() => / at (http:\S+)\n/.exec(output.stderr)[1]) },
};

async function subscriber(kind, place) {
  const session = await connect(kind, place);
  await Promise.all([session.listen(), session.subscribe("art://logo")]);
  return session;
}

describe.each(Object.keys(places))("%s", (name) => {
  test.each(clientKinds)("%s", async (kind) => {
    await expectRootsAndLogs(kind, places[name]);
    const session = await subscriber(kind, places[name]);
    await expectChanges(session);
    expect(textOf(await session.call("broken")).includes("password")).toBe(name.endsWith("stdio"));
  });
});

test("on stdio, a bundle leaves --host to its setup", async () => {
  const { call } = await connect("v1", { args: [bundle, "--host", "db.example"] });
  expect(textOf(await call("words"))).toBe("--host,db.example");
});

test("under toolgen call there is no client", async () => {
  expect((await toolgen(["call", "look"], { cwd })).stdout).toBe('{"hasRoots":false,"runs":1}\n');
});

test.each(["stdio", "HTTP"])(
  "on %s, subscriptions and the client's name outlive a reload and a crash",
  async (transport) => {
    const crash =
      '/** End the process. @tool */ export function crash(): void { process.kill(process.pid, "SIGKILL"); }';
    const folder = makeProject({ ...studioFiles, "crash.ts": crash });
    const place =
      transport === "HTTP"
        ? await startHttp(folder, ["--watch"])
        : { args: [bin, "serve", "--watch", "--cwd", folder] };
    const sessions = await Promise.all(clientKinds.map((kind) => subscriber(kind, place)));
    for (const session of sessions) await expectChanges(session);
    writeFiles(folder, { "more.ts": "/** Do nothing. @tool */ export function more(): void {}" });
    for (const session of sessions) {
      await eventually(async () =>
        expect(await session.list()).toContainEqual(expect.objectContaining({ name: "more" })),
      );
      for (const isAfterCrash of [false, true]) {
        if (isAfterCrash) expect(textOf(await session.call("crash"))).toContain("SIGKILL");
        session.seen.notifications.length = 0;
        await expectChanges(session);
        expect(JSON.parse(textOf(await session.call("look"))).name).toBe("test");
      }
      expect(session.seen.errors).toEqual([]);
    }
  },
);
