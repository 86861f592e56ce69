import { exportAt, type Importer } from "../loader/importer.js";
import type { Notify, SetupOptions } from "../mcp/options.js";
import type { Handler, SourceTool } from "../model/tool.js";
import { failure } from "../runtime/call/failure.js";
import { needsPipeline, refuseOutsidePipeline } from "../runtime/call/pipeline.js";
import { toToolsetData } from "../runtime/toolset/data.js";
import { type HandlerRef, instanceFor, runsInPipeline } from "../runtime/toolset/handlers.js";
import { createToolset } from "../runtime/toolset/toolset.js";
import type { Toolset } from "../runtime/toolset-types.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { getOrInsert, groupBy } from "../support/groups.js";
import { setOwn } from "../support/json.js";
import { type LoadedClass, needsInstance, withInstances } from "./classes.js";
import type { WorkerProject } from "./messages.js";
import { displayPath, explainErrors } from "./project-errors.js";
import { runSetup } from "./run-setup.js";

/** The largest group comes last: its tsconfig stays in force for whatever handlers import later. */
function byTsconfig(tools: readonly SourceTool[]): SourceTool[] {
  const groups = groupBy(tools, ({ handler }) => handler.tsconfig);
  return [...groups.values()].sort((a, b) => a.length - b.length).flat();
}

/** Finds handlers in their modules, each of which is loaded once, with its own tsconfig. */
class Finder {
  private readonly modules = new Map<string, Promise<Record<string, unknown>>>();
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

  async exportsOf(file: string, tsconfig: string | undefined, specifier?: string): Promise<Record<string, unknown>> {
    const key = specifier === undefined ? file : `${file}\0${specifier}`;
    if (!this.modules.has(key)) await this.use(tsconfig);
    return getOrInsert(this.modules, key, () =>
      explainErrors(`load ${specifier ?? displayPath(file)}`, this.verbose, () =>
        this.importer.exportsOf(file, specifier),
      ),
    );
  }

  /** A tool's schemas and other imports. */
  async schemasOf({ schemas = [], tsconfig }: Handler): Promise<unknown[]> {
    const found: unknown[] = [];
    for (const { file, specifier, exportPath } of schemas)
      found.push(exportAt(await this.exportsOf(file, tsconfig, specifier), exportPath));
    return found;
  }

  /** The class of a method, or the module or object that a function is a member of. */
  async holderOf({ file, tsconfig, exportPath, method }: Handler): Promise<unknown> {
    const exports = await this.exportsOf(file, tsconfig);
    const steps = method ? exportPath : exportPath.slice(0, -1);
    return exportAt(exports, steps);
  }

  /** Loads a handler's modules, and gives its class if it needs an instance. */
  async load(handler: Handler, options: SetupOptions): Promise<LoadedClass[]> {
    await this.schemasOf(handler);
    const Class = (await this.holderOf(handler)) as LoadedClass["Class"];
    const isMade = needsInstance(handler) && typeof Class === "function";
    return isMade && !runsInPipeline(Class, handler.method.name, options) ? [{ Class, handler }] : [];
  }
}

/** Loads every handler's module, and adds the instances that the setup did not give to its options. */
async function loadModules(project: WorkerProject, given: SetupOptions, finder: Finder): Promise<SetupOptions> {
  const ordered = byTsconfig(project.tools);
  const wanted: LoadedClass[] = [];
  for (const { handler, binding } of ordered)
    if (!binding.declared) wanted.push(...(await finder.load(handler, given)));
  const subclasses: LoadedClass[] = [];
  const failures: unknown[] = [];
  for (const handler of project.subclasses) {
    await finder.load(handler, given).then(
      (loaded) => subclasses.push(...loaded),
      (error) => failures.push(error),
    );
  }
  await finder.use(ordered.at(-1)?.handler.tsconfig);
  try {
    return withInstances(given, wanted, subclasses, project.verbose);
  } catch (error) {
    // Another tool's broken module matters only if it may hold the subclass that is missing.
    throw failures[0] ?? error;
  }
}

async function referTo({ name, handler }: SourceTool, options: SetupOptions, finder: Finder): Promise<HandlerRef> {
  if (handler.service) return { service: handler.service.name, path: handler.service.path };
  const holder = await finder.holderOf(handler);
  const key = handler.method?.name ?? handler.exportPath.at(-1) ?? "";
  const isMethod = needsInstance(handler) && typeof holder === "function";
  if (isMethod && runsInPipeline(holder, key, options)) return { class: holder, method: key };
  const owner = isMethod ? instanceFor(holder, options) : holder;
  if (needsPipeline(owner as object, key)) return () => refuseOutsidePipeline(name);
  const method: unknown = owner && Reflect.get(owner, key);
  // Given a class, the runtime would require all its marked methods, but `toolgen call` loads only one.
  if (typeof method === "function") return method.bind(owner);
  throw new CouldNotRun(`${displayPath(handler.file)} loaded, but has no function for the tool ${name}`);
}

/** Runs the setup, and then does what the generated module would. Throws CouldNotRun if the project's code throws. */
export async function loadProject(
  project: WorkerProject,
  importer: Importer,
  notify: Notify,
): Promise<{ tools: Toolset; options: SetupOptions }> {
  const { tools, setup, verbose, refusal } = project;
  const finder = new Finder(importer, verbose);
  let given: SetupOptions = refusal === undefined ? {} : { middleware: () => failure("unknown-tool", refusal) };
  if (setup) {
    // It comes first, since it may prepare what the handlers' modules read as they load.
    const exports = await finder.exportsOf(setup.file, byTsconfig(tools).at(-1)?.handler.tsconfig);
    given = await runSetup(exports.default, displayPath(setup.file), { args: setup.args, notify }, verbose);
  }
  return explainErrors("create the tools", verbose, async () => {
    const options = await loadModules(project, given, finder);
    const handlers: Record<string, HandlerRef> = {};
    const schemas: Record<string, unknown[]> = {};
    for (const tool of tools) {
      if (!tool.binding.declared) setOwn(handlers, tool.name, await referTo(tool, options, finder));
      setOwn(schemas, tool.name, await finder.schemasOf(tool.handler));
    }
    // The handlers are bound already. Given the instances too, the runtime would miss their marked methods.
    const whole = createToolset(toToolsetData(tools, project.strict), handlers, { ...options, instances: [] }, schemas);
    return { tools: project.offered ? whole.view({ names: project.offered }) : whole, options };
  });
}
