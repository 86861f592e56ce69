/** A schema has no strict encoding. The message completes "this schema has no strict encoding: ...". */
export class Refusal extends Error {
  constructor(
    readonly pointer: string,
    reason: string,
    readonly fix: string,
  ) {
    super(reason);
  }
}

/** No value fits a schema. In a union, that only removes the alternative. */
export class Unsatisfiable extends Refusal {
  constructor(pointer: string, reason: string) {
    super(pointer, `no value fits it, because ${reason}`, "remove the contradiction");
  }
}

export class CircularDefinition extends Refusal {
  constructor(pointer: string) {
    super(pointer, "it is defined as itself", "remove the loop of references");
  }
}

/** Ends a hint with the way out that every strict-mode error has. */
export function orLoose(fix: string): string {
  return `${fix}, or turn strict mode off for this tool (\`@strict false\`)`;
}
