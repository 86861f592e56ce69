import { test } from "vitest";
import { checkLayouts } from "../support/random-layouts.js";

test("the narrow load finds every part of every interface, in many more layouts", () => checkLayouts(7, 100));
