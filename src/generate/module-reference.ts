import type { SourceTool } from "../model/tool.js";
import type { Imports } from "./module-imports.js";
import { isIdentifier, stringLiteral } from "./module-literal.js";

/** How the module refers to one tool's function. */
export interface Reference {
  tool: SourceTool;
  /** Its entry in the table of handlers. */
  handler: string;
  type: string;
  /** For an instance method: the class as an expression, and the type of its instances. */
  instance?: [string, string];
  /** For a method of a factory's result: its key in `services`, and the type of that result. */
  service?: [string, string];
}

const access = (local: string, keys: string[]): string =>
  local + keys.map((key) => (isIdentifier(key) ? `.${key}` : `[${stringLiteral(key)}]`)).join("");

const bracketed = (keys: string[]): string => keys.map((key) => `[${stringLiteral(key)}]`).join("");

function typeQuery(local: string, keys: string[]): string {
  return keys.every(isIdentifier) ? `typeof ${access(local, keys)}` : `(typeof ${local})${bracketed(keys)}`;
}

/** A tool's schemas and other imports, as expressions. */
export function referToSchemas({ handler }: SourceTool, imports: Imports): string[] {
  return (handler.schemas ?? []).map((value) => access(imports.localName(value), value.exportPath.slice(1)));
}

export function refer(tool: SourceTool, imports: Imports): Reference {
  const local = imports.localName(tool.handler, tool.binding.declared);
  const { method, service, exportPath } = tool.handler;
  const keys = exportPath.slice(1);
  if (service) {
    const made = `ServiceOf<${typeQuery(local, keys)}>`;
    const handler = `{ service: ${stringLiteral(service.name)}, path: [${service.path.map(stringLiteral).join(", ")}] }`;
    return { tool, handler, type: made + bracketed(service.path), service: [service.name, made] };
  }
  if (method && !method.static) {
    // `InstanceType` would refuse a class whose constructor is not public.
    const instance: [string, string] = [access(local, keys), typeQuery(local, [...keys, "prototype"])];
    const handler = `{ class: ${instance[0]}, method: ${stringLiteral(method.name)} }`;
    return { tool, handler, type: typeQuery(local, [...keys, "prototype", method.name]), instance };
  }
  if (method) keys.push(method.name);
  const key = keys.at(-1);
  const handler =
    key === undefined ? local : `{ owner: ${access(local, keys.slice(0, -1))}, key: ${stringLiteral(key)} }`;
  return { tool, handler, type: typeQuery(local, keys) };
}
