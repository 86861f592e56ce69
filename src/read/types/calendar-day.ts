import { getOwn, isObject, type Json } from "../../support/json.js";
import { type Draft, expanded } from "./draft.js";

const MIDNIGHT = "T00:00:00.000Z";

/**
 * Respells the dates in a constant default as days, where the draft has `@format date`. Undefined if one of them is
 * not midnight in UTC, since no day would give the handler that same Date.
 */
export function withDays(value: Json, draft: Draft | undefined): Json | undefined {
  if (!draft) return value;
  const node = expanded(draft);
  const choices = (node.anyOf ?? [node]).map(expanded);
  if (typeof value === "string") {
    const dates = choices.filter((choice) => choice["x-toolgen-native"] === "Date");
    const isDay = dates.length > 0 && dates.every(({ format }) => format === "date") && /^[\d-]{10}T/.test(value);
    return !isDay ? value : value.endsWith(MIDNIGHT) ? value.slice(0, -MIDNIGHT.length) : undefined;
  }
  if (typeof value !== "object" || value === null) return value;
  const shape = choices.find(({ type }) => type === (isObject(value) ? "object" : "array"));
  const entries = Object.entries(value).map(([key, item]) => {
    const inner = isObject(value)
      ? (getOwn(shape?.properties ?? {}, key) ?? shape?.additionalProperties)
      : (shape?.prefixItems?.[Number(key)] ?? shape?.items);
    return [key, withDays(item, isObject(inner) ? (inner as Draft) : undefined)] as const;
  });
  if (entries.some(([, item]) => item === undefined)) return undefined;
  return (isObject(value) ? Object.fromEntries(entries) : entries.map(([, item]) => item)) as Json;
}
