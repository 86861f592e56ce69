import type { Report } from "../../model/finding.js";
import { decoratorsOf } from "../decorators/resolve.js";
import { type Comment, inheritDocOf, type Tag } from "../doc/comment.js";
import { commentAround, commentsOf } from "../doc/find-comment.js";
import { OFFER_TAGS } from "../doc/tag-names.js";
import { indexOf } from "../load/module-index.js";
import { locationAt } from "../location.js";
import { heritageOf } from "../types/symbols.js";
import { jsDocOf, Node, type SourceFile, ts } from "../typescript.js";
import { factoryOf } from "./factory.js";

/** Something that a JSDoc tag or a decorator may mark as a tool. Found from syntax, before any type is known. */
export interface Mark {
  node: ts.Node;
  comment: Comment | undefined;
  tag: Tag | undefined;
  /** Decorators named like toolgen's. The checker confirms them later. */
  decorators: ts.Decorator[];
  /** Its parameters that have `@ignore`, and so whose types nothing reads. */
  ignored: ts.Node[];
}

function isPattern(node: ts.Node): node is ts.BindingPattern {
  return ts.isObjectBindingPattern(node) || ts.isArrayBindingPattern(node);
}

/** The node that a comment or a decorator at `position` belongs to. */
function ownerAt(file: SourceFile, position: number): Node | undefined {
  for (let parent: Node = file; ; ) {
    const child: Node | undefined = parent.forEachChild((node) =>
      node.getPos() <= position && position < node.getEnd() ? node : undefined,
    );
    if (!child) return undefined;
    const { compilerNode } = child;
    // Each name of `const { a, b } = ...` may have a comment of its own.
    const isName =
      compilerNode === (parent.compilerNode as ts.NamedDeclaration).name &&
      (Node.isParameterDeclaration(parent) || !isPattern(compilerNode));
    if (ts.isModifierLike(compilerNode) || isName) return parent;
    if (position < child.getStart()) return child;
    parent = child;
  }
}

function ignoredParameters(owner: Node, comment: Comment | undefined): ts.Node[] {
  const lines = Node.isJSDocable(owner) && comment ? (owner.getJsDocs().at(-1)?.getText() ?? "") : "";
  const names = [...lines.matchAll(/@param +([\w$]+) +(?:- +)?@ignore\b/g)].map(([, name]) => name);
  const parameters = Node.isParametered(owner) ? owner.getParameters() : [];
  return parameters
    .filter((one) => one.hasQuestionToken() && names.includes(one.getName()))
    .map(({ compilerNode }) => compilerNode);
}

/** The declaration that a statement's comment describes: `f` in `const f = ...`, `const { f } = ...` or `export { f }`. */
function declarationOf(owner: ts.Node): ts.Node {
  if (ts.isVariableStatement(owner)) return declarationOf(owner.declarationList.declarations[0] ?? owner);
  const { name } = owner as ts.VariableDeclaration;
  if (name && isPattern(name)) {
    const [only, ...others] = (name.elements as readonly ts.Node[]).filter(ts.isBindingElement);
    return only && others.length === 0 ? declarationOf(only) : owner;
  }
  const exported = ts.isExportDeclaration(owner) && owner.exportClause;
  const [specifier, ...others] = exported && ts.isNamedExports(exported) ? exported.elements : [];
  return specifier && others.length === 0 ? specifier : owner;
}

function decoratorName({ expression }: ts.Decorator): ts.Identifier | undefined {
  const callee = ts.isCallExpression(expression) ? expression.expression : expression;
  const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  return ts.isIdentifier(name) ? name : undefined;
}

function mayHoldFunction(node: ts.Node): boolean {
  const { initializer } = node as ts.VariableDeclaration;
  return ts.isFunctionLike(node) || (initializer !== undefined && ts.isFunctionLike(initializer));
}

function isFollowedByProse({ midLine, text }: Tag): boolean {
  return midLine && /^\s*\S+ +\S|\W$/.test(text.split("\n", 1)[0]?.trim() ?? "");
}

function followsArticle({ text }: ts.SourceFile, { midLine, position }: Tag): boolean {
  const before = midLine ? text.slice(Math.max(0, position - 12), position) : "";
  return /\b(?:an?|the|each|every|any|all|no|its|this|these|those) +$/i.test(before);
}

