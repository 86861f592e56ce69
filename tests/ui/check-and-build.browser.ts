import { beforeAll, expect, test } from "vitest";
import { makeProject, toolgen, writeFiles } from "../support/project.js";
import { button, copied, expectAccessible, field, hasInjected, openPage, region, textOf } from "./chromium.js";
import { startUi, strictDefinitions } from "./start.js";
import { MARKUP } from "./workshop.js";

let url: string;
beforeAll(async () => {
  ({ url } = await startUi(makeProject()));
});

const editorOf = (page) => page.getByRole("textbox", { name: "Definitions" });
async function paste(page, text) {
  await page.evaluate((value) => navigator.clipboard.writeText(value), text);
  await editorOf(page).click();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.press("ControlOrMeta+V");
}

test("Check opens with an example, marks both halves in the text, and follows the typing", async () => {
  const page = await openPage(`${url}#check`);
  await textOf(region(page, "Structure")).toMatch(/3 errors.*"int" is not a JSON Schema type/s);
  await textOf(region(page, "Meaning")).toMatch(/"destination" has no description/);
  expect(await page.locator(".mark-structure").allTextContents()).toEqual(['"parameters"', '"type"', '"fare"']);
  expect(await page.locator(".mark-meaning").allTextContents()).toContain('"destination"');
  await expectAccessible(page);

  await button(page, "line 12").click();
  for (const _character of '"type": "int') await page.keyboard.press("ArrowRight");
  await page.keyboard.type("eger");
  await textOf(region(page, "Structure")).toContain("2 errors");
  await page.keyboard.type('"');
  await textOf(page.getByRole("alert")).toMatch(/cannot be read.*line 12/s);
  // The editor must not trap the keyboard.
  await page.keyboard.press("Tab");
  expect(await page.evaluate(() => document.activeElement.tagName)).toBe("SELECT");
});

test("the fix shows as a diff and can be applied, undone and converted", async () => {
  const page = await openPage(`${url}#check`);
  const input = await copied(page, "the text");
  await button(page, "See the fix").click();
  await textOf(page.locator(".diff")).toMatch(/"int".*"integer"/s);
  await expectAccessible(page);
  await button(page, "Apply the fix").click();
  await textOf(region(page, "Structure")).toContain("Well formed");
  const fixed = await copied(page, "the text");
  expect(fixed).toBe((await toolgen(["lint", "-", "--fix"], { input })).stdout);

  await field(page, "Convert").check();
  await page.getByRole("combobox", { name: "Convert to" }).selectOption("bedrock");
  await textOf(region(page, "Report")).toContain("toolSpec");
  const { stdout } = await toolgen(["convert", "-", "--target", "bedrock"], { input: fixed });
  expect(JSON.parse(await copied(page, "the converted definitions"))).toEqual(JSON.parse(stdout));
  await expectAccessible(page);

  await editorOf(page).press("ControlOrMeta+Z");
  await textOf(editorOf(page)).toContain('"int"');
});

test("a dropped file is read as it was saved, and Python is refused as Python", async () => {
  const page = await openPage(`${url}#check`);
  const saved = Buffer.from("\ufeff- name: café_order\r\n  input_schema: { type: object }\r\n", "utf16le");
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "tools.yaml"));
      return transfer;
    },
    [...saved],
  );
  await editorOf(page).dispatchEvent("drop", { dataTransfer });
  await textOf(region(page, "Input")).toContain("1 tool for anthropic");
  expect(await copied(page, "the text")).toBe("- name: café_order\n  input_schema: { type: object }\n");

  await paste(page, "tools = [{'name': 'order', 'strict': True}]");
  await textOf(page.getByRole("alert")).toContain("Python");
  await button(page, "Clear").click();
  await textOf(region(page, "Report")).toContain("Paste a definition");
});

test("a mark covers its word, after a byte order mark and in YAML", async () => {
  const page = await openPage(`${url}#check`);
  const marks = () => expect.poll(() => page.locator(".mark-meaning").allTextContents());
  const inputSchema = { type: "object", properties: { colour: { type: "string" } } };
  await paste(page, `\ufeff${JSON.stringify({ name: "paint", description: "Coat a 🚲 in lacquer.", inputSchema })}`);
  await marks().toContain('"colour"');
  await paste(page, "name: paint\nparameters:\n  type: object\n  properties:\n    top-coat: { type: string }\n");
  await marks().toContain("top-coat");
});

