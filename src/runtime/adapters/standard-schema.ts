import { isConstraint } from "../../schema/keywords.js";
import type { Schema } from "../../schema/schema.js";
import { mapChildren } from "../../schema/walk.js";
import { type Issue, listText, valueText } from "../../validate/issue.js";
import type { NamedInput } from "../inputs.js";
import type { Toolset } from "../toolset-types.js";
import type { CallError, CheckOptions } from "../types.js";
import { shownTools } from "./shown.js";

/** One of our schemas for a reader of draft 7, which writes tuples and definitions in another way. */
function toDraft07(schema: Schema): Schema {
  const { $defs, $ref, prefixItems, ...rest } = mapChildren(schema, toDraft07);
  const older: Record<string, unknown> = rest;
  if (prefixItems) Object.assign(older, { items: prefixItems }, rest.items && { additionalItems: rest.items });
  if ($ref !== undefined) {
    const reference = { $ref: $ref.replace("#/$defs/", "#/definitions/") };
    // Draft 7 ignores whatever stands beside a `$ref`.
    const hasLimits = Object.keys(older).some(isConstraint);
    Object.assign(older, hasLimits ? { allOf: [reference] } : reference);
  }
  if ($defs) older.definitions = $defs;
  return older;
}

type Arguments = Record<string, unknown>;
type Convert = (options: { readonly target: string }) => Record<string, unknown>;

/** A Standard Schema that is also a Standard JSON Schema, both in version 1. */
export interface StandardToolSchema<Output = Arguments> {
  readonly "~standard": {
    readonly version: 1;
    readonly vendor: string;
    readonly validate: (
      value: unknown,
    ) =>
      | { readonly value: Output; readonly issues?: undefined }
      | { readonly issues: readonly { readonly message: string; readonly path?: readonly (string | number)[] }[] };
    readonly jsonSchema: { readonly input: Convert; readonly output: Convert };
    readonly types?: { readonly input: Arguments; readonly output: Output };
  };
}

const PATH_STEP = /\[(\d+)\]|\[("(?:[^"\\]|\\.)*")\]|([^.[]+)/g;

function withSteps({ path, message }: Issue): { message: string; path: (string | number)[] } {
  const steps = [...path.matchAll(PATH_STEP)].map(
    ([, index, quoted, plain]) => plain ?? JSON.parse(index ?? quoted ?? ""),
  );
  return { message, path: steps };
}

export function standardIssues({ issues, message }: CallError): { message: string; path?: (string | number)[] }[] {
  return issues.length > 0 ? issues.map(withSteps) : [{ message }];
}

export function standardSchema(
  validate: (value: unknown) => object,
  input: Convert,
  output = input,
): StandardToolSchema<never> {
  return { "~standard": { version: 1, vendor: "toolgen", validate: validate as never, jsonSchema: { input, output } } };
}

/**
 * One tool's arguments as a Standard Schema. `validate` is synchronous and runs nothing: it gives the arguments as the
 * handler would get them. The JSON Schema of its output describes those in their JSON form.
 */
export function toStandardSchema<
  Results,
  Data,
  Inputs = unknown,
  Name extends Extract<keyof Results, string> = Extract<keyof Results, string>,
>(
  tools: Toolset<Results, Data, keyof Results & string, Inputs>,
  name: Name,
  options: CheckOptions = {},
): StandardToolSchema<NamedInput<Inputs, Name>> {
  if (!tools.names.includes(name))
    throw new TypeError(`Unknown tool ${valueText(name)}; use ${listText(tools.names)}.`);
  const { target = "mcp" } = options;
  const converter =
    (strict: boolean | undefined): Convert =>
    ({ target: draft }) => {
      const schema = shownTools(tools as Toolset, { target, strict }).find((tool) => tool.name === name)
        ?.schema as Schema;
      if (draft === "draft-2020-12") return schema;
      if (draft === "draft-07") return toDraft07(schema);
      throw new TypeError(`Unsupported JSON Schema target ${valueText(draft)}; use draft-2020-12 or draft-07.`);
    };
  const validate = (value: unknown): object => {
    const result = tools.check(name, value, options);
    return result.ok ? { value: result.value } : { issues: standardIssues(result.error) };
  };
  return standardSchema(validate, converter(options.strict), converter(false));
}