export function findMarks(
  source: SourceFile,
  pattern: RegExp,
  decoratorNames: ReadonlySet<string>,
): { marks: Mark[]; reports: Report[] } {
  const file = source.compilerNode;
  const positions = [...file.text.matchAll(new RegExp(pattern, "gi"))].map(({ index }) => index);
  const owners = new Set(positions.map((position) => ownerAt(source, position)));
  const used = new Set<number>();
  const marks: Mark[] = [];
  const reports: Report[] = [];
  for (const owner of owners) {
    if (!owner) continue;
    const node = declarationOf(owner.compilerNode);
    const comments = commentsOf(owner.compilerNode);
    // "Helpers for @tool functions" above an import or a type is prose.
    const isMark = (tag: Tag): boolean => tag.name === "tool" && (mayHoldFunction(node) || !isFollowedByProse(tag));
    const isOffer = (tag: Tag): boolean => OFFER_TAGS.has(tag.name) && !followsArticle(file, tag);
    const comment = comments.findLast(({ tags }) => tags.some((tag) => isMark(tag) || isOffer(tag))) ?? comments.at(-1);
    const ignored = ignoredParameters(owner, comment);
    // One function may be a tool, a prompt and several resources.
    for (const tag of comment?.tags.filter(isOffer) ?? []) marks.push({ node, comment, tag, decorators: [], ignored });
    const tag = comment?.tags.find(isMark);
    for (const { position } of comment?.tags ?? []) used.add(position);
    if (tag && followsArticle(file, tag)) {
      const hint = "to mention the tag, put it in backticks; to mark a tool, put it on a line of its own";
      reports.push({
        rule: "invalid-tag",
        message: "@tool reads as part of a sentence here",
        hint,
        ...locationAt(file, tag.position),
      });
      continue;
    }
    const decorators = (
      Node.isDecoratable(owner)
        ? owner.getDecorators().map(({ compilerNode }) => compilerNode)
        : decoratorsOf(owner.compilerNode)
    ).filter((decorator) => decoratorNames.has(decoratorName(decorator)?.text ?? ""));
    if (tag || decorators.length > 0) marks.push({ node, comment, tag, decorators, ignored });
    else if (mayHoldFunction(node)) {
      for (const { written, intended = "", position } of comment?.misspeltTags ?? []) {
        if (intended !== "tool" && !OFFER_TAGS.has(intended)) continue;
        const message = `@${written} is not a tag, so this function is not a ${intended.replace("mcp", "").toLowerCase()}`;
        reports.push({ rule: "misspelt-tag", message, hint: `write @${intended}`, ...locationAt(file, position) });
      }
    }
  }
  const strays = positions.filter(
    (position) => !used.has(position) && ["@tool", "@mcp"].some((start) => file.text.startsWith(start, position)),
  );
  return { marks, reports: [...reports, ...strays.flatMap((position) => strayMarkAt(file, position) ?? [])] };
}

/** Reports a `@tool` whose comment belongs to no declaration, such as one that ends a line or a block. */
function strayMarkAt(file: ts.SourceFile, position: number): Report | undefined {
  const tag = commentAround(file, position)?.tags.find(
    (one) => one.position === position && (one.name === "tool" || OFFER_TAGS.has(one.name)),
  );
  if (!tag || isFollowedByProse(tag) || followsArticle(file, tag)) return undefined;
  return {
    rule: "unapplied-tag",
    message: `this comment is not the comment of any function, so its @${tag.name} marks nothing`,
    hint: "put it on the lines just above the function, as that function's only JSDoc comment",
    ...locationAt(file, position),
  };
}

/** The annotations and `satisfies` types of the object literals around a function, which type its parameters. */
function contextualTypesOf(node: ts.Node): ts.Node[] {
  const types: ts.Node[] = [];
  for (let around = node.parent; ts.isObjectLiteralExpression(node.parent) && around; around = around.parent) {
    const { type } = around as ts.SatisfiesExpression | ts.VariableDeclaration;
    types.push(...(type ? [type] : []), ...jsDocOf(around));
  }
  return types;
}

/** Where `@inheritDoc` leads: to the declaration that it names, or else to all that the class extends or implements. */
function inheritanceOf(node: ts.Node, comment: Comment | undefined): readonly ts.Node[] {
  const target = inheritDocOf(comment);
  if (target) return indexOf(node.getSourceFile()).locals.get(target.split(/[.#]/)[0] ?? "") ?? [];
  const clauses = target === "" && ts.isClassLike(node.parent) ? node.parent.heritageClauses : undefined;
  return clauses?.flatMap(({ types }) => types) ?? [];
}

/** What gives a function its types from outside: a destructured value, a factory, or a class's type parameters. */
function surroundingsOf(node: ts.Node): readonly ts.Node[] {
  if (ts.isBindingElement(node)) return [ts.walkUpBindingElementsAndPatterns(node)];
  if (ts.isClassLike(node.parent)) return ts.getEffectiveTypeParameterDeclarations(node.parent);
  const factory = factoryOf(node)?.factory;
  return factory?.body ? [factory, factory.body] : [];
}

/** What the definition of a marked node depends on. */
export function rootsOf({ node, comment, decorators }: Mark): ts.Node[] {
  const owner = ts.isClassLike(node.parent) ? node.parent : undefined;
  // A class without a constructor inherits one, which decides whether it can be created without arguments.
  const bases = owner && !owner.members.some(ts.isConstructorDeclaration) ? heritageOf(owner) : [];
  return [
    node,
    ...decorators.map(({ expression }) => expression),
    ...bases,
    ...surroundingsOf(node),
    ...contextualTypesOf(node),
    ...inheritanceOf(node, comment),
  ];
}
