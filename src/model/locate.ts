import { keywordInfo } from "../schema/keywords.js";
import { appendPointer, pathTo, pointerSegments, refPointer, resolveRef } from "../schema/pointer.js";
import { isDefinitions, type Schema } from "../schema/schema.js";
import { forEachChild, slotPointer } from "../schema/walk.js";
import { getOwn } from "../support/json.js";
import type { Problem, Report } from "./finding.js";
import { rules } from "./rules.js";
import type { Definition, Location, Tool } from "./tool.js";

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
function argumentPaths(tool: Definition): (pointer: string) => string {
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

/** The nearest origin of a pointer, and the rules that `@toolgen-ignore` silences there or anywhere above. */
function nearestOrigin({ name, origins }: Tool, pointer: string): { location: Location; ignored: string[] } {
  let [prefix, origin] = ["", getOwn(origins, "")];
  if (!origin) throw new Error(`The tool ${name} has no origin`);
  let { file, line, column } = origin;
  const ignored = [...(origin.ignore ?? [])];
  for (const segment of pointerSegments(pointer)) {
    prefix = appendPointer(prefix, segment);
    origin = origin?.child?.(segment) ?? getOwn(origins, prefix);
    if (!origin) continue;
    ({ file, line, column } = origin);
    ignored.push(...(origin.ignore ?? []));
  }
  return { location: { file, line, column }, ignored };
}

export function placeInTool(tool: Tool, pointer: string): Location {
  return nearestOrigin(tool, pointer).location;
}

/** Puts each problem at its place in a file, and drops those that `@toolgen-ignore` silences. */
export function locateProblems(problems: readonly Problem[], tools: readonly Tool[]): Report[] {
  const finders = tools.map((tool) => ({ tool, pathOf: argumentPaths(tool) }));
  return problems.flatMap(({ index, pointer, ...complaint }) => {
    const finder = finders[index];
    if (!finder) throw new Error(`A ${complaint.rule} problem names tool ${index} of ${tools.length}`);
    const { location, ignored } = nearestOrigin(finder.tool, pointer);
    if (ignored.includes(complaint.rule) && !rules[complaint.rule].fixed) return [];
    const path = finder.pathOf(pointer) || undefined;
    return { ...complaint, tool: finder.tool.name || undefined, path, ...location };
  });
}
