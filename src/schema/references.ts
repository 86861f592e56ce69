import { isObject, isText } from "../support/json.js";
import { refPointer, resolveRef } from "./pointer.js";
import type { Schema } from "./schema.js";
import { schemaNodes, type Visit } from "./walk.js";

/** Stands for the address of a schema that has no `$id`. Nothing is ever fetched. */
const NO_ADDRESS = "toolgen://schema/";

function addressOf(reference: unknown, base: string): { resource: string; fragment: string } | undefined {
  if (!isText(reference) || !URL.canParse(reference, base)) return undefined;
  const { href, hash } = new URL(reference, base);
  return { resource: href.split("#", 1)[0] as string, fragment: hash };
}

/** A copy in which each `$ref` is a pointer from the root, even if it named an anchor, an `$id` or a place within one. */
export function withPointerRefs(schema: Schema): Schema {
  const text = JSON.stringify(schema);
  if (!text.includes('"$ref"') || !/"\$(?:id|anchor|dynamicAnchor)"/.test(text)) return schema;
  const root: Schema = JSON.parse(text);
  const bases = new Map<unknown, string>();
  const named = new Map<string, string>();
  const holders: Schema[] = [];
  const enter = (visits: readonly Visit[], outer: string): void => {
    for (const { schema: node, parent, pointer } of visits.filter((one) => !bases.has(one.schema))) {
      const inherited = bases.get(parent?.schema) ?? outer;
      const id = addressOf(node.$id, inherited);
      const base = id?.resource ?? inherited;
      bases.set(node, base);
      if (!named.has(base)) named.set(base, pointer);
      // Before 2019, `"$id": "#name"` was the way to write an anchor.
      for (const anchor of [node.$anchor, node.$dynamicAnchor, id?.fragment.slice(1)])
        if (isText(anchor) && anchor !== "") named.set(`${base}#${anchor}`, pointer);
      if (node.$ref !== undefined) holders.push(node);
    }
  };
  enter(schemaNodes(root), NO_ADDRESS);
  for (const holder of holders) {
    const { resource = "", fragment = "" } = addressOf(holder.$ref, bases.get(holder) as string) ?? {};
    const inner = refPointer(fragment);
    const start = named.get(inner === undefined ? resource + fragment : resource);
    if (start === undefined) continue;
    holder.$ref = `#${(start + (inner ?? "")).replaceAll("%", "%25")}`;
    // A pointer may lead under a key that is no keyword, such as OpenAPI's `components`.
    const target = resolveRef(root, holder.$ref);
    if (isObject(target) && !bases.has(target)) enter(schemaNodes(target, start + (inner ?? "")), resource);
  }
  return root;
}
