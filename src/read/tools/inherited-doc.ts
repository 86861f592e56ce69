// A tool that names, wraps or inherits from another function keeps what that function's comment says.
import { inheritDocOf } from "../doc/comment.js";
import { checkSpelling } from "../doc/docs.js";
import { commentOf, holderOf } from "../doc/find-comment.js";
import { CONSTRAINT_TAGS } from "../doc/tag-names.js";
import type { ParamDoc, ToolDoc } from "../doc/tool-doc.js";
import { locationAt } from "../location.js";
import type { Services } from "../types/context.js";
import type { ReportProblem, Site } from "../types/draft.js";
import { symbolAt } from "../types/symbols.js";
import { passesThrough } from "../types/trace/leaf.js";
import { baseDeclarations } from "../types/trace/overridden.js";
import { isInstalled, ts } from "../typescript.js";
import { exportedBy, unwrapExpression } from "./export-path.js";
import type { Mark } from "./marks.js";
import { declaredParametersOf, type Signature, type SignatureParameter } from "./signature.js";

/** The function behind `service.find`, `find.bind(service)` or `logged(find)`. */
function functionBehind(checker: ts.TypeChecker, expression: ts.Expression): ts.Node | undefined {
  const value = unwrapExpression(expression);
  if (ts.isFunctionLike(value)) return holderOf(value);
  if (ts.isExpressionWithTypeArguments(value)) return functionBehind(checker, value.expression);
  if (!ts.isCallExpression(value)) return symbolAt(checker, value)?.valueDeclaration;
  const callee = value.expression;
  if (ts.isPropertyAccessExpression(callee) && callee.name.text === "bind")
    return functionBehind(checker, callee.expression);
  const [only, ...others] = value.arguments.filter(
    (one) => checker.getTypeAtLocation(one).getCallSignatures().length > 0,
  );
  return only && others.length === 0 ? functionBehind(checker, only) : undefined;
}

function sourceOf(checker: ts.TypeChecker, node: ts.Node): ts.Node | undefined {
  const isName = ts.isExportSpecifier(node) || ts.isShorthandPropertyAssignment(node);
  if (isName) return symbolAt(checker, node.name)?.valueDeclaration;
  const value = exportedBy(node)?.value ?? (node as ts.VariableDeclaration).initializer;
  return value && functionBehind(checker, value);
}

