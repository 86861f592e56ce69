import { beforeAll, describe, expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import {
  button,
  choose,
  copied,
  expectAccessible,
  field,
  latest,
  openPage,
  region,
  submit,
  textOf,
} from "./chromium.js";
import { startUi } from "./start.js";

const SOURCE = `
import type { Ask, Int } from "toolgen";

/** Book a table. @tool */
export async function book(ask: Ask<{ name: string; /** @maximum 8 @default 2 */ guests?: Int }>): Promise<string> {
  return JSON.stringify(await ask("Who is coming?"));
}

/** Give back what came. @tool repeat */
export function echoAll(given: {
  parts?: { /** @minimum 1 */ count: Int }[];
  serial?: number;
  text?: string;
  stock?: Record<string, number>;
  handover?: { by: "pickup"; day: string } | { by: "courier"; address: string };
}): string { return JSON.stringify(given); }

/** Write a reminder. @mcpPrompt */
export function remind(tone: "kind" | "firm" | null, note: string | null): string { return tone + " " + note; }

/** One bike. @mcpResource bikes://{frame} */
export function bike(frame: string): string { return frame; }
`;

let url: string;
beforeAll(async () => {
  ({ url } = await startUi(
    makeProject({ "tools.ts": SOURCE, "tsconfig.json": { compilerOptions: { strict: true } } }),
  ));
});

const open = async (name) => choose(await openPage(url), name);
const marked = (within) => within.locator('[aria-invalid="true"]');

describe("Tools", () => {
  test("an answer that is refused comes back with its reason, and as it was typed", async () => {
    const page = await open("book");
    await button(page, "Call tool").click();
    await field(page, "name").fill("Okafor");
    await field(page, "guests").fill("9");
    await button(page, "Answer").click();
    await textOf(page.getByRole("dialog").locator(".issue")).toContain("8");
    expect([await field(page, "name").inputValue(), await marked(page).inputValue()]).toEqual(["Okafor", "9"]);
    await field(page, "guests").fill("8");
    await button(page, "Answer").click();
    await textOf(latest(page)).toMatch(/"name": "Okafor",\s+"guests": 8/);
  });

  test("a prompt's argument has no choice of null", async () => {
    const page = await open("remind");
    expect(await page.locator("form option").allTextContents()).toEqual(["Choose…", "kind", "firm"]);
    await field(page, "JSON").check();
    await field(page, "Arguments as JSON").fill('{"tone": "kind", "note": null}');
    expect(await submit(page, "Get prompt")).toContain("note: null cannot be sent");
  });

  test("a resource's empty variable is named and marked", async () => {
    const page = await open("bike");
    expect(await submit(page, "Read resource")).toContain("frame: missing");
    expect(await field(page, "frame").getAttribute("aria-invalid")).toBe("true");
    await field(page, "frame").fill("a/b");
    expect(await submit(page, "Read resource")).toContain("frame: must not hold a slash");
    expect(await marked(page).inputValue()).toBe("a/b");
  });

  test("a bad value in a list's second item marks that box, until it is changed", async () => {
    const page = await open("repeat");
    await button(page, "Add parts").click();
    await button(page, "Add to parts").click();
    await field(page, "count").first().fill("1");
    await field(page, "count").last().fill("0");
    expect(await submit(page)).toContain("parts[1].count");
    expect(await marked(page).inputValue()).toBe("0");
    await expectAccessible(page);
    await field(page, "count").last().fill("3");
    expect(await marked(page).count()).toBe(0);
    await button(page, "Remove parts 1").dblclick();
    expect(await field(page, "count").inputValue()).toBe("3");
    await button(page, "Undo").click();
    expect(await field(page, "count").count()).toBe(2);
  });

  test("17 digits stay as they were typed, through the form and a reload", async () => {
    const page = await open("repeat");
    await field(page, "JSON").check();
    await field(page, "Arguments as JSON").fill('{"serial": 12345678901234567}');
    await field(page, "Form").check();
    await page.reload();
    expect(await field(page, "serial").inputValue()).toBe("12345678901234567");
    await field(page, "text").fill("a");
    await field(page, "JSON").check();
    expect(await field(page, "Arguments as JSON").inputValue()).toContain('"serial": 12345678901234567,');
    await field(page, "Form").check();
    expect(await submit(page)).toContain("serial: the integer 12345678901234567 is too large");
    expect(await marked(page).inputValue()).toBe("12345678901234567");
  });

  test("long digits typed in a box, a new key and a carriage return survive the JSON tab", async () => {
    const page = await open("repeat");
    await field(page, "JSON").check();
    await field(page, "Arguments as JSON").fill('{"text": "a\\r\\nb", "stock": {}}');
    await field(page, "Form").check();
    await field(page, "serial").pressSequentially("+012345678901234567.5");
    await field(page, "New key in stock").fill("tyres");
    await field(page, "JSON").check();
    expect(await field(page, "Arguments as JSON").inputValue()).toContain('"serial": 12345678901234567.5');
    await field(page, "Form").check();
    const typed = await Promise.all(["text", "New key in stock"].map((name) => field(page, name).inputValue()));
    expect(typed).toEqual(['"a\\r\\nb"', "tyres"]);
  });

  test("a search by the function's name finds the tool, which stays when the search is cleared", async () => {
    const page = await openPage(url);
    await field(page, "Search").fill("echoAll");
    await field(page, "text").fill("long ".repeat(60));
    await submit(page);
    await field(page, "Search").fill("");
    await textOf(page.locator('[aria-selected="true"]')).toContain("repeat");
    expect(await copied(page, "the arguments")).toBe(JSON.stringify({ text: "long ".repeat(60) }));
  });

  test("a union's branch has its text again on the way back", async () => {
    const page = await open("repeat");
    await field(page, "handover").selectOption({ label: "by: courier" });
    await field(page, "address").fill("1 Mill Lane");
    await field(page, "handover").focus();
    await field(page, "handover").selectOption({ label: "by: pickup" });
    await button(page, "Undo").click();
    expect(await field(page, "handover").locator(":checked").textContent()).toBe("by: courier");
    expect(await field(page, "day").count()).toBe(0);
    await field(page, "handover").selectOption({ label: "by: pickup" });
    for (const tab of ["JSON", "Form"]) await field(page, tab).check();
    await field(page, "handover").selectOption({ label: "by: courier" });
    expect(await field(page, "address").inputValue()).toBe("1 Mill Lane");
  });
});

describe("Build", () => {
  const row = (page, at) => page.getByRole("group", { name: `Parameter ${at}`, exact: true });
  const names = (page) => field(page, "Name").evaluateAll((boxes) => boxes.map(({ value }) => value));

  test("a double click removes one row, and Remove, Clear and Example can be undone", async () => {
    const page = await openPage(`${url}#build`);
    await field(row(page, 3), "Name").fill("mine");
    await button(page, "Remove parameter 1").dblclick();
    expect(await names(page)).toEqual(["area", "mine"]);
    await button(page, "Clear").dblclick();
    await button(page, "Example").click();
    for (const expected of [[], ["area", "mine"], ["guests", "area", "mine"]]) {
      await button(page, "Undo").click();
      expect(await names(page)).toEqual(expected);
    }
    await button(page, "Redo").click();
    expect(await names(page)).toEqual(["area", "mine"]);
  });

  test("the second click on Remove changes nothing else, in a small window", async () => {
    const page = await openPage(`${url}#build`, { viewport: { width: 1536, height: 730 } });
    await button(page, "Remove parameter 1").dblclick({ delay: 60 });
    await button(page, "Undo").click();
    expect(await names(page)).toEqual(["guests", "area", "allergies"]);
  });

  test.each(['["a", "b"]', "'a', 'b'", '"a" | "b"'])("the allowed values %s are a and b", async (typed) => {
    const page = await openPage(`${url}#build`);
    await row(page, 2).getByLabel("Allowed values").fill(typed);
    await textOf(region(page, "Definition")).toMatch(/"enum": \[\s*"a",\s*"b"\s*\]/);
  });

  test("a finding stands at its row, and its hint speaks of the page", async () => {
    const page = await openPage(`${url}#build`);
    await row(page, 3).getByLabel("Allowed values").fill("nuts");
    await textOf(row(page, 3)).toContain("is the only value allowed");
    await field(row(page, 2), "Name").fill("guests");
    await textOf(row(page, 2)).toContain('two parameters are named "guests"');
    await row(page, 1).getByLabel("Description").fill("");
    await textOf(region(page, "Findings")).toContain("under Description");
    await field(page, "Tool name").fill("my tool!");
    await field(page, "Tool description").fill("");
    await expect.poll(() => region(page, "Tool").locator("> .issue.error").count()).toBe(2);
    await expectAccessible(page);
  });

  test("the function comes with the command that gives a strict definition", async () => {
    const page = await openPage(`${url}#build`);
    await field(page, "Strict").check();
    await textOf(region(page, "Function")).toContain("--strict");
    expect(await copied(page, "the function")).toMatch(/^\/\/ Run: npx --no toolgen gen --strict\n/);
  });
});

describe("Check", () => {
  test("a fix can be undone after a visit to Build", async () => {
    const page = await openPage(`${url}#check`);
    const before = await copied(page, "the text");
    await button(page, "See the fix").click();
    await button(page, "Apply the fix").click();
    await textOf(region(page, "Structure")).toContain("Well formed");
    for (const name of ["Build", "Check"]) await page.getByRole("link", { name }).click();
    await button(page, "Undo").click();
    await textOf(region(page, "Structure")).toContain("3 errors");
    expect(await copied(page, "the text")).toBe(before);
  });

  test("answers while the project is still being read", async () => {
    // Reading waits for this schema's module, which does not end.
    const source = `import { z } from "zod";
      export const Slow = (Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20_000), z.object({}));
      /** Wait.\n * @tool\n * @schema Slow */ export function wait(args: z.infer<typeof Slow>): void {}`;
    const slow = await startUi(makeProject({ "tools.ts": source }, { packages: ["zod"] }));
    const page = await openPage(slow.url);
    await page.getByRole("link", { name: "Check" }).click();
    await textOf(region(page, "Structure")).toContain("3 errors");
    await page.getByRole("link", { name: "Tools" }).click();
    expect(await page.getByRole("heading").textContent()).toBe("Reading the project…");
  });
});
