import { expect, it } from "vitest";
import { compileProviderLoops } from "../support/provider-types.js";

it.each([
  [5, {}],
  [6, {}],
  [7, { exactOptionalPropertyTypes: true }],
])("the SDKs' types fit under TypeScript %i with %j", async (major, options) => {
  expect(await compileProviderLoops(major, options)).toMatchObject({ code: 0, stdout: "" });
});
