import type { Docs } from "../doc/docs.js";
import { commentOfMember } from "../doc/find-comment.js";
import { ts } from "../typescript.js";
import { literalValue } from "./kinds.js";
import type { Alternative } from "./match.js";
import { declarationsOf, keyName } from "./symbols.js";

/** The line that explains one literal: its comment, or else the name that an enum gives a number. */
export function meaningOf(docs: Docs, { type, leaf }: Alternative): string | undefined {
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

/** Names alone do not say what a value is for, so they must not pass for a description. */
export function isOnlyName(line: string): boolean {
  return /^- \S+ = /.test(line);
}
