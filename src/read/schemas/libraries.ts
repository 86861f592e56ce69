// Each library leaves something out of its JSON Schema without a word. These options make it leave a note instead.
import { patternOfRegExp } from "../../schema/regexp.js";
import type { Schema } from "../../schema/schema.js";
import { UNPUBLISHED } from "./messages.js";

const DATE: Schema = { type: "string", format: "date-time", "x-toolgen-native": "Date" };
const BIGINT: Schema = { type: "string", pattern: "^-?\\d+$", "x-toolgen-native": "bigint" };

function noted(node: Schema, check: string): Schema {
  node[UNPUBLISHED] = [...new Set([...((node[UNPUBLISHED] as string[] | undefined) ?? []), check])];
  return node;
}

/** The converters print an expression's source and drop its flags, which would refuse valid values. */
function setPattern(
  holder: Schema,
  { source, flags }: Pick<RegExp, "source" | "flags">,
  node: Schema = holder,
): Schema {
  const pattern = patternOfRegExp(source, flags);
  if (pattern !== undefined) return Object.assign(holder, { pattern });
  delete holder.pattern;
  return noted(node, `the pattern /${source}/${flags}`);
}

interface ZodPart {
  _zod: {
    def: {
      type?: string;
      check?: string;
      pattern?: RegExp;
      checks?: ZodPart[];
      in?: ZodPart;
      out?: ZodPart;
      shape?: Record<string, ZodPart>;
    };
    optout?: string;
  };
}

function correctZod({ zodSchema, jsonSchema: node }: { zodSchema: ZodPart; jsonSchema: Schema }): void {
  const { def } = zodSchema._zod;
  const checks = (def.checks ?? []).map((check) => check._zod.def);
  if (def.type === "date" || def.type === "bigint") Object.assign(node, def.type === "date" ? DATE : BIGINT);
  if (def.type === "file") for (const keyword of Object.keys(node)) delete node[keyword];
  if (node["x-toolgen-native"] && checks.length > 0) noted(node, "its limits");
  if (def.type === "set" || def.type === "map") noted(node, "any limits inside it");
  if ([def, ...checks].some(({ check }) => check === "custom")) noted(node, "a refinement");
  if (def.type === "pipe" && ![def.in, def.out].some((side) => side?._zod.def.type === "transform"))
    noted(node, "what it is piped into");
  for (const { pattern } of [def, ...checks]) {
    const holder = pattern && [node, ...(node.allOf ?? [])].find((part) => part.pattern === pattern.source);
    if (pattern && holder) setPattern(holder, pattern, node);
  }
  // A preprocess hides from the converter that what follows it is optional.
  const isOptional = (key: string): boolean =>
    def.shape?.[key]?._zod.def.in?._zod.def.type === "transform" && def.shape[key]._zod.optout === "optional";
  if (node.required) node.required = node.required.filter((key) => !isOptional(key));
  // Unlike zod's, JSON Schema's `time` needs a zone.
  if (node.format === "time" && node.pattern) delete node.format;
}

interface Zod3Part {
  typeName?: string;
  effect?: { type: string };
  checks?: unknown[];
}

function correctZod3(node: Schema | undefined, { typeName, effect, checks = [] }: Zod3Part): Schema | undefined {
  const native = typeName === "ZodDate" ? DATE : typeName === "ZodBigInt" ? BIGINT : undefined;
  if (native)
    return Object.assign(
      { description: node?.description },
      checks.length > 0 ? noted({ ...native }, "its limits") : native,
    );
  if (typeName === "ZodSet" || typeName === "ZodMap")
    return noted({ description: node?.description }, "any limits inside it");
  if (node && typeName === "ZodPipeline") return noted(node, "what it is piped into");
  return node && effect?.type === "refinement" ? noted(node, "a refinement") : node;
}

export const ZOD_3_OPTIONS: object = { pipeStrategy: "input", applyRegexFlags: true, postProcess: correctZod3 };

