import { test } from "vitest";
import { checkLayouts } from "../support/random-layouts.js";

test("the narrow load finds every part of every interface, wherever it is declared", () => checkLayouts(6, 6));
