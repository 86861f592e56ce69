// The kinds of schema that have no Standard Schema interface of their own. `gen` and the runtime both give them one here.
import { isKnownFormat } from "../schema/formats.js";
import { keyOrIndex, pointerSegments } from "../schema/pointer.js";
import type { Schema } from "../schema/schema.js";
import { getOwn, isObject, setOwn } from "../support/json.js";

export type StandardIssue = { message: string; path?: Iterable<PropertyKey | { key: unknown }> | undefined };

export interface StandardResult {
  readonly value?: unknown;
  readonly issues?: Iterable<StandardIssue> | undefined;
}

/** With `mayWait`, a promise is welcome. Without it, there is one only for an asynchronous schema. */
export type Judge = (value: unknown, mayWait: boolean) => StandardResult | Promise<StandardResult>;

type ZodResult = { data?: unknown; error?: StandardResult };

interface AnySchema {
  safeParse?(value: unknown): ZodResult;
  safeParseAsync?(value: unknown): Promise<ZodResult>;
  "~standard"?: { vendor: string; validate(value: unknown): StandardResult | Promise<StandardResult> };
}

/** zod had no `~standard` before 3.24. */
export function isStandardSchema(value: unknown): boolean {
  const schema: AnySchema = Object(value);
  return typeof (schema["~standard"]?.validate ?? schema.safeParse) === "function";
}

export function standardVerdict(given: unknown): Judge {
  const schema = given as AnySchema;
  const fromZod = ({ data, error }: ZodResult = {}): StandardResult => error ?? { value: data };
  return (value, mayWait) => {
    const standard = schema["~standard"];
    // zod's `validate` first tries without waiting. An asynchronous refinement then runs twice, and nothing handles the
    // rejection of its first run.
    if (mayWait && (standard?.vendor ?? "zod") === "zod" && schema.safeParseAsync)
      return schema.safeParseAsync(value).then(fromZod);
    return standard ? standard.validate(value) : fromZod(schema.safeParse?.(value));
  };
}

/** Gives `finish` the results, without a promise unless one of them is. */
export function whenAll<T>(results: ReturnType<Judge>[], finish: (all: StandardResult[]) => T): T | Promise<T> {
  return results.some((one) => "then" in one) ? Promise.all(results).then(finish) : finish(results as StandardResult[]);
}

function shapeVerdict(shape: unknown): Judge {
  const fields = Object.entries(shape as object).map(([key, field]) => [key, standardVerdict(field)] as const);
  return (sent, mayWait) => {
    if (!isObject(sent)) return { issues: [{ message: "must be an object" }] };
    const results = fields.map(([key, verdict]) => verdict(getOwn(sent, key), mayWait));
    return whenAll(results, (all) => {
      const [value, issues] = [{}, [] as StandardIssue[]];
      for (const [at, [key]] of fields.entries()) {
        for (const { message, path = [] } of all[at]?.issues ?? []) issues.push({ message, path: [key, ...path] });
        if (all[at]?.value !== undefined) setOwn(value, key, all[at].value);
      }
      return issues.length > 0 ? { issues } : { value };
    });
  };
}

/** What is used of TypeBox's `Value` and of Effect's `Schema`. */
export interface Toolkit {
  Check(schema: unknown, value: unknown): boolean;
  Errors(schema: unknown, value: unknown): Iterable<{ message: string; path?: string; instancePath?: string }>;
  standardSchemaV1?(schema: unknown): unknown;
  toStandardSchemaV1(schema: unknown): unknown;
  toStandardJSONSchemaV1?(schema: unknown): unknown;
}

/** TypeBox refuses every value of a format that the application has not registered. toolgen has checked those. */
function withoutUnknownFormats(node: unknown, kit: Toolkit): unknown {
  if (Array.isArray(node)) return node.map((one) => withoutUnknownFormats(one, kit));
  if (!isObject(node) || Object.getPrototypeOf(node) !== Object.prototype) return node;
  const members = Object.getOwnPropertyDescriptors(node);
  for (const [key, member] of Object.entries(members))
    if (member.enumerable) member.value = withoutUnknownFormats(node[key], kit);
  const hasFormat = node.type === "string" && isKnownFormat(String(node.format)) && Symbol.for("TypeBox.Kind") in node;
  if (hasFormat && [...kit.Errors(node, "")].some(({ message }) => message.startsWith("Unknown format")))
    delete members.format;
  return Object.create(Object.prototype, members);
}

function typeBoxVerdict(schema: unknown, kit: Toolkit): Judge {
  let checked: unknown;
  return (value) => {
    // Not before the first call, by which the application has registered its formats.
    checked ??= withoutUnknownFormats(schema, kit);
    const errors = kit.Check(checked, value) ? [] : [...kit.Errors(checked, value)];
    const issues = errors.map(({ message, path = "", instancePath = path }) => ({
      message,
      path: pointerSegments(instancePath).map(keyOrIndex),
    }));
    return issues.length > 0 ? { issues } : { value };
  };
}

export interface SchemaLibrary {
  /** The export that runs such a schema, in the module `subpath` of the package that made it. */
  toolkit?: { subpath: string; name: string };
  recognises(value: object): boolean;
  /** Absent for plain JSON Schema, which toolgen's own validator runs. */
  verdict?(schema: unknown, toolkit: Toolkit): Judge;
}

export type LibraryName = "typebox" | "effect" | "shape" | "json";

/** In the order in which they are tried. */
export const SCHEMA_LIBRARIES: Readonly<Record<LibraryName, SchemaLibrary>> = {
  typebox: {
    toolkit: { subpath: "/value", name: "Value" },
    recognises: (value) => Symbol.for("TypeBox.Kind") in value || "~kind" in value,
    verdict: typeBoxVerdict,
  },
  effect: {
    toolkit: { subpath: "", name: "Schema" },
    recognises: (value) => "ast" in value && "pipe" in value,
    verdict: (schema, kit) => standardVerdict((kit.standardSchemaV1 ?? kit.toStandardSchemaV1)(schema)),
  },
  shape: {
    recognises: (value) => isObject(value) && Object.values(value).every(isStandardSchema),
    verdict: shapeVerdict,
  },
  json: {
    recognises: (value: Schema) =>
      [value.type].flat().every((type) => typeof type === "string") ||
      Array.isArray(value.anyOf ?? value.oneOf ?? value.allOf ?? value.enum),
  },
};
