import { isRuleName, rules } from "../../model/rules.js";
import { closest } from "../../support/suggest.js";
import { locationAt } from "../location.js";
import type { Complain, Site } from "../types/draft.js";
import { isInstalled, isLibFile, ts } from "../typescript.js";
import type { Comment } from "./comment.js";
import { commentOf } from "./find-comment.js";
import type { ToolNamed } from "./prose.js";
import { ignoredBy, isIgnoreTag, type ValueDoc, valueDoc } from "./value-doc.js";

/** The comments of declarations, read once each. */
export class Docs {
  private readonly known = new Map<ts.Node, ValueDoc | undefined>();

  constructor(
    readonly linksIn: (file: ts.SourceFile) => ToolNamed,
    private readonly isToolgen: (file: string) => boolean,
  ) {}

  /** Never one of TypeScript's library or of toolgen: those describe `Date` or `Int`, not the user's value. */
  of(declaration: ts.Node): ValueDoc | undefined {
    if (!this.known.has(declaration)) {
      const file = declaration.getSourceFile();
      const isPlatform =
        isLibFile(file.fileName) || (file.fileName.includes("/@types/node/") && !ts.isTypeElement(declaration));
      const comment = isPlatform || this.isToolgen(file.fileName) ? undefined : commentOf(declaration);
      this.known.set(declaration, comment && this.from(comment, file));
    }
    return this.known.get(declaration);
  }

  from(comment: Comment, file: ts.SourceFile): ValueDoc {
    return valueDoc(comment, file, this.linksIn(file));
  }
}

/** Reports a comment's misspelt tags and the unknown rules that it ignores. */
export function checkSpelling(
  { file, tags, slips }: Omit<ValueDoc, "description">,
  site: Site,
  complain: Complain,
): void {
  if ((slips.length === 0 && !tags.some(isIgnoreTag)) || isInstalled(file.fileName)) return;
  const ignored = [...site.ignored, ...ignoredBy(tags)];
  for (const { written, intended, position } of slips) {
    const hint = `write @${intended}; if it is meant as text, put it in backticks`;
    complain(
      "misspelt-tag",
      { ...site, ignored, at: locationAt(file, position) },
      `@${written} is not a tag, so it has no effect`,
      hint,
    );
  }
  for (const tag of tags.filter(isIgnoreTag)) {
    const at = locationAt(file, tag.position);
    const words = ignoredBy([tag]);
    const unknown = words.length === 0 ? "" : words.find((word) => !isRuleName(word));
    if (unknown === undefined) continue;
    const meant = closest(unknown, Object.keys(rules)) ?? "missing-parameter-description";
    const message =
      unknown === ""
        ? "@toolgen-ignore names no rule"
        : `@toolgen-ignore names ${JSON.stringify(unknown)}, which is not a rule`;
    complain(
      "invalid-tag",
      { ...site, at },
      message,
      `write it as in \`@toolgen-ignore ${meant}\`, with any reason after " - "`,
    );
  }
}
