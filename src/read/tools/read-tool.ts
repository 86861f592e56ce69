import type { Report } from "../../model/finding.js";
import { type RuleName, rules } from "../../model/rules.js";
import type { Binding, Handler, Location, Origin, ResultReading, SourceTool } from "../../model/tool.js";
import { uniqueBy } from "../../support/groups.js";
import { importTransformerStorage } from "../decorators/class-use.js";
import { exposedGroupsOf } from "../decorators/exclusion.js";
import { checkSpelling } from "../doc/docs.js";
import { toolDoc } from "../doc/tool-doc.js";
import { ignoredBy } from "../doc/value-doc.js";
import { descriptionPlace, editableLocationOf } from "../location.js";
import { schemaTagsIn } from "../schemas/parameter.js";
import type { ReadContext, Services, ToolImports } from "../types/context.js";
import type { ReportProblem, Site } from "../types/draft.js";
import { InferredResult } from "../types/inferred.js";
import { finish } from "../types/schema/finish.js";
import { MAX_TYPE_DEPTH, MAX_VALUES, TypeTooLargeError, ValueReader } from "../types/schema/value-reader.js";
import { readConfirm } from "./ask.js";
import { isAmbient } from "./handler.js";
import { checkLoneInjectTags } from "./hidden.js";
import type { Identity } from "./identify.js";
import { relativesOf, withInheritedDoc } from "./inherited-doc.js";
import { type InputDraft, noArguments, readParameters } from "./input.js";
import { completeOffer, promptOutput } from "./offer.js";
import { type OutputDraft, readOutput } from "./output.js";
import { guardingTags, readServerTags } from "./server-tags.js";
import { type Signature, signatureOf } from "./signature.js";
import { sourceOutlines } from "./source-outline.js";
import { statedSignature } from "./stated-signature.js";
import { oneErrorPerParameter } from "./unsendable.js";

const PATH_SHOWN = 60;
/** What is wrong with a result whether or not its schema is published. */
const STOPPING: readonly RuleName[] = ["unsupported-signature", "type-too-large", "ambiguous-result"];

function reporterFor(reports: Report[], tool: string): ReportProblem {
  return (rule, { at, path, ignored, other }, message, hint, isUnenforced) => {
    if (ignored.includes(rule) && !rules[rule].fixed) return;
    reports.push({
      rule,
      message,
      hint,
      tool,
      ...(path !== "" && { path }),
      ...at,
      ...(other && { other }),
      ...(isUnenforced && { isUnenforced }),
    });
  };
}

function withinLimits<T>(context: ReadContext, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof TypeTooLargeError)) throw error;
    const { site } = error;
    const path = site.path.length > PATH_SHOWN ? `${site.path.slice(0, PATH_SHOWN)}...` : site.path;
    const cause =
      site.depth > MAX_TYPE_DEPTH
        ? `nests more than ${MAX_TYPE_DEPTH} levels deep`
        : `has more than ${MAX_VALUES} different parts`;
    const pick = "Pick the properties that the tool needs";
    const hint =
      site.depth > MAX_TYPE_DEPTH ? `use a type that refers to itself with the same type arguments, or ${pick}` : pick;
    context.report("type-too-large", { ...site, path }, `the type ${cause} at \`${path}\``, hint);
    return undefined;
  }
}

