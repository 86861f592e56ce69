import { appendPointer, pointerSegments } from "../schema/pointer.js";
import { getOwn } from "../support/json.js";
import { argumentPaths } from "./argument-path.js";
import type { Problem, Report } from "./finding.js";
import { rules } from "./rules.js";
import type { Location, Tool } from "./tool.js";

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
