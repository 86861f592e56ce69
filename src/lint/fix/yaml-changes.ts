import type { JsonNode } from "../../disk/jsonc.js";
import { addTo, getOrInsert } from "../../support/groups.js";
import type { Json } from "../../support/json.js";

export interface ListWrap {
  listKey: string;
  extra: Json;
}

/** What becomes of one value. Its members go by key and its elements by position, which its aliases share. */
export interface ValueChange {
  replacement?: Json;
  wrapped?: ListWrap;
  removed: string[];
  moved: (ListWrap & { key: string })[];
  inserted: { before: number; value: Json }[];
  appended: { key: string | undefined; value: Json }[];
}

const noChange = (): ValueChange => ({ removed: [], moved: [], inserted: [], appended: [] });
export const UNCHANGED: Readonly<ValueChange> = noChange();

/**
 * The changes asked of a YAML tree, and the values that they lead to. Inside a tool, each use of an anchor changes
 * on its own. An anchor outside the tools changes if all its uses in tools agree.
 */
export class YamlChanges {
  private readonly asked = new Map<JsonNode, ValueChange>();
  private readonly values = new Map<JsonNode, Json>();

  get isEmpty(): boolean {
    return this.asked.size === 0;
  }

  ask(node: JsonNode): ValueChange {
    return getOrInsert(this.asked, node, noChange);
  }

  of(node: JsonNode): Readonly<ValueChange> {
    return this.asked.get(node) ?? UNCHANGED;
  }

  /** Passes changes on to the anchors and aliases outside the tools. Call it once, when all have been asked. */
  share(documents: readonly JsonNode[], tools: ReadonlySet<JsonNode>): void {
    const uses = new Map<JsonNode, JsonNode[]>();
    const outside: JsonNode[] = [];
    const visit = (node: JsonNode, inTool: boolean): void => {
      if (!inTool) outside.push(node);
      else addTo(uses, node.original ?? node, node);
      for (const child of node.children ?? []) visit(child, inTool || tools.has(child));
    };
    for (const document of documents) visit(document, tools.has(document));
    const agreed = new Map<JsonNode, ValueChange | undefined>();
    for (const node of outside) {
      const original = node.original ?? node;
      const change = getOrInsert(agreed, original, () => {
        const changes = (uses.get(original) ?? []).map((use) => this.asked.get(use));
        return new Set(changes.map((one) => JSON.stringify(one))).size === 1 ? changes[0] : undefined;
      });
      if (change) this.asked.set(node, change);
    }
  }

  valueOf(node: JsonNode): Json {
    return getOrInsert(this.values, node, () => {
      const { replacement = this.contentOf(node), wrapped } = this.of(node);
      return wrapped ? { [wrapped.listKey]: [replacement, wrapped.extra] } : replacement;
    });
  }

  private contentOf(node: JsonNode): Json {
    const { removed, moved, inserted, appended } = this.of(node);
    if (!node.children) return node.value;
    if (!node.members) {
      const groups = node.children.map((element) => [this.valueOf(element)]);
      for (const { before, value } of inserted) groups[before]?.splice(-1, 0, value);
      return [...groups.flat(), ...appended.map(({ value }) => value)];
    }
    const members = [...node.members].flatMap(([key, member]): [string, Json][] => {
      if (removed.includes(key)) return [];
      const move = moved.find((one) => one.key === key);
      const value = this.valueOf(member);
      return [move ? [move.listKey, [{ [key]: value }, move.extra]] : [key, value]];
    });
    return Object.fromEntries([...members, ...appended.map(({ key, value }) => [key, value])]);
  }
}
