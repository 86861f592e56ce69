import type { Complain, Problem } from "../model/finding.js";
import type { TargetName } from "../model/target-names.js";
import type { Definition } from "../model/tool.js";
import { isClosed } from "../schema/members.js";
import type { Schema } from "../schema/schema.js";
import { mapChildren, withoutPrivateKeys } from "../schema/walk.js";
import { getOwn, type Json, type JsonObject } from "../support/json.js";
import { findIssues } from "../validate/check-value.js";
import { checkProviderRules, checkSet } from "./check-set.js";
import { wrap } from "./envelope.js";
import { toClientSchema } from "./providers/mcp-output.js";
import { targets } from "./registry.js";
import { orLoose, Refusal } from "./strict/refusal.js";
import { type StrictForm, toStrictForm, toStrictSchema } from "./strict/strict-form.js";
import type { Target } from "./target.js";

function allowsStrict({ strictOff }: Definition, name: TargetName): boolean {
  return strictOff !== true && !strictOff?.includes(name);
}

function opened(schema: Schema): Schema {
  const copy = mapChildren(schema, opened);
  if (isClosed(copy)) delete copy.additionalProperties;
  return copy;
}

/** Adds `type: "object"` to a root that lacks a type, which is safe because arguments are always an object. */
function plainInput({ input }: Definition): Schema {
  const plain = withoutPrivateKeys(input["x-toolgen-strip"] ? opened(input) : input);
  return plain.type === undefined && plain.$ref === undefined ? { type: "object", ...plain } : plain;
}

/** A tool with a binding is ours to run, so its results are checked here whatever the published schema leaves out. */
function publishedOutput(tool: Definition): Schema | undefined {
  const output = tool.output && withoutPrivateKeys(tool.output);
  return output && "binding" in tool ? toClientSchema(output) : output;
}

/** An example that fails the schema beside it would fail the whole request. The `invalid-example` rule reports it. */
function fittingExamples(tool: Definition, sent: Schema, form: StrictForm | undefined): Json[] | undefined {
  const examples = (tool.examples ?? [])
    .map((example) => (form === undefined ? example : form.encode(example)))
    .filter((example): example is Json => example !== undefined && findIssues(example, sent, sent).length === 0);
  return examples.length === 0 ? undefined : examples;
}

function toEntry(tool: Definition, { envelope }: Target, input: Schema, form: StrictForm | undefined): JsonObject {
  const { paths, vendor, ownKeys = [] } = envelope;
  const own = ownKeys.flatMap((key) => {
    const value = getOwn(tool._meta, `${vendor}/${key}`);
    return value === undefined ? [] : [[key, value]];
  });
  const entry = wrap(envelope, {
    name: tool.name,
    title: tool.title,
    // Bedrock refuses an empty description.
    description: tool.description || undefined,
    input,
    output: paths.output && publishedOutput(tool),
    annotations: tool.annotations,
    icons: tool.icons,
    _meta: tool._meta,
    examples: paths.examples && fittingExamples(tool, input, form),
    strict: form !== undefined || (envelope.explicitStrict && false),
  });
  return { ...entry, ...Object.fromEntries(own) };
}

export interface ExportedTool {
  entry: JsonObject;
  strictInput: Schema | undefined;
  complaints: Parameters<Complain>[];
}

/** The part of an export that does not depend on the other tools. */
export function exportTool(tool: Definition, name: TargetName, asksStrict: boolean): ExportedTool {
  const target = targets[name];
  const complaints: Parameters<Complain>[] = [];
  const report: Complain = (...complaint) => void complaints.push(complaint);
  const tried = asksStrict && target.strict ? toStrictForm(tool.input, target.strict, report) : undefined;
  const form = tried instanceof Refusal ? undefined : tried;
  const own = form?.schema ?? target.dialect?.(plainInput(tool)) ?? plainInput(tool);
  const input = target.portable?.(own) ?? own;
  const hasSoundRoot = checkProviderRules({ ...tool, input }, target, tried !== undefined, report);
  if (tried instanceof Refusal && hasSoundRoot) {
    const message = `this schema has no strict encoding: ${tried.message}`;
    report("strict-unsupported-shape", tried.pointer, message, orLoose(tried.fix));
  }
  return { entry: toEntry(tool, target, input, form), strictInput: form?.schema, complaints };
}

export interface ExportOptions {
  strict: boolean;
  /** How many of the tools are loaded only when a search finds them, and so count toward no limit on tools. */
  deferred?: number;
  exportOne?: typeof exportTool;
}

/**
 * The list of tools that a target's API takes, and everything that it would refuse. Every tool has its entry: one
 * without a strict encoding is exported as it is, beside a problem that gives the reason.
 */
export function exportTools(
  tools: readonly Definition[],
  name: TargetName,
  { strict, deferred = 0, exportOne = exportTool }: ExportOptions,
): { definitions: JsonObject[]; problems: Problem[] } {
  const target = targets[name];
  const asksStrict = (index: number): boolean => strict && allowsStrict(tools[index] as Definition, name);
  const exported = new Map<number, JsonObject>();
  const problems = checkSet(tools, target, deferred, asksStrict, (tool, index, report) => {
    const { entry, strictInput, complaints } = exportOne(tool, name, asksStrict(index));
    for (const complaint of complaints) report(...complaint);
    exported.set(index, entry);
    return strictInput;
  });
  const entries = tools.map((tool, index) => exported.get(index) ?? toEntry(tool, target, plainInput(tool), undefined));
  const { group } = target.envelope;
  return { definitions: group !== undefined && entries.length > 0 ? [{ [group]: entries }] : entries, problems };
}

/**
 * A tool's input schema in the target's strict encoding, with every constraint in place and the marks that `fromStrict`
 * reads. Undefined if the tool is not strict for that target.
 */
export function strictSchemaFor(tool: Definition, name: TargetName): Schema | undefined {
  const dialect = targets[name].strict;
  return dialect !== undefined && allowsStrict(tool, name) ? toStrictSchema(tool.input, dialect) : undefined;
}
