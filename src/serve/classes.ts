import { readTextIfAny, relativePath } from "../disk/files.js";
import type { Handler, SourceTool } from "../model/tool.js";
import { inherits } from "../runtime/stale-module.js";
import { CouldNotRun } from "../support/could-not-run.js";

/** The handler of a tool that needs an instance. */
export type MethodHandler = Handler & Required<Pick<Handler, "method">>;

export type Constructor = new () => object;

/** A class with tools. `handler` is one of them, and gives the class's name, file and tsconfig. */
export interface LoadedClass {
  Class: Constructor;
  handler: MethodHandler;
}

export const needsInstance = (handler: Handler): handler is MethodHandler => handler.method?.static === false;

function isAbstract({ file, method }: MethodHandler): boolean {
  const declared = (readTextIfAny(file) ?? "").matchAll(/\babstract\s+class\s+([\p{ID_Continue}$]+)/gu);
  return [...declared].some(([, name]) => name === method.className);
}

/** Says what to change in the classes, or else how to pass instances of them. */
function cannotMake(handlers: readonly MethodHandler[], cwd: string): CouldNotRun {
  const classes = new Map(
    handlers.map((handler) => [`${handler.method.className} (${relativePath(cwd, handler.file)})`, handler]),
  );
  const remedies = new Set<string>();
  const instances = [...classes.values()].map((handler) => {
    const abstract = isAbstract(handler);
    remedies.add(
      abstract
        ? "An abstract class needs exactly one subclass that has a tool of its own and takes no arguments."
        : "Give every constructor parameter a default.",
    );
    return `new ${abstract ? "SubclassOf" : ""}${handler.method.className}(...)`;
  });
  const lines = [
    `cannot make ${[...classes.keys()].join(" or ")} with \`new\` and no arguments.`,
    ...remedies,
    "Or run `toolgen gen --module tools.gen.ts` and pass an instance:",
    "",
    '  import { serveStdio } from "toolgen/mcp";',
    '  import { createTools } from "./tools.gen.js";',
    "",
    `  serveStdio(createTools({ instances: [${instances.join(", ")}] }));`,
  ];
  return new CouldNotRun(lines.join("\n"));
}

/**
 * The classes in `all` whose instance might serve one of `tools`, as far as can be told without running any code.
 * Throws if there are none and a tool's own class cannot be made.
 */
export function possibleHeirs(tools: readonly SourceTool[], all: readonly SourceTool[], cwd: string): MethodHandler[] {
  const wanted = tools.map(({ handler }) => handler).filter(needsInstance);
  if (wanted.length === 0) return [];
  const makeable = all.flatMap(({ handler }) =>
    needsInstance(handler) && handler.method.constructible ? [handler] : [],
  );
  const files = [...new Set(makeable.map(({ file }) => file))];
  const extending = new Set(files.filter((file) => /\bextends\b/.test(readTextIfAny(file) ?? "")));
  const heirs = makeable.filter(({ file }) => extending.has(file));
  const unmade = wanted.filter(({ method }) => !method.constructible);
  if (heirs.length === 0 && unmade.length > 0) throw cannotMake(unmade, cwd);
  return heirs;
}

const descends = (heir: LoadedClass, ancestor: LoadedClass): boolean =>
  inherits(heir.Class.prototype, ancestor.Class.prototype);

/** The most derived class before the family branches. If B extends A, and C and D both extend B, it is B. */
function lastInLine(family: readonly LoadedClass[]): LoadedClass | undefined {
  const line = family.filter((a) => family.every((b) => a === b || descends(a, b) || descends(b, a)));
  return line.find((a) => !line.some((b) => descends(b, a)));
}

/** For each wanted class, the one to make, so that a base class and its subclass share one object's state. */
export function chooseClasses(
  wanted: ReadonlyMap<Constructor, LoadedClass>,
  heirs: ReadonlyMap<Constructor, LoadedClass>,
  cwd: string,
): Map<Constructor, LoadedClass> {
  const families = new Map<object, LoadedClass[]>([...wanted.keys()].map((Class) => [Class.prototype, []]));
  for (const loaded of new Map([...heirs, ...wanted]).values()) {
    if (!loaded.handler.method.constructible) continue;
    for (let at = loaded.Class.prototype; at; at = Object.getPrototypeOf(at)) families.get(at)?.push(loaded);
  }
  const chosen = new Map<Constructor, LoadedClass>();
  const unmade: MethodHandler[] = [];
  for (const { Class, handler } of wanted.values()) {
    const choice = lastInLine(families.get(Class.prototype) ?? []);
    if (choice) chosen.set(Class, choice);
    else unmade.push(handler);
  }
  if (unmade.length > 0) throw cannotMake(unmade, cwd);
  return chosen;
}
