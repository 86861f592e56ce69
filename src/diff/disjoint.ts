import type { Schema } from "../schema/schema.js";
import { jsonTypeOf } from "../schema/value-rules.js";
import { canonicalText, type Json } from "../support/json.js";
import { requiredKeys, schemasAtKey } from "./members.js";
import type { Branch, Shapes } from "./shape.js";

/** The values that a schema or the target of its `$ref` lists. It looks no deeper, so it is safe in a recursive type. */
function valuesOf(schema: Schema, shapes: Shapes): Json[] | undefined {
  for (const node of [schema, shapes.resolve(schema.$ref)]) {
    if (node?.const !== undefined) return [node.const];
    if (Array.isArray(node?.enum)) return node.enum;
  }
  return undefined;
}

function textsOf(lists: (Json[] | undefined)[]): Set<string> | undefined {
  const list = lists.find((values) => values !== undefined);
  return list && new Set(list.map(canonicalText));
}

function shareNothing(a: Set<string> | undefined, b: Set<string> | undefined): boolean {
  if (a?.size === 0 || b?.size === 0) return true;
  return a !== undefined && b !== undefined && ![...a].some((text) => b.has(text));
}

/** The JSON texts that a key is limited to, if it is limited to a list. */
export function tagValues(branch: Branch, key: string, shapes: Shapes): Set<string> | undefined {
  const schemas = schemasAtKey(branch, key).filter((schema) => schema !== true);
  return textsOf(schemas.map((schema) => (schema === false ? [] : valuesOf(schema, shapes))));
}

/** What tells a branch from others. It is kept, since each member of a large union meets every other. */
interface Marks {
  values: Set<string> | undefined;
  required: string[];
  tags: Map<string, Set<string> | undefined>;
}

const knownMarks = new WeakMap<Branch, Marks>();

function marksOf(branch: Branch, shapes: Shapes): Marks {
  let marks = knownMarks.get(branch);
  if (!marks) {
    const lists = branch.parts.map((part) =>
      valuesOf(part, shapes)?.filter((value) => jsonTypeOf(value) === branch.kind),
    );
    marks = {
      values: textsOf(lists),
      required: branch.kind === "object" ? [...requiredKeys(branch)] : [],
      tags: new Map(),
    };
    knownMarks.set(branch, marks);
  }
  return marks;
}

/** Whether no value can fit both branches. False when that is not known. */
export function excludeEachOther(a: Branch, aShapes: Shapes, b: Branch, bShapes: Shapes): boolean {
  if (a.kind !== b.kind) return true;
  const [aMarks, bMarks] = [marksOf(a, aShapes), marksOf(b, bShapes)];
  const tellsApart = (key: string): boolean => {
    if (!aMarks.tags.has(key)) aMarks.tags.set(key, tagValues(a, key, aShapes));
    if (!bMarks.tags.has(key)) bMarks.tags.set(key, tagValues(b, key, bShapes));
    return shareNothing(aMarks.tags.get(key), bMarks.tags.get(key));
  };
  return (
    shareNothing(aMarks.values, bMarks.values) || aMarks.required.some(tellsApart) || bMarks.required.some(tellsApart)
  );
}

/** Whether the members of a `oneOf` are sure not to overlap, so that it means the same as `anyOf`. */
export function areDisjoint(members: Branch[][], shapes: Shapes): boolean {
  return members.every((member, at) =>
    members
      .slice(at + 1)
      .every((other) => member.every((a) => other.every((b) => excludeEachOther(a, shapes, b, shapes)))),
  );
}