/** A result that JSON cannot describe does not stop the tool from working: it only goes without a published schema. */
function outputOf(
  services: Services,
  { mark, published }: Identity,
  signature: Signature,
  keepsLast: boolean,
  site: Site,
  reports: Report[],
): OutputDraft {
  const found: Report[] = [];
  const inferred = new InferredResult(services, mark.node);
  let isUntyped = false;
  const reader = (isQuiet: boolean): ReadContext => {
    // It leaves out whether a limit is enforced, since one on a result guards nothing.
    const report: ReportProblem = (rule, at, message, hint) => {
      isUntyped ||= rule === "untyped-value";
      if (!isQuiet || rule === "ambiguous-result") reporterFor(found, published)(rule, at, message, hint);
    };
    return new ValueReader(services, "output", report, inferred).context;
  };
  const [context, quiet] = [reader(false), reader(true)];
  const output = withinLimits(context, () => readOutput({ ...context, quiet }, signature, keepsLast, site));
  // The value may only be an argument of a call in the result, and then no part of that is untyped.
  if (inferred.erased && isUntyped)
    context.report(
      "ambiguous-result",
      { ...site, path: "result", at: editableLocationOf(inferred.erased) ?? site.at },
      "this typed value is merged with an untyped one, such as `any`, so its undeclared fields would be sent",
      "give the other value a type, or write the return type; to send every key, add `@toolgen-ignore ambiguous-result`",
    );
  const obstacles = found.filter(({ rule }) => rule === "unsupported-type");
  const [obstacle] = obstacles;
  // Inside a package's class, a field may well have the type of another package that is not installed.
  const isInside = ({ path = "" }: Report): boolean =>
    obstacles.some((outer) => /^(?:result)?$/.test(outer.path ?? "") || path.startsWith(`${outer.path}.`));
  const stays = (report: Report): boolean =>
    STOPPING.includes(report.rule) || (report.rule === "unresolved-type" && !isInside(report));
  reports.push(...uniqueBy(found).filter((report) => (output && !obstacle) || stays(report)));
  if (!output || !obstacle) return output ?? { result: "open" };
  const { message, hint = "", path = "" } = obstacle;
  reporterFor(reports, published)(
    "unsupported-return-type",
    { ...site, path },
    `the tool has no output schema: in its result, ${message}`,
    hint,
  );
  return { ...output, result: "open", draft: undefined };
}

/** How the runtime reads a result. A published output schema is used for that, and otherwise `shape` is stored. */
function readingOf({ result, shape, forms, envelope }: OutputDraft, isPublished: boolean, at: Location): ResultReading {
  return {
    result: isPublished || !shape ? result : "open",
    ...((result === "open" || !isPublished) && shape && { shape: finish(shape, "", {}, at) }),
    ...(forms && { forms }),
    ...(envelope && { envelope: finish(envelope, "", {}, at) }),
  };
}

