import type { Int } from "toolgen";

/**
 * Trim a label. Use it before saving a label that a person typed.
 * @tool normalize_label
 * @param text - The label as typed; outer spaces are removed.
 * @returns The trimmed label.
 */
export function normalizeLabel(
  text: string,
  /** Longest label allowed, in characters. @minimum 1 @maximum 80 */
  max_length: Int = 80,
): { label: string } {
  // A tool call never gets this far with a bad limit, but other code may call the function directly.
  if (max_length < 1 || max_length > 80) throw new RangeError("max_length must be between 1 and 80");
  const label = text.trim();
  const length = [...label].length;
  if (length === 0) throw new Error("The label is empty once its outer spaces are removed");
  if (length > max_length) throw new Error(`The label has ${length} characters; the limit is ${max_length}`);
  return { label };
}
