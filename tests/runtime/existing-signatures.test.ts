import { beforeAll, describe, expect, test, vi } from "vitest";
import { buildExistingSignatures } from "../support/existing-signatures.js";
import { toolgen, writeFiles } from "../support/project.js";

let project: Awaited<ReturnType<typeof buildExistingSignatures>>;
let tools: ReturnType<typeof project.createTools>;
beforeAll(async () => {
  project = await buildExistingSignatures(7);
  tools = project.createTools({ services: { createNotes: await project.createNotes([]) } });
});

describe("@inject", () => {
  const user = { id: "ann" };

  test("takes its value from the call's data, and leaves a lone object spread", async () => {
    expect((await tools.call("rename", { to: "b" }, { data: { user } })).value).toBe("ann,b,en,false");
    expect((await tools.call("rename", { to: "b" }, { data: { user, locale: "de" } })).value).toBe("ann,b,de,false");
  });

  test("cannot be sent by the model", async () => {
    const { error } = await tools.call("rename", { to: "b", user: { id: "root" } }, { data: { user } });
    expect(error).toMatchObject({ kind: "invalid-arguments", issues: [{ path: "user" }] });
  });

  test.each([undefined, null, {}])("fails by name with the data %j", async (data) => {
    const { error } = await tools.call("rename", { to: "b" }, { data });
    expect(error).toMatchObject({ kind: "handler-error", message: expect.stringMatching(/did not run.*data\.user/) });
  });
});

test("an AbortSignal is the call's", async () => {
  expect((await tools.call("wait", {}, { timeout: 1 })).error.kind).toBe("timeout");
  expect(project.events.splice(0)).toEqual(["aborted"]);
});

test("destructured exports and generic functions run", async () => {
  expect((await tools.call("greet", { name: "Ann" })).value).toBe("Hello Ann");
  expect((await tools.call("bye")).value).toBe("Bye");
  expect((await tools.call("pick", { row: { id: 3 }, key: "id" })).value).toBe(3);
  expect((await tools.call("pick", { row: { id: 3 }, key: "other" })).error.kind).toBe("invalid-arguments");
});

describe("a factory's methods", () => {
  test("share its state, and are called on their object", async () => {
    expect((await tools.call("add", { text: "milk" })).value).toEqual(["> milk"]);
    expect((await tools.call("count")).value).toBe(1);
    await tools.call("clear");
    expect((await tools.call("count")).value).toBe(0);
  });

  test("need its result at start-up", () => {
    expect(() => project.createTools()).toThrow("{ services: { createNotes: createNotes(...) } }");
    expect(() => project.createTools({ services: { createNotes: project.createNotes([]) } })).toThrow(/await it/);
  });

  test("get it from the setup module under toolgen call", async () => {
    const { cwd } = project;
    const call = () => toolgen(["call", "add", '{"text": "tea"}'], { cwd });
    expect(await call()).toMatchObject({ code: 2, stderr: expect.stringMatching(/createNotes.*"setup"/) });
    writeFiles(cwd, {
      "toolgen.config.json": { setup: "src/setup.ts" },
      "src/setup.ts": `import { createNotes } from "./tools.js";
        export default async () => ({ services: { createNotes: await createNotes(["milk"]) } });`,
    });
    expect(await call()).toMatchObject({ code: 0, stdout: expect.stringMatching(/milk[\s\S]*> tea/) });
  });
});

describe("an async generator", () => {
  const run = async (name, args, options) => {
    const progress = [];
    const result = await tools.call(name, args, { onProgress: (step) => progress.push(step), ...options });
    return { ...result, progress };
  };

  test("gives its yields, cut down to their type, and leaks no field as progress", async () => {
    const { value, progress } = await run("build");
    expect([value, progress]).toEqual([
      [{ state: "working" }, { state: "done" }],
      [{ progress: 1 }, { progress: 2 }],
    ]);
  });

  test("gives what it returns, and yields text or counts as progress", async () => {
    expect(await run("copy", { files: 2 })).toMatchObject({
      value: { at: "1970-01-01T00:00:00.000Z" },
      progress: [
        { progress: 1, message: "starting" },
        { progress: 2, total: 2 },
      ],
    });
    expect((await run("copy", { files: 20 })).error).toMatchObject({ kind: "handler-error", message: "Unlucky." });
  });

  test("is ended when the call is cancelled", async () => {
    project.events.length = 0;
    const controller = new AbortController();
    const onProgress = vi.fn(() => controller.abort());
    const { error } = await run("copy", { files: 9 }, { signal: controller.signal, onProgress });
    await vi.waitFor(() => expect(project.events).toEqual(["closed"]));
    expect([error.kind, onProgress.mock.calls.length]).toEqual(["cancelled", 1]);
  });
});
