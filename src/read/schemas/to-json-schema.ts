import {
  isStandardSchema,
  type LibraryName,
  SCHEMA_LIBRARIES,
  standardVerdict,
  type Toolkit,
} from "../../model/schema-libraries.js";
import { appendPointer } from "../../schema/pointer.js";
import type { Schema } from "../../schema/schema.js";
import { schemaNodes } from "../../schema/walk.js";
import { canonicalText, getOwn, setOwn } from "../../support/json.js";
import { LIBRARIES, withJsonTypes, ZOD_3_OPTIONS } from "./libraries.js";
import type { LoadedSchema } from "./messages.js";

const TARGET = "draft-2020-12";
/** More than a year, a month, a day, an hour, a minute and a second. */
const CLOCK_SHIFT_MS = 400 * 86_400_000 + 3_661_001;

interface ConvertibleSchema {
  "~standard"?: { vendor: string; jsonSchema?: { input(options: object): Schema } };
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

const unconverted = (cause: string, hint: string): LoadedSchema => ({ kind: "unconverted", cause, hint });

function converted(vendor: string, convert: () => Schema): LoadedSchema {
  try {
    return { kind: "converted", schema: withFixedDefaults(convert) };
  } catch (error) {
    const cause = `${vendor} could not write its JSON Schema (${error instanceof Error ? error.message : error})`;
    return unconverted(cause, "change the part that it names");
  }
}

/** The JSON Schema of what a Standard Schema takes, or why there is none. */
async function fromStandard(
  value: ConvertibleSchema,
  loadPackage: PackageLoader,
  home?: string,
): Promise<LoadedSchema> {
  const { vendor = "zod", jsonSchema } = value["~standard"] ?? {};
  const { options, converter } = getOwn(LIBRARIES, vendor) ?? {};
  let convert = jsonSchema && ((): Schema => jsonSchema.input({ target: TARGET, libraryOptions: options }));
  if (!convert && vendor === "zod" && !("_zod" in value)) {
    const { zodToJsonSchema } = await import("zod-to-json-schema");
    convert = () => zodToJsonSchema(value as never, ZOD_3_OPTIONS) as Schema;
  }
  if (!convert && converter) {
    const [specifier, name, settings] = converter;
    // The package may be installed under another name.
    const own = home && specifier.startsWith(`${vendor}/`) ? home + specifier.slice(vendor.length) : specifier;
    const write = (await loadPackage(own))?.[name];
    if (typeof write !== "function")
      return unconverted(`${vendor} gives no JSON Schema without ${specifier}`, `install ${specifier}`);
    convert = () => write(value, { target: TARGET, ...settings, ...options });
  }
  if (!convert)
    return unconverted(`${vendor} gives no JSON Schema`, "use a version that implements Standard JSON Schema");
  return converted(vendor, convert);
}

/** Each field is converted by its own library. */
async function fromShape(shape: object, loadPackage: PackageLoader): Promise<LoadedSchema> {
  const schema = { type: "object" as const, properties: {}, required: [] as string[] };
  for (const [key, field] of Object.entries(shape)) {
    const loaded = await fromStandard(field, loadPackage);
    if (loaded.kind !== "converted") return loaded;
    for (const { schema: node } of schemaNodes(loaded.schema))
      if (node.$ref?.startsWith("#")) node.$ref = `#${appendPointer("/properties", key)}${node.$ref.slice(1)}`;
    setOwn(schema.properties, key, loaded.schema);
    if ((await standardVerdict(field)(undefined, true)).issues) schema.required.push(key);
  }
  return { kind: "converted", schema };
}

async function fromEffect(value: unknown, library: string, loadPackage: PackageLoader): Promise<LoadedSchema> {
  const { Schema: kit, JSONSchema } = (await loadPackage(library)) as {
    Schema: Toolkit;
    JSONSchema: { make(schema: unknown): Schema };
  };
  const standard = kit.toStandardJSONSchemaV1?.(value);
  return standard ? fromStandard(standard, loadPackage) : converted(library, () => JSONSchema.make(value));
}

/** The JSON Schema of what a schema of any library takes, or why there is none. */
export async function toJsonSchema(
  value: unknown,
  home: string | undefined,
  loadPackage: PackageLoader,
): Promise<LoadedSchema> {
  if (isStandardSchema(value)) return fromStandard(value as ConvertibleSchema, loadPackage, home);
  const names = Object(value) === value ? (Object.keys(SCHEMA_LIBRARIES) as LibraryName[]) : [];
  const library = names.find((name) => SCHEMA_LIBRARIES[name].recognises(value as object));
  if (!library || (SCHEMA_LIBRARIES[library].toolkit && !home))
    return { kind: "failed", cause: "once its module has loaded, it is not a schema" };
  const loaded =
    library === "shape"
      ? await fromShape(value as object, loadPackage)
      : library === "effect"
        ? await fromEffect(value, home ?? "", loadPackage)
        : converted(library, () => withJsonTypes(value as Schema));
  return loaded.kind === "failed" ? loaded : { ...loaded, library };
}
