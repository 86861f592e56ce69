import { attempt } from "../disk/files.js";
import { decode } from "../runtime/decode.js";
import { DEFAULT_LIMITS } from "../runtime/limits.js";
import { snapshot } from "../runtime/snapshot.js";
import type { CallResult } from "../runtime/types.js";
import { unspell } from "../runtime/unspell.js";
import { propertiesOf, schemaForItem, schemasForKey, targetOf } from "../schema/members.js";
import { modernise } from "../schema/modernise.js";
import { schemasIn } from "../schema/parts.js";
import type { Schema } from "../schema/schema.js";
import { isContainer, isObject } from "../support/json.js";
import { Checker } from "../validate/check-value.js";
import type { OfferedTool } from "./offered.js";

/** The schemas that hold for a value: through `$ref` and `allOf`, and of each union the branch that it fits. */
function schemasOfValue(value: unknown, schemas: readonly unknown[], checker: Checker): Schema[] {
  const parts = new Set(schemasIn(schemas).map(modernise));
  for (const part of parts) {
    const unions = value === undefined ? [] : [part.anyOf, part.oneOf].filter(Array.isArray);
    const branches = unions.map((union) => checker.branchFor(value, union));
    for (const next of schemasIn([targetOf(part, checker.root), ...schemasIn(part.allOf), ...branches]))
      parts.add(modernise(next));
  }
  return [...parts];
}

/** The runtime leaves a `@schema`'s defaults to its library, and never meets the `allOf` or `oneOf` of other people's files. */
function withDefaults(value: unknown, schemas: readonly unknown[], checker: Checker): unknown {
  if (!isContainer(value)) return value;
  const parts = schemasOfValue(value, schemas, checker);
  const fill = (member: unknown, schemasOf: (part: Schema) => unknown): unknown =>
    withDefaults(member, parts.flatMap(schemasOf), checker);
  if (!isObject(value)) return (value as unknown[]).map((item, at) => fill(item, (part) => schemaForItem(part, at)));
  const defaults = parts
    .flatMap((part) => Object.entries(propertiesOf(part)))
    .flatMap(([key, property]) => {
      const holder = schemasOfValue(undefined, [property], checker).find((part) => part.default !== undefined);
      return holder ? [[key, holder.default]] : [];
    });
  const sent = Object.entries(value).map(([key, member]) => [key, fill(member, (part) => schemasForKey(part, key))]);
  return Object.fromEntries([...defaults, ...sent]);
}

/**
 * Reads arguments as the runtime does, into plain JSON with every default. It repairs nothing: a call that needs repair
 * is one that the model got wrong.
 */
export function readSentArguments(tool: OfferedTool, sent: unknown): CallResult<unknown> {
  const read = decode(tool, sent, { spelled: tool.spelled, repair: false, limits: DEFAULT_LIMITS });
  if (!read.ok) return read;
  // The copy turns a Date or a Map back into JSON. Defaults may have taken it past the limits.
  const value = snapshot(read.value, { maxBytes: Infinity, maxDepth: Infinity });
  const { input, spelled } = tool.original ?? { input: tool.input };
  const plain = spelled ? (attempt(() => unspell(value, spelled).value) ?? value) : value;
  return { ...read, value: attempt(() => withDefaults(plain, [input], new Checker(input))) ?? plain };
}
