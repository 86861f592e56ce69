import { expect, test } from "vitest";
import { closed, nothing, send, string, union, url } from "../support/toolset.js";

test.each([
  ["https://de.wikipedia.org/wiki/Köln", "https://de.wikipedia.org/wiki/K%C3%B6ln"],
  ["https://a.com/?q[]=1", "https://a.com/?q%5B%5D=1"],
  ["https://münchen.de/😀", "https://xn--mnchen-3ya.de/%F0%9F%98%80"],
  ["https://[2001:db8::1]/a b%20c?d=5%|\\#e", "https://[2001:db8::1]/a%20b%20c?d=5%25%7C%5C#e"],
  ["mailto:jörg@example.com", "mailto:j%C3%B6rg@example.com"],
])("%s is percent-encoded, as a repair", async (x, href) => {
  for (const call of [{}, { target: "openai-chat", strict: true }]) {
    const { received, repairs } = await send(closed({ x: union(url, nothing) }), { x }, { call });
    expect([received.x.href, repairs]).toEqual([href, [expect.stringMatching(/^x: read "/)]]);
  }
  expect((await send(closed({ x: url }), { x }, { repair: false })).issues).toHaveLength(1);
});

test.each([
  "Köln",
  "a.com/Köln",
  "note: see the page",
  "https://a.com/1 https://a.com/2",
  "https://a.com is down",
  "https://a.com/ö ",
  "https://a.com/a\nb",
  "https://a.com\\@b.com/",
  "C:\\files\\a.txt",
  "https://a.com/\ud800",
])("%j is not guessed at", async (x) => {
  expect((await send(closed({ x: url }), { x })).issues).toEqual([expect.stringMatching(/^x: got "/)]);
});

test("text that is valid as a string stays one", async () => {
  const x = "https://a.com/ö";
  expect(await send(closed({ x: union(url, string), n: { type: "number" } }), { x, n: "1" })).toMatchObject({
    received: { x },
  });
});
