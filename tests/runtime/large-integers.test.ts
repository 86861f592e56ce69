import { expect, test } from "vitest";
import { array, bigint, closed, integer, number, send } from "../support/toolset.js";

const TOO_LARGE = /too large to hold exactly/;

test.each(["9007199254740993", "-9007199254740993", "1000000000000000001", "999999999999999000001"])(
  "%s is refused as text and once parsed, whatever the parameter's type",
  async (digits) => {
    const text = `{"ids": [${digits}]}`;
    for (const type of [number, integer, bigint, {}]) {
      const input = closed({ ids: array(type) });
      expect((await send(input, text)).issues).toEqual([expect.stringMatching(TOO_LARGE)]);
      expect((await send(input, JSON.parse(text))).issues).toEqual([expect.stringMatching(/^ids\[0\]: too large/)]);
    }
  },
);

test.each([2 ** 53 - 1, 1 - 2 ** 53, 1e21, -1e30, 6.02214076e23])("%d is a number", async (x) => {
  expect(await send(closed({ x: number }), { x })).toEqual({ received: { x }, repairs: [] });
});
