import { isOfferKey } from "../../model/resource-or-prompt.js";
import type { TargetName } from "../../targets/index.js";
import { DEFAULT_LIMITS } from "../arguments/limits.js";
import { Calls, type Settings } from "../call/prepare.js";
import { respond } from "../call/respond.js";
import { heldToSchema, present } from "../results/present.js";
import type { Toolset, ToolTraits } from "../toolset-types.js";
import type { InstanceOptions, ToolsetOptions } from "../types.js";
import { checkFormat, type ToolsetData } from "./data.js";
import { definitionSource, sharedExports } from "./definitions.js";
import { type BoundTool, bindHandlers, type HandlerRef, type SchemaTable } from "./handlers.js";
import { ranker } from "./ranking.js";
import type { BoundResourceOrPrompt, ResourcesAndPrompts } from "./resources-and-prompts.js";
import { DEFAULT_HITS } from "./search.js";
import { refuseChangedSources } from "./stale-sources.js";
import { narrow, type ToolTable } from "./view.js";

/** The names of all that a toolset holds, with the keys of its resources and prompts. */
export function namesAndKeys(tools: Toolset): string[] {
  return [...tools.names, ...(tools.internal.offers?.list() ?? []).map(({ name }) => name)];
}

export function requirePositive<Key extends string>(options: Partial<Record<Key, unknown>>, keys: Key[]): void {
  for (const key of keys) {
    const value = options[key];
    if (value !== undefined && !(typeof value === "number" && value > 0)) {
      throw new TypeError(`The option ${key} must be a number above 0, but it is ${String(value)}.`);
    }
  }
}

/** What a toolset shares with all its views. */
interface Shared extends Settings {
  whole: ToolTable;
  hasScopes: boolean;
  exportOne: ReturnType<typeof sharedExports>;
}

/** Resources and prompts are called as tools are, but only `toolgen/mcp` reaches them. */
function offersIn(table: ToolTable, shared: Shared): ResourcesAndPrompts {
  const calls = new Calls(table, shared);
  return {
    list: () => [...table.values()].map((open) => open() as BoundResourceOrPrompt),
    // Their arguments are text, which only the repairs turn into other types.
    call: (key, args, options) => calls.call(key, args, { ...options, strict: false, repair: true }),
  };
}

function toolsetOf(table: ToolTable, shared: Shared, isScoped = false): Toolset {
  const { whole, strict, limits, exportOne, hasScopes } = shared;
  const part = (isOffer: boolean): ToolTable => new Map([...table].filter(([name]) => isOfferKey(name) === isOffer));
  const [tools, offered] = [part(false), part(true)];
  const calls = new Calls(tools, shared);
  const list = (): BoundTool[] => [...tools.values()].map((open) => open());
  const definitions = definitionSource(list, strict, exportOne);
  let rank: ReturnType<typeof ranker> | undefined;
  const toolset: Toolset = {
    names: Object.freeze([...tools.keys()]),
    strict,
    internal: {
      find: calls.find,
      whole,
      hasScopes,
      isScoped,
      maskErrors: shared.options.maskErrors,
      ...(offered.size > 0 && { offers: offersIn(offered, shared) }),
    },
    definitions: (target?: TargetName, options?: object) => definitions(target ?? "mcp", options ?? {}) as never,
    search: (query, options = {}) => {
      if (typeof query !== "string") throw new TypeError("search takes a query as text.");
      requirePositive(options, ["limit"]);
      rank ??= ranker(list());
      return rank(query).slice(0, options.limit ?? DEFAULT_HITS);
    },
    prepare: calls.prepare as Toolset["prepare"],
    call: calls.call as Toolset["call"],
    check: calls.check,
    checkAsync: calls.checkAsync,
    present: (name, result) => {
      const tool = calls.find(name);
      return heldToSchema(present(result, tool?.binding.result), result, tool);
    },
    respond: (target: TargetName, reply: never, options?: object) => respond(toolset, target, reply, options) as never,
    view: (options) =>
      toolsetOf(narrow(table, whole, options, limits), shared, isScoped || "scopes" in options) as never,
  };
  return toolset;
}

/** What a generated module calls. Nothing is compiled or exported until a tool is first used. */
export function createToolset<
  Results = Record<string, unknown>,
  Data = unknown,
  Inputs = unknown,
  Traits extends ToolTraits = ToolTraits,
>(
  data: ToolsetData,
  handlers: Readonly<Record<string, HandlerRef>>,
  givenOptions: ToolsetOptions<Data, Inputs> & InstanceOptions = {},
  schemas: SchemaTable = {},
): Toolset<Results, Data, keyof Results & string, Inputs, Traits> {
  const options = givenOptions as ToolsetOptions & InstanceOptions;
  checkFormat(data);
  requirePositive(options, ["timeout", "maxBytes", "maxDepth"]);
  const { maxBytes = DEFAULT_LIMITS.maxBytes, maxDepth = DEFAULT_LIMITS.maxDepth } = options;
  const whole = bindHandlers(data.tools, handlers, options, schemas);
  refuseChangedSources(data);
  const settings = { strict: data.strict, options, limits: { maxBytes, maxDepth }, plain: new WeakSet() };
  const hasScopes = data.tools.some(({ scopes }) => scopes?.length);
  // The generated module supplies the types of names and results, which cannot be checked here.
  return toolsetOf(whole, { ...settings, whole, hasScopes, exportOne: sharedExports() }) as never;
}
