import { isOfferKey } from "../model/offer.js";
import type { Schema } from "../schema/schema.js";
import { getOrInsert } from "../support/groups.js";
import { isObject } from "../support/json.js";
import { isTargetName, strictSpelling } from "../targets/index.js";
import { checkFormat, type ToolsetData } from "./data.js";
import { decode } from "./decode.js";
import { definitionSource, sharedExports, unknownTargetMessage } from "./definitions.js";
import { type Failure, failure, handlerError, unknownTool } from "./failure.js";
import { bindHandlers, type HandlerRef, type SchemaTable } from "./handlers.js";
import { invoke } from "./invoke.js";
import { Lifetime } from "./lifetime.js";
import { DEFAULT_LIMITS, type Limits } from "./limits.js";
import { OFFERS, type Offered, type Offers } from "./offers.js";
import { present } from "./present.js";
import { respond } from "./respond.js";
import { SHARE, sharedOutcome, type WithSharing } from "./shared-check.js";
import { snapshot } from "./snapshot.js";
import { FIND_TOOL, REFUSE, type WithLookup } from "./stored-tool.js";
import type {
  CallOptions,
  CallResult,
  CheckOptions,
  InstanceOptions,
  ModuleOptions,
  Toolset,
  ToolsetOptions,
} from "./types.js";
import { applySchemas, stillPending, type Validated } from "./user-schemas.js";
import { narrow, type ToolTable } from "./view.js";
import type { PlainTraits, ToolTraits, ViewableToolset, ViewOptions } from "./view-types.js";

function requirePositiveLimits(options: ToolsetOptions): void {
  for (const key of ["timeout", "maxBytes", "maxDepth"] as const) {
    const value = options[key];
    if (value !== undefined && !(typeof value === "number" && value > 0)) {
      throw new TypeError(`The option ${key} must be a number above 0, but it is ${String(value)}.`);
    }
  }
}

/** What a toolset shares with all its views. */
interface Shared {
  whole: ToolTable;
  strict: boolean;
  options: ToolsetOptions;
  limits: Limits;
  exportOne: ReturnType<typeof sharedExports>;
  spellings: WeakMap<Schema, Map<string, Schema | undefined>>;
}

