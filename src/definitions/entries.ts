import { type JsonNode, nodeAt } from "../disk/jsonc.js";
import { isObject } from "../support/json.js";
import { type KeyPath, type TargetName, targetNames, targets } from "../targets/index.js";

/** Where requests and replies keep their tools, or the message that holds them. */
const TOOL_LISTS: readonly KeyPath[] = [["tools"], ["functions"]];
const WRAPPERS = ["result", "body", "params", "request", "config", "toolConfig"];

/** A JSON value in a place where a tool definition is expected. */
export interface Candidate {
  node: JsonNode;
  /** Candidates with the same number are offered to a model together. */
  list: number;
  /** Set where the list itself shows the provider. */
  group?: TargetName;
}

/** Follows a path whose keys may be in snake case, as Python SDKs write them. */
export function memberAt(node: JsonNode | undefined, path: KeyPath): JsonNode | undefined {
  let found = node;
  for (const key of path) {
    found =
      found?.members?.get(key) ?? found?.members?.get(key.replace(/[A-Z]/g, (upper) => `_${upper.toLowerCase()}`));
  }
  return found;
}

function toolListIn(node: JsonNode): JsonNode | undefined {
  const own = TOOL_LISTS.map((path) => nodeAt(node, path)).find((list) => Array.isArray(list?.value));
  if (own) return own;
  for (const key of WRAPPERS) {
    const inner = memberAt(node, [key]);
    const list = inner && isObject(inner.value) ? toolListIn(inner) : undefined;
    if (list) return list;
  }
  const result = node.members?.get("result");
  return Array.isArray(result?.value) ? result : undefined;
}

/** Opens arrays, requests, replies and groups, down to the entries that should be definitions. */
export function findCandidates(documents: readonly JsonNode[]): Candidate[] {
  const candidates: Candidate[] = [];
  let lists = 0;
  const open = (node: JsonNode, list: number): void => {
    if (Array.isArray(node.value)) {
      for (const child of node.children ?? []) open(child, list);
      return;
    }
    for (const group of targetNames) {
      const key = targets[group].envelope.group;
      const members = key === undefined ? undefined : memberAt(node, [key]);
      if (!Array.isArray(members?.value)) continue;
      for (const child of members.children ?? []) candidates.push({ node: child, list, group });
      return;
    }
    const inner = toolListIn(node);
    // Each request of a log or a training file has its own tools, so a name may come again in the next.
    if (inner) open(inner, ++lists);
    else candidates.push({ node, list });
  };
  for (const document of documents) open(document, 0);
  return candidates;
}
