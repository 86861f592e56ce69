import { canonicalText } from "../../support/json.js";
import { ts } from "../typescript.js";
import { type Draft, expanded, NOTES, type Site } from "./draft.js";
import { isAbsent, membersOf } from "./kinds.js";
import { ANY_KEY, type Leaf, type Written } from "./leaf.js";
import { below, infersAny, type Reading, unsupported, untyped } from "./reading.js";
import { unionOf } from "./union.js";

/** JSON turns an undefined element of a result into null. As an argument it is simply never sent. */
function readElement(reading: Reading, type: ts.Type, written: Written, site: Site): Draft {
  const draft = reading.read(type, written, site);
  const becomesNull = reading.side === "output" && membersOf(reading.checker, type).some(isAbsent);
  return becomesNull ? unionOf([draft, { type: "null" }]) : draft;
}

export function readArray(reading: Reading, element: ts.Type, written: Written, site: Site): Draft {
  if (membersOf(reading.checker, element).every(isAbsent)) {
    if (!infersAny(reading, written, site)) return { type: "array", items: {}, maxItems: 0 };
    return { type: "array", items: untyped(reading, site, "is inferred from an empty array") };
  }
  return { type: "array", items: readElement(reading, element, written, below(site, `${site.path}[]`)) };
}

function looksAlike(a: Draft, b: Draft): boolean {
  const isScalar = (draft: Draft): boolean =>
    !draft[NOTES]?.shared && (draft.anyOf ?? []).every(isScalar) && !draft.items && !draft.properties;
  const sameType = a[NOTES]?.shared ? a[NOTES].shared === b[NOTES]?.shared : isScalar(a) && isScalar(b);
  return sameType && canonicalText(a) === canonicalText(b);
}

function labelOf(declaration: ts.NamedTupleMember | ts.ParameterDeclaration | undefined): string | undefined {
  return declaration && ts.isIdentifier(declaration.name) ? declaration.name.text : undefined;
}

/** What draft-07 validators, which know no `prefixItems`, hold every element to. */
function anyElement(elements: Draft[]): Draft {
  const bare = elements.map(({ description: _description, title: _title, ...rest }): Draft => rest);
  const isUntyped = (draft: Draft): boolean => Object.keys(expanded(draft)).length === 0 && !draft[NOTES]?.shared;
  return bare.some(isUntyped)
    ? {}
    : unionOf(
        bare.filter((draft, index) => bare.findIndex((other) => other === draft || looksAlike(other, draft)) === index),
      );
}

function readTuple(reading: Reading, type: ts.TypeReference, leaf: Leaf | undefined, site: Site): Draft {
  const { elementFlags, minLength, labeledElementDeclarations: labels } = type.target as ts.TupleType;
  const restAt = elementFlags.findIndex((flags) => flags & ts.ElementFlags.Variable);
  if (restAt >= 0 && restAt < elementFlags.length - 1) {
    return unsupported(
      reading,
      site,
      "is a tuple with elements after its rest element, which no schema can express",
      "use an object with named parts",
    );
  }
  const types = reading.checker.getTypeArguments(type).slice(0, elementFlags.length);
  if (types.length === 0) return { type: "array", items: {}, maxItems: 0 };
  const elements = types.map((element, index) => {
    const written = leaf ? reading.written.member(leaf, String(index)) : [];
    const inner = below(site, `${site.path}[${index === restAt ? "" : index}]`);
    const label = labels?.[index];
    const description = label && reading.docs.of(label)?.description;
    return { ...readElement(reading, element, written, inner), ...(description && { description }) };
  });
  const lengths = { ...(minLength > 0 && { minItems: minLength }), ...(restAt < 0 && { maxItems: types.length }) };
  const names = types.map((_, index) => labelOf(labels?.[index]));
  const [first = {}] = elements;
  const isUniform = elements.every((element) => element === first || looksAlike(element, first));
  // Labels are all that tells `[latitude: number, longitude: number]` apart, so they are kept as titles.
  if (isUniform && (restAt >= 0 || names.every((name) => name === undefined)))
    return { type: "array", items: first, ...lengths };
  const fixed = elements.slice(0, restAt < 0 ? undefined : restAt);
  const prefixItems = fixed.map(
    (element, index): Draft => ({ ...element, ...(names[index] && { title: names[index] }) }),
  );
  // A result has to pass old clients too, and they apply `items` to the fixed elements as well.
  const items = restAt >= 0 && reading.side === "input" ? (elements[restAt] ?? {}) : anyElement(elements);
  return { type: "array", prefixItems, items, ...lengths };
}

export function readList(reading: Reading, type: ts.TypeReference, leaf: Leaf | undefined, site: Site): Draft {
  if (reading.checker.isTupleType(type)) return readTuple(reading, type, leaf, site);
  const [element = reading.checker.getAnyType()] = reading.checker.getTypeArguments(type);
  return readArray(reading, element, leaf ? reading.written.member(leaf, ANY_KEY) : [], site);
}
