import type { ParameterBinding, SourceTool } from "../../model/tool.js";
import { nestParameter } from "../decorators/nest.js";
import { checkSpelling } from "../doc/docs.js";
import type { ParamDoc } from "../doc/tool-doc.js";
import { ignoredBy, type ValueDoc } from "../doc/value-doc.js";
import { editableLocationOf } from "../location.js";
import { merged } from "../merged.js";
import {
  type BoundExport,
  parameterSchemas,
  prepareOverride,
  type SentParameter,
  schemaBindings,
  type WrittenTag,
} from "../schemas/parameter.js";
import { checkUntagged } from "../schemas/untagged.js";
import { defaultValueOf } from "../types/constant.js";
import { type ReadContext, unresolved } from "../types/context.js";
import { type Draft, expanded, META, type Override, type Site, withMeta } from "../types/draft.js";
import { isAbsent, isPlainObject, unionMembers } from "../types/kinds.js";
import { applyConstraints, reportTag } from "../types/schema/apply-doc.js";
import { addProperty, type ObjectMember } from "../types/schema/member.js";
import { isInstalled, ts } from "../typescript.js";
import { argumentNames, type HiddenParameter, hiddenParameters } from "./hidden.js";
import { addParamDoc, addPattern, addSpreadDefaults, checkParamDocs, emptyOverride, overrideAt } from "./overrides.js";
import type { Signature, SignatureParameter } from "./signature.js";

export interface InputDraft {
  draft: Draft;
  parameters: ParameterBinding[];
  schemas?: BoundExport[];
  forms?: NonNullable<SourceTool["forms"]>;
}

export function noArguments(): Draft {
  return { type: "object", properties: {}, additionalProperties: false };
}

/** The object type of a lone parameter whose properties become the arguments, as in `f(options: { id: string })`. */
function spreadType({ checker }: ReadContext, { type: declared, rest, schema }: SentParameter): ts.Type | undefined {
  const type = schema?.input ?? declared;
  if (schema?.isObject !== undefined) return schema.isObject && !rest ? checker.getNonNullableType(type) : undefined;
  const [only, ...others] = unionMembers(checker, type).filter((member) => !isAbsent(member));
  if (!only || others.length > 0 || rest || !isPlainObject(checker, only)) return undefined;
  const isOpen = checker.getIndexInfosOfType(only).some((index) => !(index.type.flags & ts.TypeFlags.Never));
  // A type such as RegExp or a stream is not spread, so that its error can name the parameter.
  const isForeignMethod = (node: ts.Node): boolean =>
    ts.isFunctionLike(node) && !ts.isAccessor(node) && isInstalled(node.getSourceFile().fileName);
  const isOpaque =
    isInstalled(only.getSymbol()?.declarations?.[0]?.getSourceFile().fileName ?? "") &&
    !only.aliasSymbol &&
    only.getProperties().some(({ declarations }) => declarations?.some(isForeignMethod));
  return isOpen || isOpaque ? undefined : only;
}

/** The comments about a spread parameter as a whole, and the test for a `@param` that starts with its name. */
function wholeDocsOf(
  context: ReadContext,
  { name, declaration }: SignatureParameter,
  type: ts.Type,
  docs: ParamDoc[],
): { whole: ValueDoc[]; isLabelled: (doc: ParamDoc) => boolean } {
  const namesField = (doc: ParamDoc): boolean => type.getProperty(doc.path[0] ?? "") !== undefined;
  const label = name ?? docs.find((doc) => !namesField(doc))?.path[0];
  // `@param opts.field` and plain `@param field` both name a property.
  const isLabelled = (doc: ParamDoc): boolean => doc.path[0] === label && !(doc.path.length === 1 && namesField(doc));
  const inline = declaration && context.docs.of(declaration);
  return {
    whole: [...docs.filter((doc) => isLabelled(doc) && doc.path.length === 1), ...(inline ? [inline] : [])],
    isLabelled,
  };
}

