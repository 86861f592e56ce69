import v8 from "node:v8";

/** From Node 24 on, V8 has a middle tier that optimises quickly. */
const FIRST_QUICK_V8 = 13;

/**
 * V8 would spend more processor time optimising the compiler than a whole run takes, and the run would end before most
 * of that paid. With only tiny functions inlined, each is ready far sooner. This is for the command's own process alone.
 */
export function tuneForOneRun(): void {
  if (Number.parseInt(process.versions.v8, 10) < FIRST_QUICK_V8)
    v8.setFlagsFromString("--max-inlined-bytecode-size=30");
}
