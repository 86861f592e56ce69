import fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { clientKinds, connect, startHttp, textOf } from "../support/mcp.js";
import { makeProject, repository } from "../support/project.js";

export const sample = path.join(repository, "samples/tracker");

export const newDataFile = () => path.join(makeProject(), "issues.json");

/** Makes `total` good and bad calls, 100 at a time, and checks each answer and then the file. */
export async function checkUnderLoad(total) {
  const file = newDataFile();
  const server = await startHttp(sample, [], { env: { TRACKER_FILE: file } });
  const sessions = await Promise.all(clientKinds.map((kind) => connect(kind, { url: server.url })));
  await sessions[0].call("create_issue", { title: "shared", category: "chore" });
  const titles = new Map([[1, "shared"]]);
  const comments = [];

  const refused = async (answer, text) => {
    expect((await answer).isError).toBe(true);
    expect(textOf(await answer)).toContain(text);
  };
  const create = async (call, n) => {
    const { structuredContent: issue } = await call("create_issue", { title: `issue ${n}`, category: "bug" });
    expect(issue).toMatchObject({ title: `issue ${n}`, priority: 3 });
    expect(titles.has(issue.number)).toBe(false);
    titles.set(issue.number, issue.title);
  };
  const comment = async (call, n) => {
    const text = `comment ${n}`;
    const { structuredContent: issue } = await call("update_issue", { number: 1, action: { kind: "comment", text } });
    expect(issue.comments.at(-1).text).toBe(text);
    comments.push(text);
  };
  const read = async (call) => {
    const [number, title] = [...titles].at(-1);
    expect((await call("get_issue", { number })).structuredContent).toMatchObject({ number, title });
  };
  const steps = [
    create,
    (call, n) => refused(call("create_issue", { title: "x", category: "bug", priority: n + 6 }), `got ${n + 6}`),
    comment,
    (call, n) => refused(call("update_issue", { number: n + total, action: { kind: "close" } }), `issue ${n + total}.`),
    create,
    (call, n) => refused(call("update_issue", { number: 1, action: { kind: `k${n}` } }), `got "k${n}"`),
    read,
    (call, n) =>
      expect(call(`tool_${n}`, {})).rejects.toMatchObject({
        code: -32602,
        message: expect.stringContaining(`tool_${n}`),
      }),
  ];

  let next = 0;
  const work = async () => {
    for (let n = next++; n < total; n = next++) await steps[n % steps.length](sessions[n % sessions.length].call, n);
  };
  await Promise.all(Array.from({ length: 100 }, work));

  const saved = JSON.parse(fs.readFileSync(file, "utf8"));
  expect(saved).toHaveLength(1 + total / 4);
  expect(new Map(saved.map((issue) => [issue.number, issue.title]))).toEqual(titles);
  expect(saved[0].comments.map(({ text }) => text).sort()).toEqual(comments.sort());
}
