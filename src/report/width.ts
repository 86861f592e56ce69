import { requirePackage } from "../disk/require-package.js";

/** How many terminal cells escaped text fills. string-width is slow to load, and ASCII does not need it. */
export function displayWidth(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  const { default: stringWidth }: typeof import("string-width") = requirePackage("string-width");
  return stringWidth(text);
}
