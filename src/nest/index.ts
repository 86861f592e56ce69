// Runs marked methods as NestJS runs a route: through its guards, interceptors and pipes, on its own instances.
import { HttpException, type INestApplicationContext, type Type } from "@nestjs/common";
import { ApplicationConfig, ContextIdFactory, ExternalContextCreator, ModuleRef, ModulesContainer } from "@nestjs/core";
import { ToolError } from "../api/tool-error.js";
import { metadataOf, ROUTE_ARGUMENTS } from "../runtime/pipeline.js";
import { inherits } from "../runtime/stale-module.js";
import type { Pipeline } from "../runtime/types.js";
import { isObject } from "../support/json.js";
import { inertResponse, isArgument, isPiped, type RouteParameter, requestFor, valueFor } from "./request.js";

type NestModule = NonNullable<ReturnType<ModulesContainer["get"]>>;
type Wrapper = NonNullable<ReturnType<NestModule["providers"]["get"]>>;
type Method = (...args: unknown[]) => unknown;

const PARAMETER_FACTORY = {
  exchangeKeyForValue: (kind: number, data: unknown, exchange: unknown[]): unknown =>
    isPiped(kind) ? valueFor(kind, data, exchange) : undefined,
};

/** The one provider or controller of a class or, failing that, of a subclass. */
function findHost(modules: ModulesContainer, Class: Type): { key: string; module: NestModule; wrapper: Wrapper } {
  const hosts = [...modules].flatMap(([key, module]) =>
    [...module.controllers.values(), ...module.providers.values()].flatMap((wrapper) => {
      const isRelated =
        !wrapper.isAlias && (wrapper.token === Class || inherits(wrapper.instance as object, Class.prototype));
      return isRelated ? [{ key, module, wrapper }] : [];
    }),
  );
  const [host] = [...hosts.filter(({ wrapper }) => wrapper.token === Class), ...(hosts.length === 1 ? hosts : [])];
  if (host) return host;
  const fault = hosts.length > 0 ? "several subclasses of" : "no controller or provider";
  throw new Error(`The Nest application has ${fault} ${Class.name}; list that class in one of its modules.`);
}

/** A client's fault is told to the model. Any other exception is a handler's error, and may be masked. */
function asToolError(thrown: unknown): unknown {
  if (!(thrown instanceof HttpException) || thrown.getStatus() < 400 || thrown.getStatus() > 499) return thrown;
  const body = thrown.getResponse();
  const details = isObject(body) && Array.isArray(body.message) ? body.message.join("; ") : thrown.message;
  return new ToolError(details, { cause: thrown });
}

function isAlike(value: unknown, returned: unknown): boolean {
  if (!isObject(returned)) return Array.isArray(returned) ? Array.isArray(value) : value === returned;
  return isObject(value) && Object.keys(value).length > 0 && Object.keys(value).every((key) => key in returned);
}

/** An interceptor may put the result in an envelope such as `{ data }`, of which the return type knows nothing. */
function unwrapped(final: unknown, returned: unknown): unknown {
  if (!isObject(final) || isAlike(final, returned)) return final;
  const inside = Object.values(final).filter((member) => isAlike(member, returned));
  const isExtended =
    isObject(returned) && Object.keys(returned).every((key) => key in final) && !inside.includes(returned);
  return inside.length === 1 && !isExtended ? inside[0] : final;
}

function pipelineOf(app: INestApplicationContext): Pipeline {
  const config = app.get(ApplicationConfig);
  return (wanted, name, tool) => {
    const { key, module, wrapper } = findHost(app.get(ModulesContainer), wanted as Type);
    // Before 12.8, Nest finds no module for a controller here, and then drops its own guards without a word.
    const creator: ExternalContextCreator = Object.create(app.get(ExternalContextCreator), {
      getContextModuleKey: { value: () => key },
    });
    const moduleRef = module.getProviderByKey<ModuleRef>(ModuleRef).instance;
    return async (args, outer) => {
      const Class = (wrapper.instance?.constructor ?? wanted) as Type;
      const parameters = Object.entries(metadataOf(ROUTE_ARGUMENTS, Class, name) ?? {}).map(
        ([id, { index, data }]): RouteParameter => ({ kind: Number(id.split(":")[0]), index, data }),
      );
      const request = requestFor(outer ?? { headers: {} }, Class.prototype[name], parameters, args);
      const contextId = ContextIdFactory.create();
      app.registerRequestByContextId(request, contextId);
      const instance = (await moduleRef.resolve(wrapper.token as Type, contextId)) as Record<string, Method>;
      const scoped = [
        config.getGlobalRequestGuards(),
        config.getGlobalRequestPipes(),
        config.getGlobalRequestInterceptors(),
      ];
      for (const { token } of scoped.flat()) await app.resolve(token as Type, contextId, { strict: false });
      const method = instance[name] as Method;
      const guards = [
        config.getGlobalGuards(),
        scoped[0],
        metadataOf("__guards__", Class),
        metadataOf("__guards__", method),
      ];
      if (!outer && (guards.flat().some(Boolean) || !parameters.every(isArgument)))
        throw new ToolError(
          `The tool ${tool} did not run: Nest needs the caller's request; pass it as the call's request option.`,
        );

      const exchange = [request, inertResponse(), (): void => {}];
      let returned: unknown;
      // Nest would give an undecorated parameter the request.
      const callback = async (...piped: unknown[]): Promise<unknown> => {
        const values = [...args];
        for (const { kind, index, data } of parameters)
          values[index] = isPiped(kind) ? piped[index] : valueFor(kind, data, exchange);
        returned = await method.apply(instance, values);
        return returned;
      };
      // Guards read the handler's name and metadata, which `Reflect` finds along the prototype chain.
      Object.setPrototypeOf(Object.defineProperty(callback, "name", { value: method.name }), method);
      const options = { guards: true, interceptors: true, filters: false };
      const run = creator.create(
        instance,
        callback,
        name,
        ROUTE_ARGUMENTS,
        PARAMETER_FACTORY,
        contextId,
        wrapper.id,
        options,
      );
      try {
        return unwrapped(await run(...exchange), returned);
      } catch (thrown) {
        throw asToolError(thrown);
      }
    };
  };
}

/** Options for `createTools`, with which every marked method runs through the application's own pipeline. */
export function fromNest(app: INestApplicationContext): { pipeline: Pipeline } {
  return { pipeline: pipelineOf(app) };
}
