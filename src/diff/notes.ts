import type { Schema } from "../schema/schema.js";
import { canonicalText, isObject } from "../support/json.js";
import { quote } from "../support/quote.js";
import { type Difference, describeEdit } from "./difference.js";
import { isNote } from "./keywords.js";
import type { Shape, Shapes } from "./shape.js";

/** Prose and samples. Any other note, such as a default or a vendor's key, may change what a call does. */
const WORDING = new Set(["description", "title", "examples", "example", "$comment"]);

/** One difference in something that does not limit values, or none if the two are equal. */
export function compareNote(name: string, before: unknown, after: unknown): Difference[] {
  const textOf = (value: unknown): string | undefined => (value === undefined ? undefined : canonicalText(value));
  if (textOf(before) === textOf(after)) return [];
  if (WORDING.has(name)) {
    const verb = before === undefined ? "added" : after === undefined ? "removed" : "changed";
    return [{ effect: "wording", message: `${name} ${verb}`, before, after }];
  }
  const show = (value: unknown): string | undefined => (value === undefined ? undefined : quote(value));
  return [{ effect: "neutral", message: describeEdit(name, show(before), show(after)) }];
}

/** The notes on a node, on what it refers to and on the members of its unions: by keyword, then by JSON text. */
function notesOf(shape: Shape, shapes: Shapes): Map<string, Map<string, unknown>> {
  const notes = new Map<string, Map<string, unknown>>();
  const nodes = new Set<Schema>(shape.sources.filter((source) => typeof source !== "boolean"));
  for (const node of nodes) {
    for (const [keyword, value] of Object.entries(node)) {
      if (isNote(keyword)) notes.set(keyword, (notes.get(keyword) ?? new Map()).set(canonicalText(value), value));
    }
    const inner = [shapes.resolve(node.$ref), node.allOf, node.anyOf, node.oneOf].flat();
    for (const member of inner) if (isObject(member)) nodes.add(member);
  }
  return notes;
}

export function compareNotes(before: Shape, beforeShapes: Shapes, after: Shape, afterShapes: Shapes): Difference[] {
  const [had, has] = [notesOf(before, beforeShapes), notesOf(after, afterShapes)];
  return [...new Set([...had.keys(), ...has.keys()])].flatMap((keyword) => {
    const only = (one: typeof had, other: typeof had): unknown => {
      const values = [...(one.get(keyword) ?? [])].filter(([text]) => !other.get(keyword)?.has(text));
      return values.length > 1 ? values.map(([, value]) => value) : values[0]?.[1];
    };
    return compareNote(keyword, only(had, has), only(has, had));
  });
}
