import { getOwn, isContainer, isObject, isText } from "../support/json.js";
import { appendPointer, pointerSegments, refPointer } from "./pointer.js";
import { schemaNodes, type Visit } from "./walk.js";

/** Stands for the address of a schema that has no `$id`. Nothing is ever fetched. */
const NO_ADDRESS = "toolgen://schema/";

export interface ResolvedRef {
  from: Visit;
  keyword: "$ref" | "$dynamicRef";
  /** Undefined if it names nothing in this schema. */
  target: unknown;
  /** For a JSON Pointer: each key on the way to the target, with the value under it. Empty for an anchor. */
  steps: { key: string; value: unknown }[];
}

function addressOf(reference: unknown, base: string): { resource: string; fragment: string } | undefined {
  if (!isText(reference) || !URL.canParse(reference, base)) return undefined;
  const { href, hash } = new URL(reference, base);
  return { resource: href.split("#", 1)[0] as string, fragment: hash };
}

function stepsOf(start: unknown, pointer: string): ResolvedRef["steps"] {
  let value = start;
  return pointerSegments(pointer).map((key) => {
    value = isContainer(value) ? getOwn(value as Record<string, unknown>, key) : undefined;
    return { key, value };
  });
}

/**
 * Every reference in a schema, resolved as the standard says: by pointer, anchor or `$id`, within the nearest `$id`.
 * `nodes` are those of the whole schema, parents first.
 */
export function referencesIn(nodes: readonly Visit[]): ResolvedRef[] {
  const bases = new Map<unknown, string>();
  const named = new Map<string, Visit>();
  const holders: Visit[] = [];
  const enter = (visits: readonly Visit[], outer: string): void => {
    for (const node of visits) {
      const { schema, parent } = node;
      const inherited = bases.get(parent?.schema) ?? outer;
      const id = addressOf(schema.$id, inherited);
      const base = id?.resource ?? inherited;
      bases.set(schema, base);
      if (!named.has(base)) named.set(base, node);
      // Before 2019, `"$id": "#name"` was the way to write an anchor.
      for (const anchor of [schema.$anchor, schema.$dynamicAnchor, id?.fragment.slice(1)]) {
        if (isText(anchor) && anchor !== "") named.set(`${base}#${anchor}`, node);
      }
      if ((schema.$ref ?? schema.$dynamicRef) !== undefined) holders.push(node);
    }
  };
  enter(nodes, NO_ADDRESS);

  const references: ResolvedRef[] = [];
  for (const from of holders) {
    for (const keyword of ["$ref", "$dynamicRef"] as const) {
      const address = addressOf(from.schema[keyword], bases.get(from.schema) as string);
      if (!address) continue;
      const { resource, fragment } = address;
      const pointer = refPointer(fragment);
      const steps = pointer === undefined ? [] : stepsOf(named.get(resource)?.schema, pointer);
      const target = steps.length > 0 ? steps.at(-1)?.value : named.get(resource + fragment)?.schema;
      references.push({ from, keyword, target, steps });
      // A pointer may lead under a key that is no keyword, such as OpenAPI's `components`.
      if (isObject(target) && !bases.has(target)) {
        const place = appendPointer(named.get(resource)?.pointer ?? "", ...steps.map(({ key }) => key));
        enter(
          schemaNodes(target, place).filter(({ schema }) => !bases.has(schema)),
          resource,
        );
      }
    }
  }
  return references;
}
