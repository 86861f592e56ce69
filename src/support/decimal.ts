/** The number `digits` × 10^`exponent`, with no zero at either end of `digits`. */
interface Decimal {
  digits: string;
  exponent: number;
}

function decimalOf(text: string): Decimal {
  const [mantissa = "", power = "0"] = text.replace(/^-/, "").split(/e/i);
  const [whole = "", fraction = ""] = mantissa.split(".");
  const all = whole + fraction;
  let end = all.length;
  while (all[end - 1] === "0") end--;
  const digits = all.slice(0, end).replace(/^0+/, "");
  return { digits, exponent: digits ? Number(power) - fraction.length + all.length - end : 0 };
}

/** Divides the numbers as they are written, since in binary 19.99 is no multiple of 0.01. */
export function isMultipleOf(value: number, step: number): boolean {
  if (Number.isSafeInteger(value) && Number.isSafeInteger(step)) return value % step === 0;
  if (!Number.isFinite(value) || !Number.isFinite(step)) return false;
  const [dividend, divisor] = [decimalOf(String(value)), decimalOf(String(step))];
  const unit = Math.min(dividend.exponent, divisor.exponent);
  const scaled = ({ digits, exponent }: Decimal): bigint => BigInt(digits) * 10n ** BigInt(exponent - unit);
  return scaled(dividend) % scaled(divisor) === 0n;
}

/** Whether a JSON number, once read, is written back with the same value. */
export function survivesReading(text: string): boolean {
  const value = Number(text);
  if (!Number.isFinite(value)) return false;
  const [written, read] = [decimalOf(text), decimalOf(String(value))];
  return written.digits === read.digits && written.exponent === read.exponent;
}
