const BRAND = Symbol.for("toolgen.error");

/** A failure whose message is meant for the model, and so is never masked. */
export class ToolError extends Error {
  constructor(message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.name = "ToolError";
    Object.defineProperty(this, BRAND, { value: true });
  }
}

/** Unlike `instanceof`, this knows an error made by another copy of the package. */
export function isToolError(value: unknown): value is ToolError {
  return typeof value === "object" && value !== null && BRAND in value;
}
