import { getOwn, isObject } from "../support/json.js";
import type { Schema } from "./schema.js";

/** Extends a JSON Pointer (RFC 6901). */
export function appendPointer(pointer: string, ...segments: (string | number)[]): string {
  return (
    pointer + segments.map((segment) => `/${String(segment).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("")
  );
}

export function pointerSegments(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((segment) => segment.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** The pointer inside a local `$ref`; undefined for a remote or malformed one. */
export function refPointer(ref: unknown): string | undefined {
  if (typeof ref !== "string" || (ref !== "#" && !ref.startsWith("#/"))) return undefined;
  try {
    return decodeURIComponent(ref.slice(1));
  } catch {
    return undefined;
  }
}

/** The schema that a local `$ref` names. Nothing is ever fetched. */
export function resolveRef(root: Schema, ref: unknown): Schema | undefined {
  const pointer = refPointer(ref);
  if (pointer === undefined) return undefined;
  let node: unknown = root;
  for (const segment of pointerSegments(pointer)) {
    node = Array.isArray(node) ? node[Number(segment)] : isObject(node) ? getOwn(node, segment) : undefined;
  }
  return isObject(node) ? node : undefined;
}

/** Extends a path as a caller writes it, such as `filter.labels`. */
export function pathTo(path: string, key: string): string {
  if (!/^[\p{L}\p{N}_$-]+$/u.test(key)) return `${path}[${JSON.stringify(key)}]`;
  return path === "" ? key : `${path}.${key}`;
}

/** One step of a path that a library gives as text. Digits stand for an index. */
export const keyOrIndex = (step: string): string | number => (/^\d+$/.test(step) ? Number(step) : step);
