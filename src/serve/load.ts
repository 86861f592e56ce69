import { fileURLToPath } from "node:url";
import { inspect } from "node:util";
import { relativePath } from "../disk/files.js";
import { toToolsetData } from "../runtime/data.js";
import { type HandlerRef, handlerIn } from "../runtime/handlers.js";
import { createToolset } from "../runtime/toolset.js";
import type { Toolset } from "../runtime/types.js";
import { CouldNotRun } from "../schema/could-not-run.js";
import { setOwn } from "../schema/json.js";
import type { SourceTool } from "../schema/tool.js";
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
function byTsconfig(tools: readonly SourceTool[]): [string | undefined, SourceTool[]][] {
  const groups = new Map<string | undefined, SourceTool[]>();
  for (const tool of tools) {
    const group = groups.get(tool.handler.tsconfig) ?? [];
    group.push(tool);
    groups.set(tool.handler.tsconfig, group);
  }
  return [...groups].sort(([, a], [, b]) => a.length - b.length);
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

/** Imports the handlers and makes each class once. Throws CouldNotRun if the project's code throws. */
export async function loadToolset({ tools, strict, verbose }: Project, importer: Importer): Promise<Toolset> {
  const modules = new Map<string, object>();
  const instances = new Map<object, object>();

  async function memberOf({ handler }: SourceTool): Promise<{ owner: object | undefined; key: string }> {
    const { file, method } = handler;
    const exports =
      modules.get(file) ?? (await guarded(`load ${shown(file)}`, verbose, () => importer.exportsOf(file)));
    modules.set(file, exports);
    const found = handlerIn(exports, handler) as Exclude<HandlerRef, (...args: never[]) => unknown>;
    if ("owner" in found) return found;
    const Class = found.class as unknown as new () => object;
    if (!instances.has(Class)) {
      await guarded(`make ${method?.className}`, verbose, () => instances.set(Class, new Class()));
    }
    return { owner: instances.get(Class), key: found.method };
  }

  const handlers: Record<string, HandlerRef> = {};
  for (const [tsconfig, group] of byTsconfig(tools)) {
    await guarded(`use ${shown(tsconfig ?? "tsconfig.json")}`, verbose, () => importer.useTsconfig(tsconfig));
    for (const tool of group) {
      const { owner, key } = await memberOf(tool);
      const method: unknown = owner && Reflect.get(owner, key);
      if (typeof method !== "function") {
        throw new CouldNotRun(`${shown(tool.handler.file)} loaded, but has no function for the tool ${tool.name}`);
      }
      // As a plain function, it spares a class the runtime's check that all of its marked methods were loaded.
      setOwn(handlers, tool.name, method.bind(owner));
    }
  }
  return createToolset(toToolsetData(tools, strict), handlers);
}
