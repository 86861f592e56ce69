import { getOrInsert } from "../support/groups.js";
import { getOwn } from "../support/json.js";
import { argumentPaths } from "./argument-path.js";
import type { Problem, Report } from "./finding.js";
import { rules } from "./rules.js";
import type { Location, Tool } from "./tool.js";

interface NearestOrigin {
  location: Location;
  /** The rules that `@toolgen-ignore` silences here, or anywhere above. */
  ignored: readonly string[];
}

/** Finds the nearest origin of a pointer into one tool. */
function placeFinder(tool: Tool): (pointer: string) => NearestOrigin {
  const known = new Map<string, NearestOrigin>();
  const placeOf = (pointer: string): NearestOrigin =>
    getOrInsert(known, pointer, () => {
      const above = pointer === "" ? undefined : placeOf(pointer.slice(0, Math.max(0, pointer.lastIndexOf("/"))));
      const origin = getOwn(tool.origins, pointer);
      const location = origin ? { file: origin.file, line: origin.line, column: origin.column } : above?.location;
      if (!location) throw new Error(`The tool ${tool.name} has no origin`);
      return { location, ignored: [...(above?.ignored ?? []), ...(origin?.ignore ?? [])] };
    });
  return placeOf;
}

export function placeInTool(tool: Tool, pointer: string): Location {
  return placeFinder(tool)(pointer).location;
}

/** Puts each problem at its place in a file, and drops those that `@toolgen-ignore` silences. */
export function locateProblems(problems: readonly Problem[], tools: readonly Tool[]): Report[] {
  const finders = tools.map((tool) => ({ name: tool.name, placeOf: placeFinder(tool), pathOf: argumentPaths(tool) }));
  return problems.flatMap(({ index, pointer, ...complaint }) => {
    const finder = finders[index];
    if (!finder) throw new Error(`A ${complaint.rule} problem names tool ${index} of ${tools.length}`);
    const { location, ignored } = finder.placeOf(pointer);
    if (ignored.includes(complaint.rule) && !rules[complaint.rule].fixed) return [];
    const path = finder.pathOf(pointer) || undefined;
    return { ...complaint, tool: finder.name || undefined, path, ...location };
  });
}
