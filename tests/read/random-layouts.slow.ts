import { test } from "vitest";
import { sweepProjects } from "../support/every-way.js";
import { checkLayouts } from "../support/random-layouts.js";

test("the narrow load finds every part of every interface, in many more layouts", () => checkLayouts(7, 100));

test("those projects are the same narrow, whole, cached and rebuilt", sweepProjects);