export function readTool(
  services: Services,
  identity: Identity,
  tsconfig: string | undefined,
  reports: Report[],
): SourceTool {
  const { mark, place, at, published: name } = identity;
  const { origins: tagOrigins, tagErrors, name: _name, ...settings } = identity.settings;
  const report = reporterFor(reports, name);
  const found = signatureOf(services, mark.node);
  const signature = "rule" in found ? undefined : found;
  const file = mark.node.getSourceFile();
  const own = toolDoc(mark.comment, file, services.docs.linksIn(file));
  const ignore = ignoredBy(own.tags);
  const site: Site = { path: "", at, declaration: mark.node, ignored: ignore, depth: 0 };
  const doc = signature ? withInheritedDoc(services, mark, signature, own, site, report) : own;

  if ("rule" in found) report(found.rule, site, found.message, found.hint);
  for (const tagError of tagErrors)
    report(
      tagError.isWarning ? "unapplied-tag" : "invalid-tag",
      { ...site, at: tagError.at },
      tagError.message,
      tagError.hint,
      tagError.isUnenforced,
    );
  // JSDoc's @readonly is for properties, so on a tool it must be a misspelling of @readOnly.
  const readonly = doc.tags
    .filter((tag) => tag.name === "readonly")
    .map(({ position }) => ({ written: "readonly", intended: "readOnly", position }));
  checkSpelling({ file, tags: doc.tags, misspeltTags: [...doc.misspeltTags, ...readonly] }, site, report);

  const imports: ToolImports = { file, values: new Map() };
  const { context } = new ValueReader({ ...services, imports }, "input", report);
  checkLoneInjectTags(context, own, file, site);
  const earlier = reports.length;
  const input: InputDraft | undefined =
    signature &&
    withinLimits(context, () =>
      readParameters(context, signature, doc.params, schemaTagsIn({ tags: doc.tags, file }), site),
    );
  if (signature && input) reports.push(...oneErrorPerParameter(reports.splice(earlier), signature, input));
  const isPrompt = identity.offer?.kind === "prompt";
  const relatives = signature ? [...relativesOf(services, mark, signature).keys()] : [];
  const guarding = guardingTags(mark, relatives);
  const keepsLast = guarding.some((tag) => tag.name === "lastYield");
  const output =
    signature &&
    (isPrompt
      ? promptOutput(context, signature, site)
      : outputOf(
          { ...services, exposedGroups: exposedGroupsOf(services, mark.node) },
          identity,
          signature,
          keepsLast,
          site,
          reports,
        ));
  if (output && !output.steps?.generator && own.tags.some((tag) => tag.name === "lastYield"))
    report("invalid-tag", site, "@lastYield is for a generator, and this function is not one", "remove the tag");
  const schemas = input?.schemas ?? [];
  const hasClasses = imports.values.size > 0;
  for (const [index, { toolkit }] of schemas.entries()) if (toolkit) imports.values.set(`toolkit ${index}`, toolkit);
  if (output && !isPrompt && output.result !== "text" && output.result !== "none")
    importTransformerStorage(services, imports);
  const describedAt = descriptionPlace(doc.start);
  const origins: Record<string, Origin> = {
    "": { ...at, ...(ignore.length > 0 && { ignore }), ...(describedAt && { describedAt }) },
    ...tagOrigins,
  };
  const schema = finish(input?.draft ?? noArguments(), "/input", origins, at);
  const confirm = signature && readConfirm(context, mark, guarding, schema, site);
  const offer = completeOffer(identity, schema, site, report);
  if (offer?.kind === "resource" && output?.result === "none")
    report(
      "unsupported-signature",
      site,
      "the resource returns nothing, so it can never be read",
      "return text, bytes or data",
    );
  const isDeclared = isAmbient(mark.node);
  if (isDeclared && (offer || confirm !== undefined))
    report(
      "misplaced-tool",
      site,
      `the function is only declared, so nothing would ${offer ? "serve it" : "ask for its @confirm"}`,
      "remove `declare` and give it a body",
    );
  const binding: Binding = {
    parameters: input?.parameters ?? [],
    ...readingOf(output ?? { result: "open" }, true, at),
    ...output?.steps,
    ...(output?.yields && { yields: readingOf(output.yields, false, at) }),
    ...(isDeclared && { declared: true }),
    ...(confirm !== undefined && { confirm }),
    ...(schemas.length > 0 && { schemas: schemas.map(({ binding }) => binding) }),
    ...(imports.values.size > 0 && { imports: [...imports.values.keys()] }),
    ...(hasClasses && { hasClasses }),
  };
  const { name: _default, ...location } = place;
  const handler: Handler = { file: identity.file, ...(tsconfig && { tsconfig }), ...location };
  const values = [...schemas.map(({ value }) => value), ...imports.values.values()];
  if (values.length > 0) handler.schemas = values;
  const stated = signature && input && statedSignature(services, mark.node, signature, { binding, handler });
  return {
    name,
    ...settings,
    ...readServerTags(mark, guarding, site, report, settings._meta),
    ...(doc.description !== "" && { description: doc.description }),
    input: schema,
    ...(output?.draft && { output: finish(output.draft, "/output", origins, at) }),
    binding,
    handler,
    ...(offer && { offer }),
    ...(input?.forms && { forms: input.forms }),
    ...stated,
    ...(signature && !isDeclared && { sources: sourceOutlines(mark, relatives, signature, stated?.parameterNames) }),
    origins,
  };
}
