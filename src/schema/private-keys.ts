import { partition } from "./keywords.js";
import { isPrivate, type Schema } from "./schema.js";
import { mapChildren } from "./walk.js";

export function withoutPrivateKeys(schema: Schema): Schema {
  return mapChildren(partition(schema, isPrivate)[1], withoutPrivateKeys);
}
