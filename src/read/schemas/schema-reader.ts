import type { LibraryName } from "../../model/schema-libraries.js";
import { partition } from "../../schema/keywords.js";
import { shapeOf, targetOf } from "../../schema/members.js";
import { pointerSegments, refPointer } from "../../schema/pointer.js";
import type { Schema } from "../../schema/schema.js";
import { schemaNodes } from "../../schema/walk.js";
import { canonicalText, isObject } from "../../support/json.js";
import { findIssues } from "../../validate/check-value.js";
import { listText } from "../../validate/issue.js";
import { childSite, type ReadContext, untyped } from "../types/context.js";
import { type Draft, describeSite, META, type SharedType, type Site, withMeta } from "../types/draft.js";
import { isAnyOrUnknown, isList, isPlainObject, literalValue, unionMembers } from "../types/kinds.js";
import { anyElement } from "../types/schema/list.js";
import { addProperty } from "../types/schema/member.js";
import { unionDraft } from "../types/schema/union.js";
import { declarationsOf, keyName } from "../types/symbols.js";
import { isInstalled, ts } from "../typescript.js";
import { docsForKey } from "./declared-docs.js";
import { typeAt } from "./reference.js";
import { simplify, unpublishedIn } from "./simplify.js";

const ANNOTATIONS = new Set(["title", "description", "examples", "deprecated"]);

/** A library writes `{}` for what it cannot express, such as a Set or a custom check. */
function saysNothing({ type, anyOf, $ref }: Schema): boolean {
  return type === undefined && anyOf === undefined && $ref === undefined;
}

function allowsNothing(node: unknown): boolean {
  return node === false || (isObject(node) && canonicalText(node.not) === "{}");
}

/** The nearest `key: ...` inside a declaration. ArkType's types keep no link to where a key is written. */
function keyWrittenIn(start: ts.Node | undefined, key: string): ts.Node | undefined {
  const pending = start ? [start] : [];
  for (const node of pending) {
    if (node !== start && ts.isPropertyAssignment(node) && keyName(node)?.replace(/\?$/, "") === key) return node;
    node.forEachChild((child) => void pending.push(child));
  }
  return undefined;
}

/**
 * Turns a library's JSON Schema into a draft, so that comments, tags and `$defs` work as they do for a type. The
 * schema's input type is walked alongside: it leads to each key's line and comment, and stands in for a `{}`.
 */
export class SchemaReader {
  private readonly shared = new Map<Schema, SharedType>();

  constructor(
    private readonly context: ReadContext,
    private readonly root: Schema,
    private readonly rootName: string,
    private readonly library: LibraryName | undefined,
  ) {}

  readRoot(type: ts.Type | undefined, site: Site): Draft {
    const isRecursive = schemaNodes(this.root).some(({ schema }) => schema.$ref === "#");
    return this.read(isRecursive ? { $ref: "#" } : this.root, type, site);
  }

  private read(given: unknown, type: ts.Type | undefined, site: Site): Draft {
    const node = simplify(given, this.root);
    const hidden = unpublishedIn(node);
    if (hidden.length > 0) {
      const what = site.path === "" ? "the arguments" : describeSite(site);
      const message = `the model does not see a check on ${what}, which each call must pass: ${listText(hidden, "and")}`;
      this.context.report("unpublished-check", site, message, "say in the description what it asks for");
    }
    const [annotations] = partition(node, (keyword) => ANNOTATIONS.has(keyword));
    const draft: Draft = { ...this.readShape(node, type, site), ...annotations };
    // A library need not check its own default, but the model is shown only one that it could send.
    if (node.default === undefined || findIssues(node.default, node, this.root).length > 0) return draft;
    // TypeBox and JSON Schema only check a value, so their defaults are toolgen's to apply.
    const onlyChecks = this.library === "typebox" || this.library === "json";
    return { ...draft, default: node.default, ...(!onlyChecks && { "x-toolgen-schema-default": true }) };
  }

  private readShape(node: Schema, type: ts.Type | undefined, site: Site): Draft {
    const { context, root } = this;
    if (node.$ref !== undefined) return this.readReference(node, type, site);
    const members = node.anyOf?.filter((member) => !allowsNothing(member));
    const isTyped = type !== undefined && !isAnyOrUnknown(type);
    const isOpaque = (members ?? [node]).some((member) => saysNothing(simplify(member, root)));
    if (isOpaque) return isTyped ? context.read(type, [], site) : untyped(context, site, "may be anything");
    // TypeBox knows only the formats that an application has registered.
    const enforces = this.library === "typebox" ? ["format"] : [];
    return withMeta(this.readJudged(node, members, type, site), { enforces });
  }

