import type { Schema } from "../schema/schema.js";
import { isTargetName, strictSpelling, type TargetName } from "../targets/index.js";
import { checkFormat, opened, type StoredTool, type ToolsetData } from "./data.js";
import { decode } from "./decode.js";
import { definitionSource, unknownTargetMessage } from "./definitions.js";
import { failure, handlerError, unknownTool } from "./failure.js";
import { type BoundHandler, bindHandlers, type HandlerRef } from "./handlers.js";
import { invoke } from "./invoke.js";
import { Lifetime } from "./lifetime.js";
import { DEFAULT_LIMITS, type Limits } from "./limits.js";
import { present } from "./present.js";
import { respond } from "./respond.js";
import type { CallOptions, CallResult, CheckOptions, InstanceOptions, Toolset, ToolsetOptions } from "./types.js";

interface Entry {
  tool: StoredTool;
  handler: BoundHandler;
  spellings?: Map<TargetName, Schema | undefined>;
}

function checkOptions(options: ToolsetOptions): void {
  for (const key of ["timeout", "maxBytes", "maxDepth"] as const) {
    const value = options[key];
    if (value !== undefined && !(typeof value === "number" && value > 0)) {
      throw new TypeError(`The option ${key} must be a number above 0, but it is ${String(value)}.`);
    }
  }
}

function spellingOf(entry: Entry, target: TargetName): Schema | undefined {
  entry.spellings ??= new Map();
  if (!entry.spellings.has(target)) entry.spellings.set(target, strictSpelling(entry.tool, target));
  return entry.spellings.get(target);
}

/** What a generated module calls. Nothing is compiled or exported until a tool is first used. */
export function createToolset<Results = Record<string, unknown>, Data = unknown>(
  data: ToolsetData,
  handlers: Readonly<Record<string, HandlerRef>>,
  givenOptions: ToolsetOptions<Data> & InstanceOptions = {},
): Toolset<Results, Data> {
  const options = givenOptions as ToolsetOptions & InstanceOptions;
  checkFormat(data);
  checkOptions(options);
  const {
    middleware,
    maskErrors = false,
    maxBytes = DEFAULT_LIMITS.maxBytes,
    maxDepth = DEFAULT_LIMITS.maxDepth,
  } = options;
  const limits: Limits = { maxBytes, maxDepth };
  const stored = data.tools;
  const bound = bindHandlers(stored, handlers, options);
  const positions = new Map(stored.map((tool, index) => [tool.name, index]));
  const entries = new Map<string, Entry>();
  const names = Object.freeze([...positions.keys()]);
  const definitions = definitionSource(data);

  function entryOf(name: string): Entry | undefined {
    const index = entries.has(name) ? undefined : positions.get(name);
    if (index !== undefined)
      entries.set(name, { tool: opened(stored[index] as StoredTool), handler: bound[index] as BoundHandler });
    return entries.get(name);
  }

  function check(name: string, args: unknown, settings?: CheckOptions): CallResult<Record<string, unknown>> {
    const entry = entryOf(name);
    if (!entry) return unknownTool(name, names);
    const { target = "mcp", strict = data.strict, repair = options.repair ?? true } = settings ?? {};
    if (!isTargetName(target)) return failure("invalid-arguments", unknownTargetMessage(target));
    return decode(entry.tool, args, { spelled: strict ? spellingOf(entry, target) : undefined, repair, limits });
  }

  function run(
    name: string,
    args: unknown,
    settings: CallOptions,
    lifetime: Lifetime,
  ): CallResult | Promise<CallResult> {
    const checked = check(name, args, settings);
    const entry = entryOf(name);
    const next = (): CallResult | Promise<CallResult> => {
      if (!checked.ok) return checked;
      const { tool, handler } = entry as Entry;
      const invocation = { tool, handler, args: checked.value, repairs: checked.repairs, lifetime, maskErrors };
      return lifetime.run(() => invoke(invocation));
    };
    if (!middleware) return next();
    const call = {
      name,
      arguments: checked.ok ? checked.value : undefined,
      annotations: { ...entry?.tool.annotations },
      context: lifetime.context(),
    };
    return lifetime.run(async () => {
      const result = await middleware(call, async () => next());
      if (typeof result?.ok !== "boolean")
        throw new TypeError("Middleware must return a result, such as that of next().");
      return result;
    });
  }

  async function call(name: string, args?: unknown, settings?: CallOptions): Promise<CallResult> {
    const lifetime = new Lifetime(name, settings ?? {}, settings?.timeout ?? options.timeout);
    try {
      return await run(name, args, settings ?? {}, lifetime);
    } catch (thrown) {
      return handlerError(name, thrown, maskErrors);
    } finally {
      lifetime.end();
    }
  }

  const toolset: Toolset = {
    names,
    strict: data.strict,
    definitions: (target, settings) => definitions(target ?? "mcp", settings?.strict) as never,
    call: call as Toolset["call"],
    check,
    present: (name, result) => present(result, entryOf(name)?.tool.binding.result),
    respond: (target, reply, settings = {}) => respond(call, target, reply, settings),
  };
  // The types of names and results are the generated module's word.
  return toolset as unknown as Toolset<Results, Data>;
}
