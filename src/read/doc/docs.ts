import { isRuleName, rules } from "../../model/rules.js";
import { getOrInsert } from "../../support/groups.js";
import { closest } from "../../support/suggest.js";
import { locationAt } from "../location.js";
import type { ReportProblem, Site } from "../types/draft.js";
import { isNamedType, keyName } from "../types/symbols.js";
import { isInstalled, isLibFile, ts } from "../typescript.js";
import type { Comment } from "./comment.js";
import { commentOf, holderOf } from "./find-comment.js";
import type { LinkResolver } from "./prose.js";
import { CONSTRAINT_TAGS } from "./tag-names.js";
import { type ToolDoc, toolDoc } from "./tool-doc.js";
import { ignoredBy, isIgnoreTag, limitsAndDescription, type ValueDoc, valueDoc } from "./value-doc.js";

/** The comments of declarations, read once each. */
export class Docs {
  private readonly known = new Map<ts.Node, ValueDoc | undefined>();
  private readonly passedOn = new Map<ts.Node, ValueDoc | undefined>();

  constructor(
    readonly linksIn: (file: ts.SourceFile) => LinkResolver,
    private readonly isToolgen: (file: string) => boolean,
  ) {}

  /**
   * A declaration's comment. Those in TypeScript's library and in toolgen describe `Date` or `Int`, and are skipped.
   */
  of(declaration: ts.Node): ValueDoc | undefined {
    return getOrInsert(this.known, declaration, () => {
      const file = declaration.getSourceFile();
      const isPlatform =
        isLibFile(file.fileName) || (file.fileName.includes("/@types/node/") && !ts.isTypeElement(declaration));
      const comment = isPlatform || this.isToolgen(file.fileName) ? undefined : commentOf(declaration);
      return comment && this.from(comment, file);
    });
  }

  /** What a declaration gives to a value whose type passes through it. */
  along(declaration: ts.Declaration): ValueDoc | undefined {
    if (isNamedType(declaration)) return this.of(declaration);
    return getOrInsert(this.passedOn, declaration, () => {
      const own = this.of(declaration);
      const tagged = (ts.isParameter(declaration) ? this.ofFunction(holderOf(declaration.parent)).params : []).find(
        ({ path }) => path.join(".") === keyName(declaration),
      );
      const doc =
        tagged && own
          ? {
              ...own,
              ...(tagged.description && { description: tagged.description, position: tagged.position }),
              tags: [...tagged.tags, ...own.tags],
            }
          : (tagged ?? own);
      return doc && limitsAndDescription(doc);
    });
  }

  /** The comment of a function, or of the name that holds one. */
  ofFunction(holder: ts.Node): ToolDoc {
    const file = holder.getSourceFile();
    return toolDoc(isLibFile(file.fileName) ? undefined : commentOf(holder), file, this.linksIn(file));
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
  for (const { written, intended, position, fault } of misspeltTags) {
    const place = { ...site, ignored, at: locationAt(file, position) };
    if (fault) {
      const hint =
        "end the line with the bare name of an exported constant, declared in this file or imported into it; if it is meant as text, put it in backticks";
      report("unapplied-tag", place, `@schema ${fault}, so it is not applied`, hint, true);
      continue;
    }
    if (intended === undefined) {
      const hint = "check it in the handler and say so in the description, or write it as a type";
      report("unapplied-tag", place, `toolgen has no @${written}, so it is not applied`, hint, true);
      continue;
    }
    const hint = `write @${intended}; if it is meant as text, put it in backticks`;
    report(
      "misspelt-tag",
      place,
      `@${written} is not a tag, so it has no effect`,
      hint,
      intended === "schema" || CONSTRAINT_TAGS.has(intended),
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
    const hint = `write it as in \`@toolgen-ignore ${meant}\`, with any reason after " - "`;
    report("invalid-tag", { ...site, at }, message, hint);
  }
}
