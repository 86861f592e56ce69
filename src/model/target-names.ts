// This file imports nothing, so that checking a flag loads no target.

export const targetNames = ["mcp", "openai-chat", "openai-responses", "anthropic", "gemini", "bedrock"] as const;

export type TargetName = (typeof targetNames)[number];

export function isTargetName(name: unknown): name is TargetName {
  return targetNames.some((known) => known === name);
}

/** Repeats what the targets say, so that a cached run need not load them. A test checks that both agree. */
export function hasStrictMode(target: TargetName): boolean {
  return target !== "gemini";
}
