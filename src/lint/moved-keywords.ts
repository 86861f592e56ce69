import { partsOf } from "../schema/parts.js";
import type { Schema } from "../schema/schema.js";
import { type TargetName, targets } from "../targets/index.js";
import { checkStrictAsWritten } from "../targets/strict/as-written.js";
import { verdictOn } from "../targets/strict/dialect.js";
import { keywordsInWords } from "../targets/words.js";
import type { Subject } from "./subject.js";

/** For an input schema that was written for a target: tells whether an export would take a keyword out of a node. */
export function keywordMover(input: Schema, name: TargetName, asksStrict: boolean): Subject["moves"] {
  const { strict, dialect, portable, envelope } = targets[name];
  // MCP has no flag for strict mode, so there only the schema's form shows it.
  let isStrict = asksStrict || !envelope.paths.strict;
  if (strict && isStrict && !asksStrict) checkStrictAsWritten(input, strict, () => (isStrict = false));
  return (node, keyword) =>
    (portable !== undefined && !(keyword in portable(node))) ||
    (strict && isStrict
      ? node.$ref !== undefined || verdictOn(strict, keyword, node[keyword]) !== "accepted"
      : dialect !== undefined && !(keyword in dialect(node)));
}

/** The parts of a schema, and the keywords that its descriptions state because the target has no place for them. */
export function partsWithMoved(schema: Schema, { input, moves }: Subject): Schema[] {
  const parts = partsOf(schema, input.root);
  const { $ref } = parts.find((part) => part.$ref !== undefined) ?? {};
  const moved = parts
    .flatMap(({ description }) => keywordsInWords(description))
    .filter(([keyword, value]) => moves({ $ref, [keyword]: value }, keyword));
  return [...parts, Object.fromEntries(moved)];
}
