import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import type { Setup } from "toolgen/mcp";
import { IssueStore } from "./store.js";
import { Tracker } from "./tracker.js";

const DEFAULT_FILE = process.env.TRACKER_FILE ?? fileURLToPath(new URL("issues.json", import.meta.url));

export default (({ args }) => {
  const { values } = parseArgs({ args, options: { file: { type: "string", default: DEFAULT_FILE } } });
  return {
    instances: [new Tracker(new IssueStore(values.file))],
    instructions: "Search for a duplicate before you file an issue.",
  };
}) satisfies Setup;
