/** A schema is too tangled to compare. The message says how. */
export class Undecidable extends Error {}
