import type { Schema } from "../schema/schema.js";
import type { JsonObject } from "../support/json.js";
import { Checker } from "../validate/check-value.js";
import { type Issue, keyText } from "../validate/issue.js";
import { isValid, validationIssues } from "../validate/validator.js";
import { invalidArguments, issueOf } from "./failure.js";
import type { BoundTool } from "./handlers.js";
import { parseArguments } from "./json-text.js";
import type { Limits } from "./limits.js";
import { repairArguments } from "./repair.js";
import { revive } from "./revive.js";
import { snapshot } from "./snapshot.js";
import type { CallResult, Repair } from "./types.js";
import { unspell } from "./unspell.js";

export interface Decoding {
  /** The strict spelling that the model was shown, if it was shown one. */
  spelled: Schema | undefined;
  repair: boolean;
  limits: Limits;
}

/**
 * Marks arguments that an adapter has handed to the application with the strict spelling undone. An approval rule that
 * checks them must not find them invalid, and so let them pass. It is registered, so that another copy of the package finds it.
 */
export const UNSPELLED: unique symbol = Symbol.for("toolgen.unspelled");

interface ReadArguments {
  value: unknown;
  repairs: Repair[];
  issues: Issue[];
}

/** Reads arguments against the schema that the model was shown, which is the checker's root. */
function read(args: unknown, checker: Checker, { repair: mayRepair, limits }: Decoding): ReadArguments {
  const sent = typeof args !== "string" ? args : /\S/.test(args) ? parseArguments(args, limits) : undefined;
  const isAbsent = sent === undefined || sent === null;
  const repairs: Repair[] = isAbsent && mayRepair ? [{ path: "", message: "read missing arguments as {}" }] : [];
  const value = isAbsent ? (mayRepair ? {} : sent) : snapshot(sent, limits);
  if (isValid(value, checker)) return { value, repairs, issues: [] };
  const mended = mayRepair ? repairArguments(value, checker, limits) : undefined;
  if (!mended?.repairs.length) return { value, repairs, issues: validationIssues(value, checker) };
  // JSON text inside the arguments may have made them deeper.
  const repaired = snapshot(mended.value, limits);
  return { value: repaired, repairs: repairs.concat(mended.repairs), issues: validationIssues(repaired, checker) };
}

function fromStrictSpelling(
  reading: ReadArguments,
  spelled: Schema,
  canonical: Checker,
  limits: Limits,
): ReadArguments {
  if (reading.issues.length > 0) return reading;
  const plain = unspell(reading.value, spelled);
  if (plain.issues.length > 0) return { ...reading, issues: plain.issues };
  const value = snapshot(plain.value, limits);
  return { ...reading, value, issues: validationIssues(value, canonical) };
}

/** Adds the arguments that a view has fixed. An open schema would let the model send one, so that is refused here. */
function withFixed(reading: ReadArguments, values: JsonObject, whole: Checker): ReadArguments {
  if (reading.issues.length > 0) return reading;
  const sent = reading.value as JsonObject;
  const taken = Object.keys(values).filter((key) => Object.hasOwn(sent, key));
  if (taken.length > 0)
    return { ...reading, issues: taken.map((key) => ({ path: keyText(key), message: "unknown; leave it out" })) };
  // A copy, so that a handler which changes its arguments harms no later call.
  const value = { ...sent, ...JSON.parse(JSON.stringify(values)) };
  return { ...reading, value, issues: validationIssues(value, whole) };
}

/** Takes arguments from how they were sent to how the handler declares them. It never throws. */
export function decode(
  tool: Pick<BoundTool, "name" | "input" | "fixed">,
  args: unknown,
  decoding: Decoding,
): CallResult<Record<string, unknown>> {
  try {
    const { limits } = decoding;
    const spelled = decoding.spelled && !Object.hasOwn(Object(args), UNSPELLED) ? decoding.spelled : undefined;
    const canonical = new Checker(tool.input);
    const reading = spelled
      ? fromStrictSpelling(read(args, new Checker(spelled), decoding), spelled, canonical, limits)
      : read(args, canonical, decoding);
    const whole = tool.fixed ? new Checker(tool.fixed.input) : canonical;
    const { value, repairs, issues } = tool.fixed ? withFixed(reading, tool.fixed.values, whole) : reading;
    return issues.length > 0 ? invalidArguments(tool.name, issues) : { ok: true, value: revive(value, whole), repairs };
  } catch (thrown) {
    return invalidArguments(tool.name, [issueOf(thrown)]);
  }
}
