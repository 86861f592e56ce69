import type { Docs } from "../../doc/docs.js";
import { commentOfMember } from "../../doc/find-comment.js";
import { ts } from "../../typescript.js";
import { literalValue } from "../kinds.js";
import { declarationsOf, keyName } from "../symbols.js";
import type { Alternative } from "../trace/match.js";

/** A description line for one literal: `- "a": its comment`, or `- 1 = Low` for a numeric enum member without one. */
export function describeLiteral(docs: Docs, { type, leaf }: Alternative): string | undefined {
  const [declaration] = declarationsOf(type.getSymbol());
  const member = declaration && ts.isEnumDeclaration(declaration) ? declaration.members[0] : declaration;
  const isMember = member !== undefined && ts.isEnumMember(member);
  const comment = !isMember && leaf && ts.isLiteralTypeNode(leaf.node) ? commentOfMember(leaf.node) : undefined;
  const doc = isMember ? docs.of(member) : comment && leaf && docs.from(comment, leaf.node.getSourceFile());
  const value = literalValue(type);
  if (value === undefined) return undefined;
  if (doc?.description) return `- ${JSON.stringify(value)}: ${doc.description.replace(/\s*\n\s*/g, " ")}`;
  return isMember && typeof value === "number" ? `- ${value} = ${keyName(member)}` : undefined;
}

/** Whether a line is like `- 1 = Low`. Such lines alone do not count as a description. */
export function isEnumNameLine(line: string): boolean {
  return /^- \S+ = /.test(line);
}
