import { keywordInfo } from "../schema/keywords.js";
import { appendPointer, pathTo, pointerSegments, refPointer, resolveRef } from "../schema/pointer.js";
import { isDefinitions, type Schema } from "../schema/schema.js";
import { forEachChild, slotPointer } from "../schema/walk.js";
import type { Definition } from "./tool.js";

/** Follows schema keywords for as long as they lead to a part of the value. */
function extendPath(start: string, segments: readonly string[]): string {
  let path = start;
  for (let at = 0; at < segments.length; at++) {
    const keyword = segments[at] ?? "";
    const next = segments[at + 1];
    if (keyword === "properties" && next !== undefined) {
      path = pathTo(path, next);
      at++;
    } else if ((keyword === "prefixItems" || keyword === "items") && /^\d+$/.test(next ?? "")) {
      path += `[${next}]`;
      at++;
    } else if (keyword === "items") path += "[]";
    else if (keyword === "additionalProperties" || keyword === "patternProperties") {
      path += path === "" ? "*" : ".*";
      if (keyword === "patternProperties") at++;
    } else if (!keywordInfo(keyword).logic) break;
    else if (keywordInfo(keyword).holds !== "one") at++;
  }
  return path;
}

/** The path of the nearest use of each schema that a `$ref` names, by that schema's pointer. */
function firstUses(root: Schema): Map<string, string> {
  const uses = new Map<string, string>([["", ""]]);
  const queue = [{ schema: root, path: "" }];
  for (const { schema: start, path } of queue) {
    const enter = (schema: Schema, pointer: string): void => {
      const target = resolveRef(root, schema.$ref);
      const targetPointer = refPointer(schema.$ref);
      if (target && targetPointer !== undefined && !uses.has(targetPointer)) {
        const use = extendPath(path, pointerSegments(pointer));
        uses.set(targetPointer, use);
        queue.push({ schema: target, path: use });
      }
      forEachChild(schema, (child, slot) => {
        if (!isDefinitions(slot.keyword)) enter(child, slotPointer(pointer, slot));
      });
    };
    enter(start, "");
  }
  return uses;
}

/** Turns pointers into one tool into what a caller writes, such as `filter.labels[]`; "" for any other part. */
export function argumentPaths(tool: Definition): (pointer: string) => string {
  const uses: { input?: Map<string, string>; output?: Map<string, string> } = {};
  return (pointer) => {
    const [side, ...segments] = pointerSegments(pointer);
    if (side !== "input" && side !== "output") return "";
    const [keyword = "", name, ...rest] = segments;
    if (!isDefinitions(keyword) || name === undefined) return extendPath("", segments);
    uses[side] ??= firstUses(tool[side] ?? {});
    return extendPath(uses[side].get(appendPointer("", keyword, name)) ?? name, rest);
  };
}