/** TypeBox has types that JSON Schema lacks. */
export function withJsonTypes(schema: Schema): Schema {
  const natives: Record<string, Schema> = { Date: DATE, bigint: BIGINT };
  return JSON.parse(
    JSON.stringify(schema, (_, node) =>
      typeof node === "bigint"
        ? undefined
        : typeof node?.type === "string" && natives[node.type]
          ? { ...node, ...natives[node.type] }
          : node,
    ),
  );
}

interface ValibotPart {
  kind: string;
  type: string;
  requirement?: unknown;
  pipe?: ValibotPart[];
}

function correctValibotSchema(context: { valibotSchema: ValibotPart; jsonSchema: Schema }): Schema {
  const { type, pipe = [] } = context.valibotSchema;
  const node = context.jsonSchema;
  if (type === "date" || type === "bigint") Object.assign(node, type === "date" ? DATE : BIGINT);
  if (type === "loose_object") node.additionalProperties ??= {};
  if (type === "set" || type === "map") noted(node, "any limits inside it");
  if (type === "custom") noted(node, "a refinement");
  const transform = pipe.findIndex((step) => step.type === "transform");
  if (transform >= 0 && pipe.slice(transform).some(({ kind }) => kind === "validation"))
    noted(node, "the checks after its transform");
  return node;
}

/** These Valibot actions want a time without a zone or without seconds, and the `format` that the converter gives them wants both. */
const UNLIKE_THEIR_FORMAT = new Set(["iso_date_time", "iso_date_time_second", "iso_time", "iso_time_second"]);

function correctValibotAction(context: { valibotAction: ValibotPart; jsonSchema: Schema; errors?: string[] }): Schema {
  const { kind, type, requirement } = context.valibotAction;
  const node = context.jsonSchema;
  if (requirement instanceof RegExp && UNLIKE_THEIR_FORMAT.has(type)) {
    delete node.format;
    return setPattern(node, requirement);
  }
  if (requirement instanceof RegExp && node.pattern === requirement.source) return setPattern(node, requirement);
  return context.errors && kind === "validation" ? noted(node, `the check \`${type}\``) : node;
}

interface ArkTypeGap {
  code: string;
  base: Schema;
  domain?: string;
  pattern?: string;
  flags?: string;
  before?: Date;
  after?: Date;
}

function fillArkTypeGap({ code, base, domain, pattern, flags = "", before, after }: ArkTypeGap): Schema {
  if (code === "date") return (before ?? after) ? noted({ ...base, ...DATE }, "its limits") : { ...base, ...DATE };
  if (code === "domain" && domain === "bigint") return { ...base, ...BIGINT };
  if (code === "patternFlags" && pattern !== undefined && base.pattern === undefined)
    return setPattern({ ...base }, { source: pattern, flags });
  const isCheck = !["defaultValue", "morph", "proto", "domain"].includes(code);
  return isCheck ? noted({ ...base }, code === "predicate" ? "a refinement" : `the check \`${code}\``) : base;
}

export interface Library {
  /** The `libraryOptions` of Standard JSON Schema, which the library's converter takes too. */
  options: object;
  /** The module and the function that convert a schema which cannot convert itself, and the options that they need. */
  converter?: [specifier: string, name: string, options: object];
}

/** By the vendor's name in Standard Schema. */
export const LIBRARIES: Readonly<Record<string, Library>> = {
  zod: {
    options: { unrepresentable: "any", override: correctZod },
    converter: ["zod/v4/core", "toJSONSchema", { io: "input" }],
  },
  valibot: {
    options: { errorMode: "ignore", overrideSchema: correctValibotSchema, overrideAction: correctValibotAction },
    converter: ["@valibot/to-json-schema", "toJsonSchema", { typeMode: "input" }],
  },
  arktype: { options: { fallback: fillArkTypeGap } },
};
