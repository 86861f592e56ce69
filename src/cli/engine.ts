import v8 from "node:v8";

/**
 * Node 20 spends about as much processor time optimising the compiler as a short run takes, and ends before that
 * pays. This has it compile everything once in a cheap way, and optimise only what stays hot. Later versions of V8
 * have other flags and a middle tier of their own.
 */
export function tuneForOneRun(): void {
  if (!process.versions.v8.startsWith("11.")) return;
  v8.setFlagsFromString("--always-sparkplug");
  v8.setFlagsFromString("--interrupt-budget=2000000");
}
