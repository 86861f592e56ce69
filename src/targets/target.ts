import type { Problem } from "../model/finding.js";
import type { Schema } from "../schema/schema.js";
import type { JsonObject } from "../support/json.js";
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
export interface Target<Entry = unknown, Reply = never, Message = unknown, Extra = unknown> {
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
  /** Rewrites what is sent, strict or not, for other servers with the same API. */
  portable?(input: Schema): Schema;
  /** Where the provider defers tools itself: the entry for our search, made from that of a plain tool. */
  searchEntry?(entry: JsonObject): JsonObject;
  /** Marks a list for prompt caching, where the provider needs that. */
  markCache?(list: JsonObject[]): JsonObject[];
  /** Rules that only this provider has. */
  check?(input: Schema, strict: boolean): Objection[];
  exchange: Exchange<Reply, Message>;
  /** Never set: it carries the type of one entry of the provider's tool list. */
  entry?: Entry;
  /** Likewise, for the entries that `search` and `cache` add. */
  extra?: Extra;
}
