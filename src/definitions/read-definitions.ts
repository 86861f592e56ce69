import type { TextFile } from "../disk/encoding.js";
import { decodeFile } from "../disk/encoding.js";
import { inputName } from "../disk/files.js";
import { anchorOf, type JsonNode, type Parsed, parseJsonc } from "../disk/jsonc.js";
import { type Locate, locator } from "../disk/locator.js";
import type { Report } from "../model/finding.js";
import type { Location, Tool } from "../model/tool.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { isBoolean, isObject } from "../support/json.js";
import { quote } from "../support/quote.js";
import type { TargetName } from "../targets/index.js";
import { findCandidates } from "./entries.js";
import { keepFencedJson } from "./fences.js";
import type { Layout } from "./layout.js";
import { layoutOf } from "./layout.js";
import { toTool } from "./to-tool.js";

/** A tool, and how it was written. */
export interface Entry extends Layout {
  tool: Tool;
  node: JsonNode;
  target: TargetName;
  /** The definition's own flag, if it has one. */
  strict: boolean | undefined;
  /** Tools with the same number are offered together: a file may hold several requests. */
  list: number;
}

export interface Definitions extends TextFile {
  tools: Tool[];
  /** One for each tool, in the same order. */
  entries: Entry[];
  /** The provider's own tools, such as web search, which have no definition to read. */
  builtIns: Location[];
  reports: Report[];
}

const SHAPE_HINT =
  'write {"name": ..., "description": ..., "inputSchema": ...}, or a definition in any provider\'s envelope';

function unknownShapeMessage({ value }: JsonNode): string {
  if (!isObject(value)) return `${quote(value)} is not a tool definition`;
  if ("jsonrpc" in value && "error" in value) return "this JSON-RPC reply is an error, not a list of tools";
  const keys = Object.keys(value);
  return `an object with ${keys.length > 0 ? `the keys ${quote(keys)}` : "no keys"} is not a tool definition or a list of them`;
}

/** Whether the node is the `properties` keyword, as opposed to a parameter that is itself named "properties". */
function holdsProperties(node: JsonNode | undefined): boolean {
  return node?.key === "properties" && !holdsProperties(node.parent);
}

function reportRepeatedKeys({ repeatedKeys }: Parsed, entries: readonly Entry[], locate: Locate): Report[] {
  const names = new Map(entries.map(({ node, tool, bare }) => [node, bare ? "" : tool.name]));
  return repeatedKeys.map(({ first, again }) => {
    let entry = again.parent;
    while (entry && !names.has(entry)) entry = entry.parent;
    const isParameter = entry !== undefined && holdsProperties(again.parent);
    return {
      rule: isParameter ? "duplicate-parameter" : "duplicate-key",
      message: `${isParameter ? "the parameter" : "the key"} ${quote(again.key)} is written twice, and parsers keep only the last`,
      hint: "rename or remove one of them",
      tool: (entry && names.get(entry)) || undefined,
      ...locate(anchorOf(again)),
      other: locate(anchorOf(first)),
    };
  });
}

/**
 * Reads tool definitions in whatever form they were saved. `file` is an absolute path or `<stdin>`.
 * Throws CouldNotRun for input that is not JSON or is past a limit.
 */
export function readDefinitions(source: Uint8Array | string, file: string): Definitions {
  const shownName = inputName(process.cwd(), file);
  const { text, encoding } = decodeFile(source, shownName);
  const parsed = parseJsonc(keepFencedJson(text), shownName);
  if (parsed.documents.length === 0) {
    throw new CouldNotRun(`${shownName}: the input is empty; expected tool definitions as JSON`);
  }
  const locate = locator(text, file);
  const read: Definitions = { tools: [], entries: [], builtIns: [], reports: [], text, encoding };

  const found = findCandidates(parsed.documents).map((candidate) => ({ ...candidate, layout: layoutOf(candidate) }));
  const listTargets = new Map<number, TargetName>();
  for (const { list, layout } of found) {
    if (typeof layout === "object" && layout.target && !listTargets.has(list)) listTargets.set(list, layout.target);
  }

  for (const [at, { node, list, layout }] of found.entries()) {
    const place = locate(node.start);
    if (layout === "built-in") read.builtIns.push(place);
    else if (layout === "unknown") {
      read.reports.push({ rule: "unknown-shape", message: unknownShapeMessage(node), hint: SHAPE_HINT, ...place });
    } else {
      const tool = toTool(node, layout, locate, read.reports);
      const flag = layout.parts.strict?.value;
      const strict = isBoolean(flag) ? flag : undefined;
      const target = layout.target ?? listTargets.get(list) ?? "mcp";
      read.tools.push(tool);
      // Each bare schema gets a list of its own, so that their made-up names do not count as duplicates.
      read.entries.push({ ...layout, tool, node, target, strict, list: layout.bare ? -1 - at : list });
    }
  }
  return { ...read, reports: read.reports.concat(reportRepeatedKeys(parsed, read.entries, locate)) };
}