test("Check follows the configuration, and refuses a broken one as lint does", async () => {
  const cwd = makeProject({ "toolgen.config.json": '{"rules": ' });
  const page = await openPage(`${(await startUi(cwd)).url}#check`);
  await textOf(page.getByRole("alert")).toContain("toolgen.config.json:1");
  writeFiles(cwd, { "toolgen.config.json": { rules: { "missing-parameter-description": "error" } } });
  await textOf(region(page, "Meaning")).toContain("1 error");
  writeFiles(cwd, { "toolgen.config.json": { rules: { "missing-parameter-description": "off" } } });
  await textOf(region(page, "Meaning")).not.toContain("missing-parameter-description");
});

test("keys that are typed while the server is busy lead to one more check, of the last text", async () => {
  const page = await openPage(`${url}#check`);
  await textOf(region(page, "Structure")).toContain("3 errors");
  await page.clock.install();
  const texts = [];
  let release = () => {};
  const busy = new Promise((resolve) => (release = resolve));
  await page.route("**/check", async (route) => {
    texts.push(route.request().postDataJSON().text);
    await busy;
    await route.continue();
  });
  await paste(page, "[");
  await expect.poll(() => texts).toEqual(["["]);
  for (const text of ["[ ", "[  ", "[]"]) {
    await paste(page, text);
    await page.clock.runFor(1000);
  }
  release();
  await textOf(region(page, "Input")).toContain("0 tools");
  expect(texts).toEqual(["[", "[]"]);
});

test("pasted markup stays text in the findings, their tooltips and the conversion", async () => {
  const page = await openPage(`${url}#check`);
  const inputSchema = { type: "object", properties: { [MARKUP]: { type: "string" } } };
  await paste(page, JSON.stringify({ name: "sign", description: MARKUP, inputSchema }, null, 2));
  await textOf(region(page, "Meaning")).toContain("<img src=x");
  await page.locator(".mark-meaning", { hasText: "<img" }).first().hover();
  await textOf(page.locator(".cm-tooltip-lint")).toContain("<img src=x");
  await field(page, "Convert").check();
  await textOf(region(page, "Report")).toContain("<script>");
  expect(await hasInjected(page)).toBe(false);
});

test("Build shows the definition, its findings and a function from which gen writes the same", async () => {
  const page = await openPage(`${url}#build`);
  await textOf(region(page, "Definition")).toContain("book_table");
  await textOf(region(page, "Findings")).toMatch(/Well formed.*Nothing to add/s);
  await expectAccessible(page);

  await button(page, "Clear").click();
  await textOf(region(page, "Findings")).toContain("missing-tool-description");
  await field(page, "Tool name").fill("paint-frame");
  await page.getByRole("textbox", { name: "Tool description" }).fill(`Paint a frame. */ ${MARKUP}`);
  await button(page, "Add a parameter").click();
  const row = page.getByRole("group", { name: "Parameter 1" });
  await expect.poll(() => field(row, "Name").evaluate((input) => input === document.activeElement)).toBe(true);
  await page.keyboard.type("colours");
  await textOf(region(page, "Meaning")).toContain('"colours" has no description');
  await row.getByRole("combobox", { name: "Type", exact: true }).selectOption("array");
  await field(row, "Required").uncheck();
  await field(row, "Allowed values").fill("red, racing green");
  await row.getByRole("textbox", { name: "Description" }).fill("From the first coat to the last.");
  await page.getByRole("combobox", { name: "Target" }).selectOption("openai-chat");
  await field(page, "Strict").check();
  await textOf(region(page, "Definition")).toContain('"strict": true');

  const definition = JSON.parse(await copied(page, "the definition"));
  expect(JSON.stringify(definition.function.parameters)).toContain('"enum":["red","racing green"]');
  const files = { "paint.ts": await copied(page, "the function") };
  expect(await strictDefinitions(files, "openai-chat")).toEqual([definition]);
  expect(await hasInjected(page)).toBe(false);
});

test("the theme follows the system until it is switched", async () => {
  const page = await openPage(`${url}#build`, { colorScheme: "dark" });
  const red = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
  expect(await red()).toBeLessThan(50);
  await button(page, "Switch between light and dark").click();
  expect(await red()).toBeGreaterThan(200);
});
