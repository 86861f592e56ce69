import type { ParameterBinding } from "../../model/tool.js";
import { checkSpelling } from "../doc/docs.js";
import type { ParamDoc } from "../doc/tool-doc.js";
import { ignoredBy } from "../doc/value-doc.js";
import { editableLocationOf } from "../location.js";
import { merged } from "../merged.js";
import { applyConstraints } from "../types/apply-doc.js";
import { initialOf } from "../types/constant.js";
import { type Draft, expanded, NOTES, type Override, type Site, withNotes } from "../types/draft.js";
import { hasFlag, isAbsent, isPlainObject, membersOf } from "../types/kinds.js";
import { addMember } from "../types/member.js";
import { type Reading, unresolved } from "../types/reading.js";
import { internals, isInstalled, ts } from "../typescript.js";
import { addParamDoc, addPattern, addSpreadDefaults, checkParamDocs, emptyOverride, overrideAt } from "./overrides.js";
import type { Parameter, Signature } from "./signature.js";

export interface Input {
  draft: Draft;
  parameters: ParameterBinding[];
}

export function noArguments(): Draft {
  return { type: "object", properties: {}, additionalProperties: false };
}

/** `ToolContext`, a type that extends it, or a part of it. */
function isContext({ checker, isToolgen }: Reading, { type }: Parameter): boolean {
  const isOfContext = (node: ts.Node): boolean =>
    ts.isInterfaceDeclaration(node.parent) &&
    node.parent.name.text === "ToolContext" &&
    isToolgen(node.getSourceFile().fileName);
  const bare = hasFlag(type, ts.TypeFlags.Object) ? type : checker.getNonNullableType(type);
  return (
    isPlainObject(checker, bare) && bare.getProperties().some(({ declarations }) => declarations?.some(isOfContext))
  );
}

function spreadType({ checker }: Reading, { type, rest }: Parameter): ts.Type | undefined {
  const [only, ...others] = membersOf(checker, type).filter((member) => !isAbsent(member));
  if (!only || others.length > 0 || rest || !isPlainObject(checker, only)) return undefined;
  const isOpen = checker.getIndexInfosOfType(only).some((index) => !(index.type.flags & ts.TypeFlags.Never));
  // A RegExp or a stream is reported under the parameter's name.
  const isForeignMethod = (node: ts.Node): boolean =>
    ts.isFunctionLike(node) && !ts.isAccessor(node) && isInstalled(node.getSourceFile().fileName);
  const isOpaque =
    isInstalled(only.getSymbol()?.declarations?.[0]?.getSourceFile().fileName ?? "") &&
    !only.aliasSymbol &&
    only.getProperties().some(({ declarations }) => declarations?.some(isForeignMethod));
  return isOpen || isOpaque ? undefined : only;
}

function readSpread(
  reading: Reading,
  signature: Signature,
  parameter: Parameter,
  type: ts.Type,
  docs: ParamDoc[],
  root: Override,
  outer: Site,
): Draft {
  const { declaration, typed } = parameter;
  const namesField = (doc: ParamDoc): boolean => type.getProperty(doc.path[0] ?? "") !== undefined;
  const label = parameter.name ?? docs.find((doc) => !namesField(doc))?.path[0];
  // `@param opts.field` and plain `@param field` both name a property.
  const isLabelled = (doc: ParamDoc): boolean => doc.path[0] === label && !(doc.path.length === 1 && namesField(doc));
  const wholeDocs = [
    ...docs.filter((doc) => isLabelled(doc) && doc.path.length === 1),
    ...(declaration ? [reading.docs.of(declaration) ?? []].flat() : []),
  ];
  const ignore = wholeDocs.flatMap(({ tags }) => ignoredBy(tags));
  const site: Site = {
    ...outer,
    at: editableLocationOf(declaration) ?? outer.at,
    declaration: typed,
    ignored: [...outer.ignored, ...ignore],
  };
  const labels = emptyOverride();
  for (const doc of docs) {
    if (wholeDocs.includes(doc)) addParamDoc(reading, labels, doc.path, doc, site);
    else addParamDoc(reading, root, isLabelled(doc) ? doc.path.slice(1) : doc.path, doc, site);
  }
  if (declaration) addPattern(reading, root, declaration.name);
  addSpreadDefaults(root, type, initialOf(reading.checker, declaration?.initializer));

  const annotation = typed && internals.getEffectiveTypeAnnotationNode(typed);
  const missing = annotation && reading.unresolved.inType(annotation);
  const written = reading.written.annotation(typed, signature.bindings);
  const draft = expanded(
    missing
      ? unresolved(reading, site, missing)
      : reading.read(type, written, root.inside.size > 0 ? merged(site, { override: root }) : site),
  );
  if (draft.type !== "object") {
    root.inside.clear();
    return noArguments();
  }
  for (const doc of wholeDocs) {
    checkSpelling(doc, site, reading.complain);
    applyConstraints([draft], { doc, site, complain: reading.complain, borrowed: false });
  }
  // The tool's own description is what describes the arguments as a whole.
  const {
    description: _description,
    default: _default,
    examples: _examples,
    deprecated: _deprecated,
    ...plain
  } = draft;
  return withNotes(plain, {
    at: site.at,
    ignore: [...ignore, ...(draft[NOTES]?.ignore ?? [])],
    addenda: [],
    keywords: {},
    inheritedDescription: false,
  });
}

