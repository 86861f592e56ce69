import { decodeFile, type Encoding } from "../disk/encoding.js";
import { inputName } from "../disk/files.js";
import { anchorOf, type JsonNode, type Parsed, parseJsonc } from "../disk/jsonc.js";
import { type Locate, locator } from "../disk/locator.js";
import type { Report } from "../model/finding.js";
import type { Paired } from "../model/locate.js";
import type { Location, Tool } from "../model/tool.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { isObject } from "../support/json.js";
import { quote } from "../support/quote.js";
import type { TargetName } from "../targets/index.js";
import { findCandidates } from "./entries.js";
import { keepFencedJson } from "./fences.js";
import { layoutOf, type Parts } from "./layout.js";
import { toTool } from "./to-tool.js";

/** How one tool was written. */
export interface Entry {
  /** The provider whose envelope it is in. */
  target: TargetName;
  /** The definition's own flag, if it has one. */
  strict: boolean | undefined;
  /** Tools with the same number are offered together: a file may hold several requests. */
  list: number;
  /** A schema with no definition around it. Its tool's name is made up, and its description is the schema's. */
  bare: boolean;
  /** Its schemas are in the OpenAPI subset. The tool holds them as JSON Schema. */
  openApi: boolean;
  /** The entry's JSON, and the nodes of its name, description, schemas and so on. */
  node: JsonNode;
  parts: Parts;
}

export interface Definitions {
  tools: Tool[];
  /** One for each tool, in the same order. */
  entries: Entry[];
  /** The provider's own tools, such as web search, which have no definition to read. */
  builtIns: Location[];
  reports: (Report & Paired)[];
  /** Decoded, without a BOM. */
  text: string;
  encoding: Encoding;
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

function reportRepeatedKeys(
  { repeatedKeys }: Parsed,
  names: Map<JsonNode, string>,
  locate: Locate,
): (Report & Paired)[] {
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

function bareName(schema: JsonNode): string {
  const title = schema.members?.get("title")?.value;
  return typeof title === "string" && /^[A-Za-z]\w{0,39}$/.test(title) ? title : "schema";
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

  const candidates = findCandidates(parsed.documents).map((candidate) => ({
    ...candidate,
    layout: layoutOf(candidate),
  }));
  const listTargets = new Map<number, TargetName>();
  for (const { list, layout } of candidates) {
    if (layout.kind === "definition" && layout.target && !listTargets.has(list)) listTargets.set(list, layout.target);
  }

  const names = new Map<JsonNode, string>();
  for (const [at, { node, list, layout }] of candidates.entries()) {
    if (layout.kind === "built-in") read.builtIns.push(locate(node.start));
    else if (layout.kind === "unknown") {
      read.reports.push({
        rule: "unknown-shape",
        message: unknownShapeMessage(node),
        hint: SHAPE_HINT,
        ...locate(node.start),
      });
    } else {
      const bare = layout.kind === "schema";
      const parts: Parts = bare ? { input: node } : layout.parts;
      const openApi = !bare && layout.openApi === true;
      const name = typeof parts.name?.value === "string" ? parts.name.value : undefined;
      const tool = toTool(node, parts, openApi, {
        locate,
        report: (rule, place, message, hint) =>
          read.reports.push({ rule, message, hint, tool: name, ...locate(anchorOf(place)) }),
      });
      if (bare) tool.name = bareName(node);
      if (bare && typeof tool.input.description === "string") tool.description = tool.input.description;
      const strict = typeof parts.strict?.value === "boolean" ? parts.strict.value : undefined;
      const target = (bare ? undefined : layout.target) ?? listTargets.get(list) ?? "mcp";
      names.set(node, name ?? "");
      read.tools.push(tool);
      // Each bare schema gets a list of its own, so that their made-up names do not count as duplicates.
      read.entries.push({ target, strict, list: bare ? -1 - at : list, bare, openApi, node, parts });
    }
  }
  read.reports = read.reports.concat(reportRepeatedKeys(parsed, names, locate));
  return read;
}
