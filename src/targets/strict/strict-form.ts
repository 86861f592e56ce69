import type { Complain } from "../../model/finding.js";
import type { Schema } from "../../schema/schema.js";
import { mapChildren, schemaNodes, withoutPrivateKeys } from "../../schema/walk.js";
import type { Json } from "../../support/json.js";
import { isAlreadyStrict } from "./as-written.js";
import type { StrictDialect } from "./dialect.js";
import { checkLimits } from "./limits.js";
import { originOf, type Spelling, spellingOf } from "./marks.js";
import { normalise } from "./normalise.js";
import { publishNode } from "./publish.js";
import { Refusal } from "./refusal.js";
import { separateUnions } from "./separate.js";
import { spellSchema } from "./spell.js";
import { spellValue } from "./spell-value.js";

export interface StrictForm {
  /** What the model is shown. */
  schema: Schema;
  /** Arguments as the model would write them. */
  spell(value: Json): Json | undefined;
}

/** OpenAI's SDK rewrites `required` into the order of the properties. */
function orderRequired(node: Schema): Schema {
  const copy = mapChildren(node, orderRequired);
  return copy.properties === undefined ? copy : { ...copy, required: Object.keys(copy.properties) };
}

/** Claude writes properties in this order, and cannot go back to an optional one that it has passed. */
function requiredFirst(node: Schema): Schema {
  const copy = mapChildren(node, requiredFirst);
  const rank = ([key]: [string, unknown]): number => (copy.required?.includes(key) ? 0 : 1);
  if (copy.properties)
    copy.properties = Object.fromEntries(Object.entries(copy.properties).sort((a, b) => rank(a) - rank(b)));
  return copy;
}

function respell(input: Schema, dialect: StrictDialect): Schema | Refusal {
  try {
    return separateUnions(spellSchema(normalise(input), dialect));
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/** The schema that calls are checked against: the model's spelling, with every constraint and the marks. */
export function toSpelling(input: Schema, dialect: StrictDialect): Schema | undefined {
  if (isAlreadyStrict(input, dialect)) return input;
  const spelled = respell(input, dialect);
  return spelled instanceof Refusal ? undefined : spelled;
}

export function toStrictForm(input: Schema, dialect: StrictDialect, report: Complain): StrictForm | Refusal {
  if (isAlreadyStrict(input, dialect)) {
    checkLimits(input, dialect, report);
    return {
      schema: dialect.requiresEveryProperty ? orderRequired(input) : requiredFirst(input),
      spell: (value) => value,
    };
  }
  const spelled = respell(input, dialect);
  if (spelled instanceof Refusal) return spelled;
  const schema = publishNode(spelled, { root: spelled, dialect, report });
  checkLimits(schema, dialect, report);
  return { schema: requiredFirst(withoutPrivateKeys(schema)), spell: (value) => spellValue(value, spelled, spelled) };
}

const SPELLINGS: Readonly<Record<Spelling, string>> = {
  entries: 'this object arrives as a list of { "key", "value" }',
  extras: 'the undeclared keys of this object arrive as a list of { "key", "value" }',
  tuple: "this tuple arrives as an object",
  json: "this value arrives as JSON text",
  wrapper: "this value arrives wrapped in an object",
};

/** Strict mode sends some values in another form. A toolset turns those back, but a hand-written handler does not. */
export function reportSpellings(input: Schema, dialect: StrictDialect, report: Complain): void {
  for (const { schema } of schemaNodes(toSpelling(input, dialect) ?? {})) {
    const spelling = spellingOf(schema);
    if (spelling === undefined) continue;
    const message = `in strict mode ${SPELLINGS[spelling]}`;
    report("dropped-on-convert", originOf(schema) ?? "/input", message, "have the handler read that form");
  }
}