/** A destructured parameter has no name of its own, so it takes that of a `@param` which names no other. */
function namesOf(parameters: Parameter[], docs: ParamDoc[]): (string | undefined)[] {
  const spare = [...new Set(docs.map(({ path }) => path[0]))].filter(
    (name) => !parameters.some((other) => other.name === name),
  );
  return parameters.map(({ name }) => name ?? spare.shift());
}

function addParameter(
  reading: Reading,
  draft: Draft,
  signature: Signature,
  parameter: Parameter,
  key: string,
  site: Site & { override: Override },
): void {
  const { type, declaration, typed, rest } = parameter;
  const override = overrideAt(site.override, [key]);
  const own = declaration && reading.docs.of(declaration);
  const [tagged] = override.docs;
  if (own && tagged?.description && own.description && own.description !== tagged.description) {
    override.docs[0] = { ...tagged, description: `${tagged.description}\n\n${own.description}` };
  }
  if (own) override.docs.push(own);
  if (declaration) addPattern(reading, override, declaration.name);
  const takesNone = rest && reading.checker.isArrayType(type);
  const inherited = typed && typed !== declaration ? reading.docs.of(typed) : undefined;
  addMember(
    reading,
    draft,
    {
      key,
      type,
      written: reading.written.annotation(typed, signature.bindings),
      optional: parameter.optional || takesNone || declaration?.initializer !== undefined,
      declaration: declaration && (declaration.type || !typed) ? declaration : typed,
      docs: inherited ? [{ doc: inherited, borrowed: false }] : [],
      initial: initialOf(reading.checker, declaration?.initializer),
    },
    site,
  );
}

export function readInput(reading: Reading, signature: Signature, allDocs: ParamDoc[], site: Site): Input {
  const hidden = signature.parameters.filter((parameter) => isContext(reading, parameter));
  const visible = signature.parameters.filter((parameter) => !hidden.includes(parameter));
  const docs = allDocs.filter(
    ({ path: [name] }) => name !== "this" && !hidden.some((parameter) => parameter.name === name),
  );
  const bind = (binding: (index: number) => ParameterBinding): ParameterBinding[] =>
    signature.parameters.map((parameter) =>
      hidden.includes(parameter) ? { kind: "context" } : binding(visible.indexOf(parameter)),
    );
  const root = emptyOverride();

  const [lone] = visible;
  const spread = lone && visible.length === 1 ? spreadType(reading, lone) : undefined;
  if (lone && spread) {
    const draft = readSpread(reading, signature, lone, spread, docs, root, site);
    checkParamDocs(reading, root, site);
    return { draft, parameters: bind(() => ({ kind: "spread" })) };
  }

  const names = namesOf(visible, docs);
  const draft: Draft = { type: "object", properties: {} };
  for (const doc of docs) addParamDoc(reading, root, doc.path, doc, site);
  for (const [index, parameter] of visible.entries()) {
    const name = names[index];
    const at = editableLocationOf(parameter.declaration) ?? site.at;
    const first = visible[names.indexOf(name)];
    if (name === undefined) {
      const hint = "give it a name and destructure it in the body, or name it with a tag such as `@param options`";
      reading.complain(
        "unsupported-signature",
        { ...site, at },
        "a destructured parameter that is not the only object has no name to be sent under",
        hint,
      );
    } else if (first !== parameter) {
      const other = editableLocationOf(first?.declaration);
      reading.complain(
        "duplicate-parameter",
        { ...site, at, path: name, other },
        `two parameters are named \`${name}\``,
        "rename one of them",
      );
    } else addParameter(reading, draft, signature, parameter, name, { ...site, at, override: root });
  }
  checkParamDocs(reading, root, site);
  draft.additionalProperties = false;
  return {
    draft,
    parameters: bind((index) => ({ kind: visible[index]?.rest ? "rest" : "named", name: names[index] ?? "" })),
  };
}
