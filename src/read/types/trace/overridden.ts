import { inheritDocOf } from "../../doc/comment.js";
import { commentOf } from "../../doc/find-comment.js";
import type { ts } from "../../typescript.js";
import { declarationsOf, keyName } from "../symbols.js";

export interface Overridden {
  /** Those whose comments it takes, nearest first. */
  inherited: readonly ts.Declaration[];
  /** Those whose comments a description of its own hides. */
  hidden: readonly ts.Declaration[];
}

const NONE: Overridden = { inherited: [], hidden: [] };

/** The declarations that a member directly overrides or implements. */
export function baseDeclarations(checker: ts.TypeChecker, member: ts.Declaration): ts.Declaration[] {
  const name = keyName(member);
  const clauses = name === undefined ? [] : ((member.parent as ts.InterfaceDeclaration).heritageClauses ?? []);
  return clauses.flatMap(({ types }) =>
    types.flatMap((base) => declarationsOf(checker.getTypeAtLocation(base).getProperty(name ?? ""))),
  );
}

function hidesBases(member: ts.Node): boolean {
  const comment = commentOf(member);
  const describes = comment?.summary.trim() || comment?.tags.some(({ name }) => /^(?:description|remarks)$/.test(name));
  return Boolean(describes) && inheritDocOf(comment) === undefined;
}

/** The members that this one overrides or implements, at any distance. */
export function overriddenBy(checker: ts.TypeChecker, member: ts.Declaration): Overridden {
  if (!(member.parent as ts.InterfaceDeclaration).heritageClauses) return NONE;
  const inherited = new Set([member]);
  const hidden = new Set<ts.Declaration>();
  let isDescribed = false;
  for (const node of inherited) {
    isDescribed ||= hidesBases(node);
    for (const base of baseDeclarations(checker, node)) (isDescribed ? hidden : inherited).add(base);
  }
  for (const node of hidden) for (const base of baseDeclarations(checker, node)) hidden.add(base);
  return { inherited: [...inherited].slice(1), hidden: [...hidden] };
}
