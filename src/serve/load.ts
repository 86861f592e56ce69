import { fileURLToPath } from "node:url";
import { inspect } from "node:util";
import { relativePath } from "../disk/files.js";
import type { Handler, SourceTool } from "../model/tool.js";
import { toToolsetData } from "../runtime/data.js";
import type { HandlerRef } from "../runtime/handlers.js";
import { createToolset } from "../runtime/toolset.js";
import type { Toolset } from "../runtime/types.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { getOrInsert, groupBy } from "../support/groups.js";
import { setOwn } from "../support/json.js";
import { type Constructor, chooseClasses, type LoadedClass, needsInstance } from "./classes.js";
import { type Importer, isInNodeModules } from "./importer.js";
import type { WorkerProject } from "./messages.js";

const OWN_CODE = fileURLToPath(new URL("..", import.meta.url));
const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+):(\d+):(\d+)\)?$/gm;

const displayPath = (file: string): string => relativePath(process.cwd(), file);

/** The innermost place in the project's own code that an error passed through. */
function throwSite(stack: string): string | undefined {
  for (const [, name = "", line, column] of stack.matchAll(FRAME)) {
    const file = name.startsWith("file:") ? fileURLToPath(name) : name;
    if (/^(node:|data:|<)/.test(file) || isInNodeModules(file) || file.startsWith(OWN_CODE)) continue;
    return `${displayPath(file)}:${line}:${column}`;
  }
  return undefined;
}

/** The largest group comes last: its tsconfig stays in force for whatever handlers import later. */
function byTsconfig(tools: readonly SourceTool[]): SourceTool[] {
  const groups = groupBy(tools, ({ handler }) => handler.tsconfig);
  return [...groups.values()].sort((a, b) => a.length - b.length).flat();
}

/** Runs the project's own code, and explains whatever that throws. */
async function explainErrors<T>(action: string, verbose: boolean, step: () => T | Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    if (verbose || !(error instanceof Error)) throw new CouldNotRun(`cannot ${action}: ${inspect(error)}`);
    const place = throwSite(error.stack ?? "");
    throw new CouldNotRun(`cannot ${action}: ${error.message}${place ? ` (thrown at ${place})` : ""}`);
  }
}

/** Finds handlers in their modules, each of which is loaded once, with its own tsconfig. */
class Finder {
  private readonly modules = new Map<string, object>();
  private current: { tsconfig: string | undefined } | undefined;

  constructor(
    private readonly importer: Importer,
    private readonly verbose: boolean,
  ) {}

  async use(tsconfig: string | undefined): Promise<void> {
    if (this.current && this.current.tsconfig === tsconfig) return;
    this.current = undefined;
    await explainErrors(`use ${displayPath(tsconfig ?? "tsconfig.json")}`, this.verbose, () =>
      this.importer.useTsconfig(tsconfig),
    );
    this.current = { tsconfig };
  }

  /** The class of a method, or the module or object that a function is a member of. */
  async holderOf({ file, tsconfig, exportPath, method }: Handler): Promise<unknown> {
    let exports = this.modules.get(file);
    if (!exports) {
      await this.use(tsconfig);
      exports = await explainErrors(`load ${displayPath(file)}`, this.verbose, () => this.importer.exportsOf(file));
      this.modules.set(file, exports);
    }
    const steps = method ? exportPath : exportPath.slice(0, -1);
    return steps.reduce<unknown>((holder, key) => (holder as Record<string, unknown> | undefined)?.[key], exports);
  }

  /** Loads a handler's module. If the handler needs an instance, its class is added to `classes`. */
  async load(handler: Handler, classes: Map<Constructor, LoadedClass>): Promise<void> {
    const Class = (await this.holderOf(handler)) as Constructor;
    if (needsInstance(handler) && typeof Class === "function") classes.set(Class, { Class, handler });
  }
}

/** Gives the instance that serves each wanted class. */
async function makeInstances(
  wanted: ReadonlyMap<Constructor, LoadedClass>,
  { heirs, verbose }: WorkerProject,
  finder: Finder,
): Promise<Map<unknown, object>> {
  const loaded = new Map<Constructor, LoadedClass>();
  const failures = new Map<string, unknown>();
  for (const handler of heirs) {
    if (!failures.has(handler.file))
      await finder.load(handler, loaded).catch((error) => failures.set(handler.file, error));
  }
  let chosen: Map<Constructor, LoadedClass>;
  try {
    chosen = chooseClasses(wanted, loaded, process.cwd());
  } catch (error) {
    // Another tool's broken module matters only if it may hold the subclass that is missing.
    throw [...failures.values()][0] ?? error;
  }
  const instances = new Map<unknown, object>();
  const made = new Map<Constructor, object>();
  for (const [served, { Class, handler }] of chosen) {
    await finder.use(handler.tsconfig);
    const make = (): unknown =>
      instances.set(
        served,
        getOrInsert(made, Class, () => new Class()),
      );
    await explainErrors(`make ${handler.method.className}`, verbose, make);
  }
  return instances;
}

/** Imports the handlers and makes each class once. Throws CouldNotRun if the project's code throws. */
export async function loadToolset(project: WorkerProject, importer: Importer): Promise<Toolset> {
  const finder = new Finder(importer, project.verbose);
  const ordered = byTsconfig(project.tools);
  const classes = new Map<Constructor, LoadedClass>();
  for (const { handler } of ordered) await finder.load(handler, classes);
  const instances = await makeInstances(classes, project, finder);
  await finder.use(ordered.at(-1)?.handler.tsconfig);

  const handlers: Record<string, HandlerRef> = {};
  for (const { name, handler } of ordered) {
    const holder = await finder.holderOf(handler);
    const owner = needsInstance(handler) ? instances.get(holder) : holder;
    const method: unknown = owner && Reflect.get(owner, handler.method?.name ?? handler.exportPath.at(-1) ?? "");
    if (typeof method !== "function") {
      throw new CouldNotRun(`${displayPath(handler.file)} loaded, but has no function for the tool ${name}`);
    }
    // Given a class, the runtime would require all its marked methods, but `toolgen call` loads only one.
    setOwn(handlers, name, method.bind(owner));
  }
  return createToolset(toToolsetData(project.tools, project.strict), handlers);
}