function runnerOf(tools: ToolTable, shared: Shared): Omit<ViewableToolset, "view"> & WithLookup {
  const { options, limits } = shared;
  const { middleware, maskErrors = false } = options;
  const names = Object.freeze([...tools.keys()]);
  const definitions = definitionSource(
    () => [...tools.values()].map((open) => open()),
    shared.strict,
    shared.exportOne,
  );

  function validate(
    name: string,
    args: unknown,
    settings: (CheckOptions & WithSharing) | undefined,
    mayWait = true,
  ): Validated | Promise<Validated> {
    const tool = tools.get(name)?.();
    if (!tool) return unknownTool(name, names);
    const { target = "mcp", strict = shared.strict, repair = options.repair ?? true } = settings ?? {};
    if (!isTargetName(target)) return failure("invalid-arguments", unknownTargetMessage(target));
    const spelled = strict
      ? getOrInsert(
          getOrInsert(shared.spellings, tool.input, () => new Map()),
          `${target} ${name}`,
          () => strictSpelling(tool, target),
        )
      : undefined;
    const decoded = decode(tool, args, { spelled, repair, limits });
    const { schemas } = tool;
    if (!schemas || !decoded.ok) return decoded;
    const apply = (): Validated | Promise<Validated> => applySchemas(name, schemas, decoded, { mayWait, maskErrors });
    const mode = settings?.[SHARE];
    if (!mode || !isObject(args)) return apply();
    return sharedOutcome(args, [tool, spelled, JSON.stringify(snapshot(args, limits))], mode, apply);
  }

  function check(name: string, args: unknown, settings?: CheckOptions): Validated {
    const result = validate(name, args, settings, false);
    return result instanceof Promise ? stillPending(name) : result;
  }

  async function run(name: string, args: unknown, settings?: CallOptions, refusal?: Failure): Promise<CallResult> {
    const lifetime = new Lifetime(name, settings ?? {}, settings?.timeout ?? options.timeout);
    try {
      const validated = refusal ?? validate(name, args, settings);
      const checked = validated instanceof Promise ? ((await lifetime.run(() => validated)) as Validated) : validated;
      const tool = tools.get(name)?.();
      const next = (): CallResult | Promise<CallResult> =>
        tool && checked.ok ? lifetime.run(() => invoke(tool, checked, lifetime, maskErrors)) : checked;
      if (!middleware) return await next();
      const toolCall = {
        name,
        arguments: checked.ok ? checked.value : undefined,
        annotations: { ...tool?.annotations },
        context: lifetime.context(),
      };
      const result = await lifetime.run(async () => middleware(toolCall, async () => next()));
      if (typeof result?.ok === "boolean") return result;
      throw new TypeError("Middleware must return a result, such as that of next().");
    } catch (thrown) {
      return handlerError(name, thrown, maskErrors);
    } finally {
      lifetime.end();
    }
  }

  const call = (name: string, args?: unknown, settings?: CallOptions): Promise<CallResult> => run(name, args, settings);
  const presentFor: Toolset["present"] = (name, result) => present(result, tools.get(name)?.().binding.result);
  return {
    [FIND_TOOL]: (name, orHidden) => (orHidden ? shared.whole : tools).get(name)?.(),
    [REFUSE]: (name, refusal, settings) => run(name, undefined, settings, refusal),
    names,
    strict: shared.strict,
    definitions: (target, settings) => definitions(target ?? "mcp", settings?.strict) as never,
    call: call as Toolset["call"],
    check,
    checkAsync: async (name, args, settings) => validate(name, args, settings),
    present: presentFor,
    respond: (target, reply, settings = {}) =>
      respond({ call: call as Toolset["call"], present: presentFor }, target, reply, settings),
  };
}

/** Resources and prompts run as a toolset of their own, which only `toolgen/mcp` reaches. */
function toolsetOf(table: ToolTable, shared: Shared): ViewableToolset {
  const view = (settings: ViewOptions): ViewableToolset =>
    toolsetOf(narrow(table, shared.whole, settings, shared.limits), shared);
  const part = (isOffer: boolean): ToolTable => new Map([...table].filter(([name]) => isOfferKey(name) === isOffer));
  const offered = part(true);
  if (offered.size === 0) return { ...runnerOf(table, shared), view } as ViewableToolset;
  const { call } = runnerOf(offered, shared);
  const offers: Offers = {
    list: () => [...offered.values()].map((open) => open() as Offered),
    // Their arguments are text, which only the repairs turn into other types.
    call: (key, args, settings) => call(key, args, { ...settings, strict: false, repair: true }),
  };
  return { ...runnerOf(part(false), shared), view, [OFFERS]: offers } as ViewableToolset;
}

/** What a generated module calls. Nothing is compiled or exported until a tool is first used. */
export function createToolset<
  Results = Record<string, unknown>,
  Data = unknown,
  Inputs = unknown,
  Traits extends ToolTraits = PlainTraits,
>(
  data: ToolsetData,
  handlers: Readonly<Record<string, HandlerRef>>,
  givenOptions: ModuleOptions<Data, Inputs> & InstanceOptions = {},
  schemas: SchemaTable = {},
): ViewableToolset<Results, Data, Inputs, Traits> {
  const options = givenOptions as ToolsetOptions & InstanceOptions;
  checkFormat(data);
  requirePositiveLimits(options);
  const { maxBytes = DEFAULT_LIMITS.maxBytes, maxDepth = DEFAULT_LIMITS.maxDepth } = options;
  const whole = bindHandlers(data.tools, handlers, options, schemas);
  const toolset = toolsetOf(whole, {
    whole,
    strict: data.strict,
    options,
    limits: { maxBytes, maxDepth },
    exportOne: sharedExports(),
    spellings: new WeakMap(),
  });
  // The generated module supplies the types of names and results, which cannot be checked here.
  return toolset as never;
}
