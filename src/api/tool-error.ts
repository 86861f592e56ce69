// `Symbol.for` gives every copy of the package, such as its ESM and CommonJS builds, the same symbol.
const ERROR_BRAND = Symbol.for("toolgen.error");

/** A failure whose message is meant for the model, and so is never masked. */
export class ToolError extends Error {
  constructor(message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.name = "ToolError";
    Object.defineProperty(this, ERROR_BRAND, { value: true });
  }
}

// Makes `instanceof ToolError` true for an error from another copy. A subclass keeps the ordinary test.
Object.defineProperty(ToolError, Symbol.hasInstance, {
  value(this: unknown, value: unknown): boolean {
    return this === ToolError ? isToolError(value) : Function.prototype[Symbol.hasInstance].call(this, value);
  },
});

export function isToolError(value: unknown): value is ToolError {
  return typeof value === "object" && value !== null && ERROR_BRAND in value;
}
