import type { Schema } from "../../schema/schema.js";
import { schemaNodes } from "../../schema/walk.js";
import { canonicalText, getOwn } from "../../support/json.js";
import { LIBRARIES } from "./libraries.js";
import type { LoadedSchema } from "./messages.js";

const TARGET = "draft-2020-12";
/** More than a year, a month, a day, an hour, a minute and a second. */
const CLOCK_SHIFT_MS = 400 * 86_400_000 + 3_661_001;

export interface ConvertibleSchema {
  "~standard": { vendor: string; jsonSchema?: { input(options: object): Schema } };
}

/** Imports a package as the schema's own module would. Undefined if it is not installed. */
export type PackageLoader = (specifier: string) => Promise<Record<string, unknown> | undefined>;

function atAnotherTime<T>(work: () => T): T {
  const RealDate = Date;
  const now = (): number => RealDate.now() + CLOCK_SHIFT_MS;
  globalThis.Date = new Proxy(RealDate, {
    construct: (target, given) => Reflect.construct(target, given.length > 0 ? given : [now()]),
    get: (target, key) => (key === "now" ? now : Reflect.get(target, key)),
  });
  try {
    return work();
  } finally {
    globalThis.Date = RealDate;
  }
}

/** Converters call a default that is a function. A new id or today's date must not reach a committed file. */
function withFixedDefaults(convert: () => Schema): Schema {
  const asJson = (): Schema => JSON.parse(JSON.stringify(convert()));
  const schema = asJson();
  const again = schemaNodes(atAnotherTime(asJson));
  for (const [index, { schema: node }] of schemaNodes(schema).entries()) {
    const isFixed = canonicalText(node.default) === canonicalText(again[index]?.schema.default);
    if (!isFixed || node["x-toolgen-native"] === "Date") delete node.default;
  }
  return schema;
}

/** The JSON Schema of what a Standard Schema takes, or why there is none. */
export async function toJsonSchema(value: ConvertibleSchema, loadPackage: PackageLoader): Promise<LoadedSchema> {
  const { vendor, jsonSchema } = value["~standard"];
  const { options, converter } = getOwn(LIBRARIES, vendor) ?? {};
  const unconverted = (cause: string, hint: string): LoadedSchema => ({ kind: "unconverted", cause, hint });
  let convert = jsonSchema && ((): Schema => jsonSchema.input({ target: TARGET, libraryOptions: options }));
  if (!convert && vendor === "zod" && !("_zod" in value))
    return unconverted("zod 3 gives no JSON Schema", 'use zod 4, which zod 3.25 has as "zod/v4"');
  if (!convert && converter) {
    const [specifier, name, settings] = converter;
    const write = (await loadPackage(specifier))?.[name];
    if (typeof write !== "function")
      return unconverted(`${vendor} gives no JSON Schema without ${specifier}`, `install ${specifier}`);
    convert = () => write(value, { target: TARGET, ...settings, ...options });
  }
  if (!convert)
    return unconverted(`${vendor} gives no JSON Schema`, "use a version that implements Standard JSON Schema");
  try {
    return { kind: "converted", schema: withFixedDefaults(convert) };
  } catch (error) {
    const cause = `${vendor} could not write its JSON Schema (${error instanceof Error ? error.message : error})`;
    return unconverted(cause, "change the part that it names");
  }
}
