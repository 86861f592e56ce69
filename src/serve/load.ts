import { fileURLToPath } from "node:url";
import { inspect } from "node:util";
import { relativePath } from "../disk/files.js";
import type { Handler, SourceTool } from "../model/tool.js";
import { toToolsetData } from "../runtime/data.js";
import { type HandlerRef, handlerIn } from "../runtime/handlers.js";
import { createToolset } from "../runtime/toolset.js";
import type { Toolset } from "../runtime/types.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { setOwn } from "../support/json.js";
import { type Class, chooseClasses, type LoadedClass, type MethodHandler } from "./classes.js";
import { type Importer, isInstalled } from "./importer.js";
import type { Project } from "./messages.js";

const OWN_CODE = fileURLToPath(new URL("..", import.meta.url));
const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+):(\d+):(\d+)\)?$/gm;

const shown = (file: string): string => relativePath(process.cwd(), file);

/** The innermost place in the project's own code that an error passed through. */
function placeOf(stack: string): string | undefined {
  for (const [, name = "", line, column] of stack.matchAll(FRAME)) {
    const file = name.startsWith("file:") ? fileURLToPath(name) : name;
    if (/^(node:|data:|<)/.test(file) || isInstalled(file) || file.startsWith(OWN_CODE)) continue;
    return `${shown(file)}:${line}:${column}`;
  }
  return undefined;
}

/** The largest group comes last: its tsconfig stays in force for whatever handlers import later. */
function byTsconfig(tools: readonly SourceTool[]): SourceTool[] {
  const groups = new Map<string | undefined, SourceTool[]>();
  for (const tool of tools) {
    const group = groups.get(tool.handler.tsconfig) ?? [];
    group.push(tool);
    groups.set(tool.handler.tsconfig, group);
  }
  return [...groups.values()].sort((a, b) => a.length - b.length).flat();
}

/** Runs the project's own code, and explains whatever that throws. */
async function guarded<T>(action: string, verbose: boolean, step: () => T | Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    if (verbose || !(error instanceof Error)) throw new CouldNotRun(`cannot ${action}: ${inspect(error)}`);
    const place = placeOf(error.stack ?? "");
    throw new CouldNotRun(`cannot ${action}: ${error.message}${place ? ` (thrown at ${place})` : ""}`);
  }
}

type Member = Exclude<HandlerRef, (...args: never[]) => unknown>;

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
    await guarded(`use ${shown(tsconfig ?? "tsconfig.json")}`, this.verbose, () => this.importer.useTsconfig(tsconfig));
    this.current = { tsconfig };
  }

  async find(handler: Handler): Promise<Member> {
    const { file, tsconfig } = handler;
    let exports = this.modules.get(file);
    if (!exports) {
      await this.use(tsconfig);
      exports = await guarded(`load ${shown(file)}`, this.verbose, () => this.importer.exportsOf(file));
      this.modules.set(file, exports);
    }
    return handlerIn(exports, handler) as Member;
  }
}

function classOf(member: Member): Class | undefined {
  return "class" in member && typeof member.class === "function" ? (member.class as Class) : undefined;
}

/** Gives the instance that serves each wanted class. */
async function makeInstances(
  wanted: ReadonlyMap<Class, LoadedClass>,
  { heirs, verbose }: Project,
  finder: Finder,
): Promise<Map<Class | undefined, object>> {
  const loaded = new Map<Class, LoadedClass>();
  const failures = new Map<string, unknown>();
  for (const handler of heirs) {
    if (failures.has(handler.file)) continue;
    try {
      const Class = classOf(await finder.find(handler));
      if (Class) loaded.set(Class, { Class, handler });
    } catch (error) {
      failures.set(handler.file, error);
    }
  }
  let chosen: Map<Class, LoadedClass>;
  try {
    chosen = chooseClasses(wanted, loaded, process.cwd());
  } catch (error) {
    // Another tool's broken module matters only if it may hold the subclass that is missing.
    throw [...failures.values()][0] ?? error;
  }
  const instances = new Map<Class | undefined, object>();
  const made = new Map<Class, object>();
  for (const [served, { Class, handler }] of chosen) {
    if (!made.has(Class)) {
      await finder.use(handler.tsconfig);
      await guarded(`make ${handler.method.className}`, verbose, () => made.set(Class, new Class()));
    }
    instances.set(served, made.get(Class) as object);
  }
  return instances;
}

/** Imports the handlers and makes each class once. Throws CouldNotRun if the project's code throws. */
export async function loadToolset(project: Project, importer: Importer): Promise<Toolset> {
  const finder = new Finder(importer, project.verbose);
  const ordered = byTsconfig(project.tools);
  const members = new Map<SourceTool, Member>();
  const classes = new Map<Class, LoadedClass>();
  for (const tool of ordered) {
    const member = await finder.find(tool.handler);
    members.set(tool, member);
    const Class = classOf(member);
    if (Class) classes.set(Class, { Class, handler: tool.handler as MethodHandler });
  }
  const instances = await makeInstances(classes, project, finder);
  await finder.use(ordered.at(-1)?.handler.tsconfig);

  const handlers: Record<string, HandlerRef> = {};
  for (const [tool, member] of members) {
    const [owner, key] =
      "owner" in member ? [member.owner, member.key] : [instances.get(classOf(member)), member.method];
    const method: unknown = owner && Reflect.get(owner, key);
    if (typeof method !== "function") {
      throw new CouldNotRun(`${shown(tool.handler.file)} loaded, but has no function for the tool ${tool.name}`);
    }
    // As a plain function, it spares a class the runtime's check that all of its marked methods were loaded.
    setOwn(handlers, tool.name, method.bind(owner));
  }
  return createToolset(toToolsetData(project.tools, project.strict), handlers);
}
