import { SCHEMA_LIBRARIES } from "../../model/schema-libraries.js";
import type { ExportedValue, SchemaBinding } from "../../model/tool.js";
import { shapeOf } from "../../schema/members.js";
import type { Schema } from "../../schema/schema.js";
import { nestParameter } from "../decorators/nest.js";
import type { Tag } from "../doc/comment.js";
import type { ParamDoc } from "../doc/tool-doc.js";
import { editableLocationOf, locationAt } from "../location.js";
import type { SignatureParameter } from "../tools/signature.js";
import type { ReadContext } from "../types/context.js";
import { type Draft, type Override, PLACEHOLDER, type Site } from "../types/draft.js";
import { isAbsent, isAnyOrUnknown, unionMembers } from "../types/kinds.js";
import { internals, type ts } from "../typescript.js";
import { addDeclaredDocs } from "./declared-docs.js";
import { type SchemaName, schemaInferredBy } from "./inferred-from.js";
import { resolveSchemaName, type SchemaReference } from "./reference.js";
import { SchemaReader } from "./schema-reader.js";
import { simplify } from "./simplify.js";

/** What a schema puts in the place of a parameter's type. */
export interface ParameterSchema {
  exported: ExportedValue | undefined;
  binding?: Pick<SchemaBinding, "library" | "keepsInput">;
  /** What its library runs it with. */
  toolkit?: ExportedValue | undefined;
  /** The type of what is sent, as far as it is known. */
  input: ts.Type;
  /** Whether it has named properties, which for a lone parameter are the arguments. Undefined if its type must tell. */
  isObject: boolean | undefined;
  /** The schema itself takes a missing value. */
  optional: boolean;
  /** `override` holds what the comments say about the parameter. */
  read(site: Site, override: Override): Draft;
}

/** A parameter that the model sends. */
export interface SentParameter extends SignatureParameter {
  schema: ParameterSchema | undefined;
}

/** A tag, with the file that it is written in. */
export interface WrittenTag {
  tag: Tag;
  file: ts.SourceFile;
}

export function schemaTagsIn({ tags, file }: { tags: readonly Tag[]; file: ts.SourceFile }): WrittenTag[] {
  return tags.filter(({ name }) => name === "schema").map((tag) => ({ tag, file }));
}

const siteOfTag = (site: Site, { tag, file }: WrittenTag): Site => ({ ...site, at: locationAt(file, tag.position) });

export function reportMisplacedSchema(context: ReadContext, written: WrittenTag, site: Site): void {
  const message = `@schema stands for a whole parameter, so ${written.tag.text} is not applied here`;
  const hint = "write it in the tool's comment for a lone parameter, or at the end of a parameter's own @param line";
  context.report("unapplied-tag", siteOfTag(site, written), message, hint, true);
}

/** An initializer is a value of the schema's output. JavaScript applies it, and the schema must not get it as input. */
function dropInitializers(override: Override): void {
  override.optional = false;
  override.defaultValue = undefined;
  for (const inner of override.inside.values()) dropInitializers(inner);
}

function checkOutput(
  context: ReadContext,
  name: string,
  { output }: SchemaReference,
  parameter: SignatureParameter,
  site: Site,
): void {
  const { checker } = context;
  if (!output || isAnyOrUnknown(output)) return;
  const mayBeAbsent = parameter.optional || parameter.declaration?.initializer !== undefined;
  const fits = (member: ts.Type): boolean =>
    (mayBeAbsent && isAbsent(member)) || checker.isTypeAssignableTo(member, parameter.type);
  if (unionMembers(checker, output).every(fits)) return;
  const message = `the handler gets what ${name} gives, which does not fit the parameter's type`;
  context.report(
    "schema-mismatch",
    site,
    message,
    `give the parameter the schema's output type, such as \`z.infer<typeof ${name}>\``,
  );
}

function hasNamedProperties(root: Schema): boolean {
  const { type, properties, additionalProperties } = simplify(shapeOf(root, root), root);
  return type === "object" && properties !== undefined && (Object.keys(properties).length > 0 || !additionalProperties);
}

