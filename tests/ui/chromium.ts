import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, afterEach, expect } from "vitest";

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  // Chromium's own services would otherwise go to the network.
  args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
});
afterAll(() => browser.close());

/** Script errors, whatever the policy blocked, and requests to anywhere else. No test may leave one. */
export const troubles = [];
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  expect(troubles.splice(0)).toEqual([]);
});

export async function openPage(url, options = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, permissions, ...options });
  page.setDefaultTimeout(30_000);
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && troubles.push(message.text()));
  const folder = new URL(".", url).href;
  page.on("request", (request) => request.url().startsWith(folder) || troubles.push(request.url()));
  await page.goto(url);
  return page;
}

export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const field = (within, name) => within.getByLabel(name, { exact: true });

/** Waits until the text of the element passes. */
export const textOf = (locator) => expect.poll(() => locator.textContent());

export async function copied(page, what) {
  await button(page, `Copy ${what}`).click();
  await button(page, `Copied ${what}`).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Runs axe in light and dark, wide and narrow, and insists that the page never scrolls sideways. */
export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  for (const [colorScheme, width] of [
    ["dark", 360],
    ["light", 1360],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 860 });
    const { violations } = await page.evaluate(() => window.axe.run());
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`))).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
}

/** Whether any of the test's markup became part of the page. */
export const hasInjected = (page) =>
  page.evaluate(() => window.wasRun === true || document.querySelector('#injected, img[src="x"]') !== null);

export async function choose(page, name) {
  await page.getByRole("listbox").getByText(name, { exact: true }).click();
  await page.getByRole("heading", { name, exact: true }).waitFor();
  return page;
}

export const latest = (page) => region(page, "Results").locator("details").first();

/** Submits the form, and gives the text of the result once it has come. */
export async function submit(page, label = "Call tool") {
  const before = await page.locator(".run").count();
  await button(page, label).click();
  await page.locator(".run").nth(before).waitFor();
  return latest(page).locator("pre").first().textContent();
}
