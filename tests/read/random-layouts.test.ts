import fc from "fast-check";
import { expect, test } from "vitest";
import { layouts, projectOf } from "../support/random-layouts.js";
import { read, TSCONFIG } from "../support/read.js";

const tsconfig = { compilerOptions: { ...TSCONFIG.compilerOptions, module: "preserve", lib: ["es2023"] } };

test("the narrow load finds every part of every interface, wherever it is declared", () => {
  const property = fc.property(layouts, (layout) => {
    const { files, keys } = projectOf(layout);
    const { tools, reports, loaded } = read({ ...files, "tsconfig.json": tsconfig });
    const found = [...new Set(JSON.stringify(tools[0].input).match(/key\d+_\d/g))].sort();
    expect({ reports, found, loaded }, JSON.stringify(files, null, 1)).toEqual({
      reports: [],
      found: keys,
      loaded: "narrow",
    });
  });
  fc.assert(property, { seed: 6, numRuns: 25 });
});
