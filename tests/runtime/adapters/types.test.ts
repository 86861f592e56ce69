import { test } from "vitest";
import { expectToCompile } from "../../support/adapter-types.js";

test("the adapters' results have the frameworks' own types, with no cast", () => expectToCompile(7));