function readSpread(
  context: ReadContext,
  parameter: SentParameter,
  type: ts.Type,
  docs: ParamDoc[],
  root: Override,
  outer: Site,
): Draft {
  const { declaration, typed, written, schema } = parameter;
  const { whole: wholeDocs, isLabelled } = wholeDocsOf(context, parameter, type, docs);
  const ignore = wholeDocs.flatMap(({ tags }) => ignoredBy(tags));
  const site: Site = {
    ...outer,
    at: editableLocationOf(declaration) ?? outer.at,
    declaration: typed,
    ignored: [...outer.ignored, ...ignore],
    isPiped: nestParameter(context, declaration)?.isPiped,
  };
  const labels = emptyOverride();
  for (const doc of docs) {
    if (wholeDocs.includes(doc)) addParamDoc(context, labels, doc.path, doc, site);
    else addParamDoc(context, root, isLabelled(doc) ? doc.path.slice(1) : doc.path, doc, site);
  }
  if (declaration) addPattern(context, root, declaration.name);
  addSpreadDefaults(root, type, defaultValueOf(context.checker, declaration?.initializer));

  const missing = context.unresolved.inAnnotation(typed);
  const inner = root.inside.size > 0 ? merged(site, { override: root }) : site;
  const readType = (): Draft => (missing ? unresolved(context, site, missing) : context.read(type, written, inner));
  if (schema) prepareOverride(context, parameter, root, site);
  let draft = expanded(
    schema?.read(site, root) ??
      checkUntagged(context, undefined, parameter, { ...site, declaration: outer.declaration }, readType),
  );
  if (draft.type !== "object") {
    root.inside.clear();
    return noArguments();
  }
  for (const doc of wholeDocs) {
    checkSpelling(doc, site, context.report);
    const use = { doc, site, report: context.report, inherited: false };
    draft = applyConstraints(context, [draft], use)[0] ?? draft;
    for (const tag of doc.tags.filter(({ name }) => name === "ignore")) {
      const message = "@ignore would leave this required parameter without a value";
      reportTag({ ...use, doc: { ...doc, isIndirect: true } }, tag, {
        message,
        hint: "make it optional, or remove @ignore",
      });
    }
  }
  // The tool's own description is what describes the arguments as a whole.
  const {
    description: _description,
    default: _default,
    examples: _examples,
    deprecated: _deprecated,
    ...plain
  } = draft;
  return withMeta(plain, {
    at: site.at,
    ignore: [...ignore, ...(draft[META]?.ignore ?? [])],
    extraLines: [],
    keywords: {},
    inheritedDescription: false,
  });
}

function addParameter(
  context: ReadContext,
  draft: Draft,
  parameter: SentParameter,
  key: string,
  outer: Site & { override: Override },
): void {
  const { type, declaration, typed, rest, schema } = parameter;
  const nest = nestParameter(context, declaration);
  const site = nest?.isPiped ? { ...outer, isPiped: true } : outer;
  const override = overrideAt(site.override, [key]);
  const own = declaration && context.docs.of(declaration);
  const [tagged] = override.docs;
  if (own && tagged?.description && own.description && own.description !== tagged.description) {
    override.docs[0] = { ...tagged, description: `${tagged.description}\n\n${own.description}` };
  }
  if (own) override.docs.push(own);
  if (declaration) addPattern(context, override, declaration.name);
  const takesNone = rest && context.checker.isArrayType(type);
  const typeDoc = typed && typed !== declaration ? context.docs.of(typed) : undefined;
  const member: ObjectMember = {
    key,
    type,
    written: parameter.written,
    isInitialized: declaration?.initializer !== undefined,
    appliesOwnDefault: nest !== undefined,
    optional: parameter.optional || takesNone || nest?.isOptional || declaration?.initializer !== undefined,
    declaration: declaration && (declaration.type || !typed) ? declaration : typed,
    docs: typeDoc ? [{ doc: typeDoc, inherited: false }] : [],
    defaultValue: defaultValueOf(context.checker, declaration?.initializer),
  };
  if (schema) {
    prepareOverride(context, parameter, override, site);
    const read = (inner: Site): Draft => schema.read(inner, override);
    // A rest parameter that is left out would be an empty array, which the schema has not passed.
    const optional = (member.optional && !rest) || schema.optional;
    addProperty(context, draft, { ...member, optional, defaultValue: undefined, read }, site);
  } else {
    const ignored = [...site.ignored, ...override.docs.flatMap(({ tags }) => ignoredBy(tags))];
    checkUntagged(context, key, parameter, { ...site, ignored }, () => addProperty(context, draft, member, site));
  }
}

