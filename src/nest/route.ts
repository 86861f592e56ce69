// A method's route, which guards, caches and middleware go by.
import { type INestApplicationContext, RequestMethod, type Type, VersioningType } from "@nestjs/common";
import { ApplicationConfig, type ContextId, ModuleRef, ModulesContainer } from "@nestjs/core";
import { metadataOf } from "../runtime/call/pipeline.js";

export interface MethodRoute {
  /** As its decorators and its module have it, such as `/shops/:id`. */
  path: string;
  /** The global prefix and the version. */
  prefix: string;
  verb: RequestMethod;
}

const joined = (...parts: unknown[]): string =>
  parts
    .flatMap((part) =>
      String([part].flat()[0] ?? "")
        .split("/")
        .filter(Boolean)
        .map((step) => `/${step}`),
    )
    .join("");

/** Undefined for a method that is no route. Of several paths or versions, the first is taken. */
export function routeOf(
  app: INestApplicationContext,
  module: Type,
  Class: Type,
  method: unknown,
): MethodRoute | undefined {
  const verb = metadataOf("method", method) as RequestMethod | undefined;
  if (verb === undefined) return undefined;
  const config = app.get(ApplicationConfig);
  const versioning = config.getVersioning();
  const [version] = [
    metadataOf("__version__", method) ?? metadataOf("__version__", Class) ?? versioning?.defaultVersion,
  ].flat();
  const isInPath = versioning?.type === VersioningType.URI && typeof version === "string";
  const mount = metadataOf(`__module_path__${app.get(ModulesContainer).applicationId}`, module);
  return {
    path: joined(mount, metadataOf("path", Class), metadataOf("path", method)),
    prefix: joined(
      config.getGlobalPrefix(),
      isInPath ? `${versioning.prefix === false ? "" : (versioning.prefix ?? "v")}${version}` : "",
    ),
    verb,
  };
}

/** `forRoutes("shops")` has no method, and holds for all below that path. */
function applies({ path, method }: { path: string; method: number }, route: MethodRoute, address: string): boolean {
  const steps = joined(path)
    .replace(/\/?(?:\{\/?\*\w*\}|\(\.\*\)|\*\w*)/g, "\0")
    .replace(/[.+?^$()|[\]{}\\]/g, "\\$&")
    .replace(/:\w+/g, "[^/]+")
    .replaceAll("\0", ".*");
  const isAnyVerb = method < 0 || method === RequestMethod.ALL || route.verb === RequestMethod.ALL;
  const isBelow = new RegExp(`^${steps}${method < 0 ? "(?:/|$)" : "$"}`, "i");
  return (isAnyVerb || method === route.verb) && (joined(path) === route.path || isBelow.test(address));
}

type NestMiddleware = { use(request: object, response: object, next: (thrown?: unknown) => void): unknown };

/** Nest has no public way to these. */
interface MiddlewareContainer {
  getConfigurations(): Map<string, Set<{ middleware: Type | Type[]; forRoutes: { path: string; method: number }[] }>>;
}

/** What modules apply to a route with `forRoutes`, in order. Many applications sign their users in there. */
export async function middlewareFor(
  app: INestApplicationContext,
  route: MethodRoute,
  address: string,
  contextId: ContextId,
): Promise<NestMiddleware[]> {
  const { middlewareContainer } = app as { middlewareContainer?: MiddlewareContainer };
  const found: NestMiddleware[] = [];
  for (const [key, configurations] of middlewareContainer?.getConfigurations() ?? []) {
    const module = app.get(ModulesContainer).get(key);
    for (const { middleware, forRoutes } of configurations) {
      for (const Class of module && forRoutes.some((one) => applies(one, route, address)) ? [middleware].flat() : []) {
        const wrapper = module?.middlewares.get(Class);
        const moduleRef = module?.getProviderByKey<ModuleRef>(ModuleRef).instance;
        found.push(
          (wrapper?.isDependencyTreeStatic()
            ? wrapper.instance
            : await moduleRef?.create(Class, contextId)) as NestMiddleware,
        );
      }
    }
  }
  return found;
}
