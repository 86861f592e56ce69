import { isRuleName, rules } from "../../model/rules.js";
import { memoized } from "../../support/memoize.js";
import { closest } from "../../support/suggest.js";
import { locationAt } from "../location.js";
import type { ReportProblem, Site } from "../types/draft.js";
import { isInstalled, isLibFile, ts } from "../typescript.js";
import type { Comment } from "./comment.js";
import { commentOf } from "./find-comment.js";
import type { LinkResolver } from "./prose.js";
import { ignoredBy, isIgnoreTag, type ValueDoc, valueDoc } from "./value-doc.js";

/** The comments of declarations, read once each. */
export class Docs {
  private readonly known = new Map<ts.Node, ValueDoc | undefined>();

  constructor(
    readonly linksIn: (file: ts.SourceFile) => LinkResolver,
    private readonly isToolgen: (file: string) => boolean,
  ) {}

  /**
   * A declaration's comment. Those in TypeScript's library and in toolgen describe `Date` or `Int`, and are skipped.
   */
  of(declaration: ts.Node): ValueDoc | undefined {
    return memoized(this.known, declaration, () => {
      const file = declaration.getSourceFile();
      const isPlatform =
        isLibFile(file.fileName) || (file.fileName.includes("/@types/node/") && !ts.isTypeElement(declaration));
      const comment = isPlatform || this.isToolgen(file.fileName) ? undefined : commentOf(declaration);
      return comment && this.from(comment, file);
    });
  }

  from(comment: Comment, file: ts.SourceFile): ValueDoc {
    return valueDoc(comment, file, this.linksIn(file));
  }
}

/** Reports a comment's misspelt tags and the unknown rules that it ignores. */
export function checkSpelling(
  { file, tags, misspeltTags }: Omit<ValueDoc, "description">,
  site: Site,
  report: ReportProblem,
): void {
  if ((misspeltTags.length === 0 && !tags.some(isIgnoreTag)) || isInstalled(file.fileName)) return;
  const ignored = [...site.ignored, ...ignoredBy(tags)];
  for (const { written, intended, position } of misspeltTags) {
    const hint = `write @${intended}; if it is meant as text, put it in backticks`;
    const at = locationAt(file, position);
    report("misspelt-tag", { ...site, ignored, at }, `@${written} is not a tag, so it has no effect`, hint);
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
    const hint = `write it as in \`@toolgen-ignore ${meant}\`, with any reason after " - "`;
    report("invalid-tag", { ...site, at }, message, hint);
  }
}
