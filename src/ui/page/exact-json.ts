import { survivesReading } from "../../support/decimal.js";

const { rawJSON, isRawJSON } = JSON as { rawJSON?(text: string): unknown; isRawJSON?(value: unknown): boolean };

/** As `JSON.parse`, but a number that a double cannot hold keeps its digits, and `JSON.stringify` writes them again. */
export function parseExactly(text: string): unknown {
  return JSON.parse(text, (_key, value, { source }: { source?: string } = {}) =>
    typeof value === "number" && source && !survivesReading(source) ? rawJSON?.(source) : value,
  );
}

export const isLongNumber = (value: unknown): boolean => isRawJSON?.(value) === true;
