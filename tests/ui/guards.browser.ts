import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { makeProject } from "../support/project.js";
import { button, openPage, region, textOf, troubles } from "./chromium.js";
import { startUi } from "./start.js";

const cwd = makeProject({
  "touch.ts": `import fs from "node:fs";
    /** Leave a mark on the disk. @tool */
    export function touch(): string { fs.appendFileSync(new URL("marks", import.meta.url), "x"); return "Done."; }`,
});

let url: string;
beforeAll(async () => {
  ({ url } = await startUi(cwd));
});

/** Another site, on loopback. */
async function otherSite() {
  const asked = [];
  const server = http.createServer((request, response) => {
    asked.push(request.url);
    response.setHeader("content-type", "text/html").end('<link rel="icon" href="data:,">');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return { asked, url: `http://127.0.0.1:${server.address().port}/` };
}

test("without the secret, the browser is told where to find it", async () => {
  const page = await openPage(new URL("/", url).href);
  expect((await page.reload()).status()).toBe(403);
  await textOf(page.locator("body")).toContain("Open the whole address");
});

test("another site can neither call a tool nor frame the page, even with the secret", async () => {
  const stranger = await openPage((await otherSite()).url);
  await stranger.evaluate(async (address) => {
    const body = JSON.stringify({ key: "touch", json: "{}" });
    await fetch(`${address}run`, { method: "POST", mode: "no-cors", body }).catch(() => {});
    const frame = Object.assign(document.createElement("iframe"), { src: address });
    await new Promise((resolve) => document.body.appendChild(frame).addEventListener("load", resolve));
  }, url);
  expect(await stranger.frames()[1].getByRole("navigation").count()).toBe(0);
  expect(troubles.splice(0).join()).toContain("frame-ancestors");

  const page = await openPage(url);
  await button(page, "Call tool").click();
  await textOf(region(page, "Results")).toContain("Done.");
  expect(fs.readFileSync(path.join(cwd, "marks"), "utf8")).toBe("x");
});

test("the policy keeps the page from parsing markup and from reaching another site", async () => {
  const other = await otherSite();
  const page = await openPage(url);
  const failures = await page.evaluate(
    (address) =>
      Promise.allSettled([
        fetch(address, { mode: "no-cors" }),
        Object.assign(new Image(), { src: address }).decode(),
        (async () => Object.assign(document.body, { innerHTML: "<b>bold</b>" }))(),
      ]).then((results) => results.map(({ status }) => status)),
    other.url,
  );
  expect(failures).toEqual(["rejected", "rejected", "rejected"]);
  expect(other.asked).toEqual([]);
  await expect.poll(() => troubles.join()).toMatch(/^(?=.*connect-src)(?=.*img-src)/s);
  await page.close();
  troubles.length = 0;
});
