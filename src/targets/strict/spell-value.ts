import { resolveRef } from "../../schema/pointer.js";
import type { Schema } from "../../schema/schema.js";
import { innerMap } from "../../support/groups.js";
import { getOwn, isObject, type Json, type JsonObject, setOwn } from "../../support/json.js";
import { findIssues } from "../../validate/check-value.js";
import { defaultOf, OMITTABLE, spellingOf, TUPLE_REST } from "./marks.js";

type Spelled = Json | undefined;

class ValueSpeller {
  /** Without it, trying each member of a recursive union would take exponential time. */
  readonly #tried = new Map<Schema, Map<Json, Spelled>>();

  constructor(private readonly root: Schema) {}

  fitting(value: Json, node: Schema): Spelled {
    const tried = innerMap(this.#tried, node);
    if (tried.has(value)) return tried.get(value);
    tried.set(value, undefined);
    const spelled = this.#spell(value, node);
    if (spelled !== undefined && findIssues(spelled, node, this.root).length === 0) tried.set(value, spelled);
    return tried.get(value);
  }

  #spell(value: Json, node: Schema): Spelled {
    const target = resolveRef(this.root, node.$ref);
    if (target !== undefined) return this.fitting(value, target);
    if (node.anyOf !== undefined) return this.#union(value, node[OMITTABLE] ? node.anyOf.slice(0, -1) : node.anyOf);
    switch (spellingOf(node)) {
      case "json":
        return JSON.stringify(value);
      case "wrapper":
        return this.#object({ [node.required?.[0] ?? ""]: value }, node);
      case "tuple":
        return Array.isArray(value) ? this.#tuple(value, node) : undefined;
      case "entries":
      case "extras":
        if (!isObject(value)) return undefined;
        return this.#list(
          Object.entries(value).map(([key, member]) => ({ key, value: member })),
          node,
        );
    }
    if (Array.isArray(value)) return this.#list(value, node);
    return isObject(value) ? this.#object(value, node) : value;
  }

  #union(value: Json, members: readonly Schema[]): Spelled {
    for (const member of members) {
      const spelled = this.fitting(value, member);
      if (spelled !== undefined) return spelled;
    }
    return undefined;
  }

  #list(values: readonly Json[], { items }: Schema): Spelled {
    const spelled = values.map((value) => items && this.#spell(value, items));
    return spelled.every((item) => item !== undefined) ? spelled : undefined;
  }

  #tuple(values: Json[], node: Schema): Spelled {
    const keys = Object.keys(node.properties ?? {});
    const positions = keys.includes(TUPLE_REST) ? keys.length - 1 : values.length;
    const object: JsonObject = Object.fromEntries(values.slice(0, positions).entries());
    if (keys.includes(TUPLE_REST)) object[TUPLE_REST] = values.slice(positions);
    return this.#object(object, node);
  }

  #object(object: JsonObject, { properties = {} }: Schema): Spelled {
    const isListed = (key: string): boolean => {
      const property = getOwn(properties, key);
      return property !== undefined && spellingOf(property) !== "extras";
    };
    const others = Object.entries(object).filter(([key]) => !isListed(key));
    if (others.length > 0 && Object.keys(properties).every(isListed)) return undefined;

    const result: JsonObject = {};
    for (const [key, property] of Object.entries(properties)) {
      const value = isListed(key) ? getOwn(object, key) : Object.fromEntries(others);
      if (value === undefined) {
        if (property[OMITTABLE] || defaultOf(property) === null) setOwn(result, key, null);
        continue;
      }
      const spelled = this.#spell(value, property);
      if (spelled === undefined) return undefined;
      setOwn(result, key, spelled);
    }
    return result;
  }
}

/** A value as a model would write it for a node of a strict spelling; undefined if it is no value of that node. */
export function spellValue(value: Json, node: Schema, root: Schema): Json | undefined {
  return new ValueSpeller(root).fitting(value, node);
}
