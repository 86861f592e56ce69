// Runs marked methods as NestJS runs a route: through its middleware, guards, interceptors and pipes, on its own instances.
import { HttpException, type INestApplicationContext, Logger, type Type } from "@nestjs/common";
import {
  ApplicationConfig,
  type ContextId,
  ContextIdFactory,
  ExternalContextCreator,
  ModuleRef,
  ModulesContainer,
} from "@nestjs/core";
import { ToolError } from "../api/tool-error.js";
import { isObservable } from "../model/pending.js";
import { membersOfValue } from "../runtime/arguments/natives.js";
import { metadataOf, ROUTE_ARGUMENTS } from "../runtime/call/pipeline.js";
import { inherits } from "../runtime/toolset/stale-module.js";
import type { Pipeline, PipelineCall } from "../runtime/types.js";
import { isObject } from "../support/json.js";
import { CallExchange, isArgument, isPiped, type RouteParameter } from "./request.js";
import { middlewareFor, routeOf } from "./route.js";

/** Whether a value may be what a serialiser made of the returned one. */
function isAlike(value: unknown, returned: unknown): boolean {
  if (!isObject(returned)) return Array.isArray(returned) && Array.isArray(value);
  return isObject(value) && Object.keys(value).some((key) => key in returned);
}

/** An interceptor may put the result in an envelope such as `{ data }`, of which the return type knows nothing. */
export function withoutEnvelope(final: unknown, returned: unknown): unknown {
  if (!isObject(final) || final === returned) return final;
  const added = Object.keys(final).flatMap((key) =>
    isObject(returned) && key in returned && final[key] !== returned ? [] : [final[key]],
  );
  if (added.includes(returned)) return returned;
  const alike = added.filter((member) => isAlike(member, returned));
  // What has more of the result's fields than any of its members is the result itself, with something added.
  const shared = (value: unknown): number =>
    isObject(value) && isObject(returned) ? Object.keys(value).filter((key) => key in returned).length : 0;
  return alike.length === 1 && shared(alike[0]) >= shared(final) && (shared(final) === 0 || alike[0] === final.data)
    ? alike[0]
    : final;
}

type NestModule = NonNullable<ReturnType<ModulesContainer["get"]>>;
type Method = (...args: unknown[]) => unknown;

interface Host {
  key: string;
  module: NestModule;
  wrapper: NonNullable<ReturnType<NestModule["providers"]["get"]>>;
}

/** The provider or controller of a class or, failing that, of its one subclass. */
function findHost(app: INestApplicationContext, Class: Type): Host | undefined {
  const hosts = [...app.get(ModulesContainer)].flatMap(([key, module]) =>
    [...module.controllers.values(), ...module.providers.values()].flatMap((wrapper) => {
      const isRelated = wrapper.token === Class || inherits(wrapper.instance as object, Class.prototype);
      return isRelated && !wrapper.isAlias ? [{ key, module, wrapper }] : [];
    }),
  );
  return hosts.find(({ wrapper }) => wrapper.token === Class) ?? (hosts.length === 1 ? hosts[0] : undefined);
}

/** The model is told what a client would be. An application counts on Nest to hide, and to log, any other error. */
function asToolError(thrown: unknown): unknown {
  if (thrown instanceof ToolError || (thrown instanceof HttpException && thrown.getStatus() > 499)) return thrown;
  if (!(thrown instanceof HttpException)) {
    new Logger("toolgen").error(thrown);
    return new ToolError("Internal server error", { cause: thrown });
  }
  const body = thrown.getResponse();
  const said = isObject(body) ? (body.message ?? body) : body;
  const texts = [said].flat().map((part) => (typeof part === "string" ? part : JSON.stringify(part)));
  return new ToolError(texts.join("; "), { cause: thrown });
}

/** Nest would take an Observable's last value too, but only after the interceptors, and fails on an empty one. */
async function finalValue(given: unknown): Promise<unknown> {
  let last = await given;
  if (!isObject(last) || !isObservable(membersOfValue(last))) return last;
  const source = last as { forEach(next: (value: unknown) => void): Promise<void> };
  last = undefined;
  await source.forEach((value) => {
    last = value;
  });
  return last;
}

