import { isPrivate, type Schema } from "../schema/schema.js";
import { mapChildren } from "../schema/walk.js";
import { partition } from "./keywords.js";

export function withoutPrivateKeys(schema: Schema): Schema {
  return mapChildren(partition(schema, isPrivate)[1], withoutPrivateKeys);
}
