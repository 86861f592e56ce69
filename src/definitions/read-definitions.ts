import { decodeFile, type TextFile } from "../disk/encoding.js";
import { inputName } from "../disk/files.js";
import type { Report } from "../model/finding.js";
import type { Location, Tool } from "../model/tool.js";
import { getOrInsert } from "../support/groups.js";
import { isBoolean, isObject } from "../support/json.js";
import { quote } from "../support/quote.js";
import { anchorOf, type JsonNode, type Parsed } from "../syntax/jsonc.js";
import { type Locate, locator } from "../syntax/locator.js";
import type { Syntax } from "../syntax/rewrite.js";
import type { TargetName } from "../targets/index.js";
import { type Candidate, type Found, findCandidates } from "./entries.js";
import type { Layout } from "./layout.js";
import { parseText } from "./parse-text.js";
import { parseQuoted, startsAsJson } from "./quoted-json.js";
import { contentKey, firstPositions } from "./repeats.js";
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
  /** The same for each request's copy of one definition. */
  identity: number;
}

export interface Definitions extends TextFile {
  file: string;
  syntax: Syntax;
  documents: JsonNode[];
  /** As often as the file has them. */
  tools: Tool[];
  /** One for each tool, in the same order. */
  entries: Entry[];
  /** The provider's own tools, such as web search, which have no definition to read. */
  builtIns: (Location & { node: JsonNode; list: number })[];
  reports: Report[];
}

const SHAPE_HINT =
  'write {"name": ..., "description": ..., "inputSchema": ...}, or a definition in any provider\'s envelope';

const isErrorReply = ({ members }: JsonNode): boolean => members?.has("jsonrpc") === true && members.has("error");

function unknownShapeMessage({ value }: JsonNode): string {
  if (startsAsJson(value)) return `${quote(value)} is text, and cannot be read as definitions`;
  if (!isObject(value)) return `${quote(value)} is not a tool definition`;
  const keys = Object.keys(value);
  return `an object with ${keys.length > 0 ? `the keys ${quote(keys)}` : "no keys"} is not a tool definition or a list of them`;
}

/** Whether the node is the `properties` keyword, as opposed to a parameter that is itself named "properties". */
function holdsProperties(node: JsonNode | undefined): boolean {
  return node?.key === "properties" && !holdsProperties(node.parent);
}

function reportRepeatedKeys({ repeatedKeys }: Parsed, entries: readonly Entry[], locate: Locate): Report[] {
  const byNode = new Map(entries.map((entry) => [entry.node, entry]));
  const reporters = new Map<string, Entry>();
  return repeatedKeys.flatMap(({ first, again }): Report | [] => {
    let holder = again.parent;
    while (holder && !byNode.has(holder)) holder = holder.parent;
    const entry = holder && byNode.get(holder);
    if (entry && getOrInsert(reporters, `${entry.identity} ${again.key}`, () => entry) !== entry) return [];
    const isParameter = entry !== undefined && holdsProperties(again.parent);
    return {
      rule: isParameter ? "duplicate-parameter" : "duplicate-key",
      message: `${isParameter ? "the parameter" : "the key"} ${quote(again.key)} is written twice, and parsers keep only the last`,
      hint: "rename or remove one of them",
      tool: (!entry?.bare && entry?.tool.name) || undefined,
      ...locate(anchorOf(again)),
      other: locate(anchorOf(first)),
    };
  });
}

/** What a file lacks as a whole: the pages after its last, or any request with tools. */
function reportMissing({ candidates, toolless, cursors }: Found, locate: Locate): Report[] {
  const reports = cursors.map((cursor): Report => {
    const message = `this reply is one page of the tools: it has a ${quote(cursor.key)}, and the next page is not here`;
    const hint = "ask again with that cursor, and add each reply to this file until one has none";
    return { rule: "partial-list", message, hint, ...locate(anchorOf(cursor)) };
  });
  const example = toolless.find(isErrorReply) ?? toolless[0];
  if (candidates.length > 0 || !example) return reports;
  const message = isErrorReply(example)
    ? "this JSON-RPC reply is an error, not a list of tools"
    : "no request or reply in this file holds tools";
  const hint = 'give a request with "tools", or a successful reply to tools/list';
  return [...reports, { rule: "unknown-shape", message, hint, ...locate(example.start) }];
}

/**
 * Reads tool definitions in whatever form they were saved. `file` is an absolute path or `<stdin>`.
 * Throws CouldNotRun for input that is neither JSON nor YAML, or is past a limit.
 */
export function readDefinitions(source: Uint8Array | string, file: string): Definitions {
  const shownName = inputName(process.cwd(), file);
  const { text, encoding } = decodeFile(source, shownName);
  const parsed = parseText(text, shownName);
  const { documents, syntax } = parsed;
  const locate = locator(text, file);
  const found = findCandidates(documents, (node) => {
    const inner = syntax === "json" ? parseQuoted(text, node) : undefined;
    for (const repeated of inner?.repeatedKeys ?? []) parsed.repeatedKeys.push(repeated);
    return inner?.documents;
  });
  const { candidates } = found;
  const reports = reportMissing(found, locate);
  const read: Definitions = { tools: [], entries: [], builtIns: [], reports, file, text, encoding, syntax, documents };

  const listTargets = new Map<number, TargetName>();
  for (const { list, layout } of candidates) {
    if (typeof layout === "object" && layout.target && !listTargets.has(list)) listTargets.set(list, layout.target);
  }
  const targetOf = ({ layout, list }: Candidate): TargetName =>
    (typeof layout === "object" ? layout.target : undefined) ?? listTargets.get(list) ?? "mcp";
  const firsts = firstPositions(candidates, (one) => `${targetOf(one)} ${one.node.key} ${contentKey(one.node)}`);

  for (const [at, candidate] of candidates.entries()) {
    const { node, list, layout } = candidate;
    const identity = firsts[at] as number;
    const isRepeat = identity !== at;
    if (typeof layout === "object") {
      const tool = toTool(node, layout, locate, isRepeat ? [] : reports);
      const flag = layout.parts.strict?.value;
      const strict = isBoolean(flag) ? flag : undefined;
      const target = targetOf(candidate);
      read.tools.push(tool);
      // Each bare schema gets a list of its own, so that their made-up names do not count as duplicates.
      read.entries.push({ ...layout, tool, node, target, strict, identity, list: layout.bare ? -1 - at : list });
    } else if (!isRepeat) {
      const place = locate(node.start);
      if (layout === "built-in") read.builtIns.push({ ...place, node, list });
      else reports.push({ rule: "unknown-shape", message: unknownShapeMessage(node), hint: SHAPE_HINT, ...place });
    }
  }
  return { ...read, reports: reports.concat(reportRepeatedKeys(parsed, read.entries, locate)) };
}
