import { isObject } from "../../support/json.js";
import { closest } from "../../support/suggest.js";
import type { ParamDoc } from "../doc/tool-doc.js";
import { ignoredBy } from "../doc/value-doc.js";
import { locationAt } from "../location.js";
import { type DefaultValue, defaultValueOf } from "../types/constant.js";
import type { ReadContext } from "../types/context.js";
import type { Override, Site } from "../types/draft.js";
import { keyName } from "../types/symbols.js";
import { isInstalled, ts } from "../typescript.js";

export function emptyOverride(): Override {
  return { docs: [], inside: new Map(), keysSeen: new Set() };
}

export function overrideAt(root: Override, path: readonly string[]): Override {
  let current = root;
  for (const key of path) {
    const next = current.inside.get(key) ?? emptyOverride();
    current.inside.set(key, next);
    current = next;
  }
  return current;
}

export function addParamDoc(
  context: ReadContext,
  root: Override,
  path: readonly string[],
  doc: ParamDoc,
  site: Site,
): void {
  const override = overrideAt(root, path);
  const at = locationAt(doc.file, doc.position);
  if (override.namedAt && doc.isIndirect) {
    // A nearer comment has spoken already, and its tags replace those of the same name.
    const said = new Set(override.docs.flatMap(({ tags }) => tags.map(({ name }) => name)));
    override.docs.push({ ...doc, tags: doc.tags.filter(({ name }) => !said.has(name)) });
    return;
  }
  if (override.namedAt) {
    const name = doc.path.join(".");
    context.report(
      "duplicate-parameter",
      { ...site, at, path: path.join("."), other: override.namedAt },
      `@param ${name} is written twice`,
      "keep one, or correct the other's name",
    );
    return;
  }
  override.namedAt = at;
  override.docs.push(doc);
}

/** Takes the defaults and comments out of a destructuring pattern. */
export function addPattern(context: ReadContext, owner: Override, name: ts.BindingName): void {
  for (const element of ts.isObjectBindingPattern(name) ? name.elements : []) {
    const key = element.dotDotDotToken
      ? undefined
      : keyName({ ...element, name: element.propertyName ?? element.name } as ts.NamedDeclaration);
    const doc = context.docs.of(element);
    if (key === undefined || (!doc && !element.initializer && ts.isIdentifier(element.name))) continue;
    const override = overrideAt(owner, [key]);
    if (doc) override.docs.push(doc);
    if (element.initializer) override.optional = true;
    override.defaultValue = defaultValueOf(context.checker, element.initializer);
    addPattern(context, override, element.name);
  }
}

/**
 * A spread parameter's initializer gives defaults to its required properties. An optional one gets none: with
 * `options = { all: true }`, a call that sends `{ id }` must not have `all` added to it.
 */
export function addSpreadDefaults(root: Override, type: ts.Type, defaultValue: DefaultValue | undefined): void {
  for (const [key, value] of isObject(defaultValue?.value) ? Object.entries(defaultValue.value) : []) {
    if ((type.getProperty(key)?.flags ?? ts.SymbolFlags.Optional) & ts.SymbolFlags.Optional) continue;
    const override = overrideAt(root, [key]);
    override.optional = true;
    override.defaultValue ??= defaultValue && { value, at: defaultValue.at };
  }
}

function paramDocsIn(override: Override): ParamDoc[] {
  const own = override.docs.filter((doc): doc is ParamDoc => "position" in doc);
  return [...own, ...[...override.inside.values()].flatMap(paramDocsIn)];
}

/** Reports each `@param` that matches no parameter or property. */
export function checkParamDocs(context: ReadContext, owner: Override, site: Site): void {
  for (const [key, override] of owner.inside) {
    if (owner.keysSeen.has(key)) {
      if (!override.skipped) checkParamDocs(context, override, site);
      continue;
    }
    const meant = closest(key, owner.keysSeen);
    const choices = [...owner.keysSeen].slice(0, 8).join(", ");
    const hint = meant ? `did you mean \`${meant}\`?` : choices ? `remove it, or name one of ${choices}` : "remove it";
    for (const doc of paramDocsIn(override).filter(({ file }) => !isInstalled(file.fileName))) {
      const place = {
        ...site,
        at: locationAt(doc.file, doc.position),
        ignored: [...site.ignored, ...ignoredBy(doc.tags)],
      };
      context.report(
        "unknown-parameter",
        place,
        `@param ${doc.path.join(".")} names nothing, so its text is lost`,
        hint,
      );
    }
  }
}
