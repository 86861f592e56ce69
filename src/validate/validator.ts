import { _, Ajv2020, type KeywordCxt, type Options, type ValidateFunction } from "ajv/dist/2020.js";
import { FORMATS } from "../schema/formats.js";
import { COMBINATORS, CONDITIONS, hasAnyKeyword, isConstraint, isWellFormed, partition } from "../schema/keywords.js";
import { modernise } from "../schema/modernise.js";
import { compilePattern } from "../schema/patterns.js";
import { resolveRef } from "../schema/pointer.js";
import type { Schema } from "../schema/schema.js";
import { holdsOnly, type Union, unionOf } from "../schema/union.js";
import { mapChildren } from "../schema/walk.js";
import { getOrInsert, innerMap } from "../support/groups.js";
import { getOwn, isContainer } from "../support/json.js";
import type { Checker } from "./check-value.js";
import { keepsTo } from "./constraints.js";
import type { Issue } from "./issue.js";

/** The state of one validation, which Ajv passes on to custom keywords as `this`. */
interface ValidationRun {
  checker: Checker;
  /** The verdict on each object, by the schema that a `$ref` led to. */
  verdicts?: Map<Schema, Map<unknown, boolean>>;
}

type Validate = (value: unknown, run: ValidationRun) => boolean;

/** Ajv lacks these, or is wrong (`multipleOf` on decimals) or quadratic (`uniqueItems`). */
const CUSTOM_CONSTRAINTS = ["multipleOf", "uniqueItems", "contentEncoding", "x-toolgen-native"];

const AJV_OPTIONS: Options = {
  // The schemas are our own, so Ajv's checks of them would only slow the first call.
  meta: false,
  validateSchema: false,
  strict: false,
  strictNumbers: true,
  logger: false,
  messages: false,
  ownProperties: true,
  passContext: true,
  formats: FORMATS,
  code: { optimize: false, regExp: Object.assign((source: string) => compilePattern(source) as RegExp, { code: "" }) },
};

function callFromAjv(context: KeywordCxt, validate: Validate): void {
  context.pass(_`${context.gen.scopeValue("keyword", { ref: validate })}(${context.data}, this)`);
}

/**
 * Has Ajv compile the parts of one schema, each when a value first reaches it. Ajv's own `anyOf` and `$ref` take
 * exponential time on a recursive union, so two custom keywords lead from one part to the next.
 */
class AjvValidators {
  private readonly ajv = new Ajv2020(AJV_OPTIONS);
  private readonly compiled = new Map<Schema, ValidateFunction | undefined>();
  /** Whether Ajv itself applies several schemas to one value somewhere, as for `oneOf`. */
  private hasAjvLogic = false;

  constructor(private readonly root: Schema) {
    for (const keyword of CUSTOM_CONSTRAINTS) {
      const code = (cxt: KeywordCxt): void => callFromAjv(cxt, (value) => keepsTo(value, keyword, cxt.schema));
      this.ajv.removeKeyword(keyword).addKeyword({ keyword, code });
    }
    this.ajv.addKeyword({ keyword: ["reference", "union"], code: (cxt) => callFromAjv(cxt, cxt.schema) });
  }

  validate(value: unknown, schema: Schema, run: ValidationRun): boolean {
    const compiled = this.compiled.get(schema) ?? getOrInsert(this.compiled, schema, () => this.compile(schema));
    return compiled ? compiled.call(run, value) : run.checker.fits(value, schema);
  }

  /** Undefined where code cannot be made from text, as on edge runtimes, or is too large for the engine. */
  private compile(schema: Schema): ValidateFunction | undefined {
    try {
      return this.ajv.compile(this.forAjv(schema));
    } catch (error) {
      if (error instanceof EvalError || error instanceof RangeError) return undefined;
      throw error;
    }
  }

  private forAjv(schema: Schema): Schema {
    const node = modernise(schema);
    const isChecked = (keyword: string): boolean =>
      node[keyword] !== undefined &&
      (isConstraint(keyword) || CUSTOM_CONSTRAINTS.includes(keyword)) &&
      isWellFormed(keyword, node[keyword]);
    // `unevaluated*` cannot see through the custom keywords, and no generated schema has it.
    const [{ $ref, anyOf, unevaluatedItems: _items, unevaluatedProperties: _properties, ...own }] = partition(
      node,
      isChecked,
    );
    this.hasAjvLogic ||= hasAnyKeyword(own, [...COMBINATORS, ...CONDITIONS]);
    const result = mapChildren(own, (child) => this.forAjv(child));
    // Ajv passes over a property of this name, but not over a pattern that matches it.
    const proto = getOwn(result.properties, "__proto__");
    if (proto !== undefined) result.patternProperties = { ...result.patternProperties, "^(?:__proto__)$": proto };
    const target = resolveRef(this.root, $ref);
    if (target) result.reference = this.referenceTo(target);
    if (anyOf) result.union = this.choiceAmong(unionOf(anyOf, this.root));
    return result;
  }

  /** Validates each object once, however many look-alike branches lead to it. */
  private referenceTo(target: Schema): Validate {
    // A recursive union is entered for every node of a value, so it is spared the call through Ajv.
    const node = modernise(target);
    const union = node.anyOf && holdsOnly(node, "anyOf") && unionOf(node.anyOf, this.root);
    const validate: Validate = union ? this.choiceAmong(union) : (value, run) => this.validate(value, target, run);
    return (value, run) => {
      // Until branches are tried in turn, no object is reached twice, and the cache would only cost time.
      if (!isContainer(value) || (run.checker.trials === 0 && !this.hasAjvLogic)) return validate(value, run);
      run.verdicts ??= new Map();
      return getOrInsert(innerMap(run.verdicts, target), value, () => validate(value, run));
    };
  }

  private choiceAmong(union: Union): Validate {
    return (value, run) => run.checker.fitsUnion(value, union, (_value, branch) => this.validate(value, branch, run));
  }
}

const validatorsByRoot = new WeakMap<Schema, AjvValidators>();

/** Ajv's verdict on a JSON value, against the checker's root. */
export function isValid(value: unknown, checker: Checker): boolean {
  const { root } = checker;
  return getOrInsert(validatorsByRoot, root, () => new AjvValidators(root)).validate(value, root, { checker });
}

/** Empty exactly when Ajv accepts the value. The checker only words the faults, and cannot overrule a refusal. */
export function validationIssues(value: unknown, checker: Checker): Issue[] {
  if (isValid(value, checker)) return [];
  const issues = checker.issues(value, checker.root);
  return issues.length > 0 ? issues : [{ path: "", message: "does not fit the schema" }];
}
