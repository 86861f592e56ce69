// The user's own schemas give the verdict on arguments, and the handler gets their output.
import {
  isStandardSchema,
  type Judge,
  SCHEMA_LIBRARIES,
  type StandardIssue,
  standardVerdict,
  type Toolkit,
  whenAll,
} from "../../model/schema-libraries.js";
import type { SchemaBinding } from "../../model/tool.js";
import { keyOrIndex } from "../../schema/pointer.js";
import type { Schema } from "../../schema/schema.js";
import { getOwn, setOwn } from "../../support/json.js";
import { findIssues } from "../../validate/check-value.js";
import { type Issue, IssueList, type Path, shorten } from "../../validate/issue.js";
import { invalidArguments } from "../call/failure.js";
import type { StoredTool } from "../toolset/data.js";
import { REGENERATE } from "../toolset/stale-module.js";
import type { CallResult } from "../types.js";

export const LONGEST_ISSUE = 500;

/** What a synchronous check says of arguments that it cannot wait for. They may well be valid, but are not known to be. */
export const STILL_PENDING =
  "The tool's checks are asynchronous, so check cannot wait for them; use checkAsync or call.";

export interface BoundSchema extends SchemaBinding {
  verdict: Judge;
}

export type Validated = CallResult<Record<string, unknown>>;
export type Checking = Validated | Promise<Validated>;
export type Decoded = Extract<Validated, { ok: true }>;

function issuePath({ parameter }: SchemaBinding, { path: steps = [] }: StandardIssue): Path {
  let path: Path = parameter === undefined ? undefined : { parent: undefined, key: parameter };
  for (const step of steps) {
    const key = typeof step === "object" ? step.key : step;
    path = { parent: path, key: typeof key === "number" ? key : String(key) };
  }
  return path;
}

function jsonSchemaVerdict(schema: unknown): Judge {
  return (value) => {
    const issues = findIssues(value, schema as Schema, schema as Schema).map(({ path, message }) => ({
      message,
      path: path
        .split(/[.[\]]/)
        .filter(Boolean)
        .map(keyOrIndex),
    }));
    return issues.length > 0 ? { issues } : { value };
  };
}

/** Joins a tool to its schemas and other imports. It fails now, rather than on a call, if one is missing. */
export function bindSchemas(
  { name, binding: { schemas: bindings = [], imports: names } }: StoredTool,
  given: readonly unknown[] = [],
): { schemas?: BoundSchema[]; imports?: Record<string, unknown> } {
  const isMissing = (value: unknown, at: number): boolean =>
    bindings[at] && !bindings[at].library ? !isStandardSchema(value) : !value;
  if ([...bindings, ...(names ?? [])].some((_, at) => isMissing(given[at], at)))
    throw new Error(`The schema behind the tool ${name} is missing; ${REGENERATE}.`);
  const imports = names && Object.fromEntries(names.map((key, at) => [key, given[bindings.length + at]]));
  const schemas = bindings.map((binding, at): BoundSchema => {
    const { library } = binding;
    const verdictOf = library ? (SCHEMA_LIBRARIES[library].verdict ?? jsonSchemaVerdict) : standardVerdict;
    return { ...binding, verdict: verdictOf(given[at], imports?.[`toolkit ${at}`] as Toolkit) };
  });
  return { ...(schemas.length > 0 && { schemas }), ...(imports && { imports }) };
}

/**
 * Runs a tool's schemas, and gives their output. `libraryIssues` are toolgen's own words for what they may refuse, which tell a
 * model more. It throws, or rejects, with whatever a schema throws.
 */
export function applySchemas(
  name: string,
  schemas: readonly BoundSchema[],
  decoded: Decoded,
  mayWait: boolean,
  libraryIssues: readonly Issue[],
): Checking {
  const args = decoded.value;
  const due = schemas.filter(
    ({ parameter, optional }) => parameter === undefined || optional || Object.hasOwn(args, parameter),
  );
  const results = due.map(({ parameter, verdict }) => {
    const result = verdict(parameter === undefined ? args : getOwn(args, parameter), mayWait);
    // If a later schema throws, nothing else would handle this one's rejection.
    if ("then" in result) result.then(undefined, () => {});
    return result;
  });
  return whenAll(results, (all): Validated => {
    const issues = new IssueList();
    let value = { ...args };
    for (const [index, binding] of due.entries()) {
      // Valibot gives a value with its issues too.
      const { value: output, issues: found } = all[index] ?? {};
      const listed = found && [...found];
      for (const issue of listed?.length === 0 ? [{ message: "is not valid" }] : (listed ?? []))
        issues.add(issuePath(binding, issue), issue.message, () => shorten(issue.message, LONGEST_ISSUE));
      if (binding.keepsInput) continue;
      if (binding.parameter === undefined) value = output as Record<string, unknown>;
      else if (output !== undefined || Object.hasOwn(args, binding.parameter)) setOwn(value, binding.parameter, output);
    }
    const told = issues.toArray().flatMap((issue) => {
      const ours = libraryIssues.filter(({ path }) => path === issue.path);
      return ours.length > 0 ? ours : issue;
    });
    return told.length > 0 ? invalidArguments(name, [...new Set(told)]) : { ...decoded, value };
  });
}
