import { createRequire } from "node:module";

/** Loads a dependency at the moment it is needed, where `await import()` cannot be used. */
export const requirePackage: NodeJS.Require = createRequire(import.meta.url);
