import { PRIVATE_PREFIX, type Schema } from "../schema/schema.js";
import { mapChildren } from "../schema/walk.js";
import { partition } from "./keywords.js";

export function isPrivate(keyword: string): boolean {
  return keyword.startsWith(PRIVATE_PREFIX);
}

export function withoutPrivateKeys(schema: Schema): Schema {
  return mapChildren(partition(schema, isPrivate)[1], withoutPrivateKeys);
}
