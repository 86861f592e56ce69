import { getOwn } from "../support/json.js";

/** Keeps the fields that have `@Exclude()` out of a result, where the output schema alone would not. */
export class Exclusions {
  private readonly keys: ReadonlySet<string>;
  private readonly serialised = new WeakSet<object>();

  constructor(private readonly byClass: Readonly<Record<string, readonly string[]>>) {
    this.keys = new Set(Object.values(byClass).flat());
  }

  /** What an instance's `toJSON` gave stands for that instance. */
  addSerialised(value: unknown): void {
    if (typeof value === "object" && value !== null) this.serialised.add(value);
  }

  /** A subclass or a minifier changes a class's name, so a key that no schema declares is left out of any instance. */
  hides(object: object, key: string, isDeclared: boolean): boolean {
    if (!this.keys.has(key)) return false;
    const name: string = Object.getPrototypeOf(object)?.constructor?.name ?? "Object";
    if (getOwn(this.byClass, name)?.includes(key)) return true;
    return !isDeclared && (name !== "Object" || this.serialised.has(object));
  }
}
