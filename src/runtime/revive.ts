import { propertiesOf, schemaForItem, schemasForKey, shapeOf } from "../schema/members.js";
import { ANYTHING, type Schema } from "../schema/schema.js";
import { walkSchema } from "../schema/walk.js";
import { getOrInsert } from "../support/groups.js";
import { isObject, type Json, setOwn } from "../support/json.js";
import type { Checker } from "../validate/check-value.js";
import type { Path } from "../validate/issue.js";
import { UnreadableValue } from "./limits.js";
import { reviveText } from "./natives.js";

class Reviver {
  /** The defaults being built. One that would contain itself is applied once only. */
  private readonly applying = new Set<Json>();

  constructor(private readonly checker: Checker) {}

  revive(value: unknown, schema: Schema | undefined, path: Path): unknown {
    if (value === null || typeof value === "boolean") return value;
    const shape = shapeOf(schema ?? ANYTHING, this.checker.root);
    if (shape.anyOf) return this.revive(value, this.checker.branchFor(value, shape.anyOf), path);
    if (typeof value === "string") return reviveText(value, shape["x-toolgen-native"]);
    if (Array.isArray(value)) return this.reviveArray(value, shape, path);
    if (isObject(value)) return this.reviveObject(value, shape, path);
    // Whoever parsed the JSON may already have rounded it.
    if (shape.type === "integer" && !Number.isSafeInteger(value)) {
      throw new UnreadableValue(path, `too large to hold exactly; use an integer within ±${Number.MAX_SAFE_INTEGER}`);
    }
    return value;
  }

  /** A fresh value each time, so that a handler which changes it harms no later call. */
  private defaultOf(schema: Schema | undefined, path: Path): unknown {
    if (!schema) return undefined;
    const holder = schema.default !== undefined ? schema : shapeOf(schema, this.checker.root);
    const value = holder["x-toolgen-schema-default"] ? undefined : holder.default;
    if (value === undefined || this.applying.has(value)) return undefined;
    this.applying.add(value);
    const revived = this.revive(value, schema, path);
    this.applying.delete(value);
    return revived;
  }

  private reviveArray(sent: unknown[], shape: Schema, parent: Path): unknown {
    const items = sent.map((item, key) => this.revive(item, schemaForItem(shape, key), { parent, key }));
    for (let key = items.length; key < (shape.prefixItems?.length ?? 0); key++) {
      const item = this.defaultOf(shape.prefixItems?.[key], { parent, key });
      if (item !== undefined) items[key] = item;
    }
    if (shape["x-toolgen-native"] !== "Set") return items;
    const set = new Set(items);
    if (set.size < items.length)
      throw new UnreadableValue(parent, "got one value in two spellings; use each item once");
    return set;
  }

  private reviveObject(sent: Record<string, unknown>, shape: Schema, parent: Path): unknown {
    const object: Record<string, unknown> = {};
    for (const key of Object.keys(sent)) {
      setOwn(object, key, this.revive(sent[key], schemasForKey(shape, key)[0], { parent, key }));
    }
    const properties = propertiesOf(shape);
    for (const key of Object.keys(properties)) {
      const value = Object.hasOwn(sent, key) ? undefined : this.defaultOf(properties[key], { parent, key });
      if (value !== undefined) setOwn(object, key, value);
    }
    return shape["x-toolgen-native"] === "Map" ? new Map(Object.entries(object)) : object;
  }
}

const plainSchemas = new WeakMap<Schema, boolean>();

/** Whether the handler takes the JSON as it is, with no default to add and no native value to make. */
function isPlain(root: Schema): boolean {
  return getOrInsert(plainSchemas, root, () => {
    let plain = true;
    walkSchema(root, "", ({ schema }) => {
      if (schema.default !== undefined || schema["x-toolgen-native"] !== undefined) plain = false;
    });
    return plain;
  });
}

function holdsHugeNumber(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === "object" && value !== null && Object.values(value).some(holdsHugeNumber);
}

/** Turns valid arguments into what the handler declares, with defaults and native values. It may give `value` back. */
export function revive(value: unknown, checker: Checker): Record<string, unknown> {
  const isReady = isPlain(checker.root) && !holdsHugeNumber(value);
  return (isReady ? value : new Reviver(checker).revive(value, checker.root, undefined)) as Record<string, unknown>;
}
