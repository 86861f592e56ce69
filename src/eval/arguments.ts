import { attempt } from "../disk/files.js";
import { decode } from "../runtime/decode.js";
import { DEFAULT_LIMITS, NO_LIMITS } from "../runtime/limits.js";
import { defaulting } from "../runtime/revive.js";
import { snapshot } from "../runtime/snapshot.js";
import type { CallResult } from "../runtime/types.js";
import { unspell } from "../runtime/unspell.js";
import { Checker } from "../validate/check-value.js";
import { mapValue } from "../validate/map-value.js";
import type { OfferedTool } from "./offered.js";

/**
 * Reads arguments as the runtime does, into plain JSON with every default. It repairs nothing: a call that needs repair
 * is one that the model got wrong.
 */
export function readSentArguments(tool: OfferedTool, sent: unknown): CallResult<unknown> {
  const read = decode(tool, sent, { spelled: tool.spelled, repair: false, limits: DEFAULT_LIMITS });
  if (!read.ok) return read;
  // The copy turns a Date or a Map back into JSON. Defaults may have taken it past the limits.
  const value = snapshot(read.value, NO_LIMITS);
  const { input, spelled } = tool.original ?? { input: tool.input };
  const plain = spelled ? (attempt(() => unspell(value, spelled).value) ?? value) : value;
  // The runtime has left out the defaults that a `@schema` applies itself.
  const everyDefault = defaulting(() => true);
  return { ...read, value: attempt(() => mapValue(plain, new Checker(input), everyDefault).value) ?? plain };
}
