import { ts } from "../typescript.js";
import { type Comment, parseComment } from "./comment.js";

const COMMENT = /\/\*[\s\S]*?\*\/|\/\/.*/g;
const LINE_BREAK = /[\r\n]/;
const comments = new WeakMap<ts.Node, Comment | undefined>();

/** The JSDoc comments between a token and the one before it, the nearest last. */
function commentsBefore(file: ts.SourceFile, from: number, to: number): Comment[] {
  const trivia = file.text.slice(from, to);
  if (!trivia.includes("/**")) return [];
  const opensList = from === 0 || "{([=".includes(file.text.charAt(from - 1));
  const found: Comment[] = [];
  for (const { 0: text, index } of trivia.matchAll(COMMENT)) {
    if (!text.startsWith("/**") || text.length < 5) continue;
    // A comment that ends the previous member's line is about that member.
    const trails = !LINE_BREAK.test(trivia.slice(0, index)) && LINE_BREAK.test(trivia.slice(index + text.length));
    if (!trails || opensList) found.push(parseComment(text.slice(3, -2).replace(/\*+$/, ""), from + index + 3));
  }
  return found;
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
  const { modifiers = [], name } = host as ts.MethodDeclaration;
  const tokens = modifiers.length > 0 ? [...modifiers, ...(name ? [name] : [])] : [host];
  return tokens.flatMap((token) => commentsBefore(file, token.pos, token.getStart(file)));
}

/** In JavaScript a type or its property is itself a tag, and its comment is the prose that goes with that tag. */
function commentOfTag(tag: ts.JSDocTypedefTag | ts.JSDocPropertyTag): Comment {
  const { text } = tag.getSourceFile();
  const owner = ts.findAncestor(tag, ts.isJSDoc) ?? tag;
  const start = ts.isJSDocPropertyTag(tag) ? tag.name.end : owner.pos + 3;
  const rest = text.slice(start, owner.end - 2);
  const body = ts.isJSDocPropertyTag(tag)
    ? rest.replace(/^[^\s]*\s*(?:- )?/, (skipped) => " ".repeat(skipped.length))
    : rest;
  const end = body.search(/@prop(?:erty)?\b/);
  return parseComment(end < 0 ? body : body.slice(0, end), start);
}

export function commentOf(node: ts.Node): Comment | undefined {
  if (!comments.has(node)) {
    const isTag = ts.isJSDocTypedefTag(node) || ts.isJSDocPropertyTag(node);
    comments.set(node, isTag ? commentOfTag(node) : ts.isJSDocParameterTag(node) ? undefined : commentsOf(node).at(-1));
  }
  return comments.get(node);
}

/** The comment of a union's member, before it or before its `|`. */
export function commentOfMember(member: ts.TypeNode): Comment | undefined {
  const union = member.parent;
  if (!ts.isUnionTypeNode(union)) return undefined;
  const file = member.getSourceFile();
  const from = union.types[union.types.indexOf(member) - 1]?.end ?? union.pos;
  return commentsBefore(file, from, member.getStart(file)).at(-1);
}
