import { isTargetName, type TargetName, targetNames } from "../model/target-names.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { quote } from "../support/quote.js";
import { anthropic } from "./providers/anthropic.js";
import { bedrock } from "./providers/bedrock.js";
import { gemini } from "./providers/gemini.js";
import { mcp } from "./providers/mcp.js";
import { openaiChat } from "./providers/openai-chat.js";
import { openaiResponses, type SearchOutput } from "./providers/openai-responses.js";
import type { Target } from "./target.js";

/** A new target is one file in `providers`, listed here and in `model/target-names.ts`. */
const registry = { mcp, "openai-chat": openaiChat, "openai-responses": openaiResponses, anthropic, gemini, bedrock };

type Registry = typeof registry;

/** One entry of the list of tools that the target's API takes. */
export type DefinitionFor<T extends TargetName> = NonNullable<Registry[T]["entry"]>;

/** What `search` and `cache` may add to that list. */
export type ExtraFor<T extends TargetName> = Extract<Registry[T]["extra"], object>;

/** The part of the provider's reply that `respond` reads. The SDK's own reply type fits it. */
export type ReplyFor<T extends TargetName> = Parameters<Registry[T]["exchange"]["calls"]>[0];

/** The tool results to send next. */
export type MessagesFor<T extends TargetName> = Exclude<SearchMessagesFor<T>[number], SearchOutput>[];

/** The same, under `search`. */
export type SearchMessagesFor<T extends TargetName> = ReturnType<Registry[T]["exchange"]["messages"]>;

export const targets: Readonly<Record<TargetName, Target>> = registry;

export function checkTargetName(target: unknown): void {
  if (!isTargetName(target))
    throw new CouldNotRun(`unknown target ${quote(target)}; use one of ${targetNames.join(", ")}`);
}
