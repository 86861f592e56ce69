import { keywordInfo } from "../schema/keywords.js";
import type { Schema } from "../schema/schema.js";
import { innerMap } from "../support/groups.js";
import { canonicalText, isObject, isText } from "../support/json.js";
import { quote } from "../support/quote.js";
import { tidied } from "../support/wording.js";
import { type Difference, describeEdit } from "./difference.js";
import { isNote } from "./opaque.js";
import type { Shape, Shapes } from "./shape.js";

/** Space that no reader sees is no part of a description, and an empty one is none. */
function noteText(keyword: string, value: unknown): string | undefined {
  if (keyword === "description" && isText(value)) return tidied(value) || undefined;
  return value === undefined ? undefined : canonicalText(value);
}

/** One difference in something that does not limit values, or none if the two are equal. */
export function compareNote(name: string, before: unknown, after: unknown): Difference[] {
  if (noteText(name, before) === noteText(name, after)) return [];
  if (keywordInfo(name).role === "wording") {
    const verb = before === undefined ? "added" : after === undefined ? "removed" : "changed";
    return [{ effect: "wording", message: `${name} ${verb}`, before, after }];
  }
  const show = (value: unknown): string | undefined => (value === undefined ? undefined : quote(value));
  return [{ effect: "neutral", message: describeEdit(name, show(before), show(after)) }];
}

/** The notes on a node, on what it refers to and on the members of its unions: by keyword, then by JSON text. */
function collectNotes(shape: Shape, shapes: Shapes): Map<string, Map<string, unknown>> {
  const notes = new Map<string, Map<string, unknown>>();
  const nodes = new Set<Schema>(shape.sources.filter((source) => typeof source !== "boolean"));
  for (const node of nodes) {
    for (const [keyword, value] of Object.entries(node)) {
      const text = isNote(keyword) && noteText(keyword, value);
      if (text) innerMap(notes, keyword).set(text, value);
    }
    const inner = [shapes.resolve(node.$ref), node.allOf, node.anyOf, node.oneOf].flat();
    for (const member of inner) if (isObject(member)) nodes.add(member);
  }
  return notes;
}

export function compareNotes(before: Shape, beforeShapes: Shapes, after: Shape, afterShapes: Shapes): Difference[] {
  const [had, has] = [collectNotes(before, beforeShapes), collectNotes(after, afterShapes)];
  return [...new Set([...had.keys(), ...has.keys()])].flatMap((keyword) => {
    const only = (one: typeof had, other: typeof had): unknown => {
      const values = [...(one.get(keyword) ?? [])].filter(([text]) => !other.get(keyword)?.has(text));
      return values.length > 1 ? values.map(([, value]) => value) : values[0]?.[1];
    };
    return compareNote(keyword, only(had, has), only(has, had));
  });
}