export function readParameters(
  context: ReadContext,
  signature: Signature,
  allDocs: ParamDoc[],
  toolTags: WrittenTag[],
  site: Site,
): InputDraft {
  const hidden = hiddenParameters(context, signature.parameters, allDocs, site);
  const forms = [...hidden.values()].flatMap(({ binding, origins }) =>
    binding.kind === "ask" && origins ? { form: binding.form, origins } : [],
  );
  return { ...readVisible(context, signature, hidden, allDocs, toolTags, site), ...(forms.length > 0 && { forms }) };
}

function readVisible(
  context: ReadContext,
  signature: Signature,
  hidden: ReadonlyMap<SignatureParameter, HiddenParameter>,
  allDocs: ParamDoc[],
  toolTags: WrittenTag[],
  site: Site,
): InputDraft {
  const sent = signature.parameters.filter((parameter) => !hidden.has(parameter));
  const docs = allDocs.filter(
    ({ path: [name] }) => name !== "this" && ![...hidden.values()].some((parameter) => parameter.name === name),
  );
  const names = argumentNames(sent, docs);
  const schemas = parameterSchemas(context, sent, names, { params: docs, toolTags }, site);
  const visible = sent.map((parameter) => ({ ...parameter, schema: schemas.get(parameter) }));
  const bind = (binding: (index: number) => ParameterBinding): ParameterBinding[] =>
    signature.parameters.map((parameter) => hidden.get(parameter)?.binding ?? binding(sent.indexOf(parameter)));
  const root = emptyOverride();

  const [lone] = visible;
  const spread = lone && visible.length === 1 ? spreadType(context, lone) : undefined;
  const isIgnored = (doc: ValueDoc): boolean => doc.tags.some(({ name }) => name === "ignore");
  if (lone?.optional && spread && wholeDocsOf(context, lone, spread, docs).whole.some(isIgnored))
    return { draft: noArguments(), parameters: bind(() => ({ kind: "named", name: lone.name ?? "options" })) };
  if (lone && spread) {
    const draft = readSpread(context, lone, spread, docs, root, site);
    checkParamDocs(context, root, site);
    return { draft, parameters: bind(() => ({ kind: "spread" })), schemas: schemaBindings(visible, []) };
  }

  const draft: Draft = { type: "object", properties: {} };
  for (const doc of docs) addParamDoc(context, root, doc.path, doc, site);
  for (const [index, parameter] of visible.entries()) {
    const name = names[index];
    const at = editableLocationOf(parameter.declaration) ?? site.at;
    const first = visible[names.indexOf(name)];
    if (name === undefined) {
      const hint = "give it a name and destructure it in the body, or name it with a tag such as `@param options`";
      context.report(
        "unsupported-signature",
        { ...site, at },
        "a destructured parameter that is not the only object has no name to be sent under",
        hint,
      );
    } else if (first !== parameter) {
      const other = editableLocationOf(first?.declaration);
      context.report(
        "duplicate-parameter",
        { ...site, at, path: name, other },
        `two parameters are named \`${name}\``,
        "rename one of them",
      );
    } else addParameter(context, draft, parameter, name, { ...site, at, override: root });
  }
  checkParamDocs(context, root, site);
  draft.additionalProperties = false;
  return {
    draft,
    parameters: bind((index) => ({ kind: visible[index]?.rest ? "rest" : "named", name: names[index] ?? "" })),
    schemas: schemaBindings(visible, names),
  };
}
