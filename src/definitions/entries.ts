import { keywordInfo } from "../schema/keywords.js";
import { isObject, isText } from "../support/json.js";
import type { JsonNode } from "../syntax/jsonc.js";
import { targetNames, targets } from "../targets/index.js";
import { keyedLayoutOf, layoutOf, memberAt, type Reading } from "./layout.js";
import { startsAsJson } from "./quoted-json.js";

/** Where requests and replies keep their tools, or the message that holds them. */
const TOOL_LISTS = ["tools", "functions", "languageModelTools"];
const WRAPPERS =
  "result body params request response config toolConfig modelInput input session contributes functionSchema agentActionGroup".split(
    " ",
  );
/** Other uses of these keys hold a single definition, or a message. */
const ARRAY_LISTS = ["result", "function"];
/** Keys that show a request or a message, even in a file where none has tools. */
const MESSAGE_KEYS = ["messages", "contents", "conversations", "jsonrpc", "custom_id"];
/** Keys that a definition may share with a request. */
const COMMON_KEYS = ["name", "title", "description", "type"];
/** A key under which a definition keeps a schema, so that it is not the name of a tool. */
const SCHEMA_KEY = /^(?:parameters|(?:input|output|json)?_?schema)$/i;
/** What a file says about itself, beside the tools that it keys by name. */
const FILE_KEY = /^(?:\$schema|\$comment|version)$/;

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
const holdsObjects = (value: unknown): boolean => Array.isArray(value) && value.some(isObject);
const inputOf = (layout: Reading): JsonNode | undefined =>
  typeof layout === "object" ? layout.parts.input : undefined;

/** The definitions of an object that is keyed by tool name, if it is. `isList` says that its own key has announced tools. */
function keyedTools(node: JsonNode, isList: boolean): JsonNode[] | undefined {
  const members = membersOf(node).filter((member) => member.members || !FILE_KEY.test(member.key ?? ""));
  if (!node.members || !members.every((member) => member.members)) return undefined;
  const schemaOf = (member: JsonNode): JsonNode | undefined =>
    SCHEMA_KEY.test(member.key ?? "") ? undefined : inputOf(keyedLayoutOf(member));
  const layout = layoutOf(node);
  if (layout === "unknown") return isList || members.some(schemaOf) ? members : undefined;
  // A tool may be named "name" or "retrieval", which alone would make this object a definition.
  const [first, second] = members;
  if (!first || !members.every(schemaOf)) return undefined;
  const isEnvelope = layout !== "built-in" && layout.target !== undefined;
  const isKeyword = schemaOf(first) === first || keywordInfo(first.key ?? "").holds !== undefined;
  return second || !(isEnvelope || isKeyword) ? members : undefined;
}

/** Whether this reads as a tool that takes no arguments. A request may be named and described too, but it has turns. */
function isPlainTool(node: JsonNode, layout: Reading): boolean {
  if (typeof layout !== "object" || !layout.parts.description) return false;
  return !MESSAGE_KEYS.some((key) => holdsObjects(node.members?.get(key)?.value));
}

/** Whether this is an object or JSON text, or a list of such. */
const isStructured = (value: unknown): boolean => [value].flat().some((item) => isObject(item) || startsAsJson(item));

/** The members that hold the tools of a request or a reply. One may be of a wrong kind, which is then reported. */
function toolListsIn(node: JsonNode): JsonNode[] {
  // A definition may have keys of its own by these names, so there only what may hold tools counts.
  const isList = ({ value }: JsonNode): boolean => {
    if (holdsObjects(value) || (Array.isArray(value) && value.length === 0)) return true;
    const layout = layoutOf(node);
    return !inputOf(layout) && (isPlainTool(node, layout) ? isStructured(value) : Boolean(value));
  };
  const own = TOOL_LISTS.flatMap((key) => node.members?.get(key) ?? []).filter(isList);
  if (own.length > 0) return own;
  for (const key of WRAPPERS) {
    const inner = memberAt(node, [key]);
    const lists = inner?.members ? toolListsIn(inner).filter(isList) : [];
    if (lists.length > 0) return lists;
  }
  return ARRAY_LISTS.flatMap((key) => node.members?.get(key) ?? []).filter(
    (list) => Array.isArray(list.value) && isList(list),
  );
}

class Finder {
  private readonly found: Found = { candidates: [], toolless: [], cursors: [] };
  private lists = 0;
  /** The lists that no key has announced, and which so may hold requests too. */
  private readonly topLists = new Set<number>();
  private readonly requestKeys = new Set(MESSAGE_KEYS);
  /** The list that the next reply goes on with, and the cursors of its pages so far. */
  private paged: { list: number; last: JsonNode; cursors: Set<unknown> } | undefined;

  constructor(private readonly unquote: Unquote) {}

  find(documents: readonly JsonNode[]): Found {
    for (const document of documents) {
      // Each line of JSON Lines may be the array of one request.
      const list = Array.isArray(document.value) && documents.length > 1 ? ++this.lists : 0;
      this.topLists.add(list);
      this.open(document, list);
    }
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
    if (!this.topLists.has(list) || layout === "built-in" || isPlainTool(node, layout)) return false;
    if (layout !== "unknown" && (layout.target || layout.parts.input)) return false;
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
    const keyed = keyedTools(node, isList);
    if (keyed) {
      for (const member of keyed) candidates.push({ node: member, list, layout: keyedLayoutOf(member) });
      return;
    }
    const lists = toolListsIn(node);
    if (lists.length === 0) candidates.push({ node, list, layout: layoutOf(node) });
    else for (const key of node.members?.keys() ?? []) this.requestKeys.add(key);
    for (const tools of lists) this.open(tools, this.numberFor(tools), true);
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
