import { _, Ajv2020, type KeywordCxt, type ValidateFunction } from "ajv/dist/2020.js";
import { propertiesOf, requiredOf } from "../schema/members.js";
import type { Schema } from "../schema/schema.js";
import { type Branch, type Union, unionOf } from "../schema/union.js";
import { mapChildren } from "../schema/walk.js";
import type { Checker } from "./check-value.js";

/** Ajv judges these as the interpreter does. */
const SHARED_KEYWORDS = new Set([
  ...["type", "const", "enum", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"],
  ...["minLength", "maxLength", "pattern", "prefixItems", "items", "minItems", "maxItems"],
  ...["properties", "required", "patternProperties", "additionalProperties", "$ref", "$defs"],
]);

/** Ajv lacks these, or is wrong (`multipleOf` on decimals) or quadratic (`uniqueItems`). */
const INTERPRETED_KEYWORDS = new Set([
  ...["multipleOf", "uniqueItems", "format", "contentEncoding", "x-toolgen-native"],
  ...["propertyNames", "minProperties", "maxProperties", "oneOf", "allOf", "not"],
]);

const NO_BRANCH = -1;
const ALREADY_VALID = -2;

/** The position of the one branch that Ajv has to check. Where several may fit, the interpreter settles it. */
function chooser(union: Union): (checker: Checker, value: unknown) => number {
  const positions = new Map(union.branches.map((branch, position) => [branch, position]));
  return (checker, value) => {
    const candidates = union.candidates(value);
    if (candidates.length === 1) return positions.get(candidates[0] as Branch) ?? NO_BRANCH;
    return candidates.some(({ schema }) => checker.tries(value, schema)) ? ALREADY_VALID : NO_BRANCH;
  };
}

/** Ajv's `anyOf` walks into every branch, which takes exponential time on a recursive union. */
function privateSchema(schema: Schema, root: Schema): Schema {
  const entries = Object.entries(schema);
  const only = (keywords: Set<string>): Schema => Object.fromEntries(entries.filter(([key]) => keywords.has(key)));
  const shared = mapChildren(only(SHARED_KEYWORDS), (child) => privateSchema(child, root));
  // Ajv passes over a property of this name.
  if (Object.hasOwn(propertiesOf(schema), "__proto__") || requiredOf(schema).includes("__proto__")) {
    return { ...(shared.$defs && { $defs: shared.$defs }), interpret: interpreter(schema) };
  }
  if (entries.some(([key]) => INTERPRETED_KEYWORDS.has(key)))
    shared.interpret = interpreter(only(INTERPRETED_KEYWORDS));
  if (!schema.anyOf) return shared;
  const union = unionOf(schema.anyOf, root);
  const branches = union.branches.map((branch) => privateSchema(branch.schema, root));
  return { ...shared, branches, choose: chooser(union) };
}

function interpreter(schema: Schema): (checker: Checker, value: unknown) => boolean {
  return (checker, value) => checker.fits(value, schema);
}

function writeInterpret(context: KeywordCxt): void {
  context.pass(_`${context.gen.scopeValue("keyword", { ref: context.schema })}(this, ${context.data})`);
}

function writeBranches(context: KeywordCxt): void {
  const { gen, data, keyword, parentSchema } = context;
  const chosen = gen.const("chosen", _`${gen.scopeValue("keyword", { ref: parentSchema.choose })}(this, ${data})`);
  const valid = gen.let("valid", _`${chosen} === ${ALREADY_VALID}`);
  for (const schemaProp of (context.schema as Schema[]).keys()) {
    gen.if(_`${chosen} === ${schemaProp}`, () => {
      const branchValid = gen.name("valid");
      context.subschema({ keyword, schemaProp, compositeRule: true }, branchValid);
      gen.assign(valid, branchValid);
    });
  }
  context.pass(valid);
}

function createAjv(): Ajv2020 {
  // The schemas are our own, so Ajv's checks of them would only slow the first call.
  return new Ajv2020({
    meta: false,
    validateSchema: false,
    strict: false,
    strictNumbers: true,
    logger: false,
    messages: false,
    inlineRefs: false,
    ownProperties: true,
    passContext: true,
    code: { optimize: false },
    keywords: [
      { keyword: "interpret", code: writeInterpret },
      { keyword: "branches", code: writeBranches },
    ],
  });
}

/** Undefined where code cannot be made from text, as on edge runtimes, or is too large for the engine. */
function compile(schema: Schema): ValidateFunction | undefined {
  try {
    return createAjv().compile(privateSchema(schema, schema));
  } catch (error) {
    if (error instanceof EvalError || error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Whether a JSON value fits. The checker is for the same schema, and is the one that would go on to explain. */
export type Validator = (value: unknown, checker: Checker) => boolean;

const validators = new WeakMap<Schema, Validator>();

/** Compiles a schema on first use. */
export function validatorFor(schema: Schema): Validator {
  let validator = validators.get(schema);
  if (!validator) {
    const compiled = compile(schema);
    validator = (value, checker) => (compiled ? compiled.call(checker, value) : checker.fits(value, schema));
    validators.set(schema, validator);
  }
  return validator;
}