/** The declarations that `@inheritDoc` stands for: the named one, or else those that the member overrides. */
function inheritedBy({ checker }: Services, node: ts.Node, target: string): ts.Node[] {
  if (target === "") return baseDeclarations(checker, node as ts.Declaration);
  const [first = "", ...members] = target.split(/[.#]/);
  const found = checker.resolveName(first, node, ts.SymbolFlags.Value | ts.SymbolFlags.Type, true);
  let symbol = found && found.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(found) : found;
  for (const name of members) {
    symbol &&=
      checker.getDeclaredTypeOfSymbol(symbol).getProperty(name) ?? checker.getTypeOfSymbol(symbol).getProperty(name);
  }
  return symbol?.declarations?.slice(0, 1) ?? [];
}

/** The functions whose comments may apply, nearest first, each with whether `@inheritDoc` leads to it. */
export function relativesOf(services: Services, { node, comment }: Mark, signature: Signature): Map<ts.Node, boolean> {
  const relatives = new Map([[node, false]]);
  const add = (other: ts.Node | undefined, isInherited: boolean): void => {
    if (other && !relatives.has(other)) relatives.set(other, isInherited);
  };
  for (const [current, isInherited] of relatives) {
    const own = current === node ? comment : commentOf(current);
    // A base without a comment stands for its own base.
    const target = own || !isInherited ? inheritDocOf(own) : "";
    for (const base of target === undefined ? [] : inheritedBy(services, current, target)) add(base, true);
    add(sourceOf(services.checker, current), isInherited);
  }
  add(holderOf(signature.declaration), false);
  for (const { typed } of signature.parameters) if (typed && ts.isParameter(typed)) add(holderOf(typed.parent), false);
  relatives.delete(node);
  return relatives;
}

function isSameParameter(own: SignatureParameter, { typed }: SignatureParameter): boolean {
  return (
    typed !== undefined &&
    (typed === own.typed || own.written.some((leaf) => passesThrough(leaf, typed as ts.Declaration)))
  );
}

/** Adds what the function's relatives say to the tool's own comment, which wins wherever both speak. */
export function withInheritedDoc(
  services: Services,
  mark: Mark,
  signature: Signature,
  own: ToolDoc,
  site: Site,
  report: ReportProblem,
): ToolDoc {
  const relatives = relativesOf(services, mark, signature);
  if (inheritDocOf(mark.comment) !== undefined && ![...relatives.values()].includes(true)) {
    services.requestWiderLoad();
    const hint = "put it on a method that overrides or implements another, or name one: `{@inheritDoc Store.save}`";
    report("unapplied-tag", site, "@inheritDoc finds no comment to inherit", hint);
  }
  let { description, start } = own;
  const params = [...own.params];
  for (const [relative, isInherited] of relatives) {
    if (!commentOf(relative)) continue;
    const doc = services.docs.ofFunction(relative);
    const theirs = declaredParametersOf(services, relative);
    const counterparts = theirs.map((their, index) =>
      isInherited ? signature.parameters[index] : signature.parameters.find((one) => isSameParameter(one, their)),
    );
    const isRelated = isInherited || counterparts.some(Boolean);
    for (const param of doc.params) {
      const index = theirs.findIndex(({ name }) => name === param.path[0]);
      const counterpart = counterparts[index];
      if (counterpart || (index < 0 && isRelated)) {
        const path = counterpart?.name ? param.path.with(0, counterpart.name) : param.path;
        params.push({ ...param, path, isIndirect: true });
        continue;
      }
      // A wrapper with a signature of its own may or may not pass an argument of the same type on.
      const twin = signature.parameters.find((one) => one.type === theirs[index]?.type && !counterparts.includes(one));
      if (twin) reportUnpassed(param, twin, own, site, report);
    }
    // The `@schema` of a wrapped function's comment is that of its lone parameter.
    const schemaTags = doc.tags.filter(({ name }) => name === "schema");
    const [lone] = counterparts;
    if (schemaTags[0] && lone && ![own, ...own.params].some(({ tags }) => tags.some(({ name }) => name === "schema"))) {
      const path = [lone.name ?? theirs[0]?.name ?? "input"];
      const [file, { position }] = [relative.getSourceFile(), schemaTags[0]];
      params.push({ file, description: "", tags: schemaTags, misspeltTags: [], path, position, isIndirect: true });
    }
    if (isRelated) checkSpelling({ ...doc, file: relative.getSourceFile(), tags: [] }, site, report);
    const describesIt =
      (isRelated || signature.parameters.length === 0) &&
      !ts.isTypeAliasDeclaration(relative) &&
      !isInsideWrapper(relative, signature);
    if (describesIt && description === "" && doc.description !== "") {
      description = [doc.description, ...own.closing.filter((line) => !doc.closing.includes(line))].join("\n\n");
      start = doc.start;
    }
  }
  return { ...own, description, start, params };
}

/** Whether it is the function inside a wrapper, whose comment is about wrapping. */
function isInsideWrapper(relative: ts.Node, { declaration }: Signature): boolean {
  return relative === declaration && (ts.isExpression(relative) || ts.isTypeNode(relative));
}

function reportUnpassed(
  param: ParamDoc,
  twin: SignatureParameter,
  own: ToolDoc,
  site: Site,
  report: ReportProblem,
): void {
  if (isInstalled(param.file.fileName)) return;
  const path = [twin.name ?? param.path[0], ...param.path.slice(1)].join(".");
  const restated = own.params.find((other) => other.path.join(".") === path)?.tags ?? [];
  for (const { name, position } of param.tags) {
    if (!CONSTRAINT_TAGS.has(name) || restated.some((tag) => tag.name === name)) continue;
    report(
      "unapplied-tag",
      { ...site, path, at: locationAt(param.file, position) },
      `@${name} is not applied to \`${path}\`, because the wrapper declares parameters of its own`,
      `repeat it on the tool in \`@param ${path}\`, or make the wrapper generic in its parameters`,
      true,
    );
  }
}
