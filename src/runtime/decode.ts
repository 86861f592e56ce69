import type { Schema } from "../schema/schema.js";
import type { JsonObject } from "../support/json.js";
import { Checker } from "../validate/check-value.js";
import { type Issue, listText } from "../validate/issue.js";
import { isValid, validationIssues } from "../validate/validator.js";
import { withBoundValues } from "./bind.js";
import { invalidArguments, issueOf } from "./failure.js";
import type { BoundTool } from "./handlers.js";
import { parseArguments } from "./json-text.js";
import type { Limits } from "./limits.js";
import { type RepairPolicy, repairArguments } from "./repair.js";
import { revive } from "./revive.js";
import { snapshot } from "./snapshot.js";
import type { CallResult, Repair } from "./types.js";
import { unspell } from "./unspell.js";

export interface Decoding {
  /** The strict spelling that the model was shown, if it was shown one. */
  spelled: Schema | undefined;
  repair: boolean;
  limits: Limits;
  /** A person typed the values into a form, where a blank field is one that was left out. */
  isTyped?: boolean;
}

interface ReadArguments {
  value: unknown;
  repairs: Repair[];
  issues: Issue[];
  /** The paths at which a `null` was dropped. */
  nulls?: string[];
}

/** Reads arguments against the schema that the model was shown, which is the checker's root. */
function read(args: unknown, checker: Checker, policy: RepairPolicy): ReadArguments {
  const { mayRepair, limits } = policy;
  const sent = typeof args !== "string" ? args : /\S/.test(args) ? parseArguments(args, limits) : undefined;
  const isAbsent = sent === undefined || sent === null;
  const repairs: Repair[] = isAbsent && mayRepair ? [{ path: "", message: "read missing arguments as {}" }] : [];
  const value = isAbsent ? (mayRepair ? {} : sent) : snapshot(sent, limits);
  if (isValid(value, checker)) return { value, repairs, issues: [] };
  const mended = mayRepair || policy.strips ? repairArguments(value, checker, policy) : undefined;
  if (!mended?.repairs.length) return { value, repairs, issues: validationIssues(value, checker) };
  // JSON text inside the arguments may have made them deeper.
  const repaired = snapshot(mended.value, limits);
  const issues = validationIssues(repaired, checker);
  return { value: repaired, repairs: repairs.concat(mended.repairs), issues, nulls: mended.nulls };
}

function fromStrict(reading: ReadArguments, spelled: Schema, canonical: Checker, limits: Limits): ReadArguments {
  if (reading.issues.length > 0) return reading;
  const plain = unspell(reading.value, spelled);
  if (plain.issues.length > 0) return { ...reading, issues: plain.issues };
  const value = snapshot(plain.value, limits);
  return { ...reading, value, issues: validationIssues(value, canonical) };
}

/** Takes arguments from how they were sent to how the handler declares them. It never throws. */
export function decode(
  tool: Pick<BoundTool, "name" | "input" | "fixed" | "annotations" | "offer">,
  args: unknown,
  { spelled, repair, limits, isTyped = tool.offer !== undefined }: Decoding,
): CallResult<Record<string, unknown>> {
  const { name, input, fixed } = tool;
  const isReadOnly = isTyped || tool.annotations?.readOnlyHint === true;
  const policy: RepairPolicy = {
    mayRepair: repair,
    blanks: isTyped ? "all" : isReadOnly ? "unlimited" : "none",
    strips: input["x-toolgen-strip"] && [...Object.keys(fixed?.values ?? {}), ...(fixed?.reserved ?? [])],
    limits,
  };
  try {
    const canonical = new Checker(input);
    const reading = spelled
      ? fromStrict(read(args, new Checker(spelled), policy), spelled, canonical, limits)
      : read(args, canonical, policy);
    if (reading.issues.length > 0) return invalidArguments(name, reading.issues);
    const whole = fixed ? new Checker(fixed.input) : canonical;
    const value = fixed ? withBoundValues(reading.value as JsonObject, fixed) : reading.value;
    const issues = fixed ? validationIssues(value, whole) : [];
    if (issues.length > 0) return invalidArguments(name, issues);
    const decoded = { ok: true as const, value: revive(value, whole), repairs: reading.repairs };
    if (isReadOnly || spelled || !reading.nulls?.length) return decoded;
    // The model may have meant "clear this field", and must not report that as done.
    const notice = `Note: ${listText(reading.nulls, "and")} cannot be null, so the tool ran as if you had left that out.`;
    return { ...decoded, notice };
  } catch (thrown) {
    return invalidArguments(name, [issueOf(thrown)]);
  }
}
