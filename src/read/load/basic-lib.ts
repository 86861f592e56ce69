/** The oldest library that has `Map`, `Set` and iterators. It loads much faster than the newest. */
export const BASIC_LIB = "lib.es2015.d.ts";

/** Written types that use only these names need no more. No package can change their JSON form. */
export const BASIC_NAMES: ReadonlySet<string> = new Set([
  ...["undefined", "arguments", "const", "intrinsic", "this"],
  ...["Array", "ReadonlyArray", "Promise", "Date", "Set", "ReadonlySet", "Map", "ReadonlyMap", "Record"],
  ...["Partial", "Required", "Readonly", "Pick", "Omit", "Exclude", "Extract", "NonNullable"],
  ...["Uint8Array", "Awaited", "ReturnType", "Parameters", "Uppercase", "Lowercase", "Capitalize", "Uncapitalize"],
]);
