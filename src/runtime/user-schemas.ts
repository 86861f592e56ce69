import type { SchemaBinding } from "../model/tool.js";
import { getOwn, setOwn } from "../support/json.js";
import { IssueList, type Path, shorten } from "../validate/issue.js";
import { failure, handlerError, invalidArguments } from "./failure.js";
import { REGENERATE } from "./stale-module.js";
import type { CallResult } from "./types.js";

const LONGEST_ISSUE = 500;

type StandardIssue = { message: string; path?: Iterable<PropertyKey | { key: unknown }> | undefined };

interface StandardResult {
  readonly value?: unknown;
  readonly issues?: Iterable<StandardIssue> | undefined;
}

/** What toolgen needs of a Standard Schema: one of zod, Valibot, ArkType or any other library. */
interface UserSchema {
  safeParseAsync?(value: unknown): Promise<{ data?: unknown; error?: StandardResult }>;
  readonly "~standard": {
    readonly vendor: string;
    readonly validate: (value: unknown) => StandardResult | Promise<StandardResult>;
  };
}

export interface BoundSchema extends SchemaBinding {
  schema: UserSchema;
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

/** Joins a tool's `@schema` tags to their constants. It fails now, rather than on a call, if one is missing. */
export function bindSchemas(
  name: string,
  bindings: readonly SchemaBinding[],
  given: readonly unknown[] = [],
): BoundSchema[] {
  return bindings.map((binding, index) => {
    const schema = given[index] as UserSchema | undefined;
    if (typeof schema?.["~standard"]?.validate === "function") return { ...binding, schema };
    throw new Error(`The schema behind the tool ${name} is missing; ${REGENERATE}.`);
  });
}

function runSchema(schema: UserSchema, value: unknown, mayWait: boolean): StandardResult | Promise<StandardResult> {
  const standard = schema["~standard"];
  // zod's `validate` first tries without waiting. An asynchronous refinement then runs twice, and nothing handles the
  // rejection of its first run.
  if (!mayWait || standard.vendor !== "zod" || !schema.safeParseAsync) return standard.validate(value);
  return schema.safeParseAsync(value).then(({ data, error }) => error ?? { value: data });
}

function validateAll(name: string, schemas: readonly BoundSchema[], decoded: Decoded, mayWait: boolean): Checking {
  const args = decoded.value;
  const due = schemas.filter(
    ({ parameter, optional }) => parameter === undefined || optional || Object.hasOwn(args, parameter),
  );
  const finish = (results: StandardResult[]): Validated => {
    const issues = new IssueList();
    let value = { ...args };
    for (const [index, binding] of due.entries()) {
      // Valibot gives a value with its issues too.
      const { value: output, issues: found } = results[index] ?? {};
      const listed = found && [...found];
      for (const issue of listed?.length === 0 ? [{ message: "is not valid" }] : (listed ?? []))
        issues.add(issuePath(binding, issue), issue.message, () => shorten(issue.message, LONGEST_ISSUE));
      if (binding.parameter === undefined) value = output as Record<string, unknown>;
      else if (output !== undefined || Object.hasOwn(args, binding.parameter)) setOwn(value, binding.parameter, output);
    }
    const all = issues.toArray();
    return all.length > 0 ? invalidArguments(name, all) : { ...decoded, value };
  };
  const results: (StandardResult | Promise<StandardResult>)[] = [];
  for (const { parameter, schema } of due) {
    const result = runSchema(schema, parameter === undefined ? args : getOwn(args, parameter), mayWait);
    // If a later schema throws, nothing else would handle this one's rejection.
    if ("then" in result) result.then(undefined, () => {});
    results.push(result);
  }
  return results.some((result) => "then" in result)
    ? Promise.all(results).then(finish)
    : finish(results as StandardResult[]);
}

/**
 * Runs the schemas of a tool's `@schema` tags on arguments that have passed toolgen's own check, and gives their
 * output. Without `mayWait`, it is a promise only for an asynchronous schema. It neither throws nor rejects.
 */
export function applySchemas(
  name: string,
  schemas: readonly BoundSchema[],
  decoded: Decoded,
  { mayWait, maskErrors }: { mayWait: boolean; maskErrors: boolean },
): Checking {
  const failed = (thrown: unknown): Validated => handlerError(name, thrown, maskErrors);
  try {
    const result = validateAll(name, schemas, decoded, mayWait);
    return result instanceof Promise ? result.catch(failed) : result;
  } catch (thrown) {
    return failed(thrown);
  }
}

/** What a synchronous check says of arguments that it cannot wait for. They may well be valid, but are not known to be. */
export function stillPending(name: string): Validated {
  const message = `The schema of ${name} is asynchronous, so check cannot wait for it; use checkAsync or call.`;
  return failure("handler-error", message);
}
