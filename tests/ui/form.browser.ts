import { beforeAll, expect, test } from "vitest";
import { makeProject, toolgen } from "../support/project.js";
import { button, choose, copied, field, latest, openPage, region, submit, textOf } from "./chromium.js";
import { startUi } from "./start.js";

const SOURCE = `
import type { Ask } from "toolgen";

/** Give back what came. @tool */
export function echo(given: {
  text?: string;
  size?: number;
  since?: Date;
  /** @format date */
  day?: string;
  levels?: (number | null)[];
  mixed?: (string | number)[];
  pair?: [x: number, y?: string];
  labels?: Record<string, string>;
  note?: string | null;
  limit?: "auto" | number;
  anything?: unknown;
}): string { return JSON.stringify(given); }

/** Open a ticket. @tool */
export function ticket(tenant: { id: string }, topic: string): string { return tenant.id + ": " + topic; }

/** Wait for a yes. @tool */
export async function hold(ask: Ask<{ why?: string }>): Promise<string> { await ask("Go on?"); return "Went on."; }

/** Say it again and again. @tool */
export function chant(): string { return "la ".repeat(100_000) + "end"; }

/** Kept from callers. @tool */
export function secret(): void {}

/** Ask for a ticket's story. @mcpPrompt ticket */
export function story(era: string): string { return era; }
`;

const FILES = {
  "package.json": { type: "module" },
  "tools.ts": SOURCE,
  // Strict mode spells records, tuples and unknown values otherwise, and a view takes arguments away.
  "toolgen.config.json": { strict: true, setup: "setup.ts", outputs: [{ file: "tools.json", target: "openai-chat" }] },
  "setup.ts": `export default () => ({
    strict: true,
    view: () => ({ names: ["echo", "ticket", "hold", "chant"], bind: { tenant: { id: "acme" } } }),
  });`,
};

let url: string;
let cwd: string;
beforeAll(async () => {
  cwd = makeProject(FILES);
  ({ url } = await startUi(cwd));
});

const openItem = async (name) => choose(await openPage(url), name);
const sent = async (page) => JSON.parse(await submit(page));
const isFocused = (locator) => locator.evaluate((element) => element === document.activeElement);

async function expectStoppedAt(page, name) {
  const before = await page.locator(".run").count();
  await button(page, "Call tool").click();
  expect(await isFocused(field(page, name)), name).toBe(true);
  expect(await page.locator(".run").count()).toBe(before);
}

async function loadJson(page, json) {
  await field(page, "JSON").check();
  await field(page, "Arguments as JSON").fill(json);
  await field(page, "Form").check();
}

test("in a strict project, the handler gets what the form shows", async () => {
  const page = await openItem("echo");
  await field(page, "text").fill("erased");
  await field(page, "text").fill("");
  await field(page, "size").fill("1e21");
  await button(page, "Add pair").click();
  await field(page, "pair x").fill("2");
  await button(page, "Add labels").click();
  await field(page, "New key in labels").fill("__proto__");
  await page.keyboard.press("Enter");
  await page.keyboard.type("own");
  await field(page, "note").selectOption("null");
  await field(page, "anything").fill('"123"');
  expect(await submit(page).then((json) => json.replace(/\s/g, ""))).toBe(
    '{"size":1e+21,"pair":[2],"labels":{"__proto__":"own"},"note":null,"anything":"123"}',
  );
  expect(await latest(page).textContent()).not.toContain("Repaired");
});

test("what is begun and is no value yet stops the call, and Reset clears it", async () => {
  const page = await openItem("echo");
  const beginnings = {
    since: () => field(page, "since").pressSequentially("0301"),
    "levels 1": () => button(page, "Add levels").click(),
    "note value": () => field(page, "note").selectOption("string"),
    anything: () => field(page, "anything").fill('{"a": '),
    async "New key in labels"() {
      await button(page, "Add labels").click();
      await page.keyboard.type("front");
    },
    async front() {
      await button(page, "Add labels").click();
      await page.keyboard.type("front\n");
    },
  };
  for (const [name, begin] of Object.entries(beginnings)) {
    await begin();
    await expectStoppedAt(page, name);
    await button(page, "Reset").click();
  }
  expect(await sent(page)).toEqual({});
});

test("an item keeps its branch when the one above goes, and when its box is emptied", async () => {
  const page = await openItem("echo");
  await loadJson(page, '{"mixed": [1, "5"]}');
  await field(page, "mixed 1").selectOption("string");
  await field(page, "mixed 1").selectOption("number");
  await button(page, "Remove mixed 1").click();
  expect(await field(page, "mixed 1").locator(":checked").textContent()).toBe("string");
  expect(await isFocused(field(page, "mixed 1"))).toBe(true);
  await field(page, "mixed 1 value").fill("");
  await page.keyboard.type("6");
  expect(await sent(page)).toEqual({ mixed: ["6"] });
});

test("a value that its usual box cannot hold is shown as it is", async () => {
  const page = await openItem("echo");
  await loadJson(page, '{"text": "", "since": "1", "day": "2027-02-30", "limit": "all", "size": true}');
  const shown = { text: '""', since: "1", day: "2027-02-30", size: "true" };
  for (const [name, text] of Object.entries(shown)) expect(await field(page, name).inputValue()).toBe(text);
  expect(await field(page, "limit value").locator(":checked").textContent()).toBe("all (not a choice)");
  await field(page, "day").fill("");
  expect(await field(page, "day").getAttribute("type")).toBe("date");
  expect(await isFocused(field(page, "day"))).toBe(true);
});

test("JSON reaches the tool with the digits that were typed, as under call", async () => {
  const page = await openItem("echo");
  const json = '{"size": 9007199254740993}';
  await field(page, "JSON").check();
  await field(page, "Arguments as JSON").fill(json);
  expect(`${await submit(page)}\n`).toBe((await toolgen(["call", "echo", json], { cwd })).stderr);
});

test("the form leaves out what the setup's view binds, and says what it hides", async () => {
  const page = await openItem("secret");
  await page.getByText("hides this tool").waitFor();
  await page.getByRole("option", { name: /Open a ticket/ }).click();
  await page.getByText("fills in tenant").waitFor();
  await field(page, "topic").fill("brakes");
  expect(await submit(page)).toBe("acme: brakes");
});

test("a prompt has its own findings, though a tool has its name", async () => {
  const page = await openPage(url);
  await page.getByRole("option", { name: /ticket's story/ }).click();
  await textOf(region(page, "Findings")).toContain('"era" has no description');
  expect(await region(page, "Findings").textContent()).not.toContain("topic");
  await page.getByRole("option", { name: /Open a ticket/ }).click();
  await textOf(region(page, "Findings")).toContain('"topic" has no description');
  expect(await page.getByRole("main").textContent()).not.toContain('"era"');
});

test("a call runs while another tab's waits for an answer", async () => {
  const [first, second] = [await openItem("hold"), await openItem("echo")];
  await button(first, "Call tool").click();
  await first.getByRole("dialog").waitFor();
  await button(second, "Call tool").click();
  await textOf(latest(second)).toMatch(/^ok/);
  await first.close();
});

test("of a large result the start is shown, and all is copied", async () => {
  const page = await openItem("chant");
  expect(await submit(page)).toHaveLength(100_000);
  await textOf(latest(page)).toContain("all 300,003 characters");
  expect(await copied(page, "the result")).toBe(`${"la ".repeat(100_000)}end`);
});
