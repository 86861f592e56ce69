import { beforeAll, expect, test } from "vitest";
import { makeProject, toolgen, writeFiles } from "../support/project.js";
import {
  button,
  choose,
  copied,
  expectAccessible,
  field,
  hasInjected,
  latest,
  openPage,
  region,
  submit,
  textOf,
} from "./chromium.js";
import { startUi, strictDefinitions } from "./start.js";
import { greetSource, MARKUP, WORKSHOP } from "./workshop.js";

let url: string;
beforeAll(async () => {
  ({ url } = await startUi(makeProject(WORKSHOP), ["--no-open", "--", "Ada"]));
});

const openItem = async (name, options) => choose(await openPage(url, options), name);

test("a form of objects, lists, unions, enums, dates and records calls the handler through the setup", async () => {
  const page = await openItem("bookRepair", { timezoneId: "Europe/Berlin" });
  await field(page, "name").fill("Grace");
  await field(page, "notify").selectOption("false");
  await field(page, "urgency").selectOption("this week");
  await field(page, "from").fill("2027-03-01T09:30");
  await button(page, "Add parts").click();
  await field(field(page, "parts 1"), "code").fill("wrong");
  await button(page, "Add to parts").click();
  await field(field(page, "parts 2"), "code").fill("007");
  await button(page, "Remove parts 1").click();
  await field(page, "handover").selectOption("by: courier");
  await field(page, "address").fill("1 Mill Lane");
  await field(page, "handover").selectOption("by: pickup");
  await field(page, "day").fill("2027-03-05");
  await button(page, "Add pressures").click();
  await field(page, "New key in pressures").fill("front");
  await page.keyboard.press("Enter");
  await field(page, "front").pressSequentially("4.05");
  expect(JSON.parse(await submit(page))).toEqual({
    customer: { name: "Grace", notify: false },
    urgency: "this week",
    from: "2027-03-01T08:30:00.000Z",
    parts: [{ code: "007", count: 1 }],
    handover: { by: "pickup", day: "2027-03-05" },
    pressures: { front: 4.05 },
    isDate: true,
    mechanic: "Ada",
  });
  expect((await field(latest(page), "the result").boundingBox()).y).toBeLessThan(700);
  await expectAccessible(page);
});

test("raw JSON and the form hold the same arguments, an error reads as for the model, and the history refills", async () => {
  const page = await openItem("greet");
  await field(page, "name").fill("Grace");
  expect(await submit(page)).toBe("Hello, Grace");
  await field(page, "JSON").check();
  const raw = field(page, "Arguments as JSON");
  expect(JSON.parse(await raw.inputValue())).toEqual({ name: "Grace" });
  await raw.fill('{"nmae": ');
  await page.getByText("This is not JSON yet").waitFor();
  await raw.fill('{"nmae": "Alan"}');
  const { stdout, stderr } = await toolgen(["call", "greet", '{"nmae": "Alan"}'], { cwd: makeProject(WORKSHOP) });
  const message = await submit(page);
  expect(message).toContain("did you mean name?");
  expect(stdout + stderr).toContain(message);

  await field(page, "Form").check();
  expect(await field(page, "nmae").inputValue()).toBe('"Alan"');
  const first = region(page, "Results").locator("details").last();
  await first.locator("summary").click();
  await button(first, "Put these arguments in the form").click();
  expect(await field(page, "name").inputValue()).toBe("Grace");
});

test("progress shows, and Cancel reaches the handler's signal", async () => {
  const page = await openItem("trueWheel");
  await button(page, "Call tool").click();
  await textOf(latest(page)).toContain("3 of 36 · left side");
  await button(page, "Cancel").click();
  await textOf(latest(page)).toContain("cancelled");
  expect(await submit(await choose(page, "stopped"))).toBe("1 stopped");
});

test("a handler that never yields, or that ends its process, does not end the page", async () => {
  const page = await openItem("spin");
  await button(page, "Call tool").click();
  await textOf(latest(page)).toContain("Waiting for the handler");
  await button(page, "Cancel").click();
  expect(await submit(await choose(page, "crash"))).toMatch(/process .*3/);
  expect(await submit(await choose(page, "stopped"))).toBe("0 stopped");
});

test("questions are asked in turn, and Escape declines", async () => {
  const page = await openItem("scrap");
  const dialog = page.getByRole("dialog");
  await field(page, "frame").fill("7");
  await page.keyboard.press("Enter");
  await textOf(dialog).toContain("Scrap frame 7?");
  await button(dialog, "Confirm").click();
  await field(dialog, "bin").selectOption("alloy");
  await expectAccessible(page);
  await button(dialog, "Answer").click();
  await textOf(latest(page)).toContain("Into alloy");

  await button(page, "Call tool").click();
  await dialog.waitFor();
  await page.keyboard.press("Escape");
  await textOf(latest(page)).toMatch(/^error.*did not confirm the call, so scrap did not run/s);

  await field(page, "frame").fill("13");
  await button(page, "Call tool").click();
  await button(dialog, "Confirm").click();
  await textOf(latest(page)).toMatch(/^error.*Frame 13 is not ours\./s);
});

