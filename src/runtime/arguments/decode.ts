import { isConstraint, partition } from "../../schema/keywords.js";
import type { Schema } from "../../schema/schema.js";
import { mapChildren, schemaNodes } from "../../schema/walk.js";
import { getOrInsert } from "../../support/groups.js";
import type { JsonObject } from "../../support/json.js";
import { Checker } from "../../validate/check-value.js";
import { type Issue, listText } from "../../validate/issue.js";
import { isValid, validationIssues } from "../../validate/validator.js";
import { invalidArguments, issueOf } from "../call/failure.js";
import type { BoundTool } from "../toolset/handlers.js";
import type { CallResult, Repair } from "../types.js";
import { withBoundValues } from "./bind.js";
import { fromStrict } from "./from-strict.js";
import { parseArguments } from "./json-text.js";
import type { Limits } from "./limits.js";
import { type RepairPolicy, repairArguments } from "./repair.js";
import { revive } from "./revive.js";
import { snapshot } from "./snapshot.js";

// Where a user's library gives the verdict, the keywords that were read from it only tell the model what to send.

/** What leads to other nodes, and so to unknown keys. */
const STRUCTURE = ["$ref", "anyOf", "properties", "additionalProperties", "patternProperties", "items", "prefixItems"];
const JSON_TYPES = ["null", "boolean", "number", "string", "array", "object"] as const;

/** A union's member keeps its type, or it would take the values of the others. */
function loosen(node: Schema, isMember: boolean): Schema {
  const whole = mapChildren(node, (child, { keyword }) => loosen(child, keyword === "anyOf"));
  const own = node["x-toolgen-enforces"];
  if (!own) return whole;
  const kept = [...STRUCTURE, ...own, ...(isMember ? ["type"] : [])];
  const [loose] = partition(whole, (keyword) => kept.includes(keyword) || !isConstraint(keyword));
  const others = JSON_TYPES.filter((type) => !node.anyOf?.some((member) => member.type === type));
  return loose.anyOf ? { ...loose, anyOf: [...loose.anyOf, ...others.map((type) => ({ type }))] } : loose;
}

const enforcedParts = new WeakMap<Schema, Schema>();

/** What toolgen itself holds a value to. Without a library behind any part, it is `root` itself. */
function enforcedPart(root: Schema): Schema {
  return getOrInsert(enforcedParts, root, () =>
    schemaNodes(root).some(({ schema }) => schema["x-toolgen-enforces"]) ? loosen(root, false) : root,
  );
}

export interface Decoding {
  /** The strict encoding that the model was shown, if it was shown one. */
  strictSchema: Schema | undefined;
  repair: boolean;
  limits: Limits;
  /** A person typed the values into a form, where a blank field is one that was left out. */
  isTyped?: boolean;
  /** A user's library will judge the value. This gets the faults that are the library's to find. */
  libraryIssues?: Issue[] | undefined;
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
function faultsIn(value: unknown, checker: Checker, libraryIssues: Issue[] | undefined): Issue[] {
  const issues = validationIssues(value, checker);
  if (!libraryIssues || issues.length === 0 || issues.some(({ message }) => message.startsWith("unknown;")))
    return issues;
  if (!isValid(value, new Checker(enforcedPart(checker.root)))) return issues;
  libraryIssues.splice(0, libraryIssues.length, ...issues);
  return [];
}

/** Reads arguments against the schema that the model was shown, which is the checker's root. */
function read(args: unknown, checker: Checker, policy: RepairPolicy, libraryIssues?: Issue[]): ReadArguments {
  const { mayRepair, limits } = policy;
  const sent = typeof args !== "string" ? args : /\S/.test(args) ? parseArguments(args, limits) : undefined;
  const isAbsent = sent === undefined || sent === null;
  const repairs: Repair[] = isAbsent && mayRepair ? [{ path: "", message: "read missing arguments as {}" }] : [];
  const value = isAbsent ? (mayRepair ? {} : sent) : snapshot(sent, limits);
  if (isValid(value, checker)) return { value, repairs, issues: [] };
  const attempt = mayRepair || policy.strips ? repairArguments(value, checker, policy) : undefined;
  if (!attempt?.repairs.length) return { value, repairs, issues: faultsIn(value, checker, libraryIssues) };
  // JSON text inside the arguments may have made them deeper.
  const repaired = snapshot(attempt.value, limits);
  const issues = faultsIn(repaired, checker, libraryIssues);
  return { value: repaired, repairs: repairs.concat(attempt.repairs), issues, nulls: attempt.nulls };
}

function readStrict(
  reading: ReadArguments,
  strictSchema: Schema,
  canonical: Checker,
  { limits, libraryIssues }: Decoding,
): ReadArguments {
  if (reading.issues.length > 0) return reading;
  const plain = fromStrict(reading.value, strictSchema);
  if (plain.issues.length > 0) return { ...reading, issues: plain.issues };
  const value = snapshot(plain.value, limits);
  return { ...reading, value, issues: faultsIn(value, canonical, libraryIssues) };
}

/** Takes arguments from how they were sent to how the handler declares them. It never throws. */
export function decode(
  tool: Pick<BoundTool, "name" | "input" | "fixed" | "annotations" | "offer">,
  args: unknown,
  decoding: Decoding,
): CallResult<Record<string, unknown>> {
  const { strictSchema, repair, limits, libraryIssues, isTyped = tool.offer !== undefined } = decoding;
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
    const reading = strictSchema
      ? readStrict(read(args, new Checker(strictSchema), policy), strictSchema, canonical, decoding)
      : read(args, canonical, policy, libraryIssues);
    if (reading.issues.length > 0) return invalidArguments(name, reading.issues);
    const whole = fixed ? new Checker(fixed.input) : canonical;
    const value = fixed ? withBoundValues(reading.value as JsonObject, fixed) : reading.value;
    const issues = fixed ? faultsIn(value, whole, libraryIssues) : [];
    if (issues.length > 0) return invalidArguments(name, issues);
    const revived = decoding.keepsJson ? (value as JsonObject) : revive(value, whole);
    const decoded = { ok: true as const, value: revived, repairs: reading.repairs };
    if (isReadOnly || strictSchema || !reading.nulls?.length) return decoded;
    // The model may have meant "clear this field", and must not report that as done.
    const notice = `Note: ${listText(reading.nulls, "and")} cannot be null, so the tool ran as if you had left that out.`;
    return { ...decoded, notice };
  } catch (thrown) {
    return invalidArguments(name, [issueOf(thrown)]);
  }
}
