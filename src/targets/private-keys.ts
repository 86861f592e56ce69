import { PRIVATE_PREFIX, type Schema } from "../schema/schema.js";
import { mapChildren } from "../schema/walk.js";

export function isPrivate(keyword: string): boolean {
  return keyword.startsWith(PRIVATE_PREFIX);
}

export function withoutPrivateKeys(schema: Schema): Schema {
  const copy = mapChildren(schema, withoutPrivateKeys);
  for (const keyword of Object.keys(copy)) if (isPrivate(keyword)) delete copy[keyword];
  return copy;
}
