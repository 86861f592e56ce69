import type { TargetName } from "../targets/index.js";

// Parsing flags and a cached run must not load the targets. The type and a test keep this in step with them.
const STRICT_MODES: Readonly<Record<TargetName, boolean>> = {
  mcp: true,
  "openai-chat": true,
  "openai-responses": true,
  anthropic: true,
  gemini: false,
  bedrock: true,
};

export const targetNames = Object.keys(STRICT_MODES) as readonly TargetName[];

export function hasStrictMode(target: TargetName): boolean {
  return STRICT_MODES[target];
}