  /** A part on which the library has the last word. */
  private readJudged(node: Schema, members: Schema[] | undefined, type: ts.Type | undefined, site: Site): Draft {
    const { context } = this;
    if (members) return unionDraft(members.map((member) => this.read(member, type, site)));
    if (node.type === "object") return this.readObject(node, this.objectFor(node, type), site);
    const [draft] = partition(node, (keyword) => keyword !== "default");
    if (node.type !== "array") return draft;
    const list = type && unionMembers(context.checker, type).find((member) => isList(context.checker, member));
    return { ...draft, ...this.readElements(node, list, site) };
  }

  private readReference(node: Schema, type: ts.Type | undefined, site: Site): Draft {
    const target = targetOf(node, this.root);
    // `@param tree.label` applies to this use only.
    if (!target || site.override) return this.read(target, type, site);
    const known = this.shared.get(target);
    if (known) return { [META]: { shared: known } };
    const name = pointerSegments(refPointer(node.$ref) ?? "").at(-1) ?? this.rootName.split(".").at(-1);
    // Libraries number the definitions that have no name.
    const shared: SharedType = { name: /^(?:__schema)?\d*$/.test(name ?? "") ? undefined : name, path: site.path };
    this.shared.set(target, shared);
    shared.draft = this.read(target, type, site);
    return { [META]: { shared } };
  }

  private readElements(node: Schema, list: ts.Type | undefined, site: Site): Draft {
    const { items, prefixItems = [] } = node;
    const readRest = (): Draft => this.read(items, list?.getNumberIndexType(), childSite(site, `${site.path}[]`));
    const fixed = prefixItems.map((item, index) => {
      const type = list && typeAt(this.context.checker, list, [String(index)]);
      return this.read(item, type, childSite(site, `${site.path}[${index}]`));
    });
    if (fixed.length === 0) return allowsNothing(items) ? { items: {}, maxItems: 0 } : { items: readRest() };
    if (items !== undefined && !allowsNothing(items)) return { prefixItems: fixed, items: readRest() };
    return { prefixItems: fixed, items: anyElement(fixed), maxItems: fixed.length };
  }

  /** The member of a union type that a branch stands for: the one that agrees on the most keys and constants. */
  private objectFor({ properties = {} }: Schema, type: ts.Type | undefined): ts.Type | undefined {
    const { checker } = this.context;
    const agreement = (member: ts.Type): number =>
      Object.entries(properties).filter(([key, { const: value }]) => {
        const found = typeAt(checker, member, [key]);
        return found && (value === undefined || literalValue(found) === value);
      }).length;
    const objects = (type ? unionMembers(checker, type) : []).filter((member) => isPlainObject(checker, member));
    return objects.length < 2 ? objects[0] : objects.sort((a, b) => agreement(b) - agreement(a))[0];
  }

  private readObject(node: Schema, type: ts.Type | undefined, site: Site): Draft {
    const { context, root } = this;
    const { properties, patternProperties, propertyNames, additionalProperties: others } = node;
    const draft: Draft = { type: "object", ...(properties && { properties: {} }) };
    for (const [key, property] of Object.entries(properties ?? {})) {
      if (allowsNothing(isObject(property) ? shapeOf(property, root) : property)) continue;
      const declared = declarationsOf(type?.getProperty(key)).find((one) => !isInstalled(one.getSourceFile().fileName));
      const declaration = declared ?? keyWrittenIn(site.declaration, key);
      const doc = declaration && context.docs.of(declaration);
      const value = type && typeAt(context.checker, type, [key]);
      const member = {
        key,
        type: value ?? context.checker.getUnknownType(),
        written: [],
        optional: !node.required?.includes(key),
        declaration,
        read: (inner: Site) => this.read(property, value, inner),
        docs: docsForKey(context, type, key, doc ? [doc] : []).map((doc) => ({ doc, inherited: false })),
      };
      addProperty(context, draft, member, site);
    }
    const valueSite = childSite({ ...site, override: undefined }, site.path === "" ? "*" : `${site.path}.*`);
    const readValue = (value: unknown): Draft => this.read(value, type?.getStringIndexType(), valueSite);
    if (propertyNames) draft.propertyNames = this.read({ ...propertyNames, type: "string" }, undefined, valueSite);
    if (patternProperties) {
      const entries = Object.entries(patternProperties).map(([pattern, value]) => [pattern, readValue(value)]);
      draft.patternProperties = Object.fromEntries(entries);
    }
    // The libraries leave objects open, and then drop the unknown keys without a word.
    const isUnstated = others === undefined || (others === true && this.library === "effect");
    const isClosed = isUnstated ? (properties ?? patternProperties) !== undefined : allowsNothing(others);
    return { ...draft, additionalProperties: !isClosed && readValue(others) };
  }
}
