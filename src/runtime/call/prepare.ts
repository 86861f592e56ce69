// The one way through a call: its arguments are checked, and then it runs with exactly those.
import type { Schema } from "../../schema/schema.js";
import { getOrInsert, innerMap } from "../../support/groups.js";
import { isContainer, type JsonObject } from "../../support/json.js";
import { isTargetName, strictSchemaFor } from "../../targets/index.js";
import type { Issue } from "../../validate/issue.js";
import { visibleJson } from "../arguments/bind.js";
import { applyClasses } from "../arguments/classes.js";
import { decode } from "../arguments/decode.js";
import { type Limits, UnreadableValue } from "../arguments/limits.js";
import { applySchemas, type Checking, STILL_PENDING, type Validated } from "../arguments/user-schemas.js";
import { unknownTargetMessage } from "../toolset/definitions.js";
import type { BoundTool } from "../toolset/handlers.js";
import type { ToolTable } from "../toolset/view.js";
import type { CallOptions, CallResult, CheckOptions, PreparedCall, ToolsetOptions } from "../types.js";
import { failure, handlerError, invalidArguments, issueOf, type Mask, unknownTool } from "./failure.js";
import { invoke } from "./invoke.js";
import { Lifetime, type LifetimeOptions } from "./lifetime.js";

export interface Settings {
  strict: boolean;
  options: ToolsetOptions;
  limits: Limits;
  /** The `json` of prepared calls. It is never in the strict encoding, and `check` must not take it for that. */
  plain: WeakSet<object>;
}

const strictSchemas = new WeakMap<Schema, Map<string, Schema | undefined>>();

export class Calls {
  constructor(
    private readonly tools: ToolTable,
    private readonly settings: Settings,
  ) {}

  readonly find = (name: string): BoundTool | undefined => this.tools.get(name)?.();

  readonly prepare = async (name: string, args?: unknown, options: CallOptions = {}): Promise<PreparedCall> => {
    const checked = await this.checkAsync(name, args, options);
    let result: Promise<CallResult> | undefined;
    const run: PreparedCall["run"] = (given = {}) => {
      result ??= this.run(name, () => checked, { ...options, ...("aborted" in given ? { signal: given } : given) });
      return result;
    };
    if (!checked.ok) return { ...checked, run };
    let json: JsonObject | undefined;
    const toJson = (): JsonObject => {
      json ??= visibleJson(this.find(name) as BoundTool, checked.value);
      this.settings.plain.add(json);
      return json;
    };
    const prepared = { ok: true, arguments: checked.value, repairs: checked.repairs, run };
    // Not enumerable, so that copying or printing the call cannot throw.
    return Object.defineProperty(prepared, "json", { get: toJson }) as PreparedCall;
  };

  /** Its two steps share one time-out, and a call that waits for nothing makes no promise between them. */
  readonly call = (name: string, args?: unknown, options: CallOptions = {}): Promise<CallResult> =>
    this.run(name, () => this.validate(name, args, options), options);

  readonly check = (name: string, args?: unknown, options?: CheckOptions): Validated => {
    const checked = this.validate(name, args, options, false);
    return checked instanceof Promise ? failure("handler-error", STILL_PENDING) : checked;
  };

  readonly checkAsync = async (name: string, args?: unknown, options: CallOptions = {}): Promise<Validated> => {
    const checked = this.validate(name, args, options);
    if (!(checked instanceof Promise)) return checked;
    const lifetime = this.lifetimeOf(name, options);
    return Promise.resolve(lifetime.run(() => checked) as Promise<Validated>).finally(() => lifetime.end());
  };

  private maskOf(given: LifetimeOptions | undefined): Mask {
    return given?.mask ?? (this.settings.options.maskErrors ? () => "" : false);
  }

  private lifetimeOf(name: string, options: CallOptions | null): Lifetime {
    return new Lifetime(name, options ?? {}, options?.timeout ?? this.settings.options.timeout);
  }

  private validate(name: string, args: unknown, given: CheckOptions | undefined, mayWait = true): Checking {
    const { options, limits, plain } = this.settings;
    const tool = this.find(name);
    if (!tool) return unknownTool(name, [...this.tools.keys()]);
    const { target = "mcp", strict = this.settings.strict, repair = options.repair ?? true } = given ?? {};
    if (!isTargetName(target)) return failure("invalid-arguments", unknownTargetMessage(target));
    const strictSchema =
      strict && !(isContainer(args) && plain.has(args))
        ? getOrInsert(innerMap(strictSchemas, tool.input), `${target} ${name}`, () => strictSchemaFor(tool, target))
        : undefined;
    const { schemas, binding } = tool;
    const libraryIssues: Issue[] | undefined = schemas || binding.hasClasses ? [] : undefined;
    const decoded = decode(tool, args, { strictSchema, repair, limits, libraryIssues, keepsJson: binding.hasClasses });
    if (!libraryIssues || !decoded.ok) return decoded;
    const failed = (thrown: unknown): Validated =>
      thrown instanceof UnreadableValue
        ? invalidArguments(name, [issueOf(thrown)])
        : handlerError(name, thrown, this.maskOf(given));
    const judge = (made: Validated): Checking =>
      schemas && made.ok ? applySchemas(name, schemas, made, mayWait, libraryIssues) : made;
    try {
      const made = binding.hasClasses ? applyClasses(tool, decoded, mayWait) : decoded;
      const judged = made instanceof Promise ? made.then(judge) : judge(made);
      return judged instanceof Promise ? judged.catch(failed) : judged;
    } catch (thrown) {
      return failed(thrown);
    }
  }

  private async run(name: string, check: () => Checking, options: CallOptions): Promise<CallResult> {
    const { middleware } = this.settings.options;
    const mask = this.maskOf(options);
    const lifetime = this.lifetimeOf(name, options);
    try {
      const validated = check();
      const checked = validated instanceof Promise ? ((await lifetime.run(() => validated)) as Validated) : validated;
      const tool = this.find(name);
      const next = (): CallResult | Promise<CallResult> =>
        tool && checked.ok ? lifetime.run(() => invoke(tool, checked, lifetime, mask)) : checked;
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
      return handlerError(name, thrown, mask);
    } finally {
      lifetime.end();
    }
  }
}
