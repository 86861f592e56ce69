import { test } from "vitest";
import { checkUnderLoad } from "./tracker.js";

test("10,000 mixed calls over HTTP each get their own answer, and no write is lost", () => checkUnderLoad(10_000));
