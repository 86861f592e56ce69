import type { ValueDoc } from "../doc/value-doc.js";
import { overrideAt } from "../tools/overrides.js";
import type { ReadContext } from "../types/context.js";
import type { Override, Site } from "../types/draft.js";
import { isPlainObject, unionMembers } from "../types/kinds.js";
import { MAX_TYPE_DEPTH, MAX_VALUES, TypeTooLargeError } from "../types/schema/value-reader.js";
import { declarationsOf } from "../types/symbols.js";
import { isMadeOptional, routesOf } from "../types/trace/property-routes.js";
import { isInstalled, ts } from "../typescript.js";

/** The comments of the aliases that a declaration's type is written with, such as `Port` in `port: Port`. */
function aliasDocs({ written, docs }: ReadContext, declaration: ts.Node | undefined): Override["docs"] {
  const leaves = written.annotation(declaration).filter(({ node }) => !ts.isLiteralTypeNode(node));
  const names = leaves[0]?.names.filter((name) => leaves.every((leaf) => leaf.names.includes(name))) ?? [];
  return names.flatMap((name) => (ts.isTypeAliasDeclaration(name) && !name.typeParameters && docs.of(name)) || []);
}

/** The comments as they hold for a key of `owner`. In an update, a key that is left out takes no `@default`. */
export function docsForKey(
  { checker }: ReadContext,
  owner: ts.Type | undefined,
  key: string,
  docs: readonly ValueDoc[],
): readonly ValueDoc[] {
  const isOptional = owner && (owner.getProperty(key)?.flags ?? 0) & ts.SymbolFlags.Optional;
  if (!isOptional || docs.length === 0 || !routesOf(checker, owner, key).some(isMadeOptional)) return docs;
  return docs.map((doc) => ({ ...doc, tags: doc.tags.filter(({ name }) => name !== "default") }));
}

/**
 * Adds the comments of a parameter's own type, where that is written out beside its schema, as if they were `@param`
 * tags. The schema gives the structure, and these still describe and narrow it.
 */
export function addDeclaredDocs(
  context: ReadContext,
  root: Override,
  type: ts.Type,
  typed: ts.Node | undefined,
  site: Site,
): void {
  const { checker } = context;
  let budget = MAX_VALUES;
  const add = (path: string[], found: readonly ValueDoc[]): void => {
    for (const doc of found) overrideAt(root, path).docs.push({ ...doc, isIndirect: true });
  };
  const visit = (value: ts.Type, path: string[], ancestors: ts.Type[]): void => {
    // A union's branches may give one key different meanings.
    const [only, ...others] = unionMembers(checker, checker.getNonNullableType(value));
    if (!only || others.length > 0 || ancestors.includes(only)) return;
    const element = checker.isArrayType(only) ? only.getNumberIndexType() : undefined;
    if (element) visit(element, path, [...ancestors, only]);
    for (const property of isPlainObject(checker, only) ? only.getProperties() : []) {
      const [declaration] = declarationsOf(property);
      const isWritten =
        declaration && !ts.isObjectLiteralElement(declaration) && !isInstalled(declaration.getSourceFile().fileName);
      if (!isWritten) continue;
      if (--budget < 0 || path.length > MAX_TYPE_DEPTH) throw new TypeTooLargeError(site);
      const docs = [context.docs.of(declaration) ?? [], aliasDocs(context, declaration)].flat();
      add([...path, property.name], docsForKey(context, only, property.name, docs));
      visit(checker.getTypeOfSymbol(property), [...path, property.name], [...ancestors, only]);
    }
  };
  add([], aliasDocs(context, typed));
  visit(type, [], []);
}
