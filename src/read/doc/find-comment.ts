import { getOrInsert } from "../../support/groups.js";
import { consult } from "../consulted.js";
import { ts } from "../typescript.js";
import { type Comment, parseComment } from "./comment.js";
import { namesValueIn } from "./schema-tag.js";
import { bracketedDefaultTag } from "./value-doc.js";

/** Space, then a comment. A `|` is passed over, since a union member's comment may stand on either side of it. */
const NEXT_COMMENT = /[\s\u0085\u200b|]*(\/\*[\s\S]*?\*\/|(?:\/\/|#!).*)/y;
const LINE_BREAK_CHARACTER = /[\r\n]/;
const BRACKETED_VALUE = /^\s*=((?:"[^"]*"|\[[^\]]*\]|[^\]\n])*)\]\s*(?:- )?/;
const memberStarts = new WeakMap<ts.Node, Map<ts.Node, number | undefined>>();
const comments = new WeakMap<ts.Node, Comment | undefined>();

/** Whether a comment ends the previous member's line, and so describes that member. */
function isTrailingComment(text: string, from: number, start: number, end: number, token: ts.Node): boolean {
  const opensList = from === 0 || "{([=".includes(text.charAt(from - 1));
  return (
    !opensList &&
    !LINE_BREAK_CHARACTER.test(text.slice(from, start)) &&
    LINE_BREAK_CHARACTER.test(text.slice(end, token.getStart()))
  );
}

/** Adds the JSDoc comments between `from` and the token that follows it, the nearest last. */
function addCommentsBefore(token: ts.Node, from: number, file: ts.SourceFile, found: Comment[]): void {
  const { text } = file;
  NEXT_COMMENT.lastIndex = from;
  for (let match = NEXT_COMMENT.exec(text); match; match = NEXT_COMMENT.exec(text)) {
    const comment = match[1] ?? "";
    const end = NEXT_COMMENT.lastIndex;
    const start = end - comment.length;
    if (!comment.startsWith("/**") || comment.length < 5 || isTrailingComment(text, from, start, end, token)) continue;
    found.push(parseJsDoc(comment, start, file));
  }
}

function parseJsDoc(comment: string, start: number, file: ts.SourceFile): Comment {
  let length = comment.length - 2;
  while (length > 3 && comment[length - 1] === "*") length--;
  return parseComment(comment.slice(3, length), start + 3, (name) => namesValueIn(file, name));
}

/** The JSDoc comment that holds a position, whether or not it belongs to a declaration. */
export function commentAround(file: ts.SourceFile, position: number): Comment | undefined {
  const holds = (node: ts.Node): boolean => !ts.isJSDoc(node) && node.pos <= position && position < node.end;
  let token: ts.Node = file;
  for (let child: ts.Node | undefined = file; child; child = child.getChildren(file).find(holds)) token = child;
  if (ts.isJsxText(token)) return undefined;
  const ranges = [ts.getTrailingCommentRanges, ts.getLeadingCommentRanges].flatMap(
    (get) => get(file.text, token.pos) ?? [],
  );
  const range = ranges.find(({ pos, end }) => pos <= position && position < end && file.text.startsWith("/**", pos));
  return range && parseJsDoc(file.text.slice(range.pos, range.end), range.pos, file);
}

/** The node that a declaration's comment stands in front of. */
function commentHost(node: ts.Node): ts.Node {
  const isFirstVariable =
    ts.isVariableDeclaration(node) && (node.parent as ts.VariableDeclarationList).declarations?.[0] === node;
  return isFirstVariable ? node.parent.parent : node;
}

/** The comments before a declaration, and between its decorators and its name. */
export function commentsOf(node: ts.Node): Comment[] {
  const file = node.getSourceFile();
  const host = commentHost(node);
  const { modifiers, name } = host as ts.MethodDeclaration;
  const found: Comment[] = [];
  for (const token of modifiers?.length ? modifiers : [host]) addCommentsBefore(token, token.pos, file, found);
  if (modifiers?.length && name) addCommentsBefore(name, name.pos, file, found);
  return found;
}

/** In JavaScript a type or its property is itself a tag, and its comment is the prose that goes with that tag. */
function commentOfTag(tag: ts.JSDocTypedefTag | ts.JSDocPropertyTag): Comment {
  const { text } = tag.getSourceFile();
  const owner = ts.findAncestor(tag, ts.isJSDoc) ?? tag;
  const start = ts.isJSDocPropertyTag(tag) ? tag.name.end : owner.pos + 3;
  const rest = text.slice(start, owner.end - 2);
  const bracketed = ts.isJSDocPropertyTag(tag) ? BRACKETED_VALUE.exec(rest) : null;
  const body = ts.isJSDocPropertyTag(tag)
    ? rest.replace(bracketed ? BRACKETED_VALUE : /^[^\s]*\s*(?:- )?/, (skipped) => " ".repeat(skipped.length))
    : rest;
  const end = body.search(/@prop(?:erty)?\b/);
  const comment = parseComment(end < 0 ? body : body.slice(0, end), start, (name) =>
    namesValueIn(tag.getSourceFile(), name),
  );
  return { ...comment, bracketedDefault: bracketedDefaultTag(bracketed?.[1], start) };
}

export function commentOf(node: ts.Node): Comment | undefined {
  consult(node.getSourceFile());
  return getOrInsert(comments, node, () => {
    if (ts.isJSDocTypedefTag(node) || ts.isJSDocPropertyTag(node)) return commentOfTag(node);
    return ts.isJSDocParameterTag(node) ? undefined : commentsOf(node).at(-1);
  });
}

/** The comment of a union's member, before it or before its `|`. */
export function commentOfMember(member: ts.TypeNode): Comment | undefined {
  const union = member.parent;
  if (!ts.isUnionTypeNode(union)) return undefined;
  const starts = getOrInsert(
    memberStarts,
    union,
    () => new Map(union.types.map((one, at) => [one, union.types[at - 1]?.end])),
  );
  const from = starts.get(member) ?? union.pos;
  const found: Comment[] = [];
  addCommentsBefore(member, from, member.getSourceFile(), found);
  return found.at(-1);
}

/** The declaration whose comment describes a function: the function itself, or the name that holds it. */
export function holderOf(node: ts.Node): ts.Node {
  const isAnonymous = ts.isExpression(node) || ts.isFunctionTypeNode(node) || ts.isParenthesizedTypeNode(node);
  const isHeld = !ts.isCallExpression(node.parent) && !ts.isFunctionLike(node.parent);
  return isAnonymous && isHeld ? holderOf(node.parent) : node;
}