/** Without a tag, the schema is the one that the parameter's type is inferred from. */
function schemaOf(
  context: ReadContext,
  written: WrittenTag | undefined,
  parameter: SignatureParameter,
  outer: Site,
): ParameterSchema | undefined {
  const { checker, report } = context;
  const annotation = parameter.typed && internals.getEffectiveTypeAnnotationNode(parameter.typed);
  const { name, file, isInput }: Partial<SchemaName> = written
    ? { name: written.tag.text, file: written.file }
    : (schemaInferredBy(checker, annotation) ?? {});
  if (!name || !file) return undefined;
  const site = written
    ? siteOfTag(outer, written)
    : { ...outer, at: editableLocationOf(parameter.declaration) ?? outer.at };
  const reference = resolveSchemaName(context, name, file);
  if (!reference && written) {
    const hint =
      "name a schema of zod, Valibot, ArkType, TypeBox or Effect, any other Standard Schema, or a JSON Schema";
    report("unapplied-tag", site, `${name} is not a schema, so @schema is not applied`, hint, true);
  }
  if (!reference || (!written && !reference.exported)) return undefined;
  const { exported, declaration, output, library } = reference;
  const loaded = exported && context.loadedSchema({ ...exported, library, isOnDemand: !written });
  const input = reference.input && !isAnyOrUnknown(reference.input) ? reference.input : undefined;
  const kind = loaded?.kind === "failed" ? undefined : loaded?.library;
  const { subpath, name: toolkit } = (kind && SCHEMA_LIBRARIES[kind].toolkit) ?? {};
  const known = {
    exported,
    input: input ?? parameter.type,
    binding: {
      ...(kind && { library: kind }),
      ...((isInput || nestParameter(context, parameter.declaration)?.isPiped) && { keepsInput: true as const }),
    },
    toolkit: toolkit ? { file: file.fileName, specifier: `${library}${subpath}`, exportPath: [toolkit] } : undefined,
  };
  if (!exported)
    report(
      "invalid-tag",
      site,
      `${name} is not exported, so it cannot be loaded`,
      "export it from the top level of its file",
    );
  if (loaded?.kind === "failed" && written) {
    const hint = "`gen` runs that module: keep the schema in one that does nothing else as it loads";
    report("invalid-tag", site, `${name} cannot be loaded: ${loaded.cause}`, hint);
  } else if (loaded?.kind === "failed") {
    const message = `${name} cannot be built from its own declarations alone: ${loaded.cause}`;
    report(
      "untagged-schema",
      site,
      message,
      `add \`@schema ${name}\` to the parameter, so that gen loads its whole module`,
    );
  }
  if (!loaded || loaded.kind === "failed")
    return { ...known, isObject: undefined, optional: false, read: () => PLACEHOLDER };
  if (!isInput) checkOutput(context, name, reference, parameter, site);

  const root = loaded.kind === "converted" ? loaded.schema : undefined;
  if (loaded.kind === "unconverted") {
    const message = `the model does not see the limits, descriptions and defaults of ${name}, though each call is held to them: ${loaded.cause}`;
    report("no-json-schema", site, message, `${loaded.hint}; or state the limits in comments on its keys`);
  }
  const taken = input ?? output;
  return {
    ...known,
    isObject: root && hasNamedProperties(root),
    optional:
      (root && shapeOf(root, root).default) !== undefined ||
      (taken !== undefined && unionMembers(checker, taken).some(isAbsent)),
    read: (place, override) => {
      const at = editableLocationOf(declaration) ?? site.at;
      const inner: Site = { ...place, at, declaration, override: override.inside.size > 0 ? override : undefined };
      return root
        ? new SchemaReader(context, root, name, kind).readRoot(input, inner)
        : context.read(known.input, [], inner);
    },
  };
}

/** Joins what is written beside a parameter to its schema. Call it once `override` holds the parameter's comments. */
export function prepareOverride(
  context: ReadContext,
  { type, typed }: SignatureParameter,
  override: Override,
  site: Site,
): void {
  dropInitializers(override);
  addDeclaredDocs(context, override, type, typed, site);
}

/** The schema of each parameter that has one. `names` are the parameters' names in `@param` tags. */
export function parameterSchemas(
  context: ReadContext,
  parameters: readonly SignatureParameter[],
  names: readonly (string | undefined)[],
  { params, toolTags }: { params: readonly ParamDoc[]; toolTags: readonly WrittenTag[] },
  site: Site,
): Map<SignatureParameter, ParameterSchema> {
  const schemas = new Map<SignatureParameter, ParameterSchema>();
  const unplaced = new Set(params.filter((doc) => schemaTagsIn(doc).length > 0));
  for (const written of parameters.length === 1 ? [] : toolTags) {
    const message = `@schema in the tool's comment stands for its lone parameter, and it has ${parameters.length || "none"}`;
    const hint = `move it to the end of that parameter's line, as in \`@param ${names[0] ?? "input"} - @schema ${written.tag.text}\``;
    context.report("invalid-tag", siteOfTag(site, written), message, hint);
  }
  for (const [index, parameter] of parameters.entries()) {
    const name = names[index] ?? "";
    const isField = parameters.length === 1 && !parameter.name && parameter.type.getProperty(name) !== undefined;
    const docs = [...unplaced].filter(({ path }) => !isField && path.join(".") === name);
    for (const doc of docs) unplaced.delete(doc);
    const inline = (parameter.declaration && context.docs.of(parameter.declaration)) ?? [];
    const [first, ...others] = [
      ...(parameters.length === 1 ? toolTags : []),
      ...[docs, inline].flat().flatMap(schemaTagsIn),
    ];
    for (const other of others.filter(({ tag }) => tag.text !== first?.tag.text))
      context.report("invalid-tag", siteOfTag(site, other), "the parameter has a @schema already", "keep one");
    const schema = schemaOf(context, first, parameter, site);
    if (schema) schemas.set(parameter, schema);
  }
  for (const written of [...unplaced].flatMap(schemaTagsIn)) reportMisplacedSchema(context, written, site);
  return schemas;
}

export interface BoundExport {
  binding: SchemaBinding;
  value: ExportedValue;
  toolkit: ExportedValue | undefined;
}

/** The schemas that a call must run. A parameter without a name is the one whose properties are the arguments. */
export function schemaBindings(
  parameters: readonly SentParameter[],
  names: readonly (string | undefined)[],
): BoundExport[] {
  return parameters.flatMap(({ schema }, index) => {
    const parameter = names[index];
    const binding: SchemaBinding =
      parameter === undefined ? {} : { parameter, ...(schema?.optional && { optional: true }) };
    return schema?.exported
      ? [{ binding: { ...binding, ...schema.binding }, value: schema.exported, toolkit: schema.toolkit }]
      : [];
  });
}
