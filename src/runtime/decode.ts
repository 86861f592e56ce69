import { enforcedPart } from "../schema/enforced.js";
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
  /** A user's library will judge the value. This gets the faults that are the library's to find. */
  doubts?: Issue[] | undefined;
  /** Defaults and native values are left for later. */
  keepsJson?: true | undefined;
}

interface ReadArguments {
  value: unknown;
  repairs: Repair[];
  issues: Issue[];
  /** The paths at which a `null` was dropped. */
  nulls?: string[];
}

/** The faults for which toolgen itself refuses a value. A library would drop an unknown key without a word. */
function faultsIn(value: unknown, checker: Checker, doubts: Issue[] | undefined): Issue[] {
  const issues = validationIssues(value, checker);
  if (!doubts || issues.length === 0 || issues.some(({ message }) => message.startsWith("unknown;"))) return issues;
  if (!isValid(value, new Checker(enforcedPart(checker.root)))) return issues;
  doubts.splice(0, doubts.length, ...issues);
  return [];
}

/** Reads arguments against the schema that the model was shown, which is the checker's root. */
function read(args: unknown, checker: Checker, policy: RepairPolicy, doubts?: Issue[]): ReadArguments {
  const { mayRepair, limits } = policy;
  const sent = typeof args !== "string" ? args : /\S/.test(args) ? parseArguments(args, limits) : undefined;
  const isAbsent = sent === undefined || sent === null;
  const repairs: Repair[] = isAbsent && mayRepair ? [{ path: "", message: "read missing arguments as {}" }] : [];
  const value = isAbsent ? (mayRepair ? {} : sent) : snapshot(sent, limits);
  if (isValid(value, checker)) return { value, repairs, issues: [] };
  const mended = mayRepair || policy.strips ? repairArguments(value, checker, policy) : undefined;
  if (!mended?.repairs.length) return { value, repairs, issues: faultsIn(value, checker, doubts) };
  // JSON text inside the arguments may have made them deeper.
  const repaired = snapshot(mended.value, limits);
  const issues = faultsIn(repaired, checker, doubts);
  return { value: repaired, repairs: repairs.concat(mended.repairs), issues, nulls: mended.nulls };
}

function fromStrict(
  reading: ReadArguments,
  spelled: Schema,
  canonical: Checker,
  { limits, doubts }: Decoding,
): ReadArguments {
  if (reading.issues.length > 0) return reading;
  const plain = unspell(reading.value, spelled);
  if (plain.issues.length > 0) return { ...reading, issues: plain.issues };
  const value = snapshot(plain.value, limits);
  return { ...reading, value, issues: faultsIn(value, canonical, doubts) };
}

/** Takes arguments from how they were sent to how the handler declares them. It never throws. */
export function decode(
  tool: Pick<BoundTool, "name" | "input" | "fixed" | "annotations" | "offer">,
  args: unknown,
  decoding: Decoding,
): CallResult<Record<string, unknown>> {
  const { spelled, repair, limits, doubts, isTyped = tool.offer !== undefined } = decoding;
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
      ? fromStrict(read(args, new Checker(spelled), policy), spelled, canonical, decoding)
      : read(args, canonical, policy, doubts);
    if (reading.issues.length > 0) return invalidArguments(name, reading.issues);
    const whole = fixed ? new Checker(fixed.input) : canonical;
    const value = fixed ? withBoundValues(reading.value as JsonObject, fixed) : reading.value;
    const issues = fixed ? faultsIn(value, whole, doubts) : [];
    if (issues.length > 0) return invalidArguments(name, issues);
    const revived = decoding.keepsJson ? (value as JsonObject) : revive(value, whole);
    const decoded = { ok: true as const, value: revived, repairs: reading.repairs };
    if (isReadOnly || spelled || !reading.nulls?.length) return decoded;
    // The model may have meant "clear this field", and must not report that as done.
    const notice = `Note: ${listText(reading.nulls, "and")} cannot be null, so the tool ran as if you had left that out.`;
    return { ...decoded, notice };
  } catch (thrown) {
    return invalidArguments(name, [issueOf(thrown)]);
  }
}
