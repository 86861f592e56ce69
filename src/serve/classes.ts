import { readTextIfAny, relativePath } from "../disk/files.js";
import type { Handler, SourceTool } from "../model/tool.js";
import { inherits } from "../runtime/toolset/stale-module.js";
import type { InstanceOptions } from "../runtime/types.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { getOrInsert, uniqueBy } from "../support/groups.js";
import { explainError } from "./project-errors.js";

/** The handler of a tool that needs an instance. */
export type MethodHandler = Handler & Required<Pick<Handler, "method">>;

type Constructor = new () => object;

/** A class with tools. `handler` is one of them, and gives the class's name and file. */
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
  const nested = [...classes].find(([, { file }]) => readTextIfAny(file)?.includes("@nestjs/common"));
  if (nested)
    return new CouldNotRun(
      `${nested[0]} is made by NestJS. Return fromNest(app), from "toolgen/nest", from a module that "setup" names in toolgen.config.json.`,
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
    'Or pass an instance from a module that "setup" names in toolgen.config.json:',
    "",
    `  export default () => ({ instances: [${instances.join(", ")}] });`,
  ];
  return new CouldNotRun(lines.join("\n"));
}

/** The classes in `all` whose instance might serve one of `tools`, as far as can be told without running any code. */
export function candidateSubclasses(tools: readonly SourceTool[], all: readonly SourceTool[]): MethodHandler[] {
  if (!tools.some(({ handler }) => needsInstance(handler))) return [];
  const makeable = all.flatMap(({ handler }) =>
    needsInstance(handler) && handler.method.constructible ? [handler] : [],
  );
  const files = [...new Set(makeable.map(({ file }) => file))];
  const extending = new Set(files.filter((file) => /\bextends\b/.test(readTextIfAny(file) ?? "")));
  return makeable.filter(({ file }) => extending.has(file));
}

/** For a project with no setup and no possible subclasses: throws if a tool's own class cannot be made. */
export function requireConstructible(tools: readonly SourceTool[], cwd: string): void {
  const unmade = tools
    .map(({ handler }) => handler)
    .filter(needsInstance)
    .filter(({ method }) => !method.constructible);
  if (unmade.length > 0) throw cannotMake(unmade, cwd);
}

const distinct = (classes: readonly LoadedClass[]): LoadedClass[] => uniqueBy(classes, ({ Class }) => Class);

const descends = (heir: LoadedClass, ancestor: LoadedClass): boolean =>
  inherits(heir.Class.prototype, ancestor.Class.prototype);

/** The most derived class before the family branches. If B extends A, and C and D both extend B, it is B. */
function mostDerivedClass(family: readonly LoadedClass[]): LoadedClass | undefined {
  const line = family.filter((a) => family.every((b) => a === b || descends(a, b) || descends(b, a)));
  return line.find((a) => !line.some((b) => descends(b, a)));
}

/** For each wanted class, the one to make, so that a base class and its subclass share one object's state. */
function chooseClasses(
  wanted: readonly LoadedClass[],
  subclasses: readonly LoadedClass[],
): Map<Constructor, LoadedClass> {
  const families = new Map<object, LoadedClass[]>(wanted.map(({ Class }) => [Class.prototype, []]));
  for (const loaded of distinct([...subclasses, ...wanted])) {
    if (!loaded.handler.method.constructible) continue;
    for (let at = loaded.Class.prototype; at; at = Object.getPrototypeOf(at)) families.get(at)?.push(loaded);
  }
  const chosen = new Map<Constructor, LoadedClass>();
  const unmade: MethodHandler[] = [];
  for (const { Class, handler } of wanted) {
    const choice = mostDerivedClass(families.get(Class.prototype) ?? []);
    if (choice) chosen.set(Class, choice);
    else unmade.push(handler);
  }
  if (unmade.length > 0) throw cannotMake(unmade, process.cwd());
  return chosen;
}

/** Adds a `resolve` to the setup's options, with an instance of each wanted class for which they have none. */
export function withInstances<Options extends InstanceOptions>(
  options: Options,
  wanted: readonly LoadedClass[],
  subclasses: readonly LoadedClass[],
  verbose: boolean,
): Options {
  const resolved = new Map<unknown, unknown>();
  const missing = distinct(wanted).filter(({ Class }) => {
    if (options.instances?.some((instance) => inherits(instance, Class.prototype))) return false;
    return !resolved.set(Class, options.resolve?.(Class)).get(Class);
  });
  const made = new Map<Constructor, object>();
  for (const [served, { Class, handler }] of chooseClasses(missing, subclasses)) {
    try {
      resolved.set(
        served,
        getOrInsert(made, Class, () => new Class()),
      );
    } catch (error) {
      throw explainError(`make ${handler.method.className}`, verbose, error);
    }
  }
  return { ...options, resolve: (Class) => resolved.get(Class) };
}
