import { editableLocationOf } from "../location.js";
import type { ReadContext } from "../types/context.js";
import { describeSite, type Site } from "../types/draft.js";
import { ts } from "../typescript.js";
import { calleeOf, decoratorsOf, IMPLIED, libraryDecorators } from "./resolve.js";

/**
 * Reports the decorators that say something about a parameter's value: a validator, or one that is given more than a
 * name, as `@Query("page", ParseIntPipe)` is.
 */
export function checkParameterDecorators(context: ReadContext, declaration: ts.Node | undefined, site: Site): void {
  if (context.side === "output" || !declaration || !ts.isParameter(declaration)) return;
  const known = libraryDecorators(context, declaration);
  for (const node of decoratorsOf(declaration)) {
    const { expression } = node;
    const uses = known.filter((use) => use.node === node);
    const hasSettings = ts.isCallExpression(expression) && !expression.arguments.every(ts.isStringLiteralLike);
    if (uses.length > 0 ? uses.every(({ name }) => name !== "Exclude" && IMPLIED.has(name)) : !hasSettings) continue;
    context.report(
      "unapplied-decorator",
      { ...site, at: editableLocationOf(node) ?? site.at },
      `@${calleeOf(expression).getText()} on ${describeSite(site)} is not applied, since it is on a parameter and not on a field`,
      "write any limit that it sets as a tag such as @maximum, and add `@toolgen-ignore unapplied-decorator`; or take a class, and decorate its fields",
    );
  }
}
