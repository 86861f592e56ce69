import { resolveRef } from "../schema/pointer.js";
import { isDefinitions, type Schema } from "../schema/schema.js";
import { forEachChild, type Slot, walkSchema } from "../schema/walk.js";

/** The `$ref` nodes that close a loop, using only the steps into subschemas that `follows` allows. */
export function findLoops(root: Schema, follows: (parent: Schema, slot: Slot) => boolean): Set<Schema> {
  const closing = new Set<Schema>();
  const finished = new Map<Schema, boolean>();
  const enter = (node: Schema, lastRef: Schema | undefined): void => {
    if (finished.get(node) === false && lastRef !== undefined) closing.add(lastRef);
    if (finished.has(node)) return;
    finished.set(node, false);
    forEachChild(node, (child, slot) => {
      if (!isDefinitions(slot.keyword) && follows(node, slot)) enter(child, lastRef);
    });
    const target = resolveRef(root, node.$ref);
    if (target !== undefined) enter(target, node);
    finished.set(node, true);
  };
  walkSchema(root, "", ({ schema }) => enter(schema, undefined));
  return closing;
}

/** A `$ref` that comes back to itself without entering an object or an array, and so means nothing. */
export function findEmptyLoop(root: Schema): Schema | undefined {
  const [first] = findLoops(root, (_parent, { keyword }) => keyword === "anyOf");
  return first;
}
