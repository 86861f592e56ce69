// A method that NestJS guards must not run without its guards. Nest's decorators leave their marks in `Reflect`.
import { ToolError } from "../../api/tool-error.js";

const ENHANCERS = ["__controller__", "__guards__", "__pipes__", "__interceptors__"];

export const ROUTE_ARGUMENTS = "__routeArguments__";

export function metadataOf(key: string, target: unknown, member?: string): unknown {
  const { getMetadata } = Reflect as { getMetadata?(key: string, target: unknown, member?: string): unknown };
  return Object(target) === target ? getMetadata?.(key, target, member) : undefined;
}

/** Whether a member of `holder`, which is an instance, a prototype or a class, is one that only Nest may run. */
export function needsPipeline(holder: object | undefined, method: string): boolean {
  if (!holder || !("getMetadata" in Reflect)) return false;
  const Class = typeof holder === "function" ? holder : holder.constructor;
  const marked = [Class, Reflect.get(holder, method)];
  return (
    metadataOf(ROUTE_ARGUMENTS, Class, method) !== undefined ||
    ENHANCERS.some((key) => marked.some((target) => metadataOf(key, target) !== undefined))
  );
}

export function refuseOutsidePipeline(tool: string): never {
  throw new ToolError(
    `The tool ${tool} did not run: its method needs the guards, pipes and interceptors of NestJS. Write createTools(fromNest(app)), with fromNest from "toolgen/nest"; for toolgen serve and call, return fromNest(app) from the setup module.`,
  );
}
