import type { JsonNode } from "../disk/jsonc.js";
import { isText } from "../support/json.js";
import { targetNames, targets } from "../targets/index.js";
import { keyedLayoutOf, layoutOf, memberAt, type Reading } from "./layout.js";

/** Where requests and replies keep their tools, or the message that holds them. */
const TOOL_LISTS = ["tools", "functions"];
const WRAPPERS = ["result", "body", "params", "request", "response", "config", "toolConfig", "modelInput"];
/** Other uses of these keys hold a single definition, or a message. */
const ARRAY_LISTS = ["result", "function"];
/** Keys that show a request or a message, even in a file where none has tools. */
const MESSAGE_KEYS = ["messages", "contents", "conversations", "jsonrpc", "custom_id"];
/** Keys that a definition may share with a request. */
const COMMON_KEYS = ["name", "title", "description", "type"];
/** A key under which a definition keeps a schema, so that it is not the name of a tool. */
const SCHEMA_KEY = /^(?:parameters|(?:input|output|json)?_?schema)$/i;

/** A value in a place where a tool definition is expected. */
export interface Candidate {
  node: JsonNode;
  layout: Reading;
  /** Candidates with the same number are offered to a model together. */
  list: number;
}

export interface Found {
  candidates: Candidate[];
  /** The requests and messages that offer no tools. */
  toolless: JsonNode[];
  /** The `nextCursor` of each page after which the file has no further page. */
  cursors: JsonNode[];
}

/** Gives the values that a string holds as JSON, if it does. */
export type Unquote = (node: JsonNode) => JsonNode[] | undefined;

const membersOf = (node: JsonNode): JsonNode[] => [...(node.members?.values() ?? [])];
const isSchemaHolder = (layout: Reading): layout is Exclude<Reading, string> =>
  typeof layout === "object" && layout.parts.input !== undefined;

/** Whether an object is keyed by tool name. `isList` says that its own key has announced tools. */
function isKeyed(node: JsonNode, isList: boolean): boolean {
  const members = membersOf(node);
  if (!node.members || !members.every((member) => member.members)) return false;
  const isTool = (member: JsonNode): boolean =>
    !SCHEMA_KEY.test(member.key ?? "") && isSchemaHolder(keyedLayoutOf(member));
  if (layoutOf(node) === "unknown") return isList || members.some(isTool);
  // A tool may be named "name" or "function", which alone would make this object a definition.
  return members.length > 1 && members.every(isTool);
}

/** The member that holds the tools of a request or a reply. It may be of a wrong kind, which is then reported. */
function toolListIn(node: JsonNode): JsonNode | undefined {
  const lists = TOOL_LISTS.flatMap((key) => node.members?.get(key) ?? []);
  const own = lists.find(({ value }) => Array.isArray(value) && value.length > 0) ?? lists.find(({ value }) => value);
  if (Array.isArray(own?.value) || (own && !isSchemaHolder(layoutOf(node)))) return own;
  for (const key of WRAPPERS) {
    const inner = memberAt(node, [key]);
    const list = inner?.members && toolListIn(inner);
    if (list) return list;
  }
  return ARRAY_LISTS.map((key) => node.members?.get(key)).find((list) => Array.isArray(list?.value));
}

class Finder {
  private readonly found: Found = { candidates: [], toolless: [], cursors: [] };
  private lists = 0;
  private readonly requestKeys = new Set(MESSAGE_KEYS);
  /** The list that the next reply goes on with, and the cursors of its pages so far. */
  private paged: { list: number; last: JsonNode; cursors: Set<unknown> } | undefined;

  constructor(private readonly unquote: Unquote) {}

  find(documents: readonly JsonNode[]): Found {
    for (const document of documents) this.open(document, 0);
    const { candidates, toolless, cursors } = this.found;
    if (this.paged) cursors.push(this.paged.last);
    for (const key of COMMON_KEYS) this.requestKeys.delete(key);
    const kept: Candidate[] = [];
    for (const candidate of candidates) {
      if (this.isToolless(candidate)) toolless.push(candidate.node);
      else kept.push(candidate);
    }
    return { ...this.found, candidates: kept };
  }

  /** Whether this is a request like the file's others. One with tools under an unknown key is not passed over. */
  private isToolless({ node, layout, list }: Candidate): boolean {
    if (list !== 0 || layout === "built-in" || (layout !== "unknown" && (layout.target || layout.parts.input)))
      return false;
    const members = membersOf(node);
    const mayHoldTools = ({ key = "", value }: JsonNode): boolean =>
      /^(?:tool|function)$|(?:tools|functions)$/i.test(key) && Boolean(value);
    return members.some(({ key = "" }) => this.requestKeys.has(key)) && !members.some(mayHoldTools);
  }

  private open(node: JsonNode, list: number, isList = false): void {
    const { candidates } = this.found;
    const elements = Array.isArray(node.value) ? node.children : this.unquote(node);
    if (elements) {
      for (const element of elements) this.open(element, list, isList && isText(node.value));
      return;
    }
    for (const group of targetNames) {
      const key = targets[group].envelope.group;
      const members = key === undefined ? undefined : memberAt(node, [key]);
      if (!Array.isArray(members?.value)) continue;
      for (const child of members.children ?? [])
        candidates.push({ node: child, list, layout: layoutOf(child, group) });
      return;
    }
    if (isKeyed(node, isList)) {
      for (const member of membersOf(node)) candidates.push({ node: member, list, layout: keyedLayoutOf(member) });
      return;
    }
    const tools = toolListIn(node);
    if (tools) {
      for (const key of node.members?.keys() ?? []) this.requestKeys.add(key);
      this.open(tools, this.numberFor(tools), true);
    } else candidates.push({ node, list, layout: layoutOf(node) });
  }

  /** Each request has its own tools, so a name may come again in the next. The pages of a reply are one list. */
  private numberFor({ parent }: JsonNode): number {
    const cursor = memberAt(parent, ["nextCursor"]);
    const before = this.paged;
    const isAskedAgain = before?.cursors.has(cursor?.value) === true;
    const goesOn = before !== undefined && !isAskedAgain && before.last.parent?.key === parent?.key;
    const { list, cursors } = goesOn ? before : { list: ++this.lists, cursors: new Set() };
    if (cursor && cursor.value !== null) {
      if (before && !goesOn && !isAskedAgain) this.found.cursors.push(before.last);
      this.paged = { list, last: cursor, cursors: cursors.add(cursor.value) };
    } else if (goesOn) this.paged = undefined;
    return list;
  }
}

/** Opens arrays, requests, replies, groups and keyed objects, down to the entries that should be definitions. */
export function findCandidates(documents: readonly JsonNode[], unquote: Unquote): Found {
  return new Finder(unquote).find(documents);
}
