import type { Report } from "../../model/finding.js";
import type { Comment, Tag } from "../doc/comment.js";
import { commentsOf } from "../doc/find-comment.js";
import { locationAt } from "../location.js";
import { heritageOf } from "../types/symbols.js";
import { jsDocOf, ts } from "../typescript.js";

/** Something that a JSDoc tag or a decorator may mark as a tool. Found from syntax, before any type is known. */
export interface Mark {
  node: ts.Node;
  comment: Comment | undefined;
  tag: Tag | undefined;
  /** Decorators named like toolgen's. The checker confirms them later. */
  decorators: ts.Decorator[];
}

/** The node that a comment or a decorator at `position` belongs to. */
function ownerAt(file: ts.SourceFile, position: number): ts.Node | undefined {
  for (let parent: ts.Node = file; ; ) {
    const child: ts.Node | undefined = parent.forEachChild((node) =>
      node.pos <= position && position < node.end ? node : undefined,
    );
    if (!child) return undefined;
    if (ts.isModifierLike(child) || child === (parent as ts.NamedDeclaration).name) return parent;
    if (position < child.getStart(file)) return child;
    parent = child;
  }
}

/** The declaration that a statement's comment describes: `f` in `const f = ...` or in `export { f }`. */
function declarationOf(owner: ts.Node): ts.Node {
  if (ts.isVariableStatement(owner)) return owner.declarationList.declarations[0] ?? owner;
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

export function findMarks(
  file: ts.SourceFile,
  pattern: RegExp,
  decoratorNames: ReadonlySet<string>,
): { marks: Mark[]; reports: Report[] } {
  const owners = new Set([...file.text.matchAll(new RegExp(pattern, "gi"))].map(({ index }) => ownerAt(file, index)));
  const marks: Mark[] = [];
  const reports: Report[] = [];
  for (const owner of owners) {
    if (!owner) continue;
    const node = declarationOf(owner);
    const comments = commentsOf(owner);
    // "Helpers for @tool functions" above an import or a type is prose.
    const isMark = (tag: Tag): boolean =>
      tag.name === "tool" &&
      (!tag.midLine || mayHoldFunction(node) || !/^\s*\S+ +\S|\W$/.test(tag.text.split("\n", 1)[0]?.trim() ?? ""));
    const comment = comments.findLast(({ tags }) => tags.some(isMark)) ?? comments.at(-1);
    const tag = comment?.tags.find(isMark);
    const before = tag?.midLine ? file.text.slice(Math.max(0, tag.position - 12), tag.position) : "";
    if (tag && /\b(?:an?|the|each|every|any|all|no|its|this|these|those) +$/i.test(before)) {
      const hint = "to mention the tag, put it in backticks; to mark a tool, put it on a line of its own";
      reports.push({
        rule: "invalid-tag",
        message: "@tool reads as part of a sentence here",
        hint,
        ...locationAt(file, tag.position),
      });
      continue;
    }
    const decorators = ((owner as ts.HasModifiers).modifiers ?? ([] as readonly ts.ModifierLike[]))
      .filter(ts.isDecorator)
      .filter((decorator) => decoratorNames.has(decoratorName(decorator)?.text ?? ""));
    if (tag || decorators.length > 0) marks.push({ node, comment, tag, decorators });
    else if (mayHoldFunction(node)) {
      for (const { written, position } of comment?.misspeltTags.filter(({ intended }) => intended === "tool") ?? []) {
        const message = `@${written} is not a tag, so this function is not a tool`;
        reports.push({ rule: "misspelt-tag", message, hint: "write @tool", ...locationAt(file, position) });
      }
    }
  }
  return { marks, reports };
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

/** What the definition of a marked node depends on. */
export function rootsOf({ node, decorators }: Mark): ts.Node[] {
  const owner = ts.isClassLike(node.parent) ? node.parent : undefined;
  // A class without a constructor inherits one, which decides whether it can be created without arguments.
  const bases = owner && !owner.members.some(ts.isConstructorDeclaration) ? heritageOf(owner) : [];
  return [node, ...decorators.map(({ expression }) => expression), ...bases, ...contextualTypesOf(node)];
}
