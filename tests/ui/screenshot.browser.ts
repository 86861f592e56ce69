import path from "node:path";
import { expect, test } from "vitest";
import { repository } from "../support/project.js";
import { choose, field, openPage, submit } from "./chromium.js";
import { startUi } from "./start.js";

test("the agent sample can be tried, as the README's picture shows", async () => {
  const { url } = await startUi(path.join(repository, "samples/agent"));
  const options = { timezoneId: "UTC", viewport: { width: 1280, height: 980 } };
  const page = await choose(await openPage(url, options), "add_time");
  await field(page, "from").fill("2027-03-01T08:30");
  await field(page, "amount").fill("90");
  await field(page, "unit").selectOption("minutes");
  expect(await submit(page)).toContain("2027-03-01T10:00");
  if (process.env.SCREENSHOT) await page.screenshot({ path: path.join(repository, "docs/ui.png") });
});