/** Makes the global enhancers that are request-scoped, and says whether a method has any guard. */
async function prepareEnhancers(
  app: INestApplicationContext,
  contextId: ContextId,
  marked: unknown[],
): Promise<boolean> {
  const config = app.get(ApplicationConfig);
  const scopedGuards = config.getGlobalRequestGuards();
  for (const { token } of [
    ...scopedGuards,
    ...config.getGlobalRequestPipes(),
    ...config.getGlobalRequestInterceptors(),
  ])
    await app.resolve(token as Type, contextId, { strict: false });
  return [config.getGlobalGuards(), scopedGuards, ...marked.map((one) => metadataOf("__guards__", one))]
    .flat()
    .some(Boolean);
}

async function run(
  app: INestApplicationContext,
  { key, module, wrapper }: Host,
  name: string,
  call: PipelineCall,
): Promise<unknown> {
  const Class = (wrapper.instance?.constructor ?? wrapper.token) as Type;
  const parameters = Object.entries(metadataOf(ROUTE_ARGUMENTS, Class, name) ?? {}).map(
    ([id, { index, data }]): RouteParameter => ({ kind: Number(id.split(":")[0]), index, data }),
  );
  const route = routeOf(app, module.metatype, Class, Class.prototype[name]);
  const exchange = new CallExchange(call, parameters, route);
  const contextId = ContextIdFactory.create();
  app.registerRequestByContextId(exchange.request, contextId);
  const isGuarded = await prepareEnhancers(app, contextId, [Class, Class.prototype[name]]);
  const middleware = route ? await middlewareFor(app, route, exchange.address, contextId) : [];
  const refuse = (reason: string): never => {
    throw new ToolError(`The tool ${call.tool} did not run: ${reason}.`);
  };
  if (!call.request && (isGuarded || !parameters.every(isArgument)))
    refuse("Nest needs the caller's request; pass it as the call's request option");
  const [unfilled] = isGuarded || middleware.length > 0 ? exchange.unfilled : [];
  if (unfilled) refuse(`its guards may read :${unfilled} of its route; add a parameter with @Param("${unfilled}")`);
  for (const one of middleware) await exchange.through((...given) => one.use(...given));

  const moduleRef = module.getProviderByKey<ModuleRef>(ModuleRef).instance;
  const instance = (await moduleRef.resolve(wrapper.token as Type, contextId)) as Record<string, Method>;
  const method = instance[name] as Method;
  let returned: unknown;
  // Nest would give an undecorated parameter the request.
  const callback = async (...piped: unknown[]): Promise<unknown> => {
    const values = [...call.args];
    for (const { kind, index, data } of parameters)
      values[index] = isPiped(kind) ? piped[index] : exchange.valueFor(kind, data);
    returned = await finalValue(method.apply(instance, values));
    return returned;
  };
  // Guards read the handler's name and metadata, which `Reflect` finds along the prototype chain.
  Object.setPrototypeOf(Object.defineProperty(callback, "name", { value: method.name }), method);
  // Before 12.8, Nest finds no module for a controller here, and then drops its own guards without a word.
  const creator: ExternalContextCreator = Object.create(app.get(ExternalContextCreator), {
    getContextModuleKey: { value: () => key },
  });
  const options = { guards: true, interceptors: true, filters: false };
  const handle = creator.create(
    instance,
    callback,
    name,
    ROUTE_ARGUMENTS,
    CallExchange.factory,
    contextId,
    wrapper.id,
    options,
  );
  const result = withoutEnvelope(await handle(...exchange.parts), returned);
  call.onResult(result, returned);
  return result;
}

/** Options for `createTools`, with which every marked method runs through the application's own pipeline. */
export function fromNest(app: INestApplicationContext): { pipeline: Pipeline } {
  const pipeline: Pipeline = (Class, method) => {
    const host = findHost(app, Class as Type);
    return host && ((call) => run(app, host, method, call).catch((thrown) => Promise.reject(asToolError(thrown))));
  };
  return { pipeline };
}