test("an image is shown, a resource is read and a prompt is filled in", async () => {
  const page = await openItem("photo");
  expect(await submit(page)).toBe("On the stand:");
  await expect.poll(() => page.getByRole("img").evaluate((image) => image.naturalWidth)).toBe(2);
  await field(await choose(page, "bike"), "number").fill("12");
  expect(JSON.parse(await submit(page, "Read resource"))).toEqual({ number: 12, colour: "green" });
  await field(await choose(page, "reminder"), "weeks").fill("2");
  expect(await submit(page, "Get prompt")).toBe("Say kindly that it has waited 3 weeks.");
});

test("markup in a description, a choice and a result stays text", async () => {
  const page = await openItem("sign");
  expect(await page.locator(".item-head").textContent()).toContain(MARKUP);
  expect(await page.locator(".about").textContent()).toBe(MARKUP);
  await field(page, "side").selectOption({ label: MARKUP });
  expect(await submit(page)).toBe(MARKUP);
  expect(await hasInjected(page)).toBe(false);
});

test("a tool shows its findings with their lines, and the definition that gen writes for any target", async () => {
  const page = await openItem("scrap");
  await textOf(region(page, "Meaning")).toMatch(
    /missing-parameter-description.*src\/repairs\.ts:\d+.*scrap\(frame: Int/s,
  );
  await choose(page, "bookRepair");
  await field(page, "Strict").check();
  await page.getByRole("combobox", { name: "Target" }).selectOption("openai-responses");
  await textOf(region(page, "Definition")).toMatch(/about \d+ tokens.*"parameters"/s);
  const [written] = await strictDefinitions(WORKSHOP, "openai-responses");
  expect(JSON.parse(await copied(page, "the definition"))).toEqual(written);
});

test("the keyboard alone finds a tool and calls it", async () => {
  const page = await openPage(url);
  await page.getByRole("listbox").waitFor();
  const tabTo = async (locator) => {
    for (let presses = 0; !(await locator.evaluate((element) => element === document.activeElement)); presses++) {
      expect(presses).toBeLessThan(8);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo(field(page, "Search"));
  await page.keyboard.type("customer use");
  await textOf(page.locator(".count")).toBe("2 tools");
  await page.keyboard.press("ArrowDown");
  await page.getByRole("heading", { name: "greet" }).waitFor();
  await tabTo(field(page, "name"));
  await page.keyboard.type("Grace\n");
  await textOf(latest(page)).toContain("Hello, Grace");
});

test("saving a file updates the page and keeps what was typed, also through an error", async () => {
  const cwd = makeProject();
  const ui = await startUi(cwd);
  const page = await openPage(ui.url);
  await page.getByRole("heading", { name: "No tools here yet" }).waitFor();
  await expectAccessible(page);

  writeFiles(cwd, { "greet.ts": greetSource() });
  await field(page, "name").fill("Grace");
  writeFiles(cwd, { "greet.ts": greetSource(", callback: () => void") });
  await textOf(page.getByRole("alert")).toContain("The project has errors");
  await textOf(page.getByRole("main")).toMatch(/greet\.ts:7.*callback: \(\) => void/s);
  await textOf(region(page, "Definition")).toContain("There is none");
  await expectAccessible(page);

  writeFiles(cwd, { "greet.ts": greetSource(", times = 2", "name.repeat(times)") });
  await field(page, "times").waitFor();
  expect(await field(page, "name").inputValue()).toBe("Grace");
  expect(await submit(page)).toBe("GraceGrace");
  await page.reload();
  expect(await field(page, "name").inputValue()).toBe("Grace");

  ui.child.kill();
  await textOf(page.getByRole("alert")).toContain("toolgen is not running");
});

test("with 2,000 tools, only the rows in sight are drawn, and the last is one key away", async () => {
  const tool = (at) =>
    `/** Count shelf ${at}. @tool */ export function shelf${1000 + at}(): string { return "${at}"; }`;
  const cwd = makeProject({ "shelves.ts": Array.from({ length: 2000 }, (_, at) => tool(at)).join("\n") });
  const page = await openPage((await startUi(cwd)).url);
  await textOf(page.locator(".count")).toMatch(/^2,?000 tools$/);
  await page.getByRole("listbox").press("End");
  await page.getByRole("heading", { name: "shelf2999" }).waitFor();
  expect(await page.getByRole("option", { selected: true, name: /shelf2999/ }).boundingBox()).toSatisfy(
    ({ y }) => y < 860,
  );
  expect(await page.getByRole("listbox").getByRole("option").count()).toBeLessThan(60);
  await field(page, "Search").fill("shelf2234");
  await page.getByRole("heading", { name: "shelf2234" }).waitFor();
  expect(await submit(page)).toBe("1234");
});
