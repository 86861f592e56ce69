import { canonicalText } from "../../../support/json.js";
import { ts } from "../../typescript.js";
import { childSite, infersAny, type ReadContext, unsupported, untyped } from "../context.js";
import { type Draft, expanded, META, PLACEHOLDER, type Site } from "../draft.js";
import { intersectionParts, isAbsent, isList, underlyingType, unionMembers } from "../kinds.js";
import { keyName } from "../symbols.js";
import { INDEX_KEY, type Leaf, type WrittenType } from "../trace/leaf.js";
import { unionDraft } from "./union.js";

/** JSON turns an undefined element of a result into null. As an argument it is simply never sent. */
function readElement(context: ReadContext, type: ts.Type, written: WrittenType, site: Site): Draft {
  const draft = context.read(type, written, site);
  const becomesNull = context.side === "output" && unionMembers(context.checker, type).some(isAbsent);
  return becomesNull ? unionDraft([draft, { type: "null" }]) : draft;
}

export function readArray(context: ReadContext, element: ts.Type, written: WrittenType, site: Site): Draft {
  if (unionMembers(context.checker, element).every(isAbsent)) {
    if (!infersAny(context, written, site)) return { type: "array", items: {}, maxItems: 0 };
    return { type: "array", items: untyped(context, site, "is inferred from an empty array") };
  }
  return { type: "array", items: readElement(context, element, written, childSite(site, `${site.path}[]`)) };
}

/** For a list that has been reported as unsupported. In a result, its items are still cut down to their fields. */
export function listShape(context: ReadContext, element: ts.Type, site: Site): Draft {
  return context.side === "output" ? readArray(context, element, [], site) : PLACEHOLDER;
}

function looksAlike(a: Draft, b: Draft): boolean {
  const isScalar = (draft: Draft): boolean =>
    !draft[META]?.shared && (draft.anyOf ?? []).every(isScalar) && !draft.items && !draft.properties;
  const sameType = a[META]?.shared ? a[META].shared === b[META]?.shared : isScalar(a) && isScalar(b);
  return sameType && canonicalText(a) === canonicalText(b);
}

/** The `items` of a tuple: a union of its elements, because draft-07 validators ignore `prefixItems`. */
export function anyElement(elements: Draft[]): Draft {
  const bare = elements.map(({ description: _description, title: _title, ...rest }): Draft => rest);
  const acceptsAnything = (draft: Draft): boolean => Object.keys(expanded(draft)).length === 0 && !draft[META]?.shared;
  return bare.some(acceptsAnything)
    ? {}
    : unionDraft(
        bare.filter((draft, index) => bare.findIndex((other) => other === draft || looksAlike(other, draft)) === index),
      );
}

function readTuple(context: ReadContext, type: ts.TypeReference, leaf: Leaf | undefined, site: Site): Draft {
  const { elementFlags, minLength, labeledElementDeclarations: labels } = type.target as ts.TupleType;
  const restAt = elementFlags.findIndex((flags) => flags & ts.ElementFlags.Variable);
  if (restAt >= 0 && restAt < elementFlags.length - 1) {
    const what = "is a tuple with elements after its rest element, which no schema can express";
    unsupported(context, site, what, "use an object with named parts");
    return listShape(context, type.getNumberIndexType() ?? context.checker.getAnyType(), site);
  }
  const types = context.checker.getTypeArguments(type).slice(0, elementFlags.length);
  if (types.length === 0) return { type: "array", items: {}, maxItems: 0 };
  const elements = types.map((element, index) => {
    const written = leaf ? context.written.member(leaf, String(index)) : [];
    const inner = childSite(site, `${site.path}[${index === restAt ? "" : index}]`);
    const label = labels?.[index];
    const description = label && context.docs.of(label)?.description;
    return { ...readElement(context, element, written, inner), ...(description && { description }) };
  });
  const lengths = { ...(minLength > 0 && { minItems: minLength }), ...(restAt < 0 && { maxItems: types.length }) };
  const names = types.map((_, index) => labels?.[index] && keyName(labels[index]));
  const [first = {}] = elements;
  const isUniform = elements.every((element) => element === first || looksAlike(element, first));
  // Labels are all that tells `[latitude: number, longitude: number]` apart, so they are kept as titles.
  if (isUniform && (restAt >= 0 || names.every((name) => name === undefined)))
    return { type: "array", items: first, ...lengths };
  const fixed = elements.slice(0, restAt < 0 ? undefined : restAt);
  const prefixItems = fixed.map(
    (element, index): Draft => ({ ...element, ...(names[index] && { title: names[index] }) }),
  );
  // A result must also pass draft-07 clients, which apply `items` to the fixed elements too.
  const items = restAt >= 0 && context.side === "input" ? (elements[restAt] ?? {}) : anyElement(elements);
  return { type: "array", prefixItems, items, ...lengths };
}

/** `whole` is the type as written, which may be an intersection of `type` with brands or with other lists. */
export function readList(
  context: ReadContext,
  type: ts.TypeReference,
  whole: ts.Type,
  leaf: Leaf | undefined,
  site: Site,
): Draft {
  const { checker } = context;
  const lists = intersectionParts(whole)
    .map((part) => underlyingType(checker, part))
    .filter((part) => isList(checker, part));
  if (checker.isTupleType(type)) {
    const elementFits = (list: ts.Type, element: ts.Type): boolean =>
      checker.isArrayType(list) && checker.isTypeAssignableTo(element, list.getNumberIndexType() ?? element);
    const addsNothing = (list: ts.Type): boolean =>
      checker.isTypeAssignableTo(type, list) || checker.getTypeArguments(type).every((one) => elementFits(list, one));
    if (lists.every(addsNothing)) return readTuple(context, type, leaf, site);
    const what = "is the intersection of a tuple and a list of other elements, which no schema here can express";
    unsupported(context, site, what, "write one tuple, and intersect its elements");
    return listShape(context, whole.getNumberIndexType() ?? context.checker.getAnyType(), site);
  }
  const [own = checker.getAnyType()] = checker.getTypeArguments(type);
  // The elements of `A[] & B[]` are `A & B`.
  const element = (lists.length > 1 && whole.getNumberIndexType()) || own;
  return readArray(context, element, leaf ? context.written.member(leaf, INDEX_KEY) : [], site);
}
