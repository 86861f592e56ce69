import type { Problem } from "../model/finding.js";
import type { Schema } from "../schema/schema.js";
import type { Envelope } from "./envelope.js";
import type { Exchange } from "./exchange.js";
import type { StrictDialect } from "./strict/dialect.js";

/** A problem of one tool, which does not know its place in the list. */
export type Objection = Omit<Problem, "index">;

interface NameRule {
  pattern: RegExp;
  /** The pattern in words. */
  allowed: string;
}

/** Everything that toolgen knows about one provider. */
export interface Target<Entry = unknown, Reply = never, Message = unknown> {
  /** The provider's name in messages. */
  label: string;
  envelope: Envelope;
  toolName: NameRule;
  /** Applies to the top-level arguments. */
  propertyKey?: NameRule;
  /** Keywords that the root of an input schema must not have. */
  refusedAtRoot?: readonly string[];
  maxTools?: number;
  /** Missing where the provider has no strict mode. */
  strict?: StrictDialect;
  /** Rewrites an input schema for use outside strict mode. */
  dialect?(input: Schema): Schema;
  /** Rules that only this provider has. */
  check?(input: Schema, strict: boolean): Objection[];
  exchange: Exchange<Reply, Message>;
  /** Never set: it carries the type of one entry of the provider's tool list. */
  entry?: Entry;
}
